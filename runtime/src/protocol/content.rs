//! Content in each revision's shape.

use super::revision::Revision;
use crate::call::{Block, Content, Format, ResourceContent};
use serde_json::{Value, json};

pub fn block(content: Content, revision: Revision) -> Value {
    let embedded =
        |uri: &str, content| json!({ "type": "resource", "resource": resource(uri, content) });
    match content.0 {
        Block::Text(text) => json!({ "type": "text", "text": text }),
        Block::Image { base64, mime_type } => {
            json!({ "type": "image", "data": base64, "mimeType": mime_type })
        }
        Block::Audio { base64, mime_type } if revision < Revision::Mar2025 => {
            embedded("attachment:audio", ResourceContent::from_base64(base64, Some(mime_type)))
        }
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
    let mut resource = json!({ "uri": uri });
    resource[if format == Format::Base64 { "blob" } else { "text" }] = data.into();
    let implied = (format == Format::Json).then(|| "application/json".into());
    if let Some(mime_type) = mime_type.or(implied) {
        resource["mimeType"] = mime_type.into();
    }
    resource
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
