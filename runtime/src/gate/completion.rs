//! Completing the arguments of prompts and the variables of templates.

use super::{Call, Denial, check_size, from_json, invoke, json_of, prompts};
use crate::support::Target;
use serde_json::{Value, json};
use std::sync::Arc;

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
        CompletionOf::Prompt(prompt) => (
            &prompts::find(&core.manifest, prompt)?.arguments,
            Target::ArgumentCompletion(prompt, name),
        ),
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
        let json = json_of(invoke(call, target, input, None, false).await?)?;
        check_size(core, json.len())?;
        values.extend(from_json::<Vec<String>>(&json)?);
    }
    Ok(values)
}
