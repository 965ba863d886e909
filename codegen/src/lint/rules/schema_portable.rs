use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::model::host_limits::{Construct, Limit, reports};
use crate::schema_tree::{Place, names_type, walk};
use crate::tree::Node;
use toolcharter_common::schema::integer_format;

pub const RULE: Rule = Rule {
    id: "schema-portable",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "A published schema has no form that a host is known to reject.",
    reason: "One rejected schema can fail a host's whole request. `publish: portable` rewrites what \
        it can without changing which calls pass, and this rule reports the rest. Each finding \
        cites its report.",
    bad: "# tools/example.yaml
input:
  properties:
    days: { type: integer, description: Days to look back., enum: [7, 30] }",
    good: "# tools/example.yaml
input:
  properties:
    days: { type: integer, description: Days to look back., minimum: 7, maximum: 30 }",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let spec = cx.spec;
    let reports: Vec<_> = reports(&spec.server.demands.hosts).collect();
    for tool in &spec.tools {
        let mut report = |construct, span, path: &str| {
            if let Some(report) =
                reports.iter().find(|report| report.limit == Limit::Rejects(construct))
            {
                let (what, advice) = wording(construct);
                cx.report(
                    &tool.about.name,
                    span,
                    format!("a schema of `{}` has {what}", tool.about.name),
                )
                .help(format!("{advice}; {}", report.citation()))
                .parameter(path);
            }
        };
        let mut optional = Vec::new();
        walk(&tool.published.input, &mut |node, place| {
            let is_required =
                |name: &str| node.items_at("required").iter().any(|own| own.as_str() == Some(name));
            let lists = node
                .entries_at("properties")
                .iter()
                .filter(|(_, each)| each.get("type").is_some_and(Node::is_list));
            optional
                .extend(lists.filter(|(name, _)| !is_required(name)).map(|(name, _)| name.span));
            for (construct, at) in constructs(node, place, &optional) {
                report(construct, at.span, &place.dotted());
            }
        });
        if let Some(output) =
            tool.published.output.as_ref().filter(|output| output.str_at("type") != Some("object"))
        {
            report(Construct::OutputRoot, output.span, "");
        }
    }
}

fn constructs<'a>(
    schema: &'a Node,
    place: &Place,
    optional: &[crate::finding::Span],
) -> Vec<(Construct, &'a Node)> {
    let mut found = Vec::new();
    if schema.as_bool().is_some() && matches!(place.keyword, "properties" | "items") {
        found.push((Construct::BooleanSchema, schema));
    }
    for (keyword, value) in schema.entries() {
        let text = value.as_str().unwrap_or("");
        let has_type = |name| names_type(schema, name);
        let construct = match &**keyword {
            "oneOf" | "anyOf" | "allOf" if place.is_root() => Construct::RootUnion,
            "$ref" => Construct::Reference,
            "$schema" => Construct::Dialect,
            "type" if value.is_list() && has_type("null") && optional.contains(&place.span) => {
                Construct::OptionalTypeList
            }
            "type" if has_type("array") && !schema.has("items") => Construct::MissingMembers,
            "type" if has_type("object") && !schema.has("properties") => Construct::MissingMembers,
            "format" if integer_format(text).is_some() && !matches!(text, "int32" | "int64") => {
                Construct::IntegerFormat
            }
            "pattern" if text.contains("\\p{") || text.contains("\\P{") => Construct::UnicodeClass,
            "enum" if value.items().iter().any(|choice| choice.as_number().is_some()) => {
                Construct::NumericEnum
            }
            _ => continue,
        };
        found.push((construct, value));
    }
    found
}

pub fn wording(construct: Construct) -> (&'static str, &'static str) {
    match construct {
        Construct::RootUnion => (
            "`oneOf`, `anyOf` or `allOf` at its root",
            "move it under a property, or split the tool",
        ),
        Construct::Reference => ("a `$ref`", "inline it; a recursive type needs a fixed depth"),
        Construct::OptionalTypeList => {
            ("an optional field with a list of types", "publish one type")
        }
        Construct::IntegerFormat => {
            ("a `format` for the width of an integer", "publish `minimum` and `maximum`")
        }
        Construct::BooleanSchema => {
            ("`true` or `false` as a schema", "publish an object, such as `{}`")
        }
        Construct::MissingMembers => (
            "an array without `items`, or an object without `properties`",
            "publish them, even if empty",
        ),
        Construct::Dialect => ("`$schema`", "leave it out"),
        Construct::UnicodeClass => ("a pattern with `\\p{...}`", "use plain character ranges"),
        Construct::NumericEnum => ("an `enum` of numbers", "use bounds, or strings"),
        Construct::OutputRoot => ("an output whose root is no object", "wrap it in an object"),
    }
}
