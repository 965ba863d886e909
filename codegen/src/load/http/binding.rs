//! Reads `http:`.

use super::{check_names, media_type, pages, refusal_rules, styles};
use crate::finding::{Findings, Level};
use crate::jinja;
use crate::load::{flag, text, texts};
use crate::model::{Binding, Rest};
use crate::tree::{Node, Text};
use std::collections::BTreeSet;
use toolcharter_common::manifest::{BodyFormat, CURSOR, is_json};
use toolcharter_common::template::{Lookup, Template};
use toolcharter_common::uri_template::UriTemplate;

const BODIES: [(&str, BodyFormat); 5] = [
    ("form", BodyFormat::Form),
    ("body", BodyFormat::Json),
    ("multipart", BodyFormat::Multipart),
    ("text", BodyFormat::Text),
    ("file", BodyFormat::File),
];

/// What becomes of the arguments that no part of a binding names.
#[derive(Clone, Copy, PartialEq)]
pub enum Unplaced {
    AreSent,
    /// In a step, whose tool has arguments for its other steps too.
    StayBehind,
}

pub fn read(node: &Node, unplaced: Unplaced, findings: &mut Findings) -> Option<Binding> {
    let (method, path) = (node.get("method")?.as_text()?, node.get("path")?.as_text()?);
    let template = path_template(&path).unwrap_or_else(|reason| {
        let finding = findings.malformed(path.span, format!("this is not a path: {reason}"));
        finding.help("write one such as `/items/{id}`, with parameters under `query`");
        UriTemplate::default()
    });
    let part = |key| node.get(key).cloned();
    let refusals = node.entries_at("refusals").iter();
    let mut binding = Binding {
        only_reads: only_reads(node, &method, findings),
        base_url: text(node, "base_url"),
        credentials: node.has("credentials").then(|| texts(node, "credentials")),
        path,
        template,
        query: part("query"),
        headers: part("headers"),
        cookies: part("cookies"),
        body: body(node, &method, findings),
        media_type: media_type(node, findings),
        is_body_optional: flag(node, "body_optional"),
        styles: Default::default(),
        gives_content: text(node, "answer").filter(|answer| &**answer == "content"),
        refusals: refusals.filter_map(|each| refusal(each, findings)).collect(),
        refuse_when: refusal_rules(node),
        pages: node.entry("pages").map(|entry| pages::read(entry, findings)),
        placed: BTreeSet::new(),
        sends_unplaced: unplaced == Unplaced::AreSent,
        method,
    };
    binding.placed = placed(&binding);
    if let Some(styles) = node.get("styles") {
        binding.styles = styles::read(styles, &binding, findings);
    }
    for key in ["query", "form", "multipart"] {
        if let Some(part) = node.get(key).filter(|part| !part.is_map()) {
            check_gives_a_map(key, part, findings);
        }
    }
    check_media_type(&binding, findings);
    check_names(node, findings);
    Some(binding)
}

fn placed(binding: &Binding) -> BTreeSet<String> {
    let mut placed: BTreeSet<String> = binding.template.variables().map(str::to_owned).collect();
    for part in binding.parts() {
        part.for_each_string(&mut |source, _| {
            let reads = jinja::reads(source, &[]);
            placed.extend(reads.iter().filter_map(Lookup::argument).map(str::to_owned));
        });
    }
    placed.extend(binding.pages.as_ref().map(|_| CURSOR.to_owned()));
    placed
}

fn only_reads(node: &Node, method: &str, findings: &mut Findings) -> Option<Text> {
    let reason = crate::load::only_reads(node, "request", findings)?;
    if matches!(method, "PUT" | "PATCH" | "DELETE") {
        findings
            .malformed(reason.span, format!("{method} is defined to change something"))
            .help("remove `only_reads`; an exception to `method-matches-effect` can allow this");
    }
    Some(reason)
}

fn body(node: &Node, method: &str, findings: &mut Findings) -> Option<(BodyFormat, Node)> {
    let mut given = BODIES.iter().filter_map(|(key, format)| Some((key, *format, node.get(key)?)));
    let (key, format, payload) = given.next()?;
    if matches!(method, "GET" | "HEAD") {
        findings.malformed(payload.span, format!("{method} has no body")).help("use `query`");
    } else if let Some((second, ..)) = given.next() {
        findings
            .malformed(payload.span, "a request has one body")
            .help(format!("keep `{key}` or `{second}`"));
    }
    Some((format, payload.clone()))
}

fn check_media_type(binding: &Binding, findings: &mut Findings) {
    let Some(media_type) = &binding.media_type else { return };
    let is_multipart = media_type.to_ascii_lowercase().starts_with("multipart/");
    let of_the_rest = (binding.rest() == Some(Rest::Body)).then_some(BodyFormat::Json);
    let (message, help) = match binding.body.as_ref().map(|(format, _)| *format).or(of_the_rest) {
        None => {
            ("this request has no body".into(), "for the answer's type, set the header `Accept`")
        }
        Some(BodyFormat::Json) if !is_json(media_type) => (
            format!("this body is JSON, and `{media_type}` is not"),
            "write the body under `text`, `form`, `multipart` or `file`",
        ),
        Some(BodyFormat::Multipart) if !is_multipart => (
            format!("this body has parts, and `{media_type}` has none"),
            "write one such as `multipart/mixed`, or remove it",
        ),
        Some(_) => return,
    };
    findings.malformed(media_type.span, message).help(help);
}

/// In place of a map, only a lone expression can give one.
fn check_gives_a_map(key: &str, part: &Node, findings: &mut Findings) {
    let level = match jinja::classify(part, &[]) {
        Template::Expression(_) => return,
        // `spec_version: 1` builds with a text that starts with an expression.
        Template::Text(_) if key != "multipart" => Level::Fails,
        _ => Level::Blocks,
    };
    findings
        .add("spec-format", level, part.span, format!("`{key}` must be a map"))
        .help("write `name: \"{{ argument }}\"`");
}

fn path_template(path: &str) -> Result<UriTemplate, String> {
    let template = UriTemplate::parse(path)?;
    if !path.starts_with('/') {
        Err("it does not start with `/`".into())
    } else if path.contains(|c: char| matches!(c, '?' | '#' | '\\') || c.is_control()) {
        Err("it holds `?`, `#` or `\\`".into())
    } else if path.split('/').any(|segment| matches!(segment, "." | "..")) {
        Err("it has a segment of dots".into())
    } else {
        Ok(template)
    }
}

fn refusal((status, code): &(Text, Node), findings: &mut Findings) -> Option<(u16, Text)> {
    let number = status.parse().ok().filter(|number| (300..600).contains(number));
    if number.is_none() {
        let finding =
            findings.malformed(status.span, format!("`{status}` is not the status of a failure"));
        finding.help("write a number from 300 to 599");
    }
    Some((number?, code.as_text()?))
}
