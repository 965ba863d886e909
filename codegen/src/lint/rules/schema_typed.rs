use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::tree::Text;

pub const RULE: Rule = Rule {
    id: "schema-typed",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Upkeep,
    needs: Knowledge::Whole,
    summary: "A handler's schema maps to Rust types.",
    reason: "A tuple, fields without `type: object`, or a type that recurs through arrays alone \
        becomes `serde_json::Value`. It is still validated, but the compiler no longer checks \
        the handler's use of it.",
    bad: "# tools/example.yaml
input:
  properties:
    span: { type: array, description: First and last day., prefixItems: [{ type: string }] }",
    good: "# tools/example.yaml
input:
  properties:
    first_day: { type: string, description: The first day. }",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for untyped in &cx.shapes.untyped {
        let subject = Text { value: untyped.subject.clone(), span: untyped.span };
        cx.report(&subject, untyped.span, "this schema becomes `serde_json::Value`")
            .help(untyped.help);
    }
}
