//! The safe repairs of an imported definition.

use super::shared::schemas_mut;
use crate::finding::{Finding, Span};
use crate::schema_tree::for_each_child_mut;
use crate::tree::Node;

/// Returns a note, unless the repair loses nothing of weight.
pub fn repair(definition: &mut Node, fault: &Finding) -> Option<String> {
    if fault.rule == "schema-size" {
        let is_news = !definition.has("publish");
        definition.set("publish", "verbatim");
        return is_news.then(|| "published verbatim: its schemas are too large to inline".into());
    }
    let (mut lost_a_default, defaulted) = (false, defaulted_arguments(definition));
    schemas_mut(definition).for_each(|schema| drop_value(schema, fault.span, &mut lost_a_default));
    // An API's parameter has a default only where every request must have it.
    let still_defaulted = defaulted_arguments(definition);
    let is_bound = definition.has("http");
    if let Some(input) = definition.get_mut("input").filter(|_| is_bound) {
        for name in defaulted.iter().filter(|name| !still_defaulted.contains(name)) {
            let required = input.items_at("required").iter().cloned().chain([name.as_str().into()]);
            input.set("required", Node::list(required));
        }
    }
    let field = fault.parameter.as_ref().map_or(String::new(), |field| format!(" of `{field}`"));
    let why =
        if fault.rule == "schema-valid" { "fails its schema" } else { "is not for publishing" };
    lost_a_default.then(|| format!("left out: the default{field}, which {why}"))
}

fn defaulted_arguments(definition: &Node) -> Vec<String> {
    let arguments = definition.get("input").map_or(&[][..], |input| input.entries_at("properties"));
    arguments
        .iter()
        .filter(|(_, schema)| schema.has("default"))
        .map(|(name, _)| name.to_string())
        .collect()
}

/// Removes the default or the example that holds `span`.
fn drop_value(schema: &mut Node, span: Span, lost_a_default: &mut bool) {
    let holds = |value: &Node| value.span.start <= span.start && span.end <= value.span.end;
    if schema.get("default").is_some_and(holds) {
        // Frameworks write `default: null` for a field that is merely optional.
        *lost_a_default |= schema.remove("default").is_some_and(|value| !value.is_null());
    }
    let examples = schema.items_at("examples");
    let kept: Vec<_> = examples.iter().filter(|example| !holds(example)).cloned().collect();
    if kept.is_empty() {
        schema.remove("examples");
    } else if kept.len() < examples.len() {
        schema.set("examples", Node::list(kept));
    }
    for_each_child_mut(schema, |_, child| drop_value(child, span, lost_a_default));
}
