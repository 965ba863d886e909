//! Changes in `server.yaml` that an operator or a caller notices.

use super::Impact::{Added, Breaking, Changed, WidensReach};
use super::{Diff, Notes, bindings};
use crate::emit::markdown::code;
use crate::model::{Server, Spec};
use crate::source::Kind;
use std::collections::HashSet;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{Setting, SettingKind};

pub fn compare(diff: &mut Diff) {
    let (old, new) = (&diff.old.server, &diff.new.server);
    let in_addresses = words_in_addresses(diff.new);
    let notes = &mut diff.about(Kind::Server, &old.name);
    if old.name.value != new.name.value {
        notes.add(Breaking, format!("is now named {}", code(&new.name)));
    }
    for (key, before, after) in
        [("version", &old.version, &new.version), ("licence", &old.license, &new.license)]
    {
        match after.as_deref() {
            after if after == before.as_deref() => {}
            Some(after) => notes.add(Changed, format!("has the {key} {}", code(after))),
            None => notes.add(Changed, format!("no longer states its {key}")),
        }
    }
    for (these, those, impact, verb) in [
        (&old.transports, &new.transports, Breaking, "no longer serves"),
        (&new.transports, &old.transports, Added, "now serves"),
    ] {
        for transport in these.iter().filter(|transport| !those.contains(transport)) {
            notes.add(impact, format!("{verb} {}", transport.label()));
        }
    }
    let prefixes = |server: &Server| {
        let own = server.prefixes.clone();
        [own.input, own.confirmation, own.server]
    };
    for (before, after) in prefixes(old).iter().zip(&prefixes(new)).filter(|(a, b)| a != b) {
        notes.add(Breaking, format!("the prefix {} is now {}", code(before), code(after)));
    }
    match (old.checks_formats, new.checks_formats) {
        (false, true) => {
            notes.add(Breaking, "now refuses arguments that do not fit their `format`")
        }
        (true, false) => notes.add(Changed, "no longer checks the `format` of arguments"),
        _ => {}
    }
    limits(notes, &old.limits, &new.limits);
    settings(notes, old, new, &in_addresses);
    bindings::compare_apis(notes, old.api.as_ref(), new.api.as_ref());
    let [apis, databases] = [
        [old, new].map(|server| server.api.as_ref().map(|api| &*api.base_url)),
        [old, new].map(|server| server.database.as_deref()),
    ];
    for (what, [before, after]) in [("calls an API", apis), ("uses a database", databases)] {
        if after.is_some() {
            notes.compare(before, after, WidensReach, format!("{what} at another address"));
        }
    }
}

/// The words of the templates that say where the server's work goes. A setting's name may be one.
fn words_in_addresses(spec: &Spec) -> HashSet<&str> {
    let (api, database) = (spec.server.api.as_ref(), &spec.server.database);
    let oauth = api.and_then(|api| api.oauth.as_ref());
    let addresses = (api.map(|api| &api.base_url).into_iter().chain(database))
        .chain(
            oauth
                .into_iter()
                .flat_map(|oauth| oauth.authorize_url.iter().chain([&oauth.token_url])),
        )
        .chain(spec.bindings().filter_map(|(_, binding)| binding.base_url.as_ref()))
        .map(|address| &**address);
    let folders = spec.commands().filter_map(|(_, command)| command.folder.as_ref()?.as_str());
    addresses
        .chain(folders)
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect()
}

fn limits(notes: &mut Notes, old: &Limits, new: &Limits) {
    let named = |limits: &Limits| {
        [
            ("message_bytes", limits.message_bytes),
            ("result_bytes", limits.result_bytes),
            ("result_tokens", limits.result_tokens),
            ("calls_in_flight", limits.calls_in_flight),
            ("call_seconds", limits.call_seconds),
            ("calls_per_second", limits.calls_per_second),
            ("waiting_confirmations", limits.waiting_confirmations),
            ("http_sessions", limits.http_sessions),
            ("tasks", limits.tasks),
            ("task_kept_seconds", limits.task_kept_seconds),
        ]
    };
    for ((name, before), (_, after)) in named(old).into_iter().zip(named(new)) {
        compare_limit(notes, name, before, after);
    }
}

pub fn compare_limit(notes: &mut Notes, name: &str, before: usize, after: usize) {
    // Zero turns a limit off.
    let is_tighter = after != 0 && (before == 0 || after < before);
    if before != after {
        let impact = if is_tighter { Breaking } else { Changed };
        notes.add(impact, format!("the limit `{name}` is now {after}, and was {before}"));
    }
}

fn settings(notes: &mut Notes, old: &Server, new: &Server, in_addresses: &HashSet<&str>) {
    fn find<'a>(server: &'a Server, name: &str) -> Option<&'a Setting> {
        server.settings.iter().map(|(_, setting)| setting).find(|setting| setting.name == name)
    }
    let added = new.settings.iter().filter(|(_, setting)| find(old, &setting.name).is_none());
    for (_, Setting { name, .. }) in old.settings.iter().chain(added) {
        let mut note = |applies: bool, impact, change: &str| {
            if applies {
                notes.add_at(name, impact, format!("the setting {} {change}", code(name)));
            }
        };
        match (find(old, name), find(new, name)) {
            (_, None) => note(true, Breaking, "was removed"),
            (None, Some(new)) if new.is_required() => note(true, Breaking, "is new, and required"),
            (None, Some(_)) => note(true, Added, "is new"),
            (Some(old), Some(new)) => {
                let takes_any_text = matches!(new.kind, SettingKind::String | SettingKind::Path);
                let retyped = if takes_any_text { Changed } else { Breaking };
                note(old.kind != new.kind, retyped, "has another type");
                note(old.env != new.env, Breaking, &format!("is now read from {}", code(&new.env)));
                note(!old.is_required() && new.is_required(), Breaking, "is now required");
                note(!old.secret && new.secret, Breaking, "is now a secret, and so no flag");
                note(old.secret && !new.secret, WidensReach, "is no longer a secret");
                note(!old.per_caller && new.per_caller, Breaking, "is now each caller's own");
                note(old.per_caller && !new.per_caller, WidensReach, "now serves all callers");
                let has_new_default = old.default != new.default && !new.is_required();
                if has_new_default && in_addresses.contains(&**name) {
                    note(true, WidensReach, "has another default, and so leads elsewhere");
                    notes.with_evidence(&new.default);
                } else {
                    note(has_new_default, Changed, "has another default");
                }
            }
        }
    }
}
