//! The fields that the server itself adds to a result, in the published output schema.

use crate::tree::Node;
use toolcharter_common::manifest::{LEFT_OUT, NEXT_CURSOR};

/// A schema with one of these may refuse a field that it does not declare.
const CLOSING: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

pub fn declare_next_cursor(output: &mut Node) {
    let meaning = "Pass it as `cursor` for the next page. The last page has none.";
    let schema = Node::map([("type", "string".into()), ("description", meaning.into())]);
    set_property(output, NEXT_CURSOR, schema);
    allow(output, NEXT_CURSOR);
}

/// It is declared only where it would be refused, since most results never have it.
pub fn allow_left_out(output: &mut Node) {
    allow(output, LEFT_OUT);
}

/// Lets the text field `name` pass every schema that applies to the root.
fn allow(output: &mut Node, name: &str) {
    let mut pending = allow_in_place(output, name);
    let mut done = Vec::new();
    while let Some(reference) = pending.pop() {
        let definition = reference.strip_prefix("#/$defs/").filter(|_| !done.contains(&reference));
        if let Some(target) = definition.and_then(|key| output.get_mut("$defs")?.get_mut(key)) {
            pending.extend(allow_in_place(target, name));
            done.push(reference);
        }
    }
}

/// Returns the references that apply to the same value.
fn allow_in_place(schema: &mut Node, name: &str) -> Vec<String> {
    let is_declared = schema.get("properties").is_some_and(|properties| properties.has(name));
    let is_closed = |key: &&str| schema.get(key).is_some_and(|rest| rest.as_bool() != Some(true));
    if !is_declared && CLOSING.iter().any(is_closed) {
        set_property(schema, name, Node::map([("type", "string".into())]));
    }
    let mut references = Vec::from_iter(schema.str_at("$ref").map(str::to_owned));
    for keyword in ["allOf", "anyOf", "oneOf"] {
        for branch in schema.get_mut(keyword).map_or(&mut [][..], Node::items_mut) {
            references.extend(allow_in_place(branch, name));
        }
    }
    references
}

fn set_property(schema: &mut Node, name: &str, property: Node) {
    let mut properties = schema.get("properties").cloned().unwrap_or(Node::map([]));
    properties.set(name, property);
    schema.set("properties", properties);
}
