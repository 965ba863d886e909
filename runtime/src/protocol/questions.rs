//! Elicitation, sampling and roots: a [`Query`] in each revision's shape, and its [`Answer`].

use super::revision::Revision;
use crate::call::{Answer, Decision, FormAnswer, Query, QueryKind};
use serde_json::{Map, Value, json};

/// The one field of the form that asks for a yes.
const CONFIRM: &str = "confirm";

/// The `method` and `params` that put a question. `None` where the revision cannot.
pub fn write_query(query: &Query, revision: Revision) -> Option<Value> {
    let elicitation = |message: &str, schema: Value| {
        ("elicitation/create", json!({ "message": message, "requestedSchema": schema }))
    };
    let (method, params) = match query {
        Query::Confirmation(wording) => elicitation(&wording.short, confirmation_schema()),
        Query::Form { message, schema } if revision < Revision::Nov2025 => {
            elicitation(message, in_the_first_dialect(schema.clone())?)
        }
        Query::Form { message, schema } => elicitation(message, schema.clone()),
        #[cfg(feature = "oauth")]
        Query::Link(link) => {
            let mut params = json!({ "mode": "url", "message": link.message, "url": link.url });
            if !revision.is_stateless() {
                params["elicitationId"] = link.id.as_str().into();
            }
            ("elicitation/create", params)
        }
        #[cfg(feature = "sampling-and-roots")]
        Query::Sample { prompt, system, max_tokens } => {
            let message = json!({ "role": "user", "content": { "type": "text", "text": prompt } });
            let mut params = json!({ "messages": [message], "maxTokens": max_tokens });
            if let Some(system) = system {
                params["systemPrompt"] = system.as_str().into();
            }
            ("sampling/createMessage", params)
        }
        #[cfg(feature = "sampling-and-roots")]
        Query::Roots => ("roots/list", json!({})),
    };
    Some(json!({ "method": method, "params": params }))
}

/// The field has no default, so that a host that accepts forms unseen gives no yes.
fn confirmation_schema() -> Value {
    let field =
        json!({ "type": "boolean", "title": "Confirm", "description": "Yes, make this change." });
    json!({ "type": "object", "properties": { CONFIRM: field }, "required": [CONFIRM] })
}

/// Forms began without multiple choice, and with titles in `enumNames`.
fn in_the_first_dialect(mut schema: Value) -> Option<Value> {
    for field in schema["properties"].as_object_mut()?.values_mut() {
        if field["type"] == "array" {
            return None;
        }
        if let Some(Value::Array(choices)) = field.as_object_mut()?.remove("oneOf") {
            field["enum"] = choices.iter().map(|choice| choice["const"].clone()).collect();
            field["enumNames"] = choices.iter().map(|choice| choice["title"].clone()).collect();
        }
    }
    Some(schema)
}

/// `None` where `result` is no answer to that kind of question.
pub fn read_answer(kind: QueryKind, result: &Value) -> Option<Answer> {
    match kind {
        QueryKind::Confirmation => {
            let decision = match (result.get("action")?.as_str(), &result["content"][CONFIRM]) {
                (Some("accept"), Value::Bool(true)) => Decision::Yes,
                (Some("accept"), Value::Null) | (Some("cancel"), _) => Decision::Unanswered,
                _ => Decision::No,
            };
            Some(Answer::Confirmation(decision))
        }
        QueryKind::Form => read_form(result).map(Answer::Form),
        #[cfg(feature = "oauth")]
        QueryKind::Link => Some(Answer::Link(match read_form(result)? {
            FormAnswer::Accepted(_) => Decision::Yes,
            FormAnswer::Declined => Decision::No,
            FormAnswer::Cancelled => Decision::Unanswered,
        })),
        #[cfg(feature = "sampling-and-roots")]
        QueryKind::Sample => {
            let content = result.get("content")?;
            let blocks = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
            let text = blocks.iter().filter_map(|block| block["text"].as_str()).collect();
            let model = result["model"].as_str()?.into();
            Some(Answer::Sample(crate::call::Sampled { text, model }))
        }
        #[cfg(feature = "sampling-and-roots")]
        QueryKind::Roots => {
            serde::Deserialize::deserialize(result.get("roots")?).ok().map(Answer::Roots)
        }
    }
}

fn read_form(result: &Value) -> Option<FormAnswer> {
    match (result["action"].as_str()?, &result["content"]) {
        ("decline", _) => Some(FormAnswer::Declined),
        ("cancel", _) => Some(FormAnswer::Cancelled),
        ("accept", Value::Null) => Some(FormAnswer::Accepted(Map::new())),
        ("accept", Value::Object(values)) => Some(FormAnswer::Accepted(values.clone())),
        _ => None,
    }
}
