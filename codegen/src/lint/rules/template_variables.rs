use crate::finding::Level;
use crate::jinja;
use crate::lint::{Check, Concern, Rule};
use crate::model::{Binding, Knowledge};
use crate::tree::Text;
use toolcharter_common::template::{Lookup, Variable};

pub const RULE: Rule = Rule {
    id: "template-variables",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Breakage,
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
        if tool.has_handler() || tool.bindings().any(|http| http.rest().is_some()) {
            continue;
        }
        let mut reads = Vec::new();
        let mut add = |source: &str| reads.extend(jinja::reads(source, &[]));
        let lists = tool.all_steps().flat_map(|step| &step.for_each);
        for part in tool
            .http
            .iter()
            .flat_map(Binding::parts)
            .chain(tool.all_steps().flat_map(|step| step.action.parts()))
            .chain(lists)
            .chain(&tool.result)
        {
            part.for_each_string(&mut |source, _| add(source));
        }
        let of_steps = tool.all_steps().flat_map(|step| step.when.iter().chain(&step.until));
        let of_rules =
            tool.bindings().flat_map(|http| &http.refuse_when).map(|rule| &rule.condition);
        of_steps.chain(of_rules).for_each(|condition| add(condition));
        let is_used = |name: &str| {
            tool.http.as_ref().is_some_and(|http| http.placed.contains(name))
                || tool.all_steps().any(|step| step.action.names(name))
                || reads.iter().any(|read| is_all_arguments(read) || read.argument() == Some(name))
        };
        let properties = spec.view(&tool.input).properties();
        for (name, _) in properties.iter().filter(|(name, _)| !is_used(name)) {
            unused(
                &tool.about.name,
                name,
                if tool.bindings().next().is_some() { "no part of the request" } else { "nothing" },
            );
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
