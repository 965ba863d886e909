//! Analyses what a command is pointed at: a spec's folder, or a JSON file of tools.

use crate::analysis::Analysis;
use crate::finding::Findings;
use crate::load::{exceptions, listing};
use crate::model::Demands;
use crate::report;
use crate::source::{Sources, read_bounded};
use crate::tree::json;
use std::io;
use std::path::Path;

/// A file of exceptions, for a server that has no spec.
pub struct ExceptionsFile<'a> {
    pub path: &'a Path,
    pub bytes: Vec<u8>,
}

/// A spec's folder, a project's, or a JSON file of tools.
pub fn analyse_path(path: &Path, demands: &Demands) -> Result<Analysis, String> {
    let unreadable = |error: io::Error| format!("cannot read {}: {error}", path.display());
    if !path.metadata().map_err(unreadable)?.is_dir() {
        let bytes = read_bounded(path).map_err(unreadable)?;
        return analyse_listing(path, bytes, None, demands);
    }
    let has_server =
        |folder: &Path| ["server.yaml", "server.yml"].iter().any(|name| folder.join(name).exists());
    let inner = path.join("spec");
    let folder = if !has_server(path) && has_server(&inner) { &inner } else { path };
    Analysis::of_folder(folder, demands)
}

/// What a server publishes, as the JSON in a file at `path`.
pub fn analyse_listing(
    path: &Path,
    bytes: Vec<u8>,
    exceptions: Option<ExceptionsFile>,
    demands: &Demands,
) -> Result<Analysis, String> {
    let (mut sources, mut findings) = (Sources::default(), Findings::default());
    let name = path.to_string_lossy();
    let file = sources.add(name.to_string(), Ok(bytes), &mut findings);
    let root = match findings.list.is_empty() {
        true => json::parse(file, &sources.files[0].text, &mut findings),
        false => None,
    };
    if let Some(mut spec) = root.and_then(|root| listing::load(&root, &mut findings)) {
        if let Some(ExceptionsFile { path, bytes }) = exceptions {
            let file = sources.add(path.to_string_lossy().into(), Ok(bytes), &mut findings);
            let text = &sources.files[file as usize].text;
            spec.server.exceptions = exceptions::read_file(file, text, &mut findings);
        }
        return Ok(Analysis::of_spec(sources, spec, findings, demands));
    }
    let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
    Err(match report::entries(&sources, &findings.list).first() {
        _ if is_yaml => format!("{name} is one file; name the folder that holds `server.yaml`"),
        Some(at) => format!("{name}:{}:{}: {}", at.line, at.column, at.message),
        None => format!(
            "{name} holds no tools: it must be a `tools/list` result, a JSON-RPC answer with \
                 one, or an array"
        ),
    })
}
