//! The methods that go through the gate: their params as a [`Request`], and its [`Reply`] as their
//! result.

use super::denials::denied;
use super::exchange::Exchange;
use super::message::{Params, parsed, text};
use super::methods::{RpcRequest, Served};
use super::revision::{Abilities, Revision};
use super::rounds::Rounds;
use super::wire::{Fields, Outgoing, RpcError};
use super::{content, lists};
use crate::call::{Call, Caller, CompletionOf, Denial, Instance, Kind, Reply, Request};
use crate::log::{self, Level};
use serde_json::{Map, Value, json};
use std::sync::Arc;
use toolcharter_common::listing;

const MOST_COMPLETIONS: usize = 100;

pub fn method_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Tool => "tools/call",
        Kind::Prompt => "prompts/get",
        Kind::Resource => "resources/read",
        Kind::Instances => "resources/list",
        Kind::Completion => "completion/complete",
    }
}

/// Puts a call in flight, and gives the job that answers it.
pub fn start(
    rpc: &RpcRequest,
    kind: Kind,
    revision: Revision,
    abilities: Abilities,
) -> Result<Served, RpcError> {
    let request = read_request(rpc, kind)?;
    let page = if kind == Kind::Instances { lists::cursor(rpc)? } else { 0 };
    let name = match &request {
        Request::Tool { name, .. } | Request::Prompt { name, .. } => name.clone(),
        Request::Resource { uri } => uri.clone(),
        Request::Instances | Request::Completion { .. } => String::new(),
    };
    let rounds = revision.is_stateless().then(|| Rounds::resume(rpc, kind, &name)).transpose()?;
    let has_bad_state = matches!(rounds, Some(None));
    let call = Call::new(Exchange::new(rpc, kind, name, revision, abilities, rounds.flatten()));
    let refusal = if has_bad_state {
        Some((Denial::BadState, "outcome=needs_confirmation event=bad_request_state"))
    } else if rpc.connection.admit(&call) {
        None
    } else {
        let denial =
            Denial::limited("calls_in_flight", rpc.edition.manifest.limits.calls_in_flight);
        Some((denial, "outcome=refused code=rate_limited limit=calls_in_flight"))
    };
    if let Some((denial, event)) = refusal {
        log::write(Level::Info, format_args!("{event}"));
        rpc.edition.gate.record_refusal(&*call, request, &denial);
        return Ok(Served::Now(denied(&call.caller, &denial)));
    }
    Ok(Served::Later(Some(Box::pin(async move {
        let exchange = &call.caller;
        let outcome = exchange.edition.gate.answer(&(call.clone() as Arc<Call>), request).await;
        match outcome {
            // The protocol gives a cancelled request no answer.
            _ if call.is_cancelled() && exchange.task().is_none() => exchange.finish(None),
            Ok(reply) => exchange.conclude(write_reply(exchange, reply, page), None),
            Err(denial) => exchange.give_up(denial),
        }
    }))))
}

fn read_request(rpc: &RpcRequest, kind: Kind) -> Result<Request, RpcError> {
    let params = rpc.params;
    let string = |raw, wanted| text(raw).map(String::from).ok_or_else(|| rpc.needs(wanted));
    let name = || string(params.name, "a `name` that is a string.");
    let arguments = || match params.arguments {
        None => Ok(Value::Object(Map::new())),
        raw => parsed(raw).ok_or_else(|| {
            rpc.needs("`arguments` without numbers out of range or broken escapes.")
        }),
    };
    Ok(match kind {
        Kind::Tool => Request::Tool { name: name()?, arguments: arguments()? },
        Kind::Prompt => Request::Prompt { name: name()?, arguments: arguments()? },
        Kind::Resource => {
            Request::Resource { uri: string(params.uri, "a `uri` that is a string.")? }
        }
        Kind::Instances => Request::Instances,
        Kind::Completion => read_completion(params).ok_or_else(|| {
            rpc.needs("a `ref` to a prompt or resource, and an `argument` with `name` and `value`.")
        })?,
    })
}

fn read_completion(params: &Params) -> Option<Request> {
    let reference: Value = parsed(params.r#ref)?;
    let argument: Value = parsed(params.argument)?;
    let context: Value = parsed(params.context).unwrap_or_default();
    let string = |value: &Value| value.as_str().map(str::to_owned);
    let of = match reference["type"].as_str()? {
        "ref/prompt" => CompletionOf::Prompt(string(&reference["name"])?),
        "ref/resource" => CompletionOf::Resource(string(&reference["uri"])?),
        _ => return None,
    };
    Some(Request::Completion {
        of,
        argument: string(&argument["name"])?,
        typed: string(&argument["value"])?,
        others: serde::Deserialize::deserialize(&context["arguments"]).unwrap_or_default(),
    })
}

/// `page` is the one that a list was asked for.
fn write_reply(exchange: &Exchange, reply: Reply, page: usize) -> Outgoing {
    let (edition, revision) = (&exchange.edition, exchange.revision);
    // A structured result is written twice, once with its quotes escaped.
    let expected_bytes =
        if let Reply::Structured { json, .. } = &reply { json.len() * 9 / 4 } else { 0 };
    let mut fields = Fields::new(&exchange.id, expected_bytes);
    match reply {
        // Hosts show either the text or the structure, so each is complete alone.
        Reply::Structured { json, beside } => {
            fields.raw(r#""content":[{"type":"text","text":"#).value(&json).more("}");
            for block in beside {
                fields.more(",").value(&content::block(block, revision));
            }
            fields.more("]");
            if revision.shape().output_schemas {
                fields.raw(r#""structuredContent":"#).more(&json);
            }
        }
        Reply::Content(blocks) => {
            let blocks = blocks.into_iter().map(|block| content::block(block, revision));
            fields.field("content", &blocks.collect::<Value>());
        }
        Reply::Prompt { description, messages } => {
            let messages = messages.into_iter().map(|message| {
                json!({ "role": message.role, "content": content::block(message.content, revision) })
            });
            fields
                .field("description", &description)
                .field("messages", &messages.collect::<Value>());
        }
        Reply::Resource(resource) => {
            let mut contents = content::resource(&exchange.name, resource);
            // Hosts read an app's policy from here.
            if let Some(meta) = edition.gate.catalog.resource_meta(&exchange.name) {
                contents["_meta"] = json!(meta);
            }
            fields.field("contents", &[contents]).cacheable(revision, 0);
        }
        Reply::Instances(instances) => write_resources(&mut fields, exchange, instances, page),
        Reply::Completions(all) => {
            let values = &all[..all.len().min(MOST_COMPLETIONS)];
            let has_more = all.len() > values.len();
            let completion = json!({ "values": values, "total": all.len(), "hasMore": has_more });
            fields.field("completion", &completion);
        }
    }
    fields.complete(edition, revision)
}

/// One page of the fixed resources, followed by the instances of templates.
fn write_resources(
    fields: &mut Fields,
    exchange: &Exchange,
    instances: Vec<Instance>,
    page: usize,
) {
    let (edition, revision) = (&exchange.edition, exchange.revision);
    let (manifest, shape) = (&*edition.manifest, revision.shape());
    let with_template = |Instance { template, uri, title }| listing::Instance {
        template: &manifest.resources[template],
        uri,
        title,
    };
    let instances: Vec<_> = instances.into_iter().map(with_template).collect();
    let offer = edition.gate.scope.offer(exchange.extensions.permissions());
    let fixed = offer.resources(manifest).filter(|resource| resource.is_fixed());
    let mut all: Vec<_> = fixed.map(|resource| listing::resource(resource, shape)).collect();
    all.extend(instances.iter().map(|instance| listing::instance(instance, shape)));
    let mut pages = all.chunks(manifest.limits.page_size);
    let count = pages.len();
    // The list may have shrunk since the cursor was given.
    fields.field("resources", pages.nth(page).unwrap_or(&[])).cacheable(revision, 0);
    lists::add_next_cursor(fields, page.min(count), count);
}
