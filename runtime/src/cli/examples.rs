//! `test`: runs the examples in the spec.

use super::{shell_client, terminal};
use crate::server::Server;
use crate::testing::{Refused, Reply};
use serde_json::Value;
use std::process::ExitCode;
use toolcharter_common::manifest::{Confirm, Example, Tool};
use toolcharter_common::schema::equal;
use toolcharter_common::text::excerpt;

pub async fn run(server: &Server) -> ExitCode {
    let (core, client) = (&server.0, shell_client(server));
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for tool in core.options.scope.tools(&core.manifest) {
        for (index, example) in tool.examples.iter().enumerate() {
            let is_unasked = tool.effect.writes() && tool.confirm == Confirm::Waived;
            let allowed = || {
                terminal::is_attended()
                    && terminal::ask_yes_or_no(&format!(
                        "Run an example of `{}`? It writes.",
                        tool.name
                    )) == Some(true)
            };
            let outcome = if is_unasked && !allowed() {
                None
            } else {
                Some(client.call(&tool.name, example.arguments.clone()).await)
            };
            let lacks_a_yes = |outcome: &Result<Reply, Refused>| {
                outcome
                    .as_ref()
                    .is_err_and(|no| no.text().starts_with(&core.manifest.prefixes.confirmation))
            };
            let (count, verdict) = match outcome
                .map(|outcome| (fault(tool, example, &outcome), lacks_a_yes(&outcome)))
            {
                Some((None, _)) => (&mut passed, "ok".into()),
                Some((Some(fault), false)) => (&mut failed, format!("FAILED: {fault}")),
                _ => (
                    &mut skipped,
                    format!(
                        "skipped: {} it writes, and runs only after a person's yes",
                        core.manifest.prefixes.confirmation
                    ),
                ),
            };
            *count += 1;
            terminal::print(&format!("{} example {} ... {verdict}", tool.name, index + 1));
        }
    }
    terminal::print(&format!("\n{passed} passed, {failed} failed, {skipped} skipped"));
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// How an outcome falls short of what its example expects.
fn fault(tool: &Tool, example: &Example, outcome: &Result<Reply, Refused>) -> Option<String> {
    let text = outcome.as_ref().map_or_else(|refused| refused.text().into(), Reply::text);
    let is_named = |refused: &Refused, name: &str| {
        refused.code() == Some(name)
            || text.starts_with(name) && name.contains(':')
            || text.split(':').next() == Some(name)
    };
    let wrapper = tool.output.as_ref().and_then(|output| output.wrapper.as_ref());
    let has_output = |expected: &Value| {
        outcome.as_ref().is_ok_and(|reply| {
            includes(reply.output(), expected)
                || wrapper.is_some_and(|key| includes(&reply.output()[key], expected))
        })
    };
    let expected = match (outcome, &example.refusal) {
        (Err(_), None) => "a result".into(),
        (_, Some(name)) if !outcome.as_ref().is_err_and(|refused| is_named(refused, name)) => {
            format!("the refusal `{name}`")
        }
        _ => match (
            example.contains.as_ref().filter(|part| !text.contains(*part)),
            example.output.as_ref().filter(|all| !has_output(all)),
        ) {
            (Some(part), _) => format!("text that contains {part:?}"),
            (_, Some(output)) => format!("output that includes {output}"),
            _ => return None,
        },
    };
    Some(format!("expected {expected}, but got {}", excerpt(&text, 600)))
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
