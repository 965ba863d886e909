//! Getting prompts, and completing their arguments and the variables of templates.

use super::{Call, Denial, check_size, fault, invoke, mismatched_answer, record};
use crate::author::content::{Content, Message};
use crate::support::{Answer, Target};
use serde_json::{Map, Value, json};
use std::sync::Arc;
use toolcharter_common::manifest::{Manifest, Prompt};
use toolcharter_common::schema::{Numbers, Schemas};

fn find<'a>(manifest: &'a Manifest, name: &str) -> Result<&'a Prompt, Denial> {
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

pub enum CompletionOf {
    Prompt(String),
    /// By its URI template.
    Resource(String),
}

/// The declared values that start with `typed`, then the handler's.
pub async fn complete(
    call: &Arc<Call>,
    of: &CompletionOf,
    name: &str,
    typed: &str,
    others: Value,
) -> Result<Vec<String>, Denial> {
    let core = &call.core;
    core.rate.admit(call.began)?;
    let (arguments, target) = match of {
        CompletionOf::Prompt(prompt) => {
            (&find(&core.manifest, prompt)?.arguments, Target::ArgumentCompletion(prompt, name))
        }
        CompletionOf::Resource(uri) => {
            let known =
                || core.options.scope.resources(&core.manifest).map(|resource| &*resource.uri);
            let resource = core.manifest.resources.iter().find(|resource| resource.uri == *uri);
            let resource =
                resource.ok_or_else(|| Denial::unknown("resource template", uri, known()))?;
            core.options.scope.admit(&resource.reach, false)?;
            (&resource.variables, Target::VariableCompletion(&resource.name, name))
        }
    };
    let Some(argument) = arguments.iter().find(|argument| argument.name == name) else {
        return Ok(Vec::new());
    };
    let prefix = typed.to_lowercase();
    let mut values: Vec<_> = argument
        .values
        .iter()
        .filter(|value| value.to_lowercase().starts_with(&prefix))
        .cloned()
        .collect();
    if argument.complete {
        let input = json!({ "value": typed, "others": others });
        let Answer::Json(Ok(json)) = invoke(call, target, input, None, false).await? else {
            return Err(mismatched_answer());
        };
        check_size(core, json.len())?;
        values.extend(serde_json::from_str::<Vec<String>>(&json).map_err(|_| mismatched_answer())?);
    }
    Ok(values)
}
