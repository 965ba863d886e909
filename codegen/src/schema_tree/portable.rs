//! Rewrites of one subschema into a form that hosts accept. None changes which calls pass.

use super::keywords::ANNOTATIONS;
use super::{View, names_type};
use crate::tree::{Node, Text};
use toolcharter_common::schema::integer_format;

/// Merges into `schema` the parts of its `allOf` whose keywords mean the same there.
pub fn flatten_all_of(schema: &mut Node) {
    let Some(parts) = schema.remove("allOf") else { return };
    let apart: Vec<Node> =
        parts.items().iter().filter(|part| !merge(schema, part)).cloned().collect();
    if !apart.is_empty() {
        let merged_in = schema.items_at("allOf").to_vec();
        schema.set("allOf", Node::list(merged_in.into_iter().chain(apart)).at(parts.span));
    }
}

fn merge(into: &mut Node, part: &Node) -> bool {
    const LOOK_AT_SIBLINGS: [&str; 8] = [
        "additionalProperties",
        "unevaluatedProperties",
        "prefixItems",
        "unevaluatedItems",
        "contains",
        "if",
        "then",
        "else",
    ];
    let is_annotation = |keyword: &str| ANNOTATIONS.contains(&keyword) || keyword.starts_with("x-");
    let is_bare = into.entries().iter().all(|(key, _)| is_annotation(key) || &**key == "type");
    let agrees = |(keyword, value): &(Text, Node)| match into.get(keyword) {
        Some(own) if &**keyword == "properties" => {
            !value.entries().iter().any(|(name, _)| own.has(name))
        }
        Some(own) => {
            is_annotation(keyword) || &**keyword == "required" || own.to_json() == value.to_json()
        }
        None => true,
    };
    let independent =
        is_bare || !into.has_any(&LOOK_AT_SIBLINGS) && !part.has_any(&LOOK_AT_SIBLINGS);
    if !independent || !part.entries().iter().all(agrees) {
        return false;
    }
    for (keyword, value) in part.entries() {
        match (&**keyword, into.get_mut(keyword)) {
            ("properties", Some(own)) => {
                value.entries().iter().for_each(|(k, v)| own.set(k, v.clone()))
            }
            ("required", Some(own)) => {
                let is_new =
                    |name: &&Node| !own.items().iter().any(|known| known.as_str() == name.as_str());
                *own = Node::list(
                    own.items().iter().chain(value.items().iter().filter(is_new)).cloned(),
                )
                .at(own.span);
            }
            (_, Some(_)) => {}
            (_, None) => into.set(keyword, value.clone()),
        }
    }
    true
}

/// Replaces a numeric `format` with the bounds that it stands for.
pub fn publish_bounds(schema: &mut Node) {
    let Some(format) = schema.str_at("format") else { return };
    let floating = matches!(format, "float" | "double").then_some((None, None));
    let Some((least, most)) = integer_format(format).or(floating) else { return };
    schema.remove("format");
    let own = |schema: &Node, keyword| schema.get(keyword).and_then(Node::as_f64);
    if let Some(least) =
        least.filter(|&least| own(schema, "minimum").is_none_or(|own| own < least as f64))
    {
        schema.set("minimum", least);
    }
    if let Some(most) =
        most.filter(|&most| own(schema, "maximum").is_none_or(|own| own > most as f64))
    {
        schema.set("maximum", most);
    }
}

pub fn add_missing_members(schema: &mut Node) {
    if names_type(schema, "array") && !schema.has_any(&["items", "unevaluatedItems"]) {
        schema.set("items", Node::map([]));
    }
    if names_type(schema, "object") && !schema.has("properties") {
        schema.set("properties", Node::map([]));
    }
}

/// Publishes one type for an optional field. The server goes on accepting `null`.
pub fn drop_null_from_optionals(schema: &mut Node) {
    let required = schema.get("required").cloned().unwrap_or_default();
    let Some(properties) = schema.get_mut("properties") else { return };
    for (name, property) in properties.entries_mut() {
        if required.items().iter().any(|known| known.as_str() == Some(name)) {
            continue;
        }
        let defaults_to_null = property.get("default").is_some_and(Node::is_null);
        let is_null = |branch: &Node| branch.as_str().or(branch.str_at("type")) == Some("null");
        let other = |keyword| match property.items_at(keyword) {
            [one, null] | [null, one] if is_null(null) && !is_null(one) => Some(one.clone()),
            _ => None,
        };
        let mut single = property.clone();
        if let Some(one) = other("type") {
            single.set("type", one);
        } else if let Some(one) = other("anyOf").filter(|_| defaults_to_null) {
            single.remove("anyOf");
            if !merge(&mut single, &one) {
                continue;
            }
        } else {
            continue;
        }
        single.retain(|keyword, value| !(&**keyword == "default" && value.is_null()));
        for keyword in ["enum", "examples"] {
            if let Some(values) = single.get_mut(keyword) {
                *values = Node::list(values.items().iter().filter(|v| !v.is_null()).cloned())
                    .at(values.span);
            }
        }
        *property = single;
    }
}

/// Says that an input takes no undeclared arguments.
pub fn close(schema: &mut Node, original: View) {
    let opening = ["additionalProperties", "unevaluatedProperties"];
    if schema.has_any(&opening) {
        return;
    }
    let at_root =
        |(name, _): &(&Text, View)| schema.get("properties").is_some_and(|all| all.has(name));
    let branches = original.closure(View::in_place);
    let all_at_root = original.properties().iter().all(at_root)
        && !branches[1..]
            .iter()
            .any(|view| view.node.has_any(&opening) || view.node.has("patternProperties"));
    // `additionalProperties` sees only the `properties` beside it.
    schema.set(if all_at_root { "additionalProperties" } else { "unevaluatedProperties" }, false);
}
