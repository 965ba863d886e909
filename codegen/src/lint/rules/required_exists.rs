use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::schema_tree::{View, walk};

pub const RULE: Rule = Rule {
    id: "required-exists",
    guidance: None,
    level: Level::Fails,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "Every name under `required` is a declared property.",
    reason: "A model cannot know what to send for an undeclared field, and a closed object refuses \
        every call: the field is both demanded and forbidden.",
    bad: "# tools/example.yaml
input:
  required: [ids]
  properties:
    id: { type: string, description: Id of the delivery. }",
    good: "# tools/example.yaml
input:
  required: [id]
  properties:
    id: { type: string, description: Id of the delivery. }",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let spec = cx.spec;
    for (subject, schema) in spec.schemas() {
        walk(schema, &mut |node, place| {
            // A branch is judged with the object that it constrains.
            let is_branch = matches!(
                place.keyword,
                "allOf" | "anyOf" | "oneOf" | "if" | "then" | "else" | "not" | "dependentSchemas"
            );
            if is_branch || !node.has_any(&["required", "allOf", "anyOf", "oneOf", "then"]) {
                return;
            }
            let object = spec.view(schema).with(node);
            let own = object.closure(|part| {
                part.in_place().filter(move |next| {
                    part.target().is_none_or(|t| t.identity() != next.identity())
                })
            });
            if !own.iter().any(|part| part.node.has("required")) {
                return;
            }
            let (declared, parts) = (object.properties(), object.closure(View::in_place));
            let takes_others = |part: &View| {
                part.node.has("patternProperties")
                    || part.node.get("additionalProperties").is_some_and(|rest| rest.is_map())
            };
            if declared.is_empty() && !place.is_root() || parts.iter().any(takes_others) {
                return;
            }
            let names = own
                .iter()
                .flat_map(|part| part.node.items_at("required"))
                .filter_map(|name| name.as_text());
            for name in
                names.filter(|name| !declared.iter().any(|(known, _)| known.value == name.value))
            {
                let path =
                    place.properties().into_iter().chain([&*name]).collect::<Vec<_>>().join(".");
                cx.report(
                    subject,
                    name.span,
                    format!("`{name}` is required, but is not among the properties"),
                )
                .help("declare it, or remove it from `required`")
                .suggest(&name, declared.iter().map(|(known, _)| &***known))
                .parameter(&path);
            }
        });
    }
}
