//! A schema's fields as the rows of a table.

use crate::emit::markdown::{code, text};
use crate::schema_tree::View;
use crate::tree::Node;
use toolcharter_common::schema::Types;

/// A field nested deeper than this is left to the schema.
const DEEPEST_FIELD: usize = 3;

pub fn field_rows(object: View, prefix: &str, depth: usize, rows: &mut Vec<[String; 4]>) {
    let required = object.required();
    for (name, field) in object.properties() {
        let presence = match field.node.get("default") {
            _ if required.contains(&&**name) => "required".into(),
            Some(default) => format!("default {}", code(&default.to_json())),
            None => "optional".into(),
        };
        let path = format!("{prefix}{name}");
        rows.push([
            code(&path),
            type_in_words(field),
            presence,
            text(field.description().unwrap_or("")),
        ]);
        let (inner, step) = field.get("items").map_or((field, "."), |items| (items, "[]."));
        if depth < DEEPEST_FIELD && inner.node.has_any(&["properties", "anyOf", "oneOf", "allOf"]) {
            field_rows(inner, &(path + step), depth + 1, rows);
        }
    }
}

fn type_in_words(field: View) -> String {
    if let Some(choices) = field.own_choices() {
        return choices.iter().map(|choice| code(&choice.to_json())).collect::<Vec<_>>().join(", ");
    }
    let names = match field.types() {
        Types::ALL => "any".into(),
        Types::ARRAY => {
            format!("array of {}", field.get("items").map_or("any".into(), type_in_words))
        }
        types => types.names().join(" or "),
    };
    let bound = |keyword| field.node.get(keyword).map(Node::to_json);
    match (bound("minimum"), bound("maximum")) {
        (Some(least), Some(most)) => format!("{names}, {least} to {most}"),
        (Some(least), None) => format!("{names}, at least {least}"),
        (None, Some(most)) => format!("{names}, at most {most}"),
        (None, None) => names,
    }
}
