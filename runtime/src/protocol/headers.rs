//! The rules for the parts of a message that a transport repeats in headers.

use super::Edition;
use super::message::{Incoming, Params, parsed, text};
use super::methods::unsupported_version;
use super::revision::Revision;
use super::wire::{HEADER_MISMATCH, Outgoing, RpcError};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use std::borrow::Cow;
use toolcharter_common::manifest::Tool;

/// The protocol's own headers.
pub enum Header<'a> {
    Version,
    Method,
    Name,
    /// One that repeats an argument, by its full name.
    Parameter(&'a str),
}

/// A request's headers, as the transport received them.
pub trait Headers {
    /// Each value that was sent under this name.
    fn values(&self, header: Header) -> impl Iterator<Item = &[u8]>;
}

/// Which connection a message belongs to.
pub enum Route {
    /// One of its own.
    Stateless,
    /// A new session's.
    Opening,
    Session,
}

/// What a request says under one header.
enum Sent<'a> {
    Nothing,
    Text(Cow<'a, str>),
    /// The header is repeated, or cannot be decoded.
    Malformed,
}

impl Sent<'_> {
    fn is(&self, expected: &str) -> bool {
        matches!(self, Self::Text(text) if text == expected)
    }
}

fn sent<'a>(headers: &'a impl Headers, header: Header) -> Sent<'a> {
    let mut values = headers.values(header);
    match (values.next(), values.next()) {
        (None, _) => Sent::Nothing,
        (Some(value), None) => decode(value).map_or(Sent::Malformed, Sent::Text),
        (Some(_), Some(_)) => Sent::Malformed,
    }
}

/// A value that is not plain ASCII comes in Base64, between two marks.
fn decode(value: &[u8]) -> Option<Cow<'_, str>> {
    let value = str::from_utf8(value).ok().filter(|value| value.is_ascii())?.trim();
    match value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => {
            String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok().map(Cow::Owned)
        }
        None => Some(value.into()),
    }
}

/// The revision that the version header names, if there is one.
fn revision_in(edition: &Edition, version: &Sent) -> Result<Option<Revision>, RpcError> {
    match version {
        Sent::Nothing => Ok(None),
        Sent::Malformed => Err(mismatch(edition, "MCP-Protocol-Version")),
        Sent::Text(name) => {
            Revision::named(name).map(Some).ok_or_else(|| unsupported_version(edition, name))
        }
    }
}

/// For an HTTP request that carries no message.
pub fn check_version(edition: &Edition, headers: &impl Headers) -> Result<(), Outgoing> {
    revision_in(edition, &sent(headers, Header::Version)).map_err(RpcError::without_id)?;
    Ok(())
}

pub fn route(
    edition: &Edition,
    headers: &impl Headers,
    message: &Incoming,
) -> Result<Route, Outgoing> {
    let version = sent(headers, Header::Version);
    match message {
        Incoming::Request { id, method, params } => {
            route_request(edition, headers, &version, method, params)
                .map_err(|error| error.answering(id))
        }
        Incoming::Invalid { .. } => Ok(Route::Stateless),
        _ => route_by_version(edition, &version).map_err(RpcError::without_id),
    }
}

fn route_by_version(edition: &Edition, version: &Sent) -> Result<Route, RpcError> {
    let is_stateless = revision_in(edition, version)?.is_some_and(Revision::is_stateless);
    Ok(if is_stateless { Route::Stateless } else { Route::Session })
}

fn route_request(
    edition: &Edition,
    headers: &impl Headers,
    version: &Sent,
    method: &str,
    params: &Params,
) -> Result<Route, RpcError> {
    // A revision with sessions does not state itself in `_meta`, so there it counts for nothing.
    let stated = text(params.meta.version)
        .filter(|name| Revision::named(name).is_none_or(Revision::is_stateless));
    let Some(stated) = stated else {
        return if method == "initialize" {
            Ok(Route::Opening)
        } else {
            route_by_version(edition, version)
        };
    };
    if !version.is(&stated) {
        return Err(mismatch(edition, "MCP-Protocol-Version"));
    }
    revision_in(edition, version)?;
    check_repeated_parts(edition, headers, method, params)?;
    Ok(Route::Stateless)
}

fn mismatch(edition: &Edition, header: &str) -> RpcError {
    RpcError::needs(
        edition,
        HEADER_MISMATCH,
        &format!("one `{header}` header that matches the body."),
    )
}

fn check_repeated_parts(
    edition: &Edition,
    headers: &impl Headers,
    method: &str,
    params: &Params,
) -> Result<(), RpcError> {
    if !sent(headers, Header::Method).is(method) {
        return Err(mismatch(edition, "Mcp-Method"));
    }
    let name = match method {
        "tools/call" | "prompts/get" => text(params.name),
        "resources/read" => text(params.uri),
        "tasks/get" | "tasks/update" | "tasks/cancel" => text(params.task_id),
        _ => None,
    };
    let Some(name) = name else { return Ok(()) };
    if !sent(headers, Header::Name).is(&name) {
        return Err(mismatch(edition, "Mcp-Name"));
    }
    match edition.gate.catalog.declared_tool(&name) {
        Some(tool) if method == "tools/call" && !tool.header_arguments.is_empty() => {
            check_repeated_arguments(edition, headers, tool, params)
        }
        _ => Ok(()),
    }
}

fn check_repeated_arguments(
    edition: &Edition,
    headers: &impl Headers,
    tool: &Tool,
    params: &Params,
) -> Result<(), RpcError> {
    let arguments: Value = parsed(params.arguments).unwrap_or_default();
    for repeated in &tool.header_arguments {
        let name = format!("Mcp-Param-{}", repeated.header);
        let argument = repeated.path.iter().fold(&arguments, |value, key| &value[key]);
        let agrees = match (argument, sent(headers, Header::Parameter(&name))) {
            (Value::String(argument), sent) => sent.is(argument),
            (Value::Number(_) | Value::Bool(_), Sent::Text(sent)) => serde_json::from_str(&sent)
                .is_ok_and(|sent| toolcharter_common::schema::equal(&sent, argument)),
            (Value::Number(_) | Value::Bool(_), _) => false,
            (_, sent) => matches!(sent, Sent::Nothing),
        };
        if !agrees {
            return Err(mismatch(edition, &name));
        }
    }
    Ok(())
}
