//! A spec taken through every layer before the output: read, loaded, mapped and linted.

use crate::finding::{Finding, Findings, Level};
use crate::model::date;
use crate::model::{Demands, Knowledge, Spec};
use crate::shapes::Shapes;
use crate::source::Sources;
use crate::{lint, load};
use std::path::Path;

pub struct Analysis {
    pub sources: Sources,
    pub spec: Spec,
    pub shapes: Shapes,
    /// In the order of the files and their lines.
    pub findings: Vec<Finding>,
    /// Whether this is what some server publishes, and no spec.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands load listings"))]
    pub is_listing: bool,
}

impl Analysis {
    /// `demands` override those in the spec.
    pub fn of_folder(folder: &Path, demands: &Demands) -> Result<Self, String> {
        let mut findings = Findings::default();
        let sources = Sources::read(folder, &mut findings)
            .map_err(|error| format!("cannot read the spec: {error}"))?;
        Ok(Self::of_sources(sources, findings, demands))
    }

    pub fn of_sources(sources: Sources, mut findings: Findings, demands: &Demands) -> Self {
        let spec = load::load(&sources, &|from, path| sources.asset(from, path), &mut findings);
        // Without `server.yaml`, most rules would only repeat that it is missing.
        if spec.knowledge == Knowledge::Published {
            let (shapes, findings) = (Shapes::default(), findings.list);
            return Self { sources, spec, shapes, findings, is_listing: false };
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
        let is_whole = spec.knowledge == Knowledge::Whole;
        let shapes = if is_whole { Shapes::of(&spec) } else { Shapes::default() };
        let findings = lint::run(&spec, &shapes, date::today(), findings);
        let is_listing = spec.knowledge == Knowledge::Published;
        Self { sources, spec, shapes, findings, is_listing }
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
