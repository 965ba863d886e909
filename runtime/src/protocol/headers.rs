//! The rules that tie an HTTP request's headers to its message.

use super::message::{Incoming, Params, parsed, text};
use super::methods::unsupported_version;
use super::revision::Revision;
use super::wire::{Answer, Failure, HEADER_MISMATCH};
use crate::server::Core;
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::HeaderMap;
use hyper::header::{AsHeaderName, HeaderName};
use serde_json::Value;
use std::borrow::Cow;

static VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
static METHOD: HeaderName = HeaderName::from_static("mcp-method");
static NAME: HeaderName = HeaderName::from_static("mcp-name");

/// Which connection a message belongs to.
pub enum Route {
    /// One of its own.
    Stateless,
    /// A new session's.
    Opening,
    Session,
}

pub fn route(core: &Core, headers: &HeaderMap, message: &Incoming) -> Result<Route, Answer> {
    let named = header(headers, &VERSION);
    let revision = named.as_deref().and_then(Revision::named);
    let Incoming::Request { id, method, params } = message else {
        let stands_alone = revision.is_some_and(Revision::is_stateless)
            || matches!(message, Incoming::Invalid { .. });
        return Ok(if stands_alone { Route::Stateless } else { Route::Session });
    };
    let stated = text(params.meta.version)
        .filter(|name| Revision::named(name).is_none_or(Revision::is_stateless));
    let outcome = match (stated, &named) {
        (Some(stated), _) if named.as_ref() != Some(&stated) => {
            Err(mismatch(core, "MCP-Protocol-Version"))
        }
        // An unknown version is refused by the protocol itself.
        (Some(_), _) if revision.is_none() => Ok(Route::Stateless),
        (Some(_), _) => check_mirrors(core, headers, method, params).map(|()| Route::Stateless),
        (None, _) if method == "initialize" => Ok(Route::Opening),
        (None, Some(name)) if revision.is_none() => Err(unsupported_version(core, name)),
        (None, _) => Ok(if revision.is_some_and(Revision::is_stateless) {
            Route::Stateless
        } else {
            Route::Session
        }),
    };
    outcome.map_err(|failure| failure.answering(id))
}

fn mismatch(core: &Core, header: &str) -> Failure {
    Failure::needs(core, HEADER_MISMATCH, &format!("one `{header}` header that matches the body."))
}

/// A header's value, decoded. `None` if it is absent, repeated or malformed.
fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<Cow<'_, str>> {
    let mut values = headers.get_all(name).into_iter();
    let value = values.next().filter(|_| values.next().is_none())?.to_str().ok()?.trim();
    match value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => {
            String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok().map(Cow::Owned)
        }
        None => Some(value.into()),
    }
}

fn check_mirrors(
    core: &Core,
    headers: &HeaderMap,
    method: &str,
    params: &Params,
) -> Result<(), Failure> {
    if header(headers, &METHOD).as_deref() != Some(method) {
        return Err(mismatch(core, "Mcp-Method"));
    }
    let name = match method {
        "tools/call" | "prompts/get" => text(params.name),
        "resources/read" => text(params.uri),
        _ => None,
    };
    let Some(name) = name else { return Ok(()) };
    if header(headers, &NAME).as_ref() != Some(&name) {
        return Err(mismatch(core, "Mcp-Name"));
    }
    let tool = core
        .catalog
        .tool(&name)
        .filter(|_| method == "tools/call")
        .map(|index| &core.manifest.tools[index]);
    let Some(tool) = tool.filter(|tool| !tool.header_arguments.is_empty()) else { return Ok(()) };
    let arguments: Value = parsed(params.arguments).unwrap_or_default();
    for mirrored in &tool.header_arguments {
        let name = format!("Mcp-Param-{}", mirrored.header);
        let sent = header(headers, &name);
        let agrees = match mirrored.path.iter().fold(&arguments, |value, key| &value[key]) {
            Value::String(value) => sent.as_deref() == Some(value),
            value @ (Value::Number(_) | Value::Bool(_)) => sent
                .and_then(|sent| serde_json::from_str(&sent).ok())
                .is_some_and(|sent| toolcharter_common::schema::equal(&sent, value)),
            _ => !headers.contains_key(&name),
        };
        if !agrees {
            return Err(mismatch(core, &name));
        }
    }
    Ok(())
}
