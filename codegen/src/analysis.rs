//! A spec taken through every layer before the output: read, loaded, mapped and linted.

use crate::date::Date;
use crate::finding::{Finding, Findings, Level};
use crate::model::{Demands, Knowledge, Spec};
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
    /// Whether this is what some server publishes, and no spec.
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
        let findings = lint::run(&spec, &shapes, Date::today(), findings);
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

#[cfg(feature = "cli")]
impl Analysis {
    /// A spec's folder, a project's, or a JSON file of tools.
    pub fn of_path(path: &Path, demands: &Demands) -> Result<Self, String> {
        let unreadable = |error: io::Error| format!("cannot read {}: {error}", path.display());
        if !path.metadata().map_err(unreadable)?.is_dir() {
            let bytes = crate::source::read_bounded(path).map_err(unreadable)?;
            return Self::of_listing(path, bytes, demands);
        }
        let has_server = |folder: &Path| {
            ["server.yaml", "server.yml"].iter().any(|name| folder.join(name).exists())
        };
        let inner = path.join("spec");
        let folder = if !has_server(path) && has_server(&inner) { &inner } else { path };
        Self::of_folder(folder, demands)
    }

    /// What a server publishes, as the JSON in a file at `path`.
    pub fn of_listing(path: &Path, bytes: Vec<u8>, demands: &Demands) -> Result<Self, String> {
        let (mut sources, mut findings) = (Sources::default(), Findings::default());
        let name = path.to_string_lossy();
        let file = sources.add(name.to_string(), Ok(bytes), &mut findings);
        let root = match findings.list.is_empty() {
            true => crate::tree::json::parse(file, &sources.files[0].text, &mut findings),
            false => None,
        };
        if let Some(spec) = root.and_then(|root| load::listing::load(&root, &mut findings)) {
            return Ok(Self::of_spec(sources, spec, findings, demands));
        }
        let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
        Err(match crate::report::entries(&sources, &findings.list).first() {
            _ if is_yaml => format!("{name} is one file; name the folder that holds `server.yaml`"),
            Some(at) => format!("{name}:{}:{}: {}", at.line, at.column, at.message),
            None => format!(
                "{name} holds no tools: it must be a `tools/list` result, a JSON-RPC answer with \
                 one, or an array"
            ),
        })
    }
}
