//! Content and questions, in each revision's shape.

use super::revision::Revision;
use crate::author::content::{Block, Content, Format, ResourceContent};
use crate::gate::Query;
use serde_json::{Value, json};

pub fn block(content: Content, revision: Revision) -> Value {
    let embedded =
        |uri: &str, content| json!({ "type": "resource", "resource": resource(uri, content) });
    match content.0 {
        Block::Text(text) => json!({ "type": "text", "text": text }),
        Block::Image { base64, mime_type } => {
            json!({ "type": "image", "data": base64, "mimeType": mime_type })
        }
        Block::Audio { base64, mime_type } if revision < Revision::Mar2025 => embedded(
            "attachment:audio",
            ResourceContent { data: base64, format: Format::Base64, mime_type: Some(mime_type) },
        ),
        Block::Audio { base64, mime_type } => {
            json!({ "type": "audio", "data": base64, "mimeType": mime_type })
        }
        Block::Link { uri, name } if revision < Revision::Jun2025 => {
            json!({ "type": "text", "text": format!("{name}: {uri}") })
        }
        Block::Link { uri, name } => json!({ "type": "resource_link", "uri": uri, "name": name }),
        Block::Embedded { uri, content } => embedded(&uri, content),
    }
}

pub fn resource(uri: &str, content: ResourceContent) -> Value {
    let ResourceContent { data, format, mime_type } = content;
    let mime_type = mime_type.or((format == Format::Json).then(|| "application/json".into()));
    let data = (if format == Format::Base64 { "blob" } else { "text" }, data);
    [("uri", uri.to_owned()), data]
        .into_iter()
        .chain(mime_type.map(|mime_type| ("mimeType", mime_type)))
        .collect()
}

/// The `method` and `params` that put a question. `None` where the revision cannot.
pub fn question(query: &Query, revision: Revision) -> Option<Value> {
    let form = |message: &str, schema: Value| {
        ("elicitation/create", json!({ "message": message, "requestedSchema": schema }))
    };
    let (method, params) = match query {
        Query::Confirmation(message) => form(message, crate::confirm::form()),
        Query::Form { message, schema } if revision < Revision::Nov2025 => {
            form(message, in_the_first_dialect(schema.clone())?)
        }
        Query::Form { message, schema } => form(message, schema.clone()),
        Query::Sample { prompt, system, max_tokens } => {
            let message = json!({ "role": "user", "content": { "type": "text", "text": prompt } });
            let mut params = json!({ "messages": [message], "maxTokens": max_tokens });
            if let Some(system) = system {
                params["systemPrompt"] = system.as_str().into();
            }
            ("sampling/createMessage", params)
        }
        Query::Roots => ("roots/list", json!({})),
    };
    Some(json!({ "method": method, "params": params }))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_leaves_its_media_type_to_the_spec_and_has_one_without() {
        let content = ResourceContent::json(&1).unwrap();
        assert_eq!(content.mime_type, None);
        assert_eq!(resource("a:b", content)["mimeType"], "application/json");
    }
}
