//! Changes in what a definition does: its requests, statements and commands, and their answers.

use super::Impact::{Added, Breaking, Changed, WidensReach};
use super::compatibility::Flow;
use super::{Notes, tools};
use crate::emit::binding;
use crate::emit::markdown::{code, text};
use crate::emit::steps::{step, work};
use crate::model::{Action, Api, Binding, Content, Resource, Spec, Step, Tool};
use crate::tree::Text;
use toolcharter_common::manifest::{self as data, Fit, OAuth};

fn request_line(binding: &Binding) -> String {
    code(&format!("{} {}", binding.method, binding.path))
}

/// `old` is `None` for a definition that is new, or had no binding.
pub fn compare(notes: &mut Notes, old: Option<&Binding>, new: Option<&Binding>) {
    let Some(new) = new else { return };
    if let Some(reason) = &new.only_reads
        && old.is_none_or(|old| old.only_reads.is_none())
    {
        let (method, reason) = (&new.method, text(reason));
        notes.add(WidensReach, format!("now sends {method} unasked, on the word \"{reason}\""));
        notes.with_evidence(&request_line(new));
    }
    let Some(old) = old else { return };
    let (before, after) = (request_line(old), request_line(new));
    notes.compare(&before, &after, WidensReach, format!("now sends {after}, and sent {before}"));

    let (old, new) = (binding::binding(old, None, &[]), binding::binding(new, None, &[]));
    let elsewhere = "now sends its request to another address";
    notes.compare(&old.base_url, &new.base_url, WidensReach, elsewhere);
    notes.compare(&old.credentials, &new.credentials, WidensReach, "now sends other credentials");
    notes.compare(&old.query, &new.query, WidensReach, "now sends another query");
    notes.compare(&old.headers, &new.headers, WidensReach, "now sends other headers");
    notes.compare(&old.cookies, &new.cookies, WidensReach, "now sends other cookies");
    let [before, after] = [&old, &new].map(|each| each.body.as_ref());
    let [old_content, new_content] = [before, after].map(|body| body?.template.as_ref());
    notes.compare(old_content, new_content, WidensReach, "now sends another body");
    let [old_kind, new_kind] = [before, after]
        .map(|body| body.map(|body| (body.format, &body.media_type, body.is_optional)));
    notes.compare(old_kind, new_kind, Changed, "sends another kind of body");
    notes.compare(&old.styles, &new.styles, Changed, "writes its parameters in other styles");
    notes.compare(&old.refuse_when, &new.refuse_when, Changed, "takes other answers for failures");
    if old.pages.is_some() && new.pages.is_some() {
        notes.compare(&old.pages, &new.pages, Changed, "finds its next page in another way");
    }
    match (old.gives_content, new.gives_content) {
        (false, true) => notes.add(WidensReach, "now gives the API's whole answer"),
        (true, false) => notes.add(Breaking, "no longer gives the API's answer as content"),
        _ => {}
    }
}

/// A definition that had a request and has none, or the other way round, does its work another way.
pub fn compare_presence(notes: &mut Notes, old: Option<&Binding>, new: Option<&Binding>) {
    match (old, new) {
        (None, Some(new)) => {
            notes.add(WidensReach, format!("now sends {}", request_line(new)));
            notes.with_evidence(&binding::binding(new, None, &[]));
        }
        (Some(old), None) => {
            notes.add(WidensReach, format!("no longer sends {}", request_line(old)))
        }
        _ => {}
    }
}

/// The author's word that a statement or a command changes nothing.
fn only_reads(step: &Step) -> Option<&Text> {
    match &step.action {
        Action::Http(_) => None,
        Action::Sql(sql) => sql.only_reads.as_ref(),
        Action::Command(command) => command.only_reads.as_ref(),
    }
}

/// Whether a later template reads a step's answer is no part of what the step does.
fn as_run(steps: &[data::Step]) -> Vec<data::Step> {
    steps.iter().map(|step| data::Step { is_read: false, ..step.clone() }).collect()
}

/// `old` is `None` for a tool that is new.
pub fn compare_tools(notes: &mut Notes, old: Option<(&Spec, &Tool)>, (spec, new): (&Spec, &Tool)) {
    compare(notes, old.and_then(|(_, old)| old.http.as_ref()), new.http.as_ref());
    for own in new.all_steps() {
        let before =
            old.and_then(|(_, old)| old.all_steps().find(|step| step.name.value == own.name.value));
        compare(notes, before.and_then(|step| step.action.http()), own.action.http());
        if let Some(reason) = only_reads(own).filter(|_| before.and_then(only_reads).is_none()) {
            let (name, reason) = (code(&own.name), text(reason));
            notes
                .add(WidensReach, format!("now takes {name} for a read, on the word \"{reason}\""));
            notes.with_evidence(&step(own, &new.step_names(), None));
        }
    }
    let Some((old_spec, old)) = old else { return };
    compare_presence(notes, old.http.as_ref(), new.http.as_ref());
    compare_fit(notes, old.output_fit, new.output_fit);
    let (before, after) = (work(old, old_spec.view(&old.input)), work(new, spec.view(&new.input)));
    match (&before.preview, &after.preview) {
        (Some(_), None) if new.writes() => {
            notes.add(WidensReach, "no longer shows what it will hit")
        }
        (None, Some(_)) => notes.add(Added, "now shows what it will hit"),
        (before, after) => notes.compare(before, after, WidensReach, "has another preview"),
    }
    notes.compare(&before.details, &after.details, Changed, "shows the person other details");
    if old.steps.is_some() || new.steps.is_some() {
        let is_alone = new.steps().iter().any(|step| step.is_alone);
        let message = if is_alone { "runs something else" } else { "has other steps" };
        notes.compare(as_run(&before.steps), as_run(&after.steps), WidensReach, message);
    }
    notes.compare(&before.result, &after.result, Changed, "makes its result in another way");
}

fn compare_fit(notes: &mut Notes, old: Fit, new: Fit) {
    match (old, new) {
        (Fit::Strict, Fit::Loose) => notes.add(Breaking, "now gives answers that break its output"),
        (Fit::Loose, Fit::Strict) => {
            notes.add(Changed, "now refuses answers that break its output")
        }
        _ => {}
    }
}

pub fn compare_resource_outputs(
    notes: &mut Notes,
    (old_spec, old): (&Spec, &Resource),
    (new_spec, new): (&Spec, &Resource),
) {
    let read = |resource: &Resource| match &resource.content {
        Content::Step(own) => Some(step(own, &[], None)),
        _ => None,
    };
    compare_presence(notes, old.http(), new.http());
    notes.compare(read(old), read(new), WidensReach, "runs something else");
    match (&old.output, &new.output) {
        (Some(before), Some(after)) => {
            compare_fit(notes, old.output_fit, new.output_fit);
            tools::report(notes, Flow::Output, old_spec.view(before), new_spec.view(after));
        }
        (Some(_), None) => notes.add(WidensReach, "now gives the API's whole answer"),
        (None, Some(_)) => notes.add(Breaking, "is now cut to an output"),
        (None, None) => {}
    }
}

pub fn compare_apis(notes: &mut Notes, old: Option<&Api>, new: Option<&Api>) {
    let (Some(old), Some(new)) = (old.map(binding::api), new.map(binding::api)) else { return };
    if let Some(setting) = new.files_from.as_ref().filter(|_| old.files_from != new.files_from) {
        notes.add(WidensReach, format!("may now send local files from {}", code(setting)));
    }
    notes.compare(&old.headers, &new.headers, WidensReach, "sends its API other headers");
    notes.compare(&old.query, &new.query, WidensReach, "sends its API another query");
    for (name, credential) in &new.credentials {
        // Requests that name a credential send it without a change of their own.
        let before = old.credentials.get(name);
        let impact = if credential.is_default || before.is_some() { WidensReach } else { Changed };
        let message = format!("the credential {} is new or has changed", code(name));
        notes.compare(before, Some(credential), impact, message);
    }
    let message = "takes other answers of its API for failures";
    notes.compare(&old.refuse_when, &new.refuse_when, Changed, message);
    compare_oauth(notes, old.oauth.as_ref(), new.oauth.as_ref());
}

fn compare_oauth(notes: &mut Notes, old: Option<&OAuth>, new: Option<&OAuth>) {
    let (old, new) = match (old, new) {
        (None, None) => return,
        (None, Some(_)) => {
            return notes.compare(old, new, WidensReach, "now gets a token for its API by OAuth");
        }
        (Some(_), None) => {
            return notes.add(Breaking, "no longer gets a token for its API by OAuth");
        }
        (Some(old), Some(new)) => (old, new),
    };
    for scope in new.scopes.iter().filter(|scope| !old.scopes.contains(scope)) {
        notes.add(WidensReach, format!("now asks its API for the scope {}", code(scope)));
    }
    let without_scopes = |oauth: &OAuth| OAuth { scopes: Vec::new(), ..oauth.clone() };
    let message = "gets its token for the API in another way, or from another address";
    notes.compare(without_scopes(old), without_scopes(new), WidensReach, message);
}
