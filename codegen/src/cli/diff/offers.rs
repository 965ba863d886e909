//! Changes in resources and prompts, and in what they have in common with tools.

use super::Impact::{Added, Breaking, Changed, WidensReach};
use super::{Diff, Notes, bindings, only_in};
use crate::emit::markdown::{code, text};
use crate::model::{About, Argument, Knowledge, Prompt, Resource, Spec};
use crate::source::Kind;
use toolcharter_common::uri_template::UriTemplate;

pub fn compare(diff: &mut Diff) {
    // A file of tools says nothing of the rest, so it is no proof that a spec's are gone or new.
    let is_silent = |spec: &Spec| {
        spec.knowledge == Knowledge::Published
            && spec.resources.is_empty()
            && spec.prompts.is_empty()
    };
    if diff.old.knowledge == diff.new.knowledge || !is_silent(diff.old) && !is_silent(diff.new) {
        resources(diff);
        prompts(diff);
    }
}

pub fn added(diff: &mut Diff, kind: Kind, about: &About) {
    let held: Vec<_> = diff.old.abouts().flat_map(|about| about.permissions.clone()).collect();
    let are_specs = diff.are_specs;
    let mut notes = diff.about(kind, &about.name);
    notes.add(
        Added,
        about.title.as_ref().map_or("is new".into(), |title| format!("is new ({})", text(title))),
    );
    for id in only_in(&about.permissions, &held).filter(|_| are_specs) {
        notes.add(WidensReach, format!("needs {}, a permission that nothing needed", code(id)));
    }
}

pub fn compare_about(notes: &mut Notes, old: &About, new: &About, are_specs: bool) {
    if old.title.as_deref() != new.title.as_deref() && (are_specs || old.title() != new.title()) {
        notes.add(Changed, format!("is now titled \"{}\"", text(new.title())));
    }
    if !are_specs {
        return;
    }
    if old.description() != new.description() {
        notes.add(Changed, "has a new description");
    }
    if old.appearance.icons_json() != new.appearance.icons_json() {
        notes.add(Changed, "has other icons");
    }
    let meta = |about: &About| about.appearance.meta.as_ref().map(|meta| meta.to_value());
    let policy = |about| {
        meta(about)
            .map(|meta| [&meta["ui"]["csp"], &meta["ui"]["permissions"]].map(Clone::clone))
            .unwrap_or_default()
    };
    if policy(old).iter().zip(policy(new)).any(|(old, new)| *old != new && !new.is_null()) {
        notes.add(WidensReach, "has another `csp` or other `permissions` as an app");
    } else if meta(old) != meta(new) {
        notes.add(Changed, "has another `app` or `meta`");
    }
    let lists = [
        (&new.permissions, &old.permissions, WidensReach, "now needs the permission"),
        (&old.permissions, &new.permissions, Changed, "no longer needs the permission"),
        (&old.use_cases, &new.use_cases, Breaking, "is no longer served for the use case"),
        (&new.use_cases, &old.use_cases, Changed, "is now also served for the use case"),
        (&new.refusals, &old.refusals, Changed, "may now refuse with"),
        (&old.refusals, &new.refusals, Changed, "no longer refuses with"),
    ];
    for (these, those, impact, verb) in lists {
        only_in(these, those).for_each(|id| notes.add(impact, format!("{verb} {}", code(id))));
    }
}

/// Callers know a resource by its URI, in which the names of path variables do not show.
fn address(resource: &Resource) -> String {
    let mut pieces = resource.uri.split('{');
    let start = pieces.next().unwrap_or("").to_owned();
    pieces.fold(start, |address, piece| match piece.split_once('}') {
        Some((variable, rest)) if variable.starts_with('?') => address + rest,
        Some((variable, rest)) if variable.starts_with('+') => address + "{+}" + rest,
        Some((_, rest)) => address + "{}" + rest,
        None => address + "{" + piece,
    })
}

fn query(resource: &Resource) -> Vec<&str> {
    let names = resource.uri.split_once("{?").and_then(|(_, rest)| rest.split_once('}'));
    names.map_or(Vec::new(), |(names, _)| names.split(',').collect())
}

/// Whether `resource` is one that a server lists for a template. Those come and go with its data.
fn is_instance(resource: &Resource, of: &Spec, templates: &[UriTemplate]) -> bool {
    of.knowledge == Knowledge::Published
        && !resource.uri.contains('{')
        && templates.iter().any(|template| template.matches(&resource.uri).is_some())
}

fn resources(diff: &mut Diff) {
    let (old, new, are_specs) = (&diff.old.resources, &diff.new.resources, diff.are_specs);
    let (old_spec, new_spec) = (diff.old, diff.new);
    let (old_addresses, new_addresses): (Vec<_>, Vec<_>) =
        (old.iter().map(address).collect(), new.iter().map(address).collect());
    let templates = old.iter().chain(new).filter(|resource| resource.uri.contains('{'));
    let templates: Vec<_> =
        templates.filter_map(|each| UriTemplate::parse(&each.uri).ok()).collect();
    for (before, address) in old.iter().zip(&old_addresses) {
        if is_instance(before, diff.old, &templates) {
            continue;
        }
        let mut notes = diff.about(Kind::Resource, &before.about.name);
        let Some(index) = new_addresses.iter().position(|other| other == address) else {
            notes.add(Breaking, format!("is no longer at {}", code(&before.uri)));
            continue;
        };
        let after = &new[index];
        compare_about(&mut notes, &before.about, &after.about, are_specs);
        if are_specs {
            bindings::compare(&mut notes, before.http(), after.http());
            bindings::compare_resource_outputs(&mut notes, (old_spec, before), (new_spec, after));
        }
        if before.uri.value != after.uri.value {
            let keeps_query = query(before).iter().all(|name| query(after).contains(name));
            let impact = if keeps_query { Changed } else { Breaking };
            notes.add(impact, format!("is now at {}", code(&after.uri)));
        }
        if let Some(was) = before.mime_type.as_deref()
            && after.mime_type.as_deref() != Some(was)
        {
            notes.add(Breaking, format!("is no longer {}", code(was)));
        }
        if before.list && !after.list && are_specs {
            notes.add(Breaking, "no longer lists its instances");
        }
    }
    for (after, address) in new.iter().zip(&new_addresses) {
        if !old_addresses.contains(address) && !is_instance(after, diff.new, &templates) {
            added(diff, Kind::Resource, &after.about);
            bindings::compare(
                &mut diff.about(Kind::Resource, &after.about.name),
                None,
                after.http(),
            );
        }
    }
}

fn prompts(diff: &mut Diff) {
    let (old, new, are_specs) = (&diff.old.prompts, &diff.new.prompts, diff.are_specs);
    let same = |one: &Prompt, other: &Prompt| one.about.name.value == other.about.name.value;
    for before in old {
        let mut notes = diff.about(Kind::Prompt, &before.about.name);
        match new.iter().find(|after| same(before, after)) {
            Some(after) => {
                compare_about(&mut notes, &before.about, &after.about, are_specs);
                arguments(&mut notes, &before.arguments, &after.arguments);
            }
            None => notes.add(Breaking, "was removed"),
        }
    }
    for after in new.iter().filter(|after| !old.iter().any(|before| same(before, after))) {
        added(diff, Kind::Prompt, &after.about);
    }
}

fn arguments(notes: &mut Notes, old: &[Argument], new: &[Argument]) {
    let required_in = |all: &[Argument], name: &str| {
        all.iter().find(|argument| &*argument.name == name).map(|argument| argument.required)
    };
    let added = new.iter().filter(|argument| required_in(old, &argument.name).is_none());
    for name in old.iter().chain(added).map(|argument| &argument.name) {
        let (impact, change) = match (required_in(old, name), required_in(new, name)) {
            (_, None) => (Breaking, "was removed"),
            (None, Some(true)) => (Breaking, "is new, and required"),
            (None, Some(false)) => (Added, "is new"),
            (Some(false), Some(true)) => (Breaking, "is now required"),
            (Some(true), Some(false)) => (Changed, "is now optional"),
            _ => continue,
        };
        notes.add_at(name, impact, format!("the argument {} {change}", code(name)));
    }
}
