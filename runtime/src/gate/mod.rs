//! The only way to a handler: scope, limits, arguments, confirmation, and the log.

mod call;
mod caller;
mod catalog;
mod completion;
mod denial;
mod prompts;
mod rate;
mod resources;
mod running;
mod scope;
mod tools;

pub use call::Call;
#[cfg(feature = "api")]
pub use call::UNKNOWN_OUTCOME;
pub use caller::{Ability, Asked, Caller, Query};
pub use catalog::Catalog;
pub use completion::{CompletionOf, complete};
pub use denial::Denial;
pub use prompts::prompt;
pub use rate::Rate;
pub use resources::{instances, read};
pub use running::Running;
pub use scope::Scope;
pub use tools::{ToolResult, tool};

use crate::author::context::{Confirmed, Context, ReadContext};
use crate::log::{self, Level};
use crate::server::Core;
use crate::support::{Answer, Invocation, Target};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::codes::BuiltIn;

/// Runs a handler under the call's time limit.
async fn invoke(
    call: &Arc<Call>,
    target: Target<'_>,
    input: Value,
    confirmed: Option<Confirmed>,
    writes: bool,
) -> Result<Answer, Denial> {
    let cx = ReadContext(Context(call.clone()));
    call.supervise(writes, || {
        call.core.handlers.dispatch(Invocation { target, cx: &cx, input, confirmed }).0
    })
    .await
}

/// Sends a bound request under the call's time limit.
#[cfg(feature = "api")]
async fn send(
    call: &Arc<Call>,
    request: &crate::api::Prepared,
    binding: &toolcharter_common::manifest::Binding,
    writes: bool,
) -> Result<crate::api::Response, Denial> {
    call.supervise(writes, || {
        Box::pin(async { request.send(call).await.map_err(|error| error.declared_in(binding)) })
    })
    .await
}

/// A fault of the server's own. `event` is for the operator, and holds no value.
fn fault(event: std::fmt::Arguments) -> Denial {
    log::write(Level::Error, event);
    Denial::built_in(BuiltIn::InternalError)
}

fn mismatched_answer() -> Denial {
    fault(format_args!("event=mismatched_answer"))
}

fn json_of(answer: Answer) -> Result<String, Denial> {
    let Answer::Json(Ok(json)) = answer else { return Err(mismatched_answer()) };
    Ok(json)
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Denial> {
    serde_json::from_str(json).map_err(|_| mismatched_answer())
}

fn check_size(core: &Core, bytes: usize) -> Result<(), Denial> {
    let most = core.manifest.limits.result_bytes;
    if bytes > most { Err(Denial::too_large("result_bytes", most)) } else { Ok(()) }
}

/// Logs writes and refusals; successful reads only at `debug`.
fn record<T>(call: &Call, kind: &str, name: &str, writes: bool, outcome: &Result<T, Denial>) {
    let level = match outcome {
        Ok(_) if !writes => Level::Debug,
        Err(Denial::NextRound) if !writes => Level::Debug,
        _ => Level::Info,
    };
    if log::enabled(level) {
        let outcome = outcome.as_ref().map_or_else(Denial::for_the_log, |_| "ok".into());
        let milliseconds = call.began.elapsed().as_millis();
        log::write(
            level,
            format_args!("{kind}={name} write={writes} outcome={outcome} ms={milliseconds}"),
        );
    }
}
