//! Keeps a client's validator from failing on a published schema, or on a value that the server
//! accepts. The TypeScript clients compile each pattern with the `u` flag and assert `format`; their
//! numbers are floats, their objects inherit `constructor`, and version 1 reads all as draft-07.
//!
//! What they would misjudge is set aside as `x-KEYWORD`, where a model still reads it. That makes a
//! subschema looser, and so would make a `not` around it stricter: such a keyword goes as well.

use super::{for_each_child_mut, names_type, walk};
use crate::tree::Node;
use toolcharter_common::schema::{Pattern, integer_format};

/// Every keyword that may be set aside.
const ASIDE: &str = "format pattern patternProperties additionalProperties unevaluatedProperties \
    unevaluatedItems multipleOf exclusiveMinimum exclusiveMaximum uniqueItems items contains \
    minContains maxContains not if then else oneOf";
/// Draft-07 passes over these.
const LATER_KEYWORDS: [&str; 6] = [
    "prefixItems",
    "minContains",
    "maxContains",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedProperties",
];
const BRANCHES: [&str; 6] = ["allOf", "anyOf", "oneOf", "if", "dependentSchemas", "$ref"];
/// Every JavaScript object seems to have these fields.
const INHERITED: &str = "constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf \
    propertyIsEnumerable __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__";
/// From here on, floats skip integers.
const INEXACT_FROM: f64 = (1_u64 << 53) as f64;

/// Clients validate outputs. Of an input, only the patterns are touched.
pub fn loosen(schema: &mut Node, is_output: bool) {
    let mut refers = false;
    walk(schema, &mut |node, _| refers |= node.has("$ref"));
    // A reference may lead to any looser part.
    let targets_are_looser =
        refers && Loosening { is_output, targets_are_looser: false }.apply(&mut schema.clone());
    Loosening { is_output, targets_are_looser }.apply(schema);
}

/// What a published schema said before [`loosen`], with each pattern in one spelling.
#[cfg(feature = "cli")]
pub fn restored(schema: &Node) -> Node {
    fn restore(schema: &mut Node) {
        for keyword in ASIDE.split(' ') {
            if let Some(value) = schema.remove(&format!("x-{keyword}")) {
                schema.set(keyword, value);
            }
        }
        if let Some(mut patterns) = schema.remove("patternProperties") {
            for name in INHERITED.split(' ') {
                if let Some(field) = patterns.remove(&format!("^{name}$")) {
                    add_entry(schema, "properties", name, field);
                }
            }
            if !patterns.entries().is_empty() {
                schema.set("patternProperties", patterns);
            }
        }
        respell_pattern(schema);
        respell_pattern_properties(schema);
        for_each_child_mut(schema, |_, child| restore(child));
    }
    let mut schema = schema.clone();
    restore(&mut schema);
    schema
}

#[derive(Clone, Copy)]
struct Loosening {
    is_output: bool,
    targets_are_looser: bool,
}

impl Loosening {
    /// Whether some client may now accept a value that the server refuses.
    fn apply(self, schema: &mut Node) -> bool {
        let mut looser_parts = Vec::new();
        for_each_child_mut(schema, |keyword, child| {
            if self.apply(child) {
                looser_parts.push(keyword.to_owned());
            }
        });
        let is_looser = |keyword: &str| looser_parts.iter().any(|known| known == keyword);
        let mut looser = !looser_parts.is_empty() || self.targets_are_looser && schema.has("$ref");
        if !respell_pattern(schema) {
            looser |= set_aside(schema, &["pattern"]);
        }
        if !respell_pattern_properties(schema) {
            looser |= set_aside(schema, &["patternProperties", "additionalProperties"]);
        }
        if self.is_output {
            looser |= loosen_format(schema) | loosen_numbers(schema);
            looser |= loosen_arrays(schema) | loosen_objects(schema);
        }
        if is_looser("not") {
            set_aside(schema, &["not"]);
        }
        if is_looser("if") {
            set_aside(schema, &["if", "then", "else"]);
        }
        if is_looser("contains") {
            set_aside(schema, &["maxContains"]);
        }
        if is_looser("oneOf") && schema.has("anyOf") {
            set_aside(schema, &["oneOf"]);
        } else if let Some(branches) = is_looser("oneOf").then(|| schema.remove("oneOf")).flatten()
        {
            schema.set("anyOf", branches);
        }
        // Validators disagree on what these count as evaluated, and on what a looser part does.
        if looser || self.is_output && schema.has_any(&BRANCHES) {
            looser |= set_aside(schema, &["unevaluatedProperties", "unevaluatedItems"]);
        }
        looser || self.is_output && schema.has_any(&LATER_KEYWORDS)
    }
}

/// Whether the schema had any of `keywords`.
fn set_aside(schema: &mut Node, keywords: &[&str]) -> bool {
    let had_any = schema.has_any(keywords);
    for keyword in keywords {
        if let Some(value) = schema.remove(keyword) {
            schema.set(&format!("x-{keyword}"), value);
        }
    }
    had_any
}

fn add_entry(schema: &mut Node, keyword: &str, key: &str, value: Node) {
    let mut entries = schema.get(keyword).cloned().unwrap_or_else(|| Node::map([]));
    entries.set(key, value);
    schema.set(keyword, entries);
}

/// Whether JavaScript can now read the pattern, if there is one.
fn respell_pattern(schema: &mut Node) -> bool {
    let Some(pattern) = schema.get_mut("pattern") else { return true };
    let spelling = pattern.as_str().and_then(Pattern::for_javascript);
    spelling.map(|spelling| *pattern = Node::from(spelling).at(pattern.span)).is_some()
}

fn respell_pattern_properties(schema: &mut Node) -> bool {
    let Some(patterns) = schema.get_mut("patternProperties") else { return true };
    let mut respelled = Node::map([]).at(patterns.span);
    for (pattern, field) in patterns.entries() {
        match Pattern::for_javascript(pattern) {
            Some(spelling) if !respelled.has(&spelling) => respelled.set(&spelling, field.clone()),
            _ => return false,
        }
    }
    *patterns = respelled;
    true
}

/// The server enforces only the widths of integers, and those as bounds on any number.
fn loosen_format(schema: &mut Node) -> bool {
    let Some(format) = schema.str_at("format") else { return false };
    let is_enforced = integer_format(format).is_some();
    if !is_enforced || !names_type(schema, "integer") || names_type(schema, "number") {
        set_aside(schema, &["format"]);
    }
    is_enforced
}

fn is_exact(value: &Node) -> bool {
    !value.is_list() && !value.is_map() && value.as_f64().is_none_or(|it| it.abs() < INEXACT_FROM)
}

fn loosen_numbers(schema: &mut Node) -> bool {
    let mut looser = false;
    for bound in ["exclusiveMinimum", "exclusiveMaximum"] {
        looser |= !schema.get(bound).is_none_or(is_exact) && set_aside(schema, &[bound]);
    }
    // In floats, 0.3 is no multiple of 0.1, and 2^53 + 3 none of 5.
    let is_whole = |step: &Node| step.as_f64().is_some_and(|step| step.fract() == 0.0);
    let is_small = ["minimum", "maximum"].iter().all(|end| schema.get(end).is_some_and(is_exact));
    if !(is_small && schema.get("multipleOf").is_some_and(is_whole)) {
        looser |= set_aside(schema, &["multipleOf"]);
    }
    let compared = ["minimum", "maximum", "const"].into_iter().filter_map(|key| schema.get(key));
    looser || !compared.chain(schema.items_at("enum")).all(is_exact)
}

fn loosen_arrays(schema: &mut Node) -> bool {
    let mut looser = set_aside(schema, &["unevaluatedItems"]);
    // Two large integers may be one float.
    if schema.get("items").is_none_or(|items| items.str_at("type") != Some("string"))
        || schema.has("prefixItems")
    {
        looser |= set_aside(schema, &["uniqueItems"]);
    }
    // Draft-07 holds the prefix to `items` too, and wants one item that fits `contains`.
    let is_open = |items: &Node| items.is_map() && items.entries().is_empty();
    if schema.has("prefixItems") && !schema.get("items").is_none_or(is_open) {
        set_aside(schema, &["items"]);
        schema.set("items", Node::map([]));
    }
    if schema.get("minContains").and_then(Node::as_f64) == Some(0.0) {
        looser |= set_aside(schema, &["contains", "minContains", "maxContains"]);
    }
    looser
}

fn loosen_objects(schema: &mut Node) -> bool {
    let is_inherited = |name: &str| INHERITED.split(' ').any(|known| known == name);
    let fields = schema.entries_at("properties").iter().filter(|(name, _)| is_inherited(name));
    for (name, field) in fields.cloned().collect::<Vec<_>>() {
        schema.get_mut("properties").and_then(|properties| properties.remove(&name));
        add_entry(schema, "patternProperties", &format!("^{name}$"), field);
    }
    // Ajv throws on a matching field when no branch has counted any as evaluated.
    let mut looser = schema.has("patternProperties")
        && schema.has_any(&BRANCHES)
        && set_aside(schema, &["patternProperties", "additionalProperties"]);
    for keyword in ["dependentRequired", "dependentSchemas"] {
        let Some(entries) = schema.get_mut(keyword) else { continue };
        let reads_as_address = |name: &str| keyword == "dependentRequired" && names_itself(name);
        entries.retain(|name, _| !is_inherited(name) && !reads_as_address(name));
        looser = true;
    }
    // Validators search the values of unknown keywords for addresses, and fail on one seen twice.
    schema.retain(|keyword, value| {
        let is_authors =
            keyword.strip_prefix("x-").is_some_and(|it| !ASIDE.split(' ').any(|own| own == it));
        !((is_authors || &**keyword == "contentSchema") && holds_an_address(value))
    });
    looser || schema.items_at("required").iter().filter_map(Node::as_str).any(is_inherited)
}

fn names_itself(key: &str) -> bool {
    matches!(key, "id" | "$id" | "$anchor" | "$dynamicAnchor")
}

fn holds_an_address(value: &Node) -> bool {
    value.entries().iter().any(|(key, inner)| names_itself(key) || holds_an_address(inner))
        || value.items().iter().any(holds_an_address)
}
