//! Changes in what is sent to an API, and in what is made of its answers.

use super::Impact::{Added, Breaking, Changed, WidensReach};
use super::compatibility::Flow;
use super::{Notes, tools};
use crate::emit::binding;
use crate::emit::markdown::{code, text};
use crate::emit::steps::{step, work};
use crate::model::{Api, Binding, Content, Resource, Spec, Tool};
use serde::Serialize;
use toolcharter_common::manifest::{Fit, OAuth};

fn differ(one: &impl Serialize, other: &impl Serialize) -> bool {
    serde_json::to_string(one).ok() != serde_json::to_string(other).ok()
}

/// `old` is `None` for a definition that is new, or had no binding.
pub fn compare(notes: &mut Notes, old: Option<&Binding>, new: Option<&Binding>) {
    let Some(new) = new else { return };
    if let Some(reason) = &new.only_reads
        && old.is_none_or(|old| old.only_reads.is_none())
    {
        let (method, reason) = (&new.method, text(reason));
        notes.add(WidensReach, format!("now sends {method} unasked, on the word \"{reason}\""));
    }
    let Some(old) = old else { return };
    let (old, new) = (binding::binding(old, None, &[]), binding::binding(new, None, &[]));
    if differ(&old.base_url, &new.base_url) {
        notes.add(WidensReach, "now sends its request to another address");
    }
    if old.credentials != new.credentials {
        notes.add(WidensReach, "now sends other credentials");
    }
    if old.styles != new.styles {
        notes.add(Changed, "writes its parameters in other styles");
    }
    let format = |binding: &toolcharter_common::manifest::Binding| {
        binding.body.as_ref().map(|body| (body.format, body.media_type.clone(), body.is_optional))
    };
    if format(&old) != format(&new) {
        notes.add(Changed, "sends another kind of body");
    }
    if differ(&old.refuse_when, &new.refuse_when) {
        notes.add(Changed, "takes other answers for failures");
    }
    if old.pages.is_some() && new.pages.is_some() && differ(&old.pages, &new.pages) {
        notes.add(Changed, "finds its next page in another way");
    }
    match (old.gives_content, new.gives_content) {
        (false, true) => notes.add(WidensReach, "now gives the API's whole answer"),
        (true, false) => notes.add(Breaking, "no longer gives the API's answer as content"),
        _ => {}
    }
}

/// `old` is `None` for a tool that is new.
pub fn compare_tools(notes: &mut Notes, old: Option<(&Spec, &Tool)>, (spec, new): (&Spec, &Tool)) {
    compare(notes, old.and_then(|(_, old)| old.http.as_ref()), new.http.as_ref());
    for step in new.all_steps() {
        let before =
            old.and_then(|(_, old)| old.all_steps().find(|own| own.name.value == step.name.value));
        compare(notes, before.and_then(|step| step.action.http()), step.action.http());
    }
    let Some((old_spec, old)) = old else { return };
    compare_fit(notes, old.output_fit, new.output_fit);
    let (before, after) = (work(old, old_spec.view(&old.input)), work(new, spec.view(&new.input)));
    match (&before.preview, &after.preview) {
        (Some(_), None) if new.writes() => {
            notes.add(WidensReach, "no longer shows what it will hit")
        }
        (None, Some(_)) => notes.add(Added, "now shows what it will hit"),
        (before, after) if differ(before, after) => notes.add(Changed, "has another preview"),
        _ => {}
    }
    if differ(&before.details, &after.details) {
        notes.add(Changed, "shows the person other details");
    }
    if (old.steps.is_some() || new.steps.is_some()) && differ(&before.steps, &after.steps) {
        notes.add(
            if new.writes() { WidensReach } else { Changed },
            if new.steps().iter().any(|step| step.is_alone) {
                "runs something else"
            } else {
                "has other steps"
            },
        );
    }
    if differ(&before.result, &after.result) {
        notes.add(Changed, "makes its result in another way");
    }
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
    if differ(&read(old), &read(new)) {
        notes.add(Changed, "runs something else");
    }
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
    for (name, credential) in &new.credentials {
        if old.credentials.get(name).is_none_or(|before| differ(before, credential)) {
            let impact = if credential.is_default { WidensReach } else { Changed };
            notes.add(impact, format!("the credential {} is new or has changed", code(name)));
        }
    }
    if differ(&old.refuse_when, &new.refuse_when) {
        notes.add(Changed, "takes other answers of its API for failures");
    }
    compare_oauth(notes, old.oauth.as_ref(), new.oauth.as_ref());
}

fn compare_oauth(notes: &mut Notes, old: Option<&OAuth>, new: Option<&OAuth>) {
    let (old, new) = match (old, new) {
        (None, None) => return,
        (None, Some(_)) => return notes.add(WidensReach, "now gets a token for its API by OAuth"),
        (Some(_), None) => {
            return notes.add(Breaking, "no longer gets a token for its API by OAuth");
        }
        (Some(old), Some(new)) => (old, new),
    };
    for scope in new.scopes.iter().filter(|scope| !old.scopes.contains(scope)) {
        notes.add(WidensReach, format!("now asks its API for the scope {}", code(scope)));
    }
    let without_scopes = |oauth: &OAuth| OAuth { scopes: Vec::new(), ..oauth.clone() };
    if differ(&without_scopes(old), &without_scopes(new)) {
        notes
            .add(WidensReach, "gets its token for the API in another way, or from another address");
    }
}
