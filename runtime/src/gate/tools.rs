//! A tool call, from its name to its result.

use super::catalog::Contract;
use super::{Call, Denial, check_size, fault, invoke, mismatched_answer, record};
use crate::author::content::Content;
use crate::author::context::Confirmed;
use crate::confirm::{self, Notice};
use crate::support::{Answer, Target};
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::manifest::{Confirm, Tool};
use toolcharter_common::schema::{Numbers, Problem};

pub enum ToolResult {
    /// A JSON object.
    Structured(String),
    Content(Vec<Content>),
}

pub async fn tool(call: &Arc<Call>, name: &str, arguments: Value) -> Result<ToolResult, Denial> {
    let core = &call.core;
    let Some(index) = core.catalog.tool(name) else {
        let listed = core.options.scope.tools(&core.manifest).map(|tool| &*tool.name);
        let outcome = Err(Denial::unknown("tool", name, listed));
        record(call, "tool", "(unknown)", false, &outcome);
        return outcome;
    };
    let tool = &core.manifest.tools[index];
    let outcome = pass(call, tool, index, arguments).await;
    record(call, "tool", &tool.name, tool.effect.writes(), &outcome);
    outcome
}

async fn pass(
    call: &Arc<Call>,
    tool: &Tool,
    index: usize,
    mut arguments: Value,
) -> Result<ToolResult, Denial> {
    let (core, writes) = (&call.core, tool.effect.writes());
    core.options.scope.admit(&tool.reach, writes)?;
    core.rate.admit(call.began)?;
    let contract = core.catalog.contract(&core.manifest, index);
    if let Value::Object(given) = &mut arguments {
        let undeclared = |name: &&String| !contract.schemas.declares(contract.input, name);
        core.options
            .ignored_arguments
            .iter()
            .filter(undeclared)
            .for_each(|name| drop(given.remove(name)));
    }
    let numbers = if tool.http.is_some() { Numbers::Json } else { Numbers::Rust };
    contract.schemas.admit(contract.input, &mut arguments, numbers).map_err(Denial::Input)?;

    #[cfg(feature = "api")]
    if let Some(binding) = &tool.http {
        return Box::pin(pass_to_the_api(call, tool, binding, contract, arguments)).await;
    }
    let confirmed = permission(call, tool, contract, &arguments).await?;
    let outcome = match invoke(call, Target::Tool(&tool.name), arguments, confirmed, writes).await?
    {
        Answer::Content(blocks) => check_size(core, blocks.iter().map(Content::size).sum())
            .map(|()| ToolResult::Content(blocks)),
        Answer::Json(json) => checked_output(call, tool, contract, json),
        Answer::Resource(_) | Answer::Messages(_) => Err(mismatched_answer()),
    };
    outcome.map_err(|denial| after_the_fact(denial, tool))
}

/// The one place where a `Confirmed` is made.
async fn permission(
    call: &Arc<Call>,
    tool: &Tool,
    contract: &Contract,
    arguments: &Value,
) -> Result<Option<Confirmed>, Denial> {
    match tool.confirm {
        Confirm::Never => return Ok(None),
        Confirm::Waived => {}
        Confirm::Title | Confirm::Question(_) => {
            let mut shown = arguments.clone();
            contract.schemas.mask(contract.input, &mut shown);
            let notice = Notice::new(&call.core, tool, &shown);
            // Boxed, so that a read's future stays small.
            Box::pin(confirm::obtain(call, notice, arguments)).await?;
        }
    }
    Ok(Some(Confirmed { call: call.number }))
}

/// A caller that took a lost result for a failed write would write again.
fn after_the_fact(denial: Denial, tool: &Tool) -> Denial {
    if tool.effect.writes() {
        denial.with("The change itself was made: do not repeat it.")
    } else {
        denial
    }
}

fn checked_output(
    call: &Call,
    tool: &Tool,
    contract: &Contract,
    json: serde_json::Result<String>,
) -> Result<ToolResult, Denial> {
    // Only the count is logged: a problem's path may hold a key that is a value.
    let broken = |problems: &[Problem]| {
        let denial = fault(format_args!(
            "event=invalid_output tool={} problems={}",
            tool.name,
            problems.len()
        ));
        denial.with("Its result does not fit the tool's output schema.")
    };
    let (Ok(json), Some(output)) = (json, contract.output) else { return Err(broken(&[])) };
    check_size(&call.core, json.len())?;
    let value = serde_json::from_str(&json).map_err(|_| broken(&[]))?;
    if !contract.schemas.accepts(output, &value) {
        return Err(broken(&contract.schemas.problems(output, &value)));
    }
    Ok(wrapped(tool, json))
}

fn wrapped(tool: &Tool, json: String) -> ToolResult {
    ToolResult::Structured(match tool.output.as_ref().and_then(|output| output.wrapper.as_ref()) {
        Some(key) => format!("{{\"{key}\":{json}}}"),
        None => json,
    })
}

#[cfg(feature = "api")]
async fn pass_to_the_api(
    call: &Arc<Call>,
    tool: &Tool,
    binding: &toolcharter_common::manifest::Binding,
    contract: &Contract,
    arguments: Value,
) -> Result<ToolResult, Denial> {
    // Built first, so that nobody is asked to confirm what could not be sent.
    let mut request = crate::api::bind(&call.core, binding, &arguments, tool.effect.writes())?;
    request.hide(contract.schemas.mask(contract.input, &mut arguments.clone()));
    permission(call, tool, contract, &arguments).await?;
    let response = super::send(call, &request, binding, tool.effect.writes()).await?;
    let Some(output) = contract.output else {
        return Ok(ToolResult::Content(vec![Content::text(response.summary())]));
    };
    let json = response.cut_to(&contract.schemas, output).map(|value| value.to_string());
    let json = json.and_then(|json| check_size(&call.core, json.len()).map(|()| json));
    json.map(|json| wrapped(tool, json)).map_err(|denial| after_the_fact(denial, tool))
}
