//! Writes each call's line in the log: names, outcomes, codes and durations, and never a value.

use super::Outcome;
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
    let outcome = Outcome::of(denial).as_str();
    let code = match denial {
        // A code that came with a message of its own is the API's text.
        Some(Denial::Server { code: Cow::Owned(_), message: Some(_), .. }) => {
            " code=(the API's)".into()
        }
        Some(Denial::Server { code, .. }) => format!(" code={code}"),
        _ => String::new(),
    };
    let ms = call.began.elapsed().as_millis();
    log::write(level, format_args!("{kind}={name} write={writes} outcome={outcome}{code} ms={ms}"));
}
