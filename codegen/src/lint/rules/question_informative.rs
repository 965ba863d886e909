use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::{Knowledge, Tool};
use crate::released::words::split;
use crate::schema_tree::View;
use toolcharter_common::manifest::{Confirm, Effect};

pub const RULE: Rule = Rule {
    id: "question-informative",
    guidance: Some(super::CONFIRMATION),
    level: Level::Warns,
    concern: Concern::Safety,
    needs: Knowledge::Spec,
    summary: "The question of a destructive tool can show more than an id.",
    reason: "Nobody knows which key 6062abda is, so their yes to deleting it means little. A preview \
        reads the thing before the person is asked, so that the question can name it. The rule looks \
        at the last variable of the path, or else at the required arguments.",
    bad: "# tools/example.yaml
name: delete_delivery
effect: destructive
side_effects: [The delivery is lost for good.]
input:
  required: [delivery_id]
  properties:
    delivery_id: { type: string, description: Id of the delivery. }",
    good: "# tools/example.yaml
name: delete_delivery
effect: destructive
side_effects: [The delivery is lost for good.]
preview: true
input:
  required: [delivery_id]
  properties:
    delivery_id: { type: string, description: Id of the delivery. }",
    check: Some(check),
};

const IDS: [&str; 12] = [
    "id",
    "ids",
    "uid",
    "uids",
    "uuid",
    "uuids",
    "guid",
    "guids",
    "sid",
    "sids",
    "pk",
    "identifier",
];

fn check(cx: &mut Check) {
    for tool in &cx.spec.tools {
        let Some((Effect::Destructive, span)) = tool.effect else { continue };
        if tool.preview.is_some() || tool.confirm() == Confirm::Waived {
            continue;
        }
        let input = cx.spec.view(&tool.input);
        let targets = targets(tool, input);
        if let Some(id) =
            targets.last().filter(|_| targets.iter().all(|name| is_an_id(name, input)))
        {
            let name = &tool.about.name;
            let preview =
                if tool.has_handler() { "`preview: true`" } else { "a `preview` that reads it" };
            cx.report(name, span, format!("the question of `{name}` can show only the id `{id}`"))
                .help(format!("add {preview}, and show the person what the id stands for"))
                .parameter(id);
        }
    }
}

/// The arguments that say what is destroyed. In `/repos/{owner}/hooks/{id}`, the owner says only where.
fn targets<'a>(tool: &'a Tool, input: View<'a>) -> Vec<&'a str> {
    let required = input.required();
    let Some(http) = &tool.http else { return required };
    let in_path: Vec<&str> =
        http.template.variables().filter(|name| required.contains(name)).collect();
    // A request that brings content of its own says what it is about by that.
    let has_content = http.method.value.as_ref() != "DELETE"
        && input
            .properties()
            .iter()
            .any(|(name, _)| !in_path.contains(&&***name) && !is_an_id(name, input));
    match in_path.last() {
        _ if has_content => Vec::new(),
        Some(last) => vec![last],
        None => required,
    }
}

fn is_an_id(argument: &str, input: View) -> bool {
    let is_a_uuid = |(name, schema): &(&crate::tree::Text, View)| {
        &***name == argument
            && schema.find("format").and_then(|format| format.as_str()) == Some("uuid")
    };
    split(argument).last().is_some_and(|word| IDS.contains(&&**word))
        || input.properties().iter().any(is_a_uuid)
}
