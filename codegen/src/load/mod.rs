//! From the trees of a spec to its model. One broken definition does not hide the others' errors.

mod appearance;
mod command;
mod definitions;
mod distribution;
mod examples;
pub mod exceptions;
pub mod form;
mod http;
pub mod keys;
mod links;
#[cfg(feature = "cli")]
pub mod listing;
mod references;
mod rust;
mod server;
mod sql;
mod steps;
pub mod subschemas;
mod templates;
mod values;

#[cfg(feature = "cli")]
pub use http::{api::is_a_scope, is_header_name};

use crate::finding::{Findings, Level, Span};
use crate::model::{Content, Definition, Knowledge, Spec};
use crate::source::{Kind, Sources};
use crate::tree::{Node, Text, yaml};
use std::io;

/// Fetches the `file` of the resource at a span.
pub type Assets<'a> = &'a dyn Fn(Span, &str) -> io::Result<Vec<u8>>;

pub fn load(sources: &Sources, assets: Assets, findings: &mut Findings) -> Spec {
    let mut spec = Spec::default();
    let (mut strays, mut empty) = (Vec::new(), Vec::new());
    let mut repeated = yaml::Repeated::default();
    for (index, file) in sources.files.iter().enumerate() {
        let index = index as u32;
        match Kind::of(&file.path) {
            _ if findings.unreadable.contains(&index) => {}
            Some(kind) => {
                findings.subject = None;
                let parsed = yaml::parse_one_of_many(index, &file.text, &mut repeated, findings);
                // An empty `server.yaml` is an error, and has its own message.
                if parsed.documents.is_empty()
                    && kind != Kind::Server
                    && !findings.unreadable.contains(&index)
                {
                    empty.push((index, &file.path, kind));
                }
                spec.aliased.extend(parsed.aliased);
                for node in parsed.documents {
                    read(&mut spec, kind, node, assets, findings);
                }
            }
            None => strays.push((index, &file.path)),
        }
    }
    findings.subject = None;
    if spec.knowledge == Knowledge::Published {
        report_missing_server(sources, findings);
    }
    for (file, path) in strays.into_iter().filter(|(_, path)| !is_asset(&spec, path)) {
        let finding = findings.malformed(Span::new(file, 0..0), format!("nothing reads `{path}`"));
        finding.help(
            "move it under `tools/`, `resources/`, `prompts/` or `types/`, or out of the spec",
        );
    }
    for (file, path, kind) in empty.into_iter().filter(|(_, path, _)| !is_asset(&spec, path)) {
        findings
            .add(
                "spec-format",
                Level::Warns,
                Span::new(file, 0..0),
                format!("`{path}` defines nothing"),
            )
            .help(format!("write a {} in it, or remove the file", kind.noun()));
    }
    let unsound = references::check(&spec, findings);
    references::check_chains(&spec, findings);
    http::pages::add_cursors(&mut spec, findings);
    values::check(&mut spec, &unsound, findings);
    links::check(&mut spec, findings);
    appearance::link_apps(&mut spec, findings);
    rust::check_names(&spec, findings);
    findings.subject = None;
    for finding in &mut findings.list {
        if let Some(file) = sources.files.get(finding.span.file as usize) {
            finding.narrow(&file.text);
        }
    }
    if findings.blocking() == 0 {
        spec.knowledge = Knowledge::Whole;
    }
    spec
}

fn read(spec: &mut Spec, kind: Kind, mut node: Node, assets: Assets, findings: &mut Findings) {
    let name = text(&node, "name");
    findings.subject = name.as_ref().map(|name| name.value.clone());
    if !form::check_object(&mut node, keys::of(kind), &format!("this {}", kind.noun()), findings) {
        return;
    }
    let name = name.unwrap_or(Text { value: "".into(), span: node.span });
    if node.has("name") {
        check_name(kind, &name, findings);
    }
    match kind {
        Kind::Server if spec.knowledge == Knowledge::Spec => {
            findings
                .malformed(name.span, "a spec has one server")
                .help("merge the two into `server.yaml`");
        }
        Kind::Server => {
            spec.server = server::read(name.clone(), &node, findings);
            spec.knowledge = Knowledge::Spec;
        }
        Kind::Type => {
            let schema =
                node.get("schema").map_or(true.into(), |node| subschemas::checked(node, findings));
            spec.types.insert(name.clone(), schema);
        }
        Kind::Tool => spec.tools.push(definitions::tool(name.clone(), &node, findings)),
        Kind::Resource => {
            spec.resources.push(definitions::resource(name.clone(), &node, assets, findings))
        }
        Kind::Prompt => spec.prompts.push(definitions::prompt(name.clone(), &node, findings)),
    }
    spec.documents.push(Definition { kind, name, node });
}

pub fn is_valid_name(kind: Kind, name: &str) -> bool {
    let takes_slash = !matches!(kind, Kind::Server | Kind::Type);
    let allowed = |c: char| {
        c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.') || takes_slash && c == '/'
    };
    (1..=128).contains(&name.len())
        && name.chars().all(allowed)
        && !name.starts_with(['.', '/', '-'])
}

fn check_name(kind: Kind, name: &Text, findings: &mut Findings) {
    if !is_valid_name(kind, name) {
        let finding =
            findings.malformed(name.span, format!("`{name}` cannot name a {}", kind.noun()));
        finding.help("use 1 to 128 ASCII letters, digits, `_` and `-`, starting with a letter");
    }
}

fn report_missing_server(sources: &Sources, findings: &mut Findings) {
    let file = sources.files.iter().position(|file| Kind::of(&file.path) == Some(Kind::Server));
    let span = file.map_or(Span::NONE, |file| Span::new(file as u32, 0..0));
    if !findings.list.iter().any(|finding| finding.span.file == span.file) {
        let message =
            if file.is_some() { "`server.yaml` is empty" } else { "there is no `server.yaml`" };
        findings
            .malformed(span, message)
            .help("start it with `spec_version: 1` and `name: my-server`");
    }
}

fn is_asset(spec: &Spec, path: &str) -> bool {
    let file_name = |path: &str| path.rsplit('/').next().map(str::to_owned);
    spec.resources.iter().any(|resource| match &resource.content {
        Content::File { path: own, .. } => file_name(own) == file_name(path),
        _ => false,
    })
}

/// The text under `key`, unless it is blank.
fn text(node: &Node, key: &str) -> Option<Text> {
    node.get(key)?.as_text().filter(|text| !text.trim().is_empty())
}

/// The key `only_reads` of an `action`. It is no flag, so `false` would count as a reason.
fn only_reads(node: &Node, action: &str, findings: &mut Findings) -> Option<Text> {
    let reason = node.get("only_reads")?.as_text()?;
    if matches!(reason.trim(), "" | "true" | "false") {
        findings
            .malformed(reason.span, "`only_reads` takes a reason")
            .help(format!("write a sentence on why this {action} changes nothing"));
    }
    Some(reason)
}

fn texts(node: &Node, key: &str) -> Vec<Text> {
    node.items_at(key).iter().filter_map(Node::as_text).collect()
}

fn flag(node: &Node, key: &str) -> bool {
    node.bool_at(key) == Some(true)
}
