use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::schema_tree::{View, walk};
use crate::tree::Node;
use toolcharter_common::schema::Types;

pub const RULE: Rule = Rule {
    id: "bounds-satisfiable",
    guidance: None,
    level: Level::Fails,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "Some value satisfies a schema's bounds.",
    reason: "Where the least is above the most, or no listed value has the declared type, every call \
        that gives the field is refused.",
    bad: "# tools/example.yaml
input:
  properties:
    limit: { type: integer, description: Most to return., minimum: 100, maximum: 1 }",
    good: "# tools/example.yaml
input:
  properties:
    limit: { type: integer, description: Most to return., minimum: 1, maximum: 100 }",
    check: Some(check),
};

const COUNTS: [[&str; 2]; 4] = [
    ["minLength", "maxLength"],
    ["minItems", "maxItems"],
    ["minProperties", "maxProperties"],
    ["minContains", "maxContains"],
];

fn check(cx: &mut Check) {
    let spec = cx.spec;
    for (subject, schema) in spec.schemas() {
        walk(schema, &mut |node, place| {
            let is_bound = |keyword: &str| {
                keyword.starts_with("m")
                    || keyword.starts_with("exclusive")
                    || matches!(keyword, "enum" | "const")
            };
            if node.entries().iter().any(|(keyword, _)| is_bound(keyword))
                && let Some(fault) = fault(spec.view(schema).with(node))
            {
                cx.report(subject, place.span, format!("no value satisfies this schema: {fault}"))
                    .help("correct the bounds")
                    .parameter(&place.dotted());
            }
        });
    }
}

fn fault(schema: View) -> Option<String> {
    let bound = |keyword| schema.node.get(keyword).and_then(Node::as_f64);
    if let Some([least, most]) = COUNTS
        .iter()
        .find(|[least, most]| bound(least).zip(bound(most)).is_some_and(|(a, b)| a > b))
    {
        return Some(format!("`{least}` is above `{most}`"));
    }
    if schema.own_choices().is_some() && schema.types() == Types::NONE {
        return Some("no listed value is of its `type`".into());
    }
    let is_integer = schema.own_types() - Types::NULL == Types::INTEGER;
    let step = bound("multipleOf")
        .or(is_integer.then_some(1.0))
        .filter(|step| step.fract() == 0.0 && *step > 0.0);
    for (lower, upper) in [
        ("minimum", "maximum"),
        ("minimum", "exclusiveMaximum"),
        ("exclusiveMinimum", "maximum"),
        ("exclusiveMinimum", "exclusiveMaximum"),
    ] {
        let (Some(least), Some(most)) = (bound(lower), bound(upper)) else { continue };
        let (open_below, open_above) = (lower != "minimum", upper != "maximum");
        let first = step.map(|step| {
            step * if open_below { (least / step).floor() + 1.0 } else { (least / step).ceil() }
        });
        let is_empty = match first {
            Some(first) => first > most || first == most && open_above,
            None => least > most || least == most && (open_below || open_above),
        };
        if is_empty {
            return Some(format!("nothing lies between `{lower}` and `{upper}`"));
        }
    }
    None
}
