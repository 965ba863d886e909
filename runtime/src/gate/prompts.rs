//! Getting prompts.

use super::{Call, Denial, check_size, fault, invoke, mismatched_answer, record};
use crate::author::content::{Content, Message};
use crate::support::{Answer, Target};
use serde_json::{Map, Value, json};
use std::sync::Arc;
use toolcharter_common::manifest::{Manifest, Prompt};
use toolcharter_common::schema::{Numbers, Schemas};

pub fn find<'a>(manifest: &'a Manifest, name: &str) -> Result<&'a Prompt, Denial> {
    let known = || manifest.prompts.iter().map(|prompt| &*prompt.name);
    manifest
        .prompts
        .iter()
        .find(|prompt| prompt.name == name)
        .ok_or_else(|| Denial::unknown("prompt", name, known()))
}

pub async fn prompt<'a>(
    call: &'a Arc<Call>,
    name: &str,
    arguments: Value,
) -> Result<(&'a Prompt, Vec<Message>), Denial> {
    let prompt = find(&call.core.manifest, name)?;
    let outcome = messages(call, prompt, arguments).await;
    record(call, "prompt", &prompt.name, false, &outcome);
    Ok((prompt, outcome?))
}

async fn messages(
    call: &Arc<Call>,
    prompt: &Prompt,
    mut arguments: Value,
) -> Result<Vec<Message>, Denial> {
    let core = &call.core;
    core.rate.admit(call.began)?;
    let properties: Map<_, _> = prompt
        .arguments
        .iter()
        .map(|each| (each.name.clone(), json!({ "type": "string" })))
        .collect();
    let required: Vec<_> =
        prompt.arguments.iter().filter(|each| each.required).map(|each| &each.name).collect();
    let mut schemas = Schemas::without_patterns();
    let open =
        schemas.add(&json!({ "properties": properties, "required": required }), &|_| None).root;
    let closed = schemas.closed(open);
    schemas.admit(closed, &mut arguments, Numbers::Json).map_err(Denial::Input)?;
    let messages = match &prompt.messages {
        Some(templates) => {
            let render = |text| (core.engines.prose)(text, &arguments, &core.settings.shown);
            let rendered = templates.iter().map(|each| {
                Some(Message { role: each.role, content: Content::text(render(&each.text).ok()?) })
            });
            rendered.collect::<Option<_>>().ok_or_else(|| {
                fault(format_args!("event=template_failed prompt={}", prompt.name))
            })?
        }
        None => match invoke(call, Target::Prompt(&prompt.name), arguments, None, false).await? {
            Answer::Messages(messages) => messages,
            _ => return Err(mismatched_answer()),
        },
    };
    check_size(core, messages.iter().map(|message| message.content.size()).sum())?;
    Ok(messages)
}
