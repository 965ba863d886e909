//! A `command:` of the spec: a program that is run without a shell.

mod answer;
mod launch;
mod process;
mod words;

use super::steps::{Action, StepAnswer, Values};
use crate::call::{Call, Denial};
use crate::redact::Redactor;
use crate::util::BoxFuture;
use answer::Answer;
use launch::Launch;
use process::{Ended, Overflow};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{Command, Printed};
use toolcharter_common::template::Template;
use toolcharter_common::text::one_line;

/// How many characters of each end of a long complaint the caller reads.
const SHOWN_AT_EACH_END: usize = 700;
/// How much longer than a secret its escaped form can be.
const MOST_ESCAPING: usize = 6;

pub struct Program {
    pub command: Command,
    pub writes: bool,
    pub limits: Limits,
}

impl Action for Program {
    fn templates(&self) -> Vec<&Template> {
        self.command.templates().collect()
    }

    fn describe(&self, values: &Values) -> Result<String, Denial> {
        let launch = Launch::of(&self.command, values)?;
        let line = [vec![launch.name()], launch.words].concat().join(" ");
        // Before it is shortened, since half a secret would no longer be found.
        Ok(Redactor::default().with(secrets(values)).redacted(&line).into_owned())
    }

    fn perform<'a>(
        &'a self,
        _call: &'a Call,
        values: &'a Values,
    ) -> BoxFuture<'a, Result<Box<dyn StepAnswer>, Denial>> {
        Box::pin(async move {
            let launch = Launch::of(&self.command, values)?;
            let name = launch.name();
            let running = launch.start()?;
            // Half a change is worse than a whole one whose output is lost.
            let overflow = if self.writes { Overflow::Discard } else { Overflow::Stop };
            let ended = running.finish(self.limits.message_bytes, overflow).await;
            let ended = ended.map_err(|error| {
                self.cut_short(failed(format!("`{name}` could not be read: {}.", error.kind())))
            })?;
            let ended = ended.ok_or_else(|| answer::too_long(&self.limits))?;
            if ended.status != Some(0) {
                return Err(self.failure(&name, &ended, values));
            }
            Ok(Box::new(Answer::new(ended.stdout, self)) as Box<dyn StepAnswer>)
        })
    }
}

impl Program {
    fn cut_short(&self, denial: Denial) -> Denial {
        if self.writes { denial.with_unknown_outcome() } else { denial }
    }

    fn failure(&self, name: &str, ended: &Ended, values: &Values) -> Denial {
        let declared = ended.status.and_then(|status| self.command.refusals.get(&status));
        let denial = match (declared, ended.status) {
            (Some(code), _) => Denial::of_code(code.clone()),
            (None, Some(status)) if self.writes => failed(format!(
                "`{name}` exited with status {status}, and may have done a part of its work."
            )),
            (None, Some(status)) => failed(format!("`{name}` exited with status {status}.")),
            (None, None) => self.cut_short(failed(format!("`{name}` was ended by a signal."))),
        };
        match self.complaint(ended, values) {
            complaint if complaint.is_empty() => denial,
            complaint => denial.with(format!("It said: {complaint}")),
        }
    }

    /// Its stderr, fit to show. Some programs complain on stdout instead, but JSON there may hold
    /// what the output would cut.
    fn complaint(&self, ended: &Ended, values: &Values) -> String {
        let is_silent = ended.stderr.trim_ascii().is_empty();
        let stdout =
            ended.stdout.as_ref().filter(|_| is_silent && self.command.answer != Printed::Json);
        let text = String::from_utf8_lossy(stdout.unwrap_or(&ended.stderr));
        let text = Redactor::default().with(secrets(values)).redacted(&text).into_owned();
        // What is left of a secret at the cut would not have been found.
        let longest = secrets(values).map(String::len).max().filter(|_| ended.is_stderr_cut);
        let chars: Vec<char> =
            text.trim().chars().skip(longest.unwrap_or(0) * MOST_ESCAPING).collect();
        let shown = |part: &[char]| one_line(&String::from_iter(part)).into_owned();
        match chars.len().checked_sub(SHOWN_AT_EACH_END).filter(|end| *end > SHOWN_AT_EACH_END) {
            Some(end) => {
                format!("{} … {}", shown(&chars[..SHOWN_AT_EACH_END]), shown(&chars[end..]))
            }
            None => shown(&chars),
        }
    }
}

fn secrets<'a>(values: &Values<'a>) -> impl Iterator<Item = &'a String> + use<'a> {
    values.settings.secrets.iter().chain(values.secret_arguments)
}

fn failed(reason: impl Into<String>) -> Denial {
    Denial::built_in(BuiltIn::UpstreamError).with_message("The command failed.").with(reason)
}
