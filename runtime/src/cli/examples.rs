//! `test`: prepares the statements of the spec, and runs its examples.

use super::shell::{self, ToolResult};
use super::terminal;
use crate::call::{Content, Denial};
use crate::server::Server;
use serde_json::Value;
use std::process::ExitCode;
use toolcharter_common::manifest::{Confirm, Example, Manifest, Tool};
use toolcharter_common::schema::equal;
use toolcharter_common::template::ANSWER;
use toolcharter_common::text::excerpt;

enum ExampleOutcome {
    Passed,
    /// With what was expected, and what came.
    Failed(String),
    /// It writes, and nobody said yes.
    Skipped,
}

pub async fn run(server: &Server) -> ExitCode {
    let edition = server.0.edition();
    let manifest = &edition.manifest;
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for (definition, step, outcome) in edition.gate.examine().await {
        *if outcome.is_ok() { &mut passed } else { &mut failed } += 1;
        let step = if step == ANSWER { String::new() } else { format!(" {step}") };
        let report = outcome
            .map_or_else(|denial| format!("FAILED: {}", denial.text(manifest)), |()| "ok".into());
        terminal::print(&format!("{definition} statement{step} ... {report}"));
    }
    for tool in edition.gate.scope.tools(manifest) {
        for (index, example) in tool.examples.iter().enumerate() {
            let report = match run_example(server, tool, example).await {
                ExampleOutcome::Passed => {
                    passed += 1;
                    "ok".into()
                }
                ExampleOutcome::Failed(reason) => {
                    failed += 1;
                    format!("FAILED: {reason}")
                }
                ExampleOutcome::Skipped => {
                    skipped += 1;
                    let prefix = &manifest.prefixes.confirmation;
                    format!("skipped: {prefix} it writes, and runs only after a person's yes")
                }
            };
            terminal::print(&format!("{} example {} ... {report}", tool.name, index + 1));
        }
    }
    terminal::print(&format!("\n{passed} passed, {failed} failed, {skipped} skipped"));
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

async fn run_example(server: &Server, tool: &Tool, example: &Example) -> ExampleOutcome {
    // The gate would run this tool unasked, but an example should not.
    if tool.effect.writes() && tool.confirm == Confirm::Waived {
        let question = format!("Run an example of `{}`? It writes.", tool.name);
        if !terminal::is_attended() || terminal::ask_yes_or_no(&question) != Some(true) {
            return ExampleOutcome::Skipped;
        }
    }
    let outcome = shell::call_tool(server, &tool.name, example.arguments.clone()).await;
    let text = text_of(&outcome, &server.0.edition().manifest);
    match unmet_expectation(tool, example, &outcome, &text) {
        None => ExampleOutcome::Passed,
        Some(_) if matches!(outcome, Err(Denial::Confirmation(_))) => ExampleOutcome::Skipped,
        Some(expected) => {
            ExampleOutcome::Failed(format!("expected {expected}, but got {}", excerpt(&text, 600)))
        }
    }
}

/// What a model would read.
fn text_of(outcome: &Result<ToolResult, Denial>, manifest: &Manifest) -> String {
    match outcome {
        Ok(result) => {
            result.content.iter().filter_map(Content::as_text).collect::<Vec<_>>().join("\n")
        }
        Err(denial) => denial.text(manifest),
    }
}

fn unmet_expectation(
    tool: &Tool,
    example: &Example,
    outcome: &Result<ToolResult, Denial>,
    text: &str,
) -> Option<String> {
    match (&example.refusal, outcome) {
        (None, Ok(_)) => {}
        (None, Err(_)) => return Some("a result".into()),
        (Some(name), Err(denial)) if is_refusal_named(denial, text, name) => {}
        (Some(name), _) => return Some(format!("the refusal `{name}`")),
    }
    if let Some(part) = &example.contains
        && !text.contains(part)
    {
        return Some(format!("text that contains {part:?}"));
    }
    let expected = example.output.as_ref()?;
    let wrapper = tool.output.as_ref().and_then(|output| output.wrapper.as_ref());
    let has_output = outcome.as_ref().is_ok_and(|ToolResult { structure, .. }| {
        includes(structure, expected)
            || wrapper.is_some_and(|key| includes(&structure[key], expected))
    });
    (!has_output).then(|| format!("output that includes {expected}"))
}

/// An example names a refusal by its code, or by its prefix with or without the colon.
fn is_refusal_named(denial: &Denial, text: &str, name: &str) -> bool {
    denial.code() == Some(name)
        || (name.contains(':') && text.starts_with(name))
        || text.split(':').next() == Some(name)
}

/// An object includes a subset of its fields, and a list a subset of its items, in order.
fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, part)| actual.get(key).is_some_and(|own| includes(own, part))),
        (Value::Array(actual), Value::Array(expected)) if !expected.is_empty() => {
            let mut rest = actual.iter();
            expected.iter().all(|part| rest.any(|own| includes(own, part)))
        }
        _ => equal(actual, expected),
    }
}
