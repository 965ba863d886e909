//! Checks which answers each template reads: none that comes later, and for a write none that the
//! person's yes did not cover.

use crate::finding::{Findings, Span};
use crate::jinja;
use crate::load::http::links::check_binding;
use crate::load::templates::{RULE, Visible};
use crate::load::{command, sql};
use crate::model::{Action, Step, Tool};
use crate::tree::{Node, Text};
use toolcharter_common::manifest::Confirm;
use toolcharter_common::template::{ANSWER, ARGUMENTS, ITEM, Lookup, SETTINGS, STATUS};

/// The name of a step, and where a template reads it.
type Use = (String, Span);

/// `visible` has the tool's arguments. `always_given` says whether one has a value in every call.
pub fn check(
    tool: &Tool,
    visible: Visible,
    always_given: &dyn Fn(&str) -> bool,
    findings: &mut Findings,
) {
    let all: Vec<&Step> = tool.all_steps().collect();
    let names = tool.step_names();
    // All names are visible to the usual check, so that one out of order gets an error of its own.
    let visible = Visible { locals: &names, ..visible };
    for (index, step) in all.iter().enumerate() {
        check_step(step, visible, always_given, findings);
        if step.is_alone {
            continue;
        }
        check_name(&step.name, &names[..index], tool, visible, findings);
        let later = |uses: Vec<Use>, from: usize| {
            uses.into_iter()
                .filter(|(name, _)| names[from..].contains(&&**name))
                .collect::<Vec<_>>()
        };
        let mut early = later(inputs(step, &names), index);
        early.extend(later(in_rules(step, &names), index));
        early.extend(later(
            step.until.iter().flat_map(|until| in_text(until, &names)).collect(),
            index + 1,
        ));
        for (name, span) in early {
            findings
                .error(RULE, span, format!("the step `{name}` has not run yet"))
                .help("a step sees only those before it; in `until`, also itself");
        }
    }
    if let Some(http) = &tool.http {
        let is_given = |name: &str| always_given(name) || names.contains(&root_of(name));
        check_binding(http, visible, &is_given, findings);
    }
    check_what_is_shown(tool, visible, findings);
    check_what_feeds_writes(tool, &names, findings);
    if let Some(result) = &tool.result {
        Visible { locals: &tool.locals_of_result(), ..visible }.check_all(result, findings);
    }
}

fn check_name(
    name: &Text,
    earlier: &[&str],
    tool: &Tool,
    visible: Visible,
    findings: &mut Findings,
) {
    let is_variable =
        jinja::lone_path(&format!("{{{{ {name} }}}}")).is_some_and(|path| path == [&**name]);
    let is_argument = visible.arguments.is_some_and(|all| all.contains(&&**name))
        || tool.input.get("properties").is_some_and(|all| all.has(name));
    let fault = if !is_variable || !name.is_ascii() {
        "is no name that a template can read"
    } else if [ANSWER, ARGUMENTS, ITEM, SETTINGS, STATUS, "loop", "self"].contains(&&**name)
        || jinja::is_function(name)
    {
        "means something else in a template"
    } else if is_argument {
        "is also an argument"
    } else if earlier.contains(&&**name) {
        "names an earlier step"
    } else {
        return;
    };
    findings
        .malformed(name.span, format!("the step's name `{name}` {fault}"))
        .help("choose another, of letters, digits and `_`");
}

pub fn check_step(
    step: &Step,
    visible: Visible,
    always_given: &dyn Fn(&str) -> bool,
    findings: &mut Findings,
) {
    match &step.for_each {
        Some(list) if list.is_list() => visible.check_all(list, findings),
        Some(list) => visible.check_expression(
            &list.as_text().unwrap_or(Text { value: "".into(), span: list.span }),
            findings,
        ),
        None => {}
    }
    let locals = step.locals(visible.locals);
    let visible = Visible { locals: &locals, ..visible };
    for condition in step.when.iter().chain(&step.until) {
        visible.check_expression(condition, findings);
    }
    // `when` may be there to skip the step for an absent argument.
    let is_guarded =
        |name: &str| step.when.is_some() && visible.arguments.is_none_or(|all| all.contains(&name));
    let is_given =
        |name: &str| always_given(name) || locals.contains(&root_of(name)) || is_guarded(name);
    match &step.action {
        Action::Http(http) => check_binding(http, visible, &is_given, findings),
        Action::Sql(statement) => sql::check(statement, visible, findings),
        Action::Command(own) => command::check(own, visible, &is_given, findings),
    }
}

fn check_what_is_shown(tool: &Tool, visible: Visible, findings: &mut Findings) {
    let mut uses = Vec::new();
    if let Some((Confirm::Question(question), span)) = &tool.confirm {
        let question = Text { value: question.text.as_str().into(), span: *span };
        visible.check(&question, *span, findings);
        uses.extend(in_text(&question, visible.locals));
    }
    for (_, template) in &tool.details {
        visible.check_all(template, findings);
        uses.extend(in_node(template, visible.locals));
    }
    for (name, span) in uses {
        if tool.steps().iter().any(|step| *step.name == name) {
            findings
                .error(RULE, span, format!("the person is asked before the step `{name}` runs"))
                .help("move the step to `preview`");
        }
    }
}

/// A read among the steps runs after the yes, so the person has not seen its answer. Only what
/// follows a write cannot be previewed, and so may feed the next; a write that may be skipped does not count.
fn check_what_feeds_writes(tool: &Tool, names: &[&str], findings: &mut Findings) {
    let steps = tool.steps();
    let Some(first_write) = steps.iter().position(|step| step.writes) else { return };
    // Each step whose answer the yes does not cover, with the early read that it comes from.
    let mut unseen: Vec<(&str, &str)> =
        steps[..first_write].iter().map(|step| (&*step.name, &*step.name)).collect();
    // The writes, and the reads of their answers.
    let mut after_a_write: Vec<&str> = Vec::new();
    let mut has_surely_written = false;
    for step in &steps[first_write..] {
        if step.writes
            || inputs(step, names).iter().any(|(name, _)| after_a_write.contains(&&**name))
        {
            after_a_write.push(&step.name);
        } else if !has_surely_written {
            unseen.push((&step.name, &step.name));
        }
        has_surely_written |= step.writes && step.when.is_none() && step.for_each.is_none();
        let in_list: Vec<Use> =
            step.for_each.iter().flat_map(|list| in_node(list, names)).collect();
        for (name, span) in inputs(step, names) {
            let origin = unseen.iter().find(|(own, _)| *own == name).map(|(_, origin)| *origin);
            let is_a_step = steps.iter().any(|other| *other.name == name);
            match origin {
                Some(origin) if !step.writes => unseen.push((&step.name, origin)),
                Some(origin) => {
                    findings
                        .error(
                            RULE,
                            span,
                            format!(
                                "this write depends on `{origin}`, which is read after the yes"
                            ),
                        )
                        .help(format!(
                            "move `{origin}` to `preview`, so that the yes covers its answer"
                        ));
                }
                None if step.writes && is_a_step && in_list.contains(&(name.clone(), span)) => {
                    findings
                        .error(
                            RULE,
                            span,
                            format!("`{name}` would decide how many writes a yes means"),
                        )
                        .help("take the list of a write from the arguments or the preview");
                }
                None => {}
            }
        }
    }
}

/// `key` of the path variable `key.uid`.
fn root_of(variable: &str) -> &str {
    variable.split('.').next().unwrap_or(variable)
}

/// The steps that decide whether `step` runs, and what it sends.
fn inputs(step: &Step, names: &[&str]) -> Vec<Use> {
    let mut uses = Vec::new();
    if let Some(http) = step.action.http() {
        let in_path = http.template.variables().map(root_of).filter(|root| names.contains(root));
        uses.extend(in_path.map(|root| (root.into(), http.path.span)));
    }
    uses.extend(
        step.action.parts().into_iter().chain(&step.for_each).flat_map(|part| in_node(part, names)),
    );
    uses.extend(step.when.iter().flat_map(|when| in_text(when, names)));
    uses
}

fn in_rules(step: &Step, names: &[&str]) -> Vec<Use> {
    let texts = step
        .action
        .http()
        .into_iter()
        .flat_map(|http| &http.refuse_when)
        .flat_map(|rule| std::iter::once(&rule.condition).chain(&rule.detail));
    texts.flat_map(|text| in_text(text, names)).collect()
}

fn in_text(text: &Text, names: &[&str]) -> Vec<Use> {
    in_node(&text.clone().into(), names)
}

fn in_node(node: &Node, names: &[&str]) -> Vec<Use> {
    let mut uses = Vec::new();
    node.for_each_string(&mut |source, span| {
        let reads = jinja::reads(source, names);
        uses.extend(reads.iter().filter_map(Lookup::local).map(|name| (name.to_owned(), span)));
    });
    uses
}
