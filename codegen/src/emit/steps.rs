//! A tool's binding, preview and steps as the manifest holds them.

use super::binding::binding;
use super::command::command;
use super::sql::statement;
use crate::jinja;
use crate::model::{self, Preview, Step, Tool};
use crate::schema_tree::View;
use toolcharter_common::manifest::{self as data, Action, PreviewBy, Until};
use toolcharter_common::template::{ANSWER, Lookup, Template};

/// What does a tool's work.
pub struct Work {
    pub http: Option<data::Binding>,
    pub preview: Option<PreviewBy>,
    pub details: Vec<(String, Template)>,
    pub steps: Vec<data::Step>,
    pub result: Option<Template>,
}

pub fn work(tool: &Tool, input: View) -> Work {
    let names = tool.step_names();
    let result =
        tool.result.as_ref().map(|result| jinja::classify(result, &tool.locals_of_result()));
    let emit =
        |all: &[Step]| all.iter().map(|each| step(each, &names, Some(input))).collect::<Vec<_>>();
    let (mut steps, mut http) = (emit(tool.steps()), None);
    match &tool.http {
        // After a preview, the one request is a step too, and `result` sees it under this name.
        Some(only) if tool.preview.is_some() || !tool.details.is_empty() => {
            let request = Action::Http(Box::new(binding(only, Some(input), &names)));
            steps.push(plain_step(ANSWER, request, true));
        }
        Some(only) => http = Some(binding(only, Some(input), &[])),
        None => {}
    }
    let read_by_result = result.iter().flat_map(Template::reads).filter_map(Lookup::local);
    let mut read: Vec<String> = read_by_result.map(str::to_owned).collect();
    for step in steps.iter_mut().rev() {
        step.is_read = read.contains(&step.name);
        read.extend(step.reads().into_iter().filter_map(Lookup::local).map(str::to_owned));
    }
    let details = tool.details.iter();
    Work {
        http,
        preview: tool.preview.as_ref().map(|preview| match preview {
            Preview::Handler => PreviewBy::Handler,
            Preview::Steps(steps) => PreviewBy::Steps(emit(steps)),
        }),
        details: details
            .map(|(label, value)| (label.to_string(), jinja::classify(value, &names)))
            .collect(),
        steps,
        result,
    }
}

fn plain_step(name: &str, action: Action, writes: bool) -> data::Step {
    data::Step {
        name: name.into(),
        action,
        writes,
        is_read: false,
        when: None,
        for_each: None,
        until: None,
    }
}

/// `names` are those of its tool's steps. A resource has no `input`.
pub fn step(step: &Step, names: &[&str], input: Option<View>) -> data::Step {
    let locals = step.locals(names);
    let action = match &step.action {
        model::Action::Http(http) => Action::Http(Box::new(binding(http, input, &locals))),
        model::Action::Sql(sql) => Action::Sql(statement(sql, &locals)),
        model::Action::Command(own) => Action::Command(Box::new(command(own, &locals))),
    };
    let until = step.until.as_ref().map(|until| jinja::as_condition(until, &locals));
    data::Step {
        when: step.when.as_ref().map(|when| jinja::as_condition(when, &locals)),
        for_each: step.for_each.as_ref().map(|list| jinja::classify(list, names)),
        until: until.map(|condition| Until { condition, every_ms: step.every_ms }),
        ..plain_step(&step.name, action, step.writes)
    }
}
