//! Reads `pages`, and gives its tool the argument `cursor`.

use crate::finding::Findings;
use crate::jinja;
use crate::load::text;
use crate::model::{Pages, Spec, Tool};
use crate::schema_tree::{SharedTypes, View};
use crate::tree::{Node, Text};
use toolcharter_common::manifest::{CURSOR, NEXT_CURSOR};
use toolcharter_common::schema::Types;
use toolcharter_common::template::ANSWER;

pub fn read((key, node): &(Text, Node), findings: &mut Findings) -> Pages {
    let next_query = node.get("next").and_then(|next| next.get("query")).cloned();
    if let Some(empty) = next_query.as_ref().filter(|query| query.entries().is_empty()) {
        findings
            .malformed(empty.span, "nothing here leads to the next page")
            .help("write a parameter such as `after: \"{{ answer.next }}\"`");
    }
    let items = text(node, "items").map_or(Vec::new(), |items| path_of(&items, findings));
    Pages { key: key.clone(), items, next_query }
}

/// The fields of `data.rows`, or of `{{ answer.data.rows }}`.
fn path_of(items: &Text, findings: &mut Findings) -> Vec<String> {
    if !items.contains('{') {
        return items.trim().split('.').map(str::to_owned).collect();
    }
    match jinja::lone_path(items).as_deref() {
        Some([root, fields @ ..]) if root == ANSWER => fields.to_vec(),
        _ => {
            findings
                .malformed(items.span, "`items` must name a field of the answer")
                .help("write its path, such as `data.rows`");
            Vec::new()
        }
    }
}

pub fn add_cursors(spec: &mut Spec, findings: &mut Findings) {
    for tool in &mut spec.tools {
        let Some(pages) = tool.pages() else { continue };
        findings.subject = Some(tool.about.name.value.clone());
        check(tool, pages, &spec.types, findings);
        let meaning = "The `next_cursor` of the page before. The other arguments stay the same.";
        let cursor = Node::map([("type", "string".into()), ("description", meaning.into())]);
        let cursor = cursor.at(pages.key.span);
        let mut properties = tool.input.get("properties").cloned().unwrap_or(Node::map([]));
        properties.set(CURSOR, cursor);
        tool.input.set("properties", properties);
    }
}

fn check(tool: &Tool, pages: &Pages, types: &SharedTypes, findings: &mut Findings) {
    let at = pages.key.span;
    if tool.writes() {
        findings
            .malformed(at, "each further page would repeat this write")
            .help("remove `pages`, or write `effect: read`");
    }
    let input = View::new(&tool.input, types);
    if input.parts()[1..]
        .iter()
        .any(|part| part.node.bool_at("additionalProperties") == Some(false))
    {
        findings
            .malformed(at, format!("`pages` adds the argument `{CURSOR}`, which `input` shuts out"))
            .help("remove `additionalProperties: false` from the type; an input is closed anyway");
    }
    let Some(output) = tool.output.as_ref().map(|output| View::new(output, types)) else {
        findings
            .malformed(at, "`pages` needs an `output`")
            .help("declare one, such as `output: {}`");
        return;
    };
    for (schema, added, kind) in [(input, CURSOR, "argument"), (output, NEXT_CURSOR, "field")] {
        if let Some((name, _)) = schema.properties().iter().find(|(name, _)| &***name == added) {
            findings
                .malformed(name.span, format!("`pages` adds the {kind} `{added}`, which exists"))
                .help("remove or rename this one; `next` can read what `output` does not declare");
        }
    }
    if tool.result.is_none() && !may_lead_to_a_list(output, &pages.items) {
        let message = match &pages.items[..] {
            [] => "`pages` takes the answer for the list, but `output` is none".into(),
            path => format!("`output` declares no list `{}`", path.join(".")),
        };
        findings.malformed(at, message).help("name the list's field under `items`");
    }
}

fn may_lead_to_a_list(schema: View, path: &[String]) -> bool {
    let Some((first, rest)) = path.split_first() else { return schema.types().meets(Types::ARRAY) };
    let properties = schema.properties();
    match properties.iter().find(|(name, _)| ***name == **first) {
        Some((_, field)) => may_lead_to_a_list(*field, rest),
        None => {
            let others = schema.find("additionalProperties");
            schema.types().meets(Types::OBJECT)
                && (properties.is_empty()
                    || others.is_some_and(|rest| rest.as_bool() != Some(false)))
        }
    }
}
