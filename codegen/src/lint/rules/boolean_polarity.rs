use crate::finding::Level;
use crate::lint::english::negation;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use toolcharter_common::schema::Types;

pub const RULE: Rule = Rule {
    id: "boolean-polarity",
    guidance: Some(super::DESCRIPTIONS),
    level: Level::Blocks,
    concern: Concern::Wording,
    needs: Knowledge::Published,
    summary: "A boolean argument is named for what `true` does.",
    reason: "`skip_cache: false` is a double negative, which models and people both get wrong, and a \
        person may be approving it. Name the positive, and set its default.",
    bad: "# tools/example.yaml
input:
  properties:
    skip_cache: { type: boolean, description: Whether to bypass the cache. }",
    good: "# tools/example.yaml
input:
  properties:
    use_cache: { type: boolean, description: Whether to read the cache., default: true }",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for tool in &cx.spec.tools {
        for field in cx.spec.view(&tool.input).fields() {
            if field.view.types() - Types::NULL == Types::BOOLEAN
                && let Some(word) = negation(&field.name)
            {
                cx.report(
                    &tool.about.name,
                    field.name.span,
                    format!("the boolean `{}` is negative", field.path),
                )
                .help(format!("name what `true` does, without \"{word}\", and flip its default"))
                .parameter(&field.path);
            }
        }
    }
}
