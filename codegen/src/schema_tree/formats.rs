//! Finds the formats that `formats: check` enforces.

use super::{Place, View, walk};
use crate::finding::Span;
use std::collections::{HashSet, VecDeque};
use toolcharter_common::schema::{Format, Types};

pub struct FormatUse {
    pub format: Format,
    /// The names of the properties that lead to it, with dots between them.
    pub path: String,
    pub span: Span,
}

/// Those at any depth, through references. Each comes once, under the first path that reaches it.
pub fn formats_in(schema: View) -> Vec<FormatUse> {
    let mut found = Vec::new();
    let mut pending = VecDeque::from([(String::new(), schema)]);
    let mut reached = HashSet::from([schema.identity()]);
    while let Some((prefix, start)) = pending.pop_front() {
        walk(start.node, &mut |node, place| {
            let is_definition = |place: &Place| matches!(place.keyword, "$defs" | "definitions");
            if !node.has_any(&["format", "$ref"]) || place.ancestry().any(is_definition) {
                return;
            }
            let view = start.with(node);
            let path = format!("{prefix}.{}", place.dotted()).trim_matches('.').to_owned();
            if let Some(name) = node.get("format")
                && let Some(format) = name.as_str().and_then(Format::named)
                && view.types().meets(Types::STRING)
            {
                found.push(FormatUse { format, path: path.clone(), span: name.span });
            }
            if let Some(target) = view.target().filter(|target| reached.insert(target.identity())) {
                pending.push_back((path, target));
            }
        });
    }
    found
}
