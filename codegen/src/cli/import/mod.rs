//! From another server's tools, or an API's description, to additions to a spec.

mod choices;
pub mod command;
mod dialect;
mod direction;
mod document;
mod family;
mod files;
mod listing;
mod next_steps;
mod openapi;
mod repair;
mod select;
mod settle;
mod shape;
mod shared;
mod summary;
mod translator;
mod variants;
mod wording;

pub use select::Selection;

use crate::finding::Findings;
use crate::model::{Knowledge, Spec};
use crate::source::encoding::Encoding;
use crate::source::{File, Kind, Sources};
use crate::tree::{Node, write};
use crate::{load, report};
use document::Document;
use shared::Library;
use std::collections::HashSet;

/// What `limits.result_tokens` is in a new spec.
const RESULT_TOKENS: i64 = 20_000;

/// Why something cannot be imported.
type Reason = String;

/// What goes into a `server.yaml` that does not exist yet.
#[derive(Clone, Copy)]
pub struct NewServer<'a> {
    pub name: &'a str,
    /// Whether a Rust project builds the spec, or is about to.
    pub has_crate: bool,
}

/// What an import would change. It only ever adds.
pub struct Plan {
    /// `server.yaml`, new or with lines inserted. `None` where it stays as it is.
    pub server: Option<File>,
    /// The new files, by their paths within the spec.
    pub files: Vec<(String, String)>,
    pub imported: Vec<String>,
    /// The tools that the spec has already.
    pub present: Vec<String>,
    pub skipped: Vec<Remark>,
    /// What was left out of the tools that were imported, or needs a look.
    pub notes: Vec<Remark>,
    pub exceptions: usize,
}

#[derive(Clone, PartialEq)]
pub struct Remark {
    pub subject: String,
    pub text: String,
}

impl Remark {
    fn new(subject: &str, text: impl Into<String>) -> Self {
        Self { subject: subject.into(), text: text.into() }
    }
}

/// The definitions as the source gives them, before the loader and lint have had their say.
#[derive(Default)]
struct Draft {
    tools: Vec<DraftTool>,
    types: Library,
    /// The names and aliases of the spec's tools.
    taken: HashSet<String>,
    /// `title`, `description` and `instructions`, for a new `server.yaml`.
    about: Vec<(&'static str, Node)>,
    api: Option<openapi::ImportedApi>,
    present: Vec<String>,
    skipped: Vec<Remark>,
    notes: Vec<Remark>,
}

struct DraftTool {
    name: String,
    definition: Node,
    /// Each id with its sentence.
    use_cases: Vec<(String, String)>,
    permissions: Vec<(String, String)>,
    needs: openapi::Needs,
}

impl Draft {
    fn of(spec: &Spec) -> Self {
        let names =
            spec.tools.iter().flat_map(|tool| tool.aliases.iter().chain([&tool.about.name]));
        let taken = names.map(ToString::to_string).collect();
        Self { types: Library::of(spec), taken, ..Self::default() }
    }

    /// Whether the spec has this tool already, which is then recorded.
    fn is_present(&mut self, name: &str) -> bool {
        let present = self.taken.contains(name);
        if present {
            self.present.push(name.into());
        }
        present
    }
}

fn first_error(sources: &Sources, mut findings: Findings) -> Option<String> {
    findings.list.retain(|finding| finding.level == crate::finding::Level::Blocks);
    report::entries(sources, &findings.list).first().map(ToString::to_string)
}

fn load(sources: &Sources, findings: &mut Findings) -> Spec {
    load::load(sources, &|from, path| sources.asset(from, path), findings)
}

/// Plans the import of `document` into the spec in `existing`. Without a `server.yaml` there, it makes
/// one for `new`.
fn plan(
    document: &Document,
    only: &Selection,
    mut existing: Sources,
    new: NewServer,
) -> Result<Plan, String> {
    let is_server = |file: &File| Kind::of(&file.path) == Some(Kind::Server);
    let is_new = !existing.files.iter().any(is_server);
    let server = existing.files.iter().position(is_server).unwrap_or(existing.files.len());
    if is_new {
        let text = new_server(new, Vec::new());
        existing.files.push(File {
            path: "server.yaml".into(),
            text,
            encoding: Encoding::default(),
        });
    }
    let mut findings = Findings::default();
    let spec = load(&existing, &mut findings);
    if spec.knowledge != Knowledge::Whole {
        let error = first_error(&existing, findings).unwrap_or_default();
        return Err(format!("the spec does not load, so nothing was added to it: {error}"));
    }
    let (root, mut draft) = (&document.root, Draft::of(&spec));
    if root.has_any(&["openapi", "swagger"]) {
        openapi::read(document, only, &spec, &mut draft)?;
    } else if let Some(tools) = load::listing::tools_of(root) {
        listing::read(root, tools, only, &mut draft)?;
    } else {
        return Err("this is neither a `tools/list` result, which has a list of `tools`, nor an \
                    API description, which has `openapi` or `swagger`"
            .into());
    }
    if is_new {
        existing.files[server].text = new_server(new, std::mem::take(&mut draft.about));
    }
    settle::settle(draft, &settle::Destination { sources: existing, spec, server, is_new })
}

/// The line that points an editor at the schema of a file's kind.
fn editor_line(kind: Kind) -> String {
    let up = if kind == Kind::Server { ".." } else { "../.." };
    format!("# yaml-language-server: $schema={up}/generated/{}\n", crate::emit::editor::path(kind))
}

fn new_server(new: NewServer, about: Vec<(&'static str, Node)>) -> String {
    let mut identity = vec![("spec_version", 1.into()), ("name", new.name.into())];
    let (install, update) = if new.has_crate {
        ("cargo install --locked --path .", "git pull && cargo install --locked --force --path .")
    } else {
        identity.push(("version", "0.1.0".into()));
        ("toolcharter serve -- install HOST", "git pull")
    };
    identity.extend(about);
    let distribution = Node::map([("install", install.into()), ("update", update.into())]);
    let limits = Node::map([("result_tokens", RESULT_TOKENS.into())]);
    format!(
        "{}{}\n{}\n{}",
        editor_line(Kind::Server),
        write::document(&Node::map(identity)),
        write::document(&Node::map([("distribution", distribution)])),
        write::document(&Node::map([("limits", limits)]))
    )
}

/// A map of the entries that have a value.
fn map_of<const N: usize>(entries: [(&str, Option<Node>); N]) -> Node {
    Node::map(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
