//! The requests that go through the gate, and the shapes of their results.

use super::denials::denied;
use super::exchange::Exchange;
use super::message::{parsed, text};
use super::methods::{Request, Served};
use super::revision::{Abilities, Revision};
use super::rounds::Rounds;
use super::wire::{Answer, Failure, Fields};
use super::{content, lists};
use crate::gate::{self, Call, CompletionOf, Denial, ToolResult};
use crate::util::lock;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use toolcharter_common::listing;

const MOST_COMPLETIONS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tool,
    Prompt,
    Resource,
    Instances,
    Completion,
}

impl Kind {
    pub fn method(self) -> &'static str {
        match self {
            Self::Tool => "tools/call",
            Self::Prompt => "prompts/get",
            Self::Resource => "resources/read",
            Self::Instances => "resources/list",
            Self::Completion => "completion/complete",
        }
    }
}

type Own = Arc<Call<Exchange>>;

pub fn start(
    request: &Request,
    kind: Kind,
    revision: Revision,
    abilities: Abilities,
) -> Result<Served, Failure> {
    let params = request.params;
    let string = |raw, what| text(raw).map(String::from).ok_or_else(|| request.needs(what));
    let name = match kind {
        Kind::Tool | Kind::Prompt => string(params.name, "a `name` that is a string.")?,
        Kind::Resource => string(params.uri, "a `uri` that is a string.")?,
        Kind::Instances | Kind::Completion => String::new(),
    };
    let arguments = match params.arguments {
        None => Value::Object(Map::new()),
        raw => parsed(raw).ok_or_else(|| {
            request.needs("`arguments` without numbers out of range or broken escapes.")
        })?,
    };
    let rounds =
        revision.is_stateless().then(|| Rounds::resume(request, kind, &name)).transpose()?;
    let admit =
        |name| admit(request, Exchange::new(request, kind, name, revision, abilities, rounds));
    let job: super::Job = match kind {
        Kind::Tool => match admit(name) {
            Some(call) => Box::pin(async move { finish(&call, tool(&call, arguments).await) }),
            None => return Ok(Served::Later(None)),
        },
        _ => {
            let other = Other::read(request, kind, arguments)?;
            let Some(call) = admit(name) else { return Ok(Served::Later(None)) };
            Box::pin(async move { finish(&call, other.run(&call).await) })
        }
    };
    Ok(Served::Later(Some(job)))
}

/// Puts a call in flight, or answers that too many are.
fn admit(request: &Request, exchange: Exchange) -> Option<Own> {
    let (call, most) = (
        Call::new(request.core().clone(), exchange),
        request.core().manifest.limits.calls_in_flight,
    );
    let mut state = lock(&request.connection.state);
    if state.calls.len() < most {
        state.calls.push(call.clone());
        return Some(call);
    }
    drop(state);
    crate::log::write(
        crate::log::Level::Info,
        format_args!("outcome=refused code=rate_limited limit=calls_in_flight"),
    );
    finish(&call, Err(Denial::limited("calls_in_flight", most)));
    None
}

fn finish(call: &Own, outcome: Result<Answer, Denial>) {
    let exchange = &call.caller;
    exchange.finish(
        (!call.is_cancelled()).then(|| outcome.unwrap_or_else(|denial| denied(exchange, &denial))),
    );
}

async fn tool(call: &Own, arguments: Value) -> Result<Answer, Denial> {
    let (exchange, revision) = (&call.caller, call.caller.revision);
    let mut fields = match gate::tool(&(call.clone() as Arc<Call>), &exchange.name, arguments)
        .await?
    {
        // Hosts show either the text or the structure, so each is complete alone.
        ToolResult::Structured(json) => {
            let mut fields = Fields::new(&exchange.id, json.len() * 9 / 4);
            fields.raw(r#""content":[{"type":"text","text":"#).value(&json).more("}]");
            if revision.shape().output_schemas {
                fields.raw(r#""structuredContent":"#).more(&json);
            }
            fields
        }
        ToolResult::Content(blocks) => {
            let mut fields = Fields::new(&exchange.id, 0);
            fields.field(
                "content",
                &blocks.into_iter().map(|block| content::block(block, revision)).collect::<Value>(),
            );
            fields
        }
    };
    Ok(fields.complete(&call.core, revision))
}

/// The calls that are not to a tool.
enum Other {
    Prompt(Value),
    Resource,
    Instances { page: usize },
    Completion { of: CompletionOf, name: String, typed: String, others: BTreeMap<String, String> },
}

impl Other {
    fn read(request: &Request, kind: Kind, arguments: Value) -> Result<Self, Failure> {
        let completion = || {
            let [reference, argument, context] =
                [request.params.r#ref, request.params.argument, request.params.context]
                    .map(|raw| parsed::<Value>(raw).unwrap_or_default());
            let string = |value: &Value| value.as_str().map(str::to_owned);
            let of = match reference["type"].as_str()? {
                "ref/prompt" => CompletionOf::Prompt(string(&reference["name"])?),
                "ref/resource" => CompletionOf::Resource(string(&reference["uri"])?),
                _ => return None,
            };
            let others = serde_json::from_value(context["arguments"].clone()).unwrap_or_default();
            Some(Self::Completion {
                of,
                name: string(&argument["name"])?,
                typed: string(&argument["value"])?,
                others,
            })
        };
        match kind {
            Kind::Resource => Ok(Self::Resource),
            Kind::Instances => Ok(Self::Instances { page: lists::cursor(request)? }),
            Kind::Completion => completion().ok_or_else(|| {
                request.needs(
                    "a `ref` to a prompt or resource, and an `argument` with `name` and `value`.",
                )
            }),
            Kind::Tool | Kind::Prompt => Ok(Self::Prompt(arguments)),
        }
    }

    async fn run(self, own: &Own) -> Result<Answer, Denial> {
        let (call, core): (Arc<Call>, _) = (own.clone(), &own.core);
        let Exchange { id, name, revision, .. } = &own.caller;
        let (mut fields, revision) = (Fields::new(id, 0), *revision);
        match self {
            Self::Prompt(arguments) => {
                let (prompt, messages) = gate::prompt(&call, name, arguments).await?;
                let messages = messages.into_iter().map(|each| {
                    let block = content::block(each.content, revision);
                    json!({ "role": each.role, "content": block })
                });
                fields
                    .field("description", &prompt.description)
                    .field("messages", &messages.collect::<Value>());
            }
            Self::Resource => {
                fields
                    .field("contents", &[content::resource(name, gate::read(&call, name).await?)])
                    .cacheable(revision, 0);
            }
            Self::Instances { page } => {
                let instances = gate::instances(&call).await?;
                let fixed = core
                    .options
                    .scope
                    .resources(&core.manifest)
                    .filter(|resource| resource.is_fixed());
                let fixed = fixed.map(|resource| listing::resource(resource, revision.shape()));
                let all: Vec<_> = fixed
                    .chain(instances.iter().map(|each| listing::instance(each, revision.shape())))
                    .collect();
                let mut pages = all.chunks(core.manifest.limits.page_size);
                let count = pages.len();
                // The list may have shrunk since the cursor was given.
                fields.field("resources", pages.nth(page).unwrap_or(&[])).cacheable(revision, 0);
                lists::add_next_cursor(&mut fields, page.min(count), count);
            }
            Self::Completion { of, name, typed, others } => {
                let all = gate::complete(&call, &of, &name, &typed, json!(others)).await?;
                let values = &all[..all.len().min(MOST_COMPLETIONS)];
                let has_more = all.len() > values.len();
                let completion =
                    json!({ "values": values, "total": all.len(), "hasMore": has_more });
                fields.field("completion", &completion);
            }
        }
        Ok(fields.complete(core, revision))
    }
}
