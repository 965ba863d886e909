//! Changes in tools.

use super::Impact::{Added, Breaking, Changed, WidensReach};
use super::compatibility::{self, Flow};
use super::{Diff, Notes, bindings, offers, only_in, server};
use crate::emit::markdown::code;
use crate::model::{Spec, Tool};
use crate::schema_tree::{View, restored};
use crate::source::Kind;
use crate::tree::Node;
use std::collections::{HashMap, HashSet};
use toolcharter_common::manifest::{Confirm, Effect, TaskMode};

pub fn compare(diff: &mut Diff) {
    let (old, new, are_specs) = (diff.old, diff.new, diff.are_specs);
    let mut callable = HashMap::new();
    for (index, tool) in new.tools.iter().enumerate() {
        callable.extend(tool.aliases.iter().chain([&tool.about.name]).map(|name| (&**name, index)));
    }
    let mut inherited = HashSet::new();
    for before in &old.tools {
        let mut successors = Vec::new();
        let mut notes = diff.about(Kind::Tool, &before.about.name);
        match callable.get(&*before.about.name) {
            Some(&index) => successors.push(index),
            None => notes.add(Breaking, "was removed, or renamed without an alias"),
        }
        // What a server publishes does not show its aliases.
        for alias in before.aliases.iter().filter(|_| are_specs) {
            match callable.get(&**alias) {
                Some(index) if successors.contains(index) => {}
                Some(&index) => successors.push(index),
                None => notes.add(Breaking, format!("no longer answers to {}", code(alias))),
            }
        }
        for after in successors.iter().map(|&index| &new.tools[index]) {
            if after.about.name.value != before.about.name.value {
                notes.add(Changed, format!("is now reached as {}", code(&after.about.name)));
            }
            offers::compare_about(&mut notes, &before.about, &after.about, are_specs);
            compare_conduct(&mut notes, before, after, are_specs);
            if are_specs {
                bindings::compare_tools(&mut notes, Some((old, before)), (new, after));
                compare_limits(&mut notes, (old, before), (new, after));
            }
            compare_schemas(&mut notes, (old, before), (new, after), are_specs);
        }
        inherited.extend(successors);
    }
    let only_read = !old.tools.is_empty() && old.tools.iter().all(reads);
    for (_, tool) in new.tools.iter().enumerate().filter(|(index, _)| !inherited.contains(index)) {
        offers::added(diff, Kind::Tool, &tool.about);
        let mut notes = diff.about(Kind::Tool, &tool.about.name);
        bindings::compare_tools(&mut notes, None, (new, tool));
        if tool.confirm() == Confirm::Waived {
            notes.add(WidensReach, "is new, and writes without a confirmation");
        } else if only_read && !reads(tool) {
            notes.add(WidensReach, "is new, and may write, in a server that only read");
        }
    }
}

fn reads(tool: &Tool) -> bool {
    tool.effect() == Some(Effect::Read)
}

fn compare_conduct(notes: &mut Notes, old: &Tool, new: &Tool, are_specs: bool) {
    // Without hints, a host must expect the worst.
    let worst = |tool: &Tool| tool.effect().unwrap_or(Effect::Destructive);
    let name = |tool: &Tool| tool.effect().map_or("not declared".into(), |e| code(e.key()));
    if old.effect() != new.effect() {
        let impact = if worst(new) > worst(old) { WidensReach } else { Changed };
        notes.add(impact, format!("the effect is now {}, and was {}", name(new), name(old)));
    }
    let is_waived = |tool: &Tool| tool.confirm() == Confirm::Waived;
    if are_specs && is_waived(new) && !is_waived(old) {
        notes.add(WidensReach, "now writes without a confirmation");
    } else if are_specs && old.writes() && !new.writes() {
        notes.add(WidensReach, "is no longer confirmed, and now runs under `--read-only`");
    } else if is_waived(old) && new.writes() && !is_waived(new) && are_specs {
        notes.add(Breaking, "now waits for a confirmation");
    }
    if old.open_world == Some(false) && new.open_world != Some(false) {
        notes.add(WidensReach, "may now reach beyond a closed domain");
    }
    if old.idempotent == Some(true) && new.idempotent != Some(true) && new.writes() {
        notes.add(Breaking, "is no longer idempotent");
    }
    if are_specs {
        let effects =
            [(&old.side_effects, &new.side_effects), (&new.side_effects, &old.side_effects)];
        if effects.iter().any(|(these, those)| only_in(these, those).next().is_some()) {
            notes.add(Changed, "has other side effects");
        }
        match new.task {
            task if task == old.task => {}
            Some(TaskMode::Required) => notes.add(Breaking, "now refuses clients without tasks"),
            Some(_) => notes.add(Changed, "now runs as a task where a client offers that"),
            None => notes.add(Changed, "no longer runs as a task"),
        }
        for alias in only_in(&new.aliases, &old.aliases) {
            if alias.value != old.about.name.value {
                notes.add(Added, format!("now also answers to {}", code(alias)));
            }
        }
    }
}

/// Compares those that either version sets. A change in the others is the server's.
fn compare_limits(notes: &mut Notes, old: (&Spec, &Tool), new: (&Spec, &Tool)) {
    let in_force = |(spec, tool): (&Spec, &Tool)| {
        let limits = spec.server.limits.with(tool.limits);
        let own_rate = tool.limits.calls_per_second.unwrap_or(0);
        [limits.call_seconds, own_rate, limits.result_bytes, limits.result_tokens]
    };
    let declared = old.1.limits.named().into_iter().zip(new.1.limits.named());
    let values = in_force(old).into_iter().zip(in_force(new));
    for (((name, was_set), (_, is_set)), (before, after)) in declared.zip(values) {
        if was_set != is_set {
            server::compare_limit(notes, name, before, after);
        }
    }
}

fn compare_schemas(
    notes: &mut Notes,
    (old_spec, old): (&Spec, &Tool),
    (new_spec, new): (&Spec, &Tool),
    are_specs: bool,
) {
    // A server validates by the schema as written, of which publishing drops a little.
    let input = |spec: &Spec, tool: &Tool| match are_specs {
        true => closed(spec.view(&tool.input)),
        false => restored(&tool.published.input),
    };
    let (before, after) = (input(old_spec, old), input(new_spec, new));
    report(notes, Flow::Input, old_spec.view(&before), new_spec.view(&after));
    match (&old.published.output, &new.published.output) {
        (Some(before), Some(after)) => {
            let (before, after) = (restored(before), restored(after));
            report(notes, Flow::Output, old_spec.view(&before), new_spec.view(&after));
        }
        (Some(_), None) => notes.add(Breaking, "no longer has an output schema"),
        (None, Some(_)) => notes.add(Added, "now has an output schema"),
        (None, None) => {}
    }
}

/// An input's root is an object, closed unless it says otherwise.
fn closed(input: View) -> Node {
    let mut root = input.node.clone();
    root.set("type", "object");
    if input.find("additionalProperties").or(input.find("unevaluatedProperties")).is_none() {
        root.set("unevaluatedProperties", false);
    }
    root
}

pub fn report(notes: &mut Notes, flow: Flow, old: View, new: View) {
    let side = if flow == Flow::Input { "input" } else { "output" };
    for difference in compatibility::compare(flow, old, new) {
        let message = match &*difference.path {
            "" => format!("the {side} {}", difference.message),
            path => format!("the {side} {} {}", code(path), difference.message),
        };
        notes.add_at(&difference.path, difference.impact, message);
        notes.with_evidence(&difference.evidence);
    }
}
