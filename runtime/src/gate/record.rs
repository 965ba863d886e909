//! Writes each call's line in the log: names, outcomes, codes and durations, and never a value.

use crate::call::{Call, Denial, Kind};
use crate::log::{self, Level};
use std::borrow::Cow;

/// What a call was for.
pub struct Subject {
    pub kind: Kind,
    pub name: Cow<'static, str>,
    pub writes: bool,
}

impl Subject {
    /// For a name that the spec lacks. It is the caller's text, so it is not logged.
    pub fn unknown(kind: Kind) -> Self {
        Self { kind, name: "(unknown)".into(), writes: false }
    }
}

/// Logs writes and refusals; successful reads only at `debug`.
pub fn outcome(subject: &Subject, call: &Call, denial: Option<&Denial>) {
    let Subject { kind, name, writes } = subject;
    let level = match denial {
        Some(Denial::Server { is_outcome_unknown: true, .. }) => Level::Warn,
        None | Some(Denial::NextRound) if !writes => Level::Debug,
        _ => Level::Info,
    };
    if !log::enabled(level) {
        return;
    }
    let kind = match kind {
        Kind::Tool => "tool",
        Kind::Resource => "resource",
        Kind::Instances => "instances",
        Kind::Prompt => "prompt",
        Kind::Completion => "completion",
    };
    let outcome = denial.map_or("ok".into(), describe);
    let ms = call.began.elapsed().as_millis();
    log::write(level, format_args!("{kind}={name} write={writes} outcome={outcome} ms={ms}"));
}

fn describe(denial: &Denial) -> String {
    match denial {
        Denial::Server { code, message, is_outcome_unknown, .. } => {
            let outcome = if *is_outcome_unknown { "unknown" } else { "refused" };
            // A code that came with a message of its own is the API's text.
            let is_from_the_api = matches!(code, Cow::Owned(_)) && message.is_some();
            format!("{outcome} code={}", if is_from_the_api { "(the API's)" } else { code })
        }
        Denial::Input(_)
        | Denial::Unknown(_)
        | Denial::UnknownResource
        | Denial::MissingAbility(_) => "needs".into(),
        Denial::Confirmation(_) | Denial::BadState => "needs_confirmation".into(),
        Denial::NextRound => "asked".into(),
        Denial::Cancelled => "cancelled".into(),
    }
}
