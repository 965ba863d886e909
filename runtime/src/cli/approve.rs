//! `approve`: the person answers waiting writes on a terminal.

use super::{Outcome, terminal};
use crate::audit::Approver;
use crate::confirm::WaitingWrites;
use std::process::ExitCode;
use toolcharter_common::manifest::Manifest;

/// `only` is the start of one write's id.
pub async fn run(manifest: &Manifest, only: Option<&String>) -> Outcome {
    if !terminal::is_attended() {
        return Err("`approve` asks a person, so it needs a terminal; nothing was approved".into());
    }
    let writes = WaitingWrites::of_server(manifest);
    let unreadable = |error| format!("cannot read the waiting writes: {error}");
    let mut keys = writes.keys().await.map_err(unreadable)?;
    keys.retain(|key| only.is_none_or(|only| key.id.starts_with(only)));
    let mut has_asked = false;
    for key in keys {
        let Some(notice) = writes.notice(&key).await.map_err(unreadable)? else { continue };
        has_asked = true;
        let question = format!("[{}] {}", key.short_id(), notice.text().whole);
        let Some(is_yes) = terminal::ask_yes_or_no(&question) else { break };
        terminal::note(match (writes.decide(&key, is_yes, Approver::Terminal).await?, is_yes) {
            (true, true) => "Approved. The same call now passes once, within ten minutes.",
            (true, false) => "Denied.",
            (false, _) => "It has expired, or was answered elsewhere.",
        });
    }
    if !has_asked && only.is_some() {
        terminal::note("No write with that id is waiting; it may have expired.");
        return Ok(ExitCode::FAILURE);
    }
    if !has_asked {
        terminal::note("No write is waiting.");
    }
    Ok(ExitCode::SUCCESS)
}
