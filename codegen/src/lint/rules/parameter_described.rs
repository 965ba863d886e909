use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::schema_tree::View;

pub const RULE: Rule = Rule {
    id: "parameter-described",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Wording,
    needs: Knowledge::Published,
    summary: "Every argument has a description.",
    reason: "A name and a type rarely tell a model the unit, the format or where a value comes from, \
        so it guesses. Nested fields are left to their parent's description.",
    bad: "# tools/example.yaml
input:
  properties:
    since: { type: string }",
    good: r#"# tools/example.yaml
input:
  properties:
    since: { type: string, description: "The earliest day, as YYYY-MM-DD." }"#,
    check: Some(check),
};

fn check(cx: &mut Check) {
    let spec = cx.spec;
    let says_something =
        |view: View| view.node.str_at("description").is_some_and(|text| !text.trim().is_empty());
    let of_tools = spec.tools.iter().flat_map(|tool| {
        let properties = spec.view(&tool.input).properties().into_iter();
        let bare = properties.filter(|(_, view)| {
            !says_something(*view) && !view.closure(View::in_place).into_iter().any(says_something)
        });
        bare.map(|(name, _)| (&tool.about.name, name))
    });
    let of_prompts = spec.prompts.iter().flat_map(|prompt| {
        let bare = prompt.arguments.iter().filter(|argument| argument.description.is_none());
        bare.map(|argument| (&prompt.about.name, &argument.name))
    });
    for (subject, name) in of_tools.chain(of_prompts) {
        cx.report(
            subject,
            name.span,
            format!("the argument `{name}` of `{subject}` has no description"),
        )
        .help("say what it means, and in what form")
        .parameter(name);
    }
}
