//! Checks that a schema's keywords exist, and hold what they should.

use crate::finding::Findings;
use crate::schema_tree::for_each_child_mut;
use crate::schema_tree::keywords::{self, Takes};
use crate::tree::{Node, Text};
use toolcharter_common::schema::{Holds, Pattern, Types};

pub const RULE: &str = "schema-valid";

/// `schema` without the keywords that are reported.
pub fn checked(schema: &Node, findings: &mut Findings) -> Node {
    let mut schema = schema.clone();
    check(&mut schema, findings);
    schema
}

fn check(schema: &mut Node, findings: &mut Findings) {
    if !schema.is_map() && schema.as_bool().is_none() {
        let help = match schema.as_str() {
            Some(name) if Types::named(name).is_some() => format!("write `{{ type: {name} }}`"),
            _ => "write one such as `{ type: string }`".into(),
        };
        findings
            .error(
                RULE,
                schema.span,
                format!("a schema must be a map, but this is {}", schema.kind()),
            )
            .help(help);
        *schema = Node::map([]).at(schema.span);
    }
    let mut dropped = Vec::new();
    for (keyword, value) in schema.entries_mut() {
        if !check_keyword(keyword, value, findings) {
            dropped.push(keyword.value.clone());
        }
    }
    if !dropped.is_empty() {
        schema.retain(|keyword, _| !dropped.contains(&keyword.value));
    }
    for_each_child_mut(schema, |_, child| check(child, findings));
}

fn check_keyword(keyword: &Text, value: &mut Node, findings: &mut Findings) -> bool {
    let Some(takes) = keywords::takes(keyword) else {
        let finding =
            findings.error(RULE, keyword.span, format!("unknown key `{keyword}` in a schema"));
        match replacement(keyword, value) {
            Some(help) => finding.help(help),
            None => finding
                .help("a field goes under `properties`; a key of your own starts with `x-`")
                .suggest(keyword, keywords::ALL),
        };
        return false;
    };
    let whole =
        |value: &Node| value.as_f64().is_some_and(|count| count >= 0.0 && count.fract() == 0.0);
    let (fits, wanted) = match takes {
        Takes::Types => return check_types(value, findings),
        Takes::Pattern => (make_text(value), "text"),
        Takes::Text if &**keyword == "$ref" => {
            (make_text(value), "a type's name, or \"#/$defs/name\" in quotes")
        }
        Takes::Text => (make_text(value), "text"),
        Takes::Flag => (value.as_bool().is_some(), "`true` or `false`"),
        Takes::Number => (value.as_number().is_some(), "a number"),
        Takes::Positive => (value.as_f64().is_some_and(|number| number > 0.0), "a number above 0"),
        Takes::Count => (whole(value), "a whole number"),
        Takes::Names => (make_names(value), "a list of names, beside `properties`"),
        Takes::NamesByName => {
            let lists = value.entries_mut().iter_mut().all(|(_, names)| make_names(names));
            (lists && value.is_map(), "a map of lists of names")
        }
        Takes::List => (
            value.is_list() && (&**keyword != "enum" || !value.items().is_empty()),
            "a list of values",
        ),
        Takes::Schemas(Holds::One) if value.is_list() => {
            (false, "one schema (a tuple uses `prefixItems`)")
        }
        Takes::Schemas(Holds::List) => (!value.items().is_empty(), "a list of schemas"),
        Takes::Schemas(Holds::Map) => (value.is_map(), "a map of schemas"),
        Takes::Schemas(Holds::One) | Takes::Anything => (true, ""),
    };
    if !fits {
        findings
            .error(RULE, value.span, format!("`{keyword}` cannot hold this"))
            .help(format!("write {wanted}"));
        return false;
    }
    let patterns = match &**keyword {
        "pattern" => Vec::from_iter(value.as_text()),
        "patternProperties" => value.entries().iter().map(|(pattern, _)| pattern.clone()).collect(),
        _ => return true,
    };
    patterns.iter().all(|pattern| {
        let report = |reason| {
            let finding =
                findings.error(RULE, pattern.span, format!("this pattern is broken: {reason}"));
            finding.help("write a JavaScript regular expression, in single quotes");
        };
        Pattern::check(pattern).map_err(report).is_ok()
    })
}

fn make_text(value: &mut Node) -> bool {
    value.as_text().map(|text| *value = text.into()).is_some()
}

fn make_names(value: &mut Node) -> bool {
    value.is_list() && value.items_mut().iter_mut().all(make_text)
}

fn check_types(value: &Node, findings: &mut Findings) -> bool {
    let known = |name: &&Node| name.as_str().and_then(Types::named).is_some();
    let empty = (value.is_list() && value.items().is_empty()).then_some(value);
    let Some(wrong) = value.one_or_many().iter().find(|name| !known(name)).or(empty) else {
        return true;
    };
    if wrong.is_null() {
        let finding = findings.error(
            RULE,
            wrong.span,
            "a bare `null` is no value at all, not the name of a type",
        );
        finding.help("write `\"null\"` in quotes");
    } else {
        let given = wrong.as_text().unwrap_or_default();
        let finding = findings.error(RULE, wrong.span, format!("`{given}` is not a type"));
        finding.suggest(&given, Types::NAMED.map(|(name, _)| name));
    }
    false
}

/// What to write for a keyword of another dialect, or for a common slip.
fn replacement(keyword: &str, value: &Node) -> Option<&'static str> {
    Some(match keyword {
        "nullable" => "write `type: [string, \"null\"]`",
        "example" => "write `examples: [...]`",
        "dependencies" => "write `dependentRequired` or `dependentSchemas`",
        "additionalItems" => "write `items` beside `prefixItems`",
        "$dynamicRef" | "$dynamicAnchor" | "$recursiveRef" => {
            "dynamic references are not supported; use `$ref`"
        }
        _ if value.is_null() && keyword.contains(' ') => {
            "inside `{ }`, text with a comma needs quotes around it"
        }
        _ => return None,
    })
}
