//! Writes each call's end to the log, the audit log and its span: names, outcomes, codes and durations, and never a value.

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

    pub fn kind_in_logs(&self) -> &'static str {
        match self.kind {
            Kind::Tool => "tool",
            Kind::Resource => "resource",
            Kind::Instances => "instances",
            Kind::Prompt => "prompt",
            Kind::Completion => "completion",
        }
    }
}

/// Logs writes and refusals; successful reads only at `debug`.
pub fn outcome(subject: &Subject, call: &Call, denial: Option<&Denial>) {
    in_audit_log_and_span(call, denial);
    let Subject { name, writes, .. } = subject;
    let level = match denial {
        Some(Denial::Server { is_outcome_unknown: true, .. }) => Level::Warn,
        None | Some(Denial::NextRound) if !writes => Level::Debug,
        _ => Level::Info,
    };
    if !log::enabled(level) {
        return;
    }
    let (kind, outcome) = (subject.kind_in_logs(), Outcome::of(denial).as_str());
    let code = code_in_logs(denial).map_or(String::new(), |code| format!(" code={code}"));
    let ms = call.began.elapsed().as_millis();
    log::write(level, format_args!("{kind}={name} write={writes} outcome={outcome}{code} ms={ms}"));
}

pub fn in_audit_log_and_span(call: &Call, denial: Option<&Denial>) {
    let (outcome, code) = (Outcome::of(denial).as_str(), code_in_logs(denial));
    call.caller.span().set_outcome(outcome, code);
    if let Some(entry) = call.audit.get() {
        entry.write_end(outcome, code, call.began.elapsed());
    }
}

fn code_in_logs(denial: Option<&Denial>) -> Option<&str> {
    match denial? {
        // A code that came with a message of its own is the API's text.
        Denial::Server { code: Cow::Owned(_), message: Some(_), .. } => Some("(the API's)"),
        Denial::MissingScope(_) => Some("insufficient_scope"),
        other => other.code(),
    }
}
