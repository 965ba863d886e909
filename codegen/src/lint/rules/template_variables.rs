use crate::finding::Level;
use crate::jinja;
use crate::lint::{Check, Rule};
use crate::model::Knowledge;
use crate::tree::Text;
use toolcharter_common::template::{Lookup, Variable};

pub const RULE: Rule = Rule {
    id: "template-variables",
    guidance: None,
    level: Level::Warns,
    needs: Knowledge::Whole,
    summary: "Templates and arguments match.",
    reason: "A template that is broken, or reads what does not exist, is an error. An argument that \
        no message or request uses is dropped without a word, and a URI variable without a \
        description leaves the model guessing; those warn.",
    bad: "# prompts/example.yaml
name: plan
arguments:
  window: { description: When the work happens. }
messages:
  - text: Plan the maintenance.",
    good: "# prompts/example.yaml
name: plan
arguments:
  window: { description: When the work happens. }
messages:
  - text: Plan the maintenance for {{ window }}.",
    check: Some(check),
};

fn is_all_arguments(read: &Lookup) -> bool {
    read.variable == Variable::AllArguments
}

fn check(cx: &mut Check) {
    let spec = cx.spec;
    let mut unused = |subject: &Text, name: &Text, user: &str| {
        cx.report(subject, name.span, format!("{user} uses the argument `{name}`"))
            .help(format!("use it as `{{{{ {name} }}}}`, or remove it"))
            .parameter(name);
    };
    for prompt in &spec.prompts {
        let Some(messages) = &prompt.messages else { continue };
        let reads: Vec<_> = messages.iter().flat_map(|(_, text)| jinja::reads(text, &[])).collect();
        let is_used = |name: &str| {
            reads.iter().any(|read| is_all_arguments(read) || read.argument() == Some(name))
        };
        for argument in prompt.arguments.iter().filter(|argument| !is_used(&argument.name)) {
            unused(&prompt.about.name, &argument.name, "no message");
        }
    }
    for tool in &spec.tools {
        let Some(http) = tool.http.as_ref().filter(|http| http.rest().is_none()) else { continue };
        let mut takes_all = false;
        for part in http.parts() {
            part.for_each_string(&mut |source, _| {
                takes_all |= jinja::reads(source, &[]).iter().any(is_all_arguments)
            });
        }
        let properties = spec.view(&tool.input).properties();
        for (name, _) in
            properties.iter().filter(|(name, _)| !takes_all && !http.placed.contains(&***name))
        {
            unused(&tool.about.name, name, "no part of the request");
        }
    }
    for resource in &spec.resources {
        for variable in resource.variables.iter().filter(|variable| variable.description.is_none())
        {
            cx.report(
                &resource.about.name,
                variable.name.span,
                format!("the variable `{}` is not described", variable.name),
            )
            .help(format!("add `{}: {{ description: ... }}` under `variables`", variable.name))
            .parameter(&variable.name);
        }
    }
}
