//! `approve`: the person answers waiting writes on a terminal.

use super::{Outcome, terminal};
use crate::confirm::Store;
use std::process::ExitCode;
use toolcharter_common::manifest::Manifest;

pub fn run(manifest: &Manifest, only: Option<&String>) -> Outcome {
    if !terminal::is_attended() {
        return Err("`approve` asks a person, so it needs a terminal; nothing was approved".into());
    }
    let store = Store::new(&manifest.name, manifest.limits.waiting_confirmations);
    let mut waiting =
        store.waiting().map_err(|error| format!("cannot read the waiting writes: {error}"))?;
    waiting.retain(|(id, _)| only.is_none_or(|only| id.starts_with(only)));
    if waiting.is_empty() {
        terminal::note(if only.is_some() {
            "No write with that id is waiting; it may have expired."
        } else {
            "No write is waiting."
        });
        return Ok(if only.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS });
    }
    for (id, notice) in waiting {
        let Some(yes) =
            terminal::ask_yes_or_no(&format!("[{}] {}", Store::short(&id), notice.text()))
        else {
            break;
        };
        terminal::note(match (store.decide(&id, yes)?, yes) {
            (true, true) => "Approved. The same call now passes once, within ten minutes.",
            (true, false) => "Denied.",
            (false, _) => "It has expired, or was answered elsewhere.",
        });
    }
    Ok(ExitCode::SUCCESS)
}
