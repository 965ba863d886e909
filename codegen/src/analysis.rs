//! A spec taken through every layer before the output: read, loaded, mapped and linted.

use crate::date::Date;
use crate::finding::{Finding, Findings, Level};
use crate::model::{Demands, Spec};
use crate::shapes::Shapes;
use crate::source::Sources;
use crate::{lint, load};
use std::io;
use std::path::Path;

pub struct Analysis {
    pub sources: Sources,
    pub spec: Spec,
    pub shapes: Shapes,
    /// In the order of the files and their lines.
    pub findings: Vec<Finding>,
}

impl Analysis {
    /// `demands` override those in the spec.
    pub fn of_folder(folder: &Path, demands: &Demands) -> io::Result<Self> {
        let mut findings = Findings::default();
        let sources = Sources::read(folder, &mut findings)?;
        Ok(Self::of_sources(sources, findings, demands))
    }

    pub fn of_sources(sources: Sources, mut findings: Findings, demands: &Demands) -> Self {
        let spec = load::load(&sources, &|from, path| sources.asset(from, path), &mut findings);
        // Without `server.yaml`, most rules would only repeat that it is missing.
        if spec.knowledge == crate::model::Knowledge::Published {
            return Self { sources, spec, shapes: Shapes::default(), findings: findings.list };
        }
        Self::of_spec(sources, spec, findings, demands)
    }

    pub fn of_spec(
        sources: Sources,
        mut spec: Spec,
        findings: Findings,
        demands: &Demands,
    ) -> Self {
        let own = &mut spec.server.demands;
        if !demands.hosts.is_empty() {
            own.hosts.clone_from(&demands.hosts);
        }
        own.token_budget = demands.token_budget.or(own.token_budget);
        own.tool_token_budget = demands.tool_token_budget.or(own.tool_token_budget);
        let is_whole = spec.knowledge == crate::model::Knowledge::Whole;
        let shapes = if is_whole { Shapes::of(&spec) } else { Shapes::default() };
        let findings = lint::run(&spec, &shapes, Date::today(), findings);
        Self { sources, spec, shapes, findings }
    }

    pub fn blocks_a_build(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Blocks)
    }

    /// Lowers to a warning what fails `lint` but must not stop a build.
    pub fn for_a_build(mut self) -> Self {
        for finding in self.findings.iter_mut().filter(|finding| finding.level == Level::Fails) {
            finding.level = Level::Warns;
        }
        self
    }
}
