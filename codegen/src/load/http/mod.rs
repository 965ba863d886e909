//! Reads and checks `api:` and `http:`.

pub mod api;
pub mod binding;
pub mod links;
pub mod pages;
mod styles;

use super::text;
use crate::finding::Findings;
use crate::model::RefusalRule;
use crate::tree::{Node, Text};

/// Headers that frame or route a request, which the client sets itself.
const RESERVED_HEADERS: [&str; 4] = ["host", "content-length", "transfer-encoding", "connection"];

/// Whether `name` is a token of RFC 9110, as the name of a header or a cookie must be.
pub fn is_header_name(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
}

/// Checks the names under the keys `headers` and `cookies` of `node`.
fn check_names(node: &Node, findings: &mut Findings) {
    for (name, _) in node.entries_at("headers") {
        if !is_header_name(name) || RESERVED_HEADERS.contains(&&*name.to_ascii_lowercase()) {
            findings.malformed(name.span, format!("`{name}` cannot be set as a header")).help(
                "use letters, digits and `-`; the client sets the host and the length itself",
            );
        }
    }
    for (name, _) in node.entries_at("cookies").iter().filter(|(name, _)| !is_header_name(name)) {
        findings
            .malformed(name.span, format!("`{name}` cannot name a cookie"))
            .help("use letters, digits, `-`, `_` and `.`");
    }
}

/// The key `media_type` of `node`.
fn media_type(node: &Node, findings: &mut Findings) -> Option<Text> {
    let given = text(node, "media_type")?;
    let essence = given.split(';').next().unwrap_or("").trim();
    let is_name = |part: &str| is_header_name(part) && !part.contains('*');
    let is_valid = essence.split_once('/').is_some_and(|(kind, sub)| is_name(kind) && is_name(sub))
        && given.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    if !is_valid {
        findings
            .malformed(given.span, format!("`{given}` is not a media type"))
            .help("write one such as `text/csv`, without `*`");
    }
    Some(given)
}

/// The key `refuse_when` of `node`.
fn refusal_rules(node: &Node) -> Vec<RefusalRule> {
    let rule = |rule: &Node| {
        Some(RefusalRule {
            condition: rule.get("if")?.as_text()?,
            code: rule.get("code")?.as_text()?,
            detail: text(rule, "detail"),
        })
    };
    node.items_at("refuse_when").iter().filter_map(rule).collect()
}
