//! `test`: prepares the statements of the spec, and runs its examples.

mod expectation;
mod stand_ins;

use super::{Launcher, Outcome, shell, terminal};
use crate::call::{Denial, Script};
use crate::server::Server;
use expectation::{text_of, unmet_expectation};
use stand_ins::is_self_contained;
use std::process::ExitCode;
use std::sync::Arc;
use toolcharter_common::manifest::{Confirm, Example, Manifest, Tool};
use toolcharter_common::template::ANSWER;
use toolcharter_common::text::excerpt;

enum Verdict {
    Passed,
    /// With what was expected, and what came.
    Failed(String),
    /// With the reason.
    Skipped(String),
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl Tally {
    fn report(&mut self, subject: &str, verdict: Verdict) {
        let (count, report) = match verdict {
            Verdict::Passed => (&mut self.passed, "ok".into()),
            Verdict::Failed(reason) => (&mut self.failed, format!("FAILED: {reason}")),
            Verdict::Skipped(reason) => (&mut self.skipped, format!("skipped: {reason}")),
        };
        *count += 1;
        terminal::print(&format!("{subject} ... {report}"));
    }
}

pub async fn run(launcher: Launcher<'_>, denies_skipped: bool) -> Outcome {
    let missing = stand_ins::missing_settings(&launcher.blueprint);
    let variables: Vec<&str> = missing.iter().map(|setting| &*setting.env).collect();
    let lacking = (!missing.is_empty()).then(|| format!("it needs {}", variables.join(" and ")));
    let server = match lacking {
        Some(_) => stand_ins::launch(launcher.blueprint, &missing)?,
        None => launcher.launch().await?,
    };
    let edition = server.0.edition();
    let manifest = &edition.manifest;
    let mut tally = Tally::default();
    for (definition, step, examination) in edition.gate.examinations() {
        let verdict = match &lacking {
            Some(reason) => Verdict::Skipped(reason.clone()),
            None => match examination.await {
                Ok(()) => Verdict::Passed,
                Err(denial) => Verdict::Failed(denial.text(manifest)),
            },
        };
        let step = if step == ANSWER { String::new() } else { format!(" {step}") };
        tally.report(&format!("{definition} statement{step}"), verdict);
    }
    for tool in edition.gate.scope.whole().tools(manifest) {
        for (index, example) in tool.examples.iter().enumerate() {
            let verdict = match lacking.clone().filter(|_| !is_self_contained(tool, example)) {
                Some(reason) => Verdict::Skipped(reason),
                None => run_example(&server, manifest, tool, example).await,
            };
            tally.report(&format!("{} example {}", tool.name, index + 1), verdict);
        }
    }
    let Tally { passed, failed, skipped } = tally;
    terminal::print(&format!("\n{passed} passed, {failed} failed, {skipped} skipped"));
    let is_success = failed == 0 && (skipped == 0 || !denies_skipped);
    Ok(if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn run_example(
    server: &Server,
    manifest: &Manifest,
    tool: &Tool,
    example: &Example,
) -> Verdict {
    let unconfirmed = || {
        let why = match example.requests {
            Some(_) => "its handler may change more than the API",
            None => "it writes",
        };
        let prefix = &manifest.prefixes.confirmation;
        Verdict::Skipped(format!("{prefix} {why}, and runs only after a person's yes"))
    };
    // The gate would run this tool unasked, but an example should not.
    if tool.effect.writes() && tool.confirm == Confirm::Waived && !is_self_contained(tool, example)
    {
        let question = format!("Run an example of `{}`? It writes.", tool.name);
        if !terminal::is_attended() || terminal::ask_yes_or_no(&question) != Some(true) {
            return unconfirmed();
        }
    }
    let script = example.requests.clone().map(|requests| Arc::new(Script::new(requests)));
    let outcome =
        shell::call_tool(server, &tool.name, example.arguments.clone(), script.clone()).await;
    // First, since the refusal that a departure causes may be just what `expect` names.
    if let Some(departure) = script.as_deref().and_then(Script::departure) {
        return Verdict::Failed(departure);
    }
    let text = text_of(&outcome, manifest);
    let Some(expected) = unmet_expectation(tool, example, &outcome, &text) else {
        return script.as_deref().and_then(Script::unsent).map_or(Verdict::Passed, Verdict::Failed);
    };
    if matches!(outcome, Err(Denial::Confirmation(_))) && !is_self_contained(tool, example) {
        return unconfirmed();
    }
    let mut reason = format!("expected {expected}, but got {}", excerpt(&text, 600));
    if let Some(fault) = outcome.as_ref().err().and_then(Denial::fault) {
        reason.extend(fault.report().lines().map(|line| format!("\n    {line}")));
    }
    Verdict::Failed(reason)
}
