//! From the schemas of OpenAPI 3.0, Swagger and older drafts to JSON Schema 2020-12.

use super::wording::text_at;
use crate::lint::sensitive::masked;
use crate::released::words::split;
use crate::schema_tree::keywords::{self, ANNOTATIONS, Takes};
use crate::tree::Node;
use crate::tree::yaml::plain_scalar;

/// They only say where a schema stands, and its references become shared types.
const SCAFFOLDING: [&str; 5] = ["$schema", "$id", "$anchor", "$defs", "definitions"];
/// Any other unknown key constrains nothing. These do, so the loader is left to report them.
const UNSUPPORTED: [&str; 2] = ["$dynamicRef", "$recursiveRef"];

/// Translates the keywords of one schema, and leaves its subschemas for later.
pub fn translate(schema: &mut Node) {
    if !schema.is_map() {
        return;
    }
    let nullable = ["nullable", "x-nullable"].iter().any(|key| schema.bool_at(key) == Some(true));
    // A discriminator picks the branch, so its branches may overlap.
    if schema.has("discriminator") && !schema.has("anyOf") {
        rename(schema, "oneOf", "anyOf");
    }
    types(schema);
    quoted_numbers(schema);
    bounds(schema);
    tuples_and_dependencies(schema);
    annotations(schema);
    schema.retain(|keyword, value| match &**keyword {
        "x-mcp-header" => true,
        "required" => !value.items().is_empty(),
        keyword if SCAFFOLDING.contains(&keyword) => false,
        keyword => keywords::ALL.contains(&keyword) || UNSUPPORTED.contains(&keyword),
    });
    for keyword in ["required", "enum"] {
        if let Some(list) = schema.get_mut(keyword).filter(|list| list.is_list()) {
            let mut seen = std::collections::HashSet::new();
            *list = Node::list(list.items().iter().filter(|n| seen.insert(n.to_json())).cloned());
        }
    }
    if nullable {
        allow_null(schema);
    }
    sort(schema);
}

fn rename(schema: &mut Node, from: &str, to: &str) {
    if let Some(value) = schema.remove(from) {
        schema.set(to, value);
    }
}

fn types(schema: &mut Node) {
    let Some(given) = schema.get("type") else { return };
    let standard = |name: &Node| match name.as_str().map(str::to_lowercase).as_deref() {
        None if name.is_null() && given.is_list() => "null".into(),
        Some("file" | "str") => "string".into(),
        Some("int" | "long") => "integer".into(),
        Some("float" | "double") => "number".into(),
        Some("bool") => "boolean".into(),
        Some(name) => name.into(),
        None => name.clone(),
    };
    let names: Vec<Node> = given.one_or_many().iter().map(standard).collect();
    match &names[..] {
        _ if names.iter().any(|name| name.as_str() == Some("any")) => {
            schema.remove("type");
        }
        [one] => schema.set("type", one.clone()),
        _ => schema.set("type", Node::list(names)),
    }
    // Generators put an array's `enum` beside its `items`, where no array could meet it.
    let lists_items = schema.get("enum").is_some_and(|all| {
        all.is_list() && !all.items().iter().any(|value| value.is_list() || value.is_null())
    });
    if schema.str_at("type") == Some("array") && lists_items {
        let mut items = schema.get("items").cloned().unwrap_or_else(|| Node::map([]));
        if let Some(values) = schema.remove("enum").filter(|_| !items.has("enum")) {
            items.set("enum", values);
        }
        schema.set("items", items);
    }
}

/// Hand-written documents quote numbers, and an `enum` of such text would allow no value.
fn quoted_numbers(schema: &mut Node) {
    let is_numeric = matches!(schema.str_at("type"), Some("integer" | "number"));
    let unquote = |value: &mut Node| {
        let number = value.as_str().map(|text| plain_scalar(text, value.span));
        *value = number.filter(|number| number.as_number().is_some()).unwrap_or(value.clone());
    };
    for (keyword, value) in schema.entries_mut() {
        match (keywords::takes(keyword), &**keyword) {
            (Some(Takes::Number | Takes::Positive | Takes::Count), _) => unquote(value),
            (_, "default" | "const") if is_numeric => unquote(value),
            (_, "enum") if is_numeric => value.items_mut().iter_mut().for_each(unquote),
            _ => {}
        }
    }
}

fn bounds(schema: &mut Node) {
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(exclusive) = schema.bool_at(flag) {
            schema.remove(flag);
            if exclusive {
                rename(schema, bound, flag);
            }
        }
    }
}

fn tuples_and_dependencies(schema: &mut Node) {
    if schema.get("items").is_some_and(Node::is_list) {
        rename(schema, "items", "prefixItems");
        rename(schema, "additionalItems", "items");
    }
    let Some(dependencies) = schema.remove("dependencies") else { return };
    for (keyword, of_names) in [("dependentRequired", true), ("dependentSchemas", false)] {
        let mut own = dependencies.clone();
        own.retain(|_, value| value.is_list() == of_names);
        if !own.entries().is_empty() {
            schema.set(keyword, own);
        }
    }
}

fn annotations(schema: &mut Node) {
    for keyword in ["title", "description", "$comment"] {
        match text_at(schema, keyword) {
            Some(text) => schema.set(keyword, text),
            None => {
                schema.remove(keyword);
            }
        }
    }
    let examples = schema.remove("examples").unwrap_or_default();
    let examples = examples.items().iter().cloned().chain(schema.remove("example"));
    let examples: Vec<_> = examples.filter(|example| !is_sensitive(example)).collect();
    if !examples.is_empty() {
        schema.set("examples", Node::list(examples));
    }
    if schema.str_at("format") == Some("password") {
        schema.set("writeOnly", true);
    }
    // Frameworks title each field with its own name, which only costs tokens.
    for (name, field) in schema.get_mut("properties").map_or(&mut [][..], Node::entries_mut) {
        if field.str_at("title").is_some_and(|title| split(title) == split(name)) {
            field.remove("title");
        }
    }
}

pub fn is_sensitive(value: &Node) -> bool {
    let mut found = false;
    value.for_each_string(&mut |text, _| found |= masked(text) != text);
    found
}

fn allow_null(schema: &mut Node) {
    if schema.has_any(&["$ref", "allOf", "anyOf", "oneOf", "not", "const"]) {
        let mut value = schema.clone();
        value.retain(|keyword, _| !ANNOTATIONS.contains(&&**keyword));
        schema.retain(|keyword, _| ANNOTATIONS.contains(&&**keyword));
        return schema.set("anyOf", Node::list([value, Node::map([("type", "null".into())])]));
    }
    for (keyword, null) in [("type", Node::from("null")), ("enum", Node::default())] {
        let Some(all) = schema.get_mut(keyword) else { continue };
        if !all.one_or_many().iter().any(|known| known.to_json() == null.to_json()) {
            *all = Node::list(all.one_or_many().iter().cloned().chain([null]));
        }
    }
}

/// Puts the keywords in the order in which people write them.
pub fn sort(schema: &mut Node) {
    schema.entries_mut().sort_by_key(|(keyword, _)| match &**keyword {
        "$ref" => 0,
        "items" => 100,
        "properties" => 101,
        keyword => 1 + keywords::ALL.iter().position(|known| *known == keyword).unwrap_or(90),
    });
}

#[cfg(test)]
mod tests {
    use crate::finding::Findings;
    use crate::tree::{write, yaml};

    #[test]
    fn foreign_keywords_keep_their_meaning() {
        let cases = [
            (
                "{ type: string, enum: [a], nullable: true }",
                "{ type: [string, \"null\"], enum: [a, null] }",
            ),
            (
                "{ $ref: A, nullable: true, description: B }",
                "{ description: B, anyOf: [{ $ref: A }, { type: \"null\" }] }",
            ),
            (
                "{ minimum: 1, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false }",
                "{ maximum: 5, exclusiveMinimum: 1 }",
            ),
            ("{ items: [true], additionalItems: false }", "{ prefixItems: [true], items: false }"),
            (
                "{ dependencies: { a: [b], c: {} } }",
                "{ dependentRequired: { a: [b] }, dependentSchemas: { c: {} } }",
            ),
            ("{ oneOf: [{}], discriminator: {}, x-go-name: A }", "{ anyOf: [{}] }"),
            ("{ type: Int, example: 3, required: true }", "{ type: integer, examples: [3] }"),
            (
                "{ type: number, enum: ['1'], minimum: '0' }",
                "{ type: number, enum: [1], minimum: 0 }",
            ),
            ("{ type: array, enum: [a] }", "{ type: array, items: { enum: [a] } }"),
        ];
        for (foreign, standard) in cases {
            let mut schema = yaml::parse(0, foreign, &mut Findings::default()).documents.remove(0);
            super::translate(&mut schema);
            assert_eq!(write::flow(&schema), standard);
        }
    }
}
