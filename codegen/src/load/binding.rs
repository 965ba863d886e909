//! Reads `http:`.

use crate::finding::{Findings, Level};
use crate::jinja;
use crate::model::Binding;
use crate::tree::{Node, Text};
use std::collections::BTreeSet;
use toolcharter_common::template::{Lookup, Template};
use toolcharter_common::uri_template::UriTemplate;

/// Headers that frame or route a request, which the client sets itself.
const RESERVED_HEADERS: [&str; 4] = ["host", "content-length", "transfer-encoding", "connection"];

pub fn read(node: &Node, findings: &mut Findings) -> Option<Binding> {
    let (method, path) = (node.get("method")?.as_text()?, node.get("path")?.as_text()?);
    let template = path_template(&path).unwrap_or_else(|reason| {
        let finding = findings.malformed(path.span, format!("this is not a path: {reason}"));
        finding.help("write one such as `/items/{id}`, with parameters under `query`");
        UriTemplate::default()
    });
    let part = |key| node.get(key).cloned();
    let mut binding = Binding {
        method,
        path,
        placed: template.variables().map(str::to_owned).collect::<BTreeSet<_>>(),
        template,
        query: part("query"),
        headers: part("headers"),
        form: part("form"),
        body: part("body"),
        refusals: node
            .entries_at("refusals")
            .iter()
            .filter_map(|each| refusal(each, findings))
            .collect(),
    };
    for part in
        [&binding.query, &binding.headers, &binding.form, &binding.body].into_iter().flatten()
    {
        part.for_each_string(&mut |source, _| {
            let reads = jinja::reads(source);
            binding.placed.extend(reads.iter().filter_map(Lookup::argument).map(str::to_owned));
        });
    }
    for key in ["query", "form"] {
        if let Some(part) = node.get(key).filter(|part| !part.is_map()) {
            check_gives_a_map(key, part, findings);
        }
    }
    if let Some(payload) = binding.form.as_ref().or(binding.body.as_ref()) {
        if binding.only_reads() {
            findings
                .malformed(payload.span, format!("{} has no body", binding.method))
                .help("use `query`");
        } else if binding.form.is_some() && binding.body.is_some() {
            findings
                .malformed(payload.span, "a request has one body")
                .help("keep `form` or `body`");
        }
    }
    check_headers(binding.headers.as_ref(), findings);
    Some(binding)
}

/// In place of a map, only a lone expression can give one.
fn check_gives_a_map(key: &str, part: &Node, findings: &mut Findings) {
    let level = match jinja::classify(part) {
        Template::Expression(_) => return,
        // `spec_version: 1` builds with a text that starts with an expression.
        Template::Text(_) => Level::Fails,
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

pub fn is_header_name(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
}

pub fn check_headers(headers: Option<&Node>, findings: &mut Findings) {
    for (name, _) in headers.map_or(&[][..], Node::entries) {
        if !is_header_name(name) || RESERVED_HEADERS.contains(&&*name.to_ascii_lowercase()) {
            let finding =
                findings.malformed(name.span, format!("`{name}` cannot be set as a header"));
            finding.help(
                "use letters, digits and `-`; the client sets the host and the length itself",
            );
        }
    }
}
