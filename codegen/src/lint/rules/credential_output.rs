use crate::finding::Level;
use crate::lint::sensitive::{is_a_key_that_grants_access, names_a_credential};
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use toolcharter_common::schema::Types;

pub const RULE: Rule = Rule {
    id: "credential-output",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Safety,
    needs: Knowledge::Published,
    summary: "No output is named like a credential.",
    reason: "A result goes into the model's context and the host's history, and may be passed to any \
        other tool. A bound tool returns only the fields that it declares, so leaving one out \
        keeps it away. A field called just `key` counts when its description, or the name of what \
        holds it, says that it grants access.",
    bad: "# tools/example.yaml
output:
  type: object
  properties:
    signing_secret: { type: string }",
    good: "# tools/example.yaml
output:
  type: object
  properties:
    is_signed: { type: boolean }",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for tool in &cx.spec.tools {
        for field in tool.output.iter().flat_map(|output| cx.spec.view(output).fields()) {
            let is_a_key = || {
                let owner = field.path.rsplit('.').nth(1).unwrap_or("");
                let owners = [owner, field.owner.unwrap_or("")];
                // A tool's name speaks of its result, or of the items of a list in it.
                let is_shallow = field.path.matches('.').count() < 2;
                let tool = is_shallow.then_some(&*tool.about.name);
                is_a_key_that_grants_access(
                    &field.name,
                    field.view.description(),
                    owners.into_iter().chain(tool),
                )
            };
            if field.view.types().meets(Types::STRING)
                && (names_a_credential(&field.name) || is_a_key())
            {
                let message = format!(
                    "`{}` returns `{}`, which is named like a credential",
                    tool.about.name, field.path
                );
                cx.report(&tool.about.name, field.name.span, message)
                    .help("leave it out of the output")
                    .parameter(&field.path);
            }
        }
    }
}
