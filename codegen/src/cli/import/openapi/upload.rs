//! Files as arguments.

use super::media::{MediaType, Offer};
use super::tool::Builder;
use crate::cli::import::document::Document;
use crate::cli::import::shape::Shape;
use crate::finding::Findings;
use crate::tree::{Node, yaml};

const TYPE: &str = "FileToSend";
const SCHEMA: &str = "
anyOf:
  - type: object
    description: A file, with exactly one of `text`, `base64` and `path`.
    properties:
      name: { type: string, description: The file's name. }
      media_type: { type: string, description: Such as `image/png`. }
      text: { type: string, description: The content as text. }
      base64: { type: string, description: The content in Base64. }
      path: { type: string, description: A file in the folder that the server may upload from. }
    additionalProperties: false
    oneOf: [{ required: [text] }, { required: [base64] }, { required: [path] }]
  - { type: string, description: The file's text. }
";

/// Whether a field of a multipart form is a file, or a list of them.
pub fn is_file(document: &Document, field: &Node, encoding: &Node) -> bool {
    let value = Shape::with_branches(document, field);
    let each = if value.types().contains("array") { value.items() } else { value };
    let named = encoding.str_at("contentType").or(each.str_at("contentMediaType"));
    let named = named.and_then(|list| list.split(',').next()).map(MediaType::new);
    let is_encoded = each.get("contentEncoding").is_some()
        || matches!(each.str_at("format"), Some("byte" | "base64"));
    // Since OpenAPI 3.1, bytes are a schema without a type.
    let is_recent =
        document.root.get("openapi").and_then(Node::as_text).is_some_and(|v| !v.starts_with("3.0"));
    let is_untyped = each.is_known && each.types().is_empty();
    each.is_binary()
        || match named {
            Some(named) if named.is_json() => false,
            Some(named) => is_untyped || each.is_only("string") && !is_encoded && !named.is_text(),
            None => is_untyped && is_recent,
        }
}

pub fn has_files(document: &Document, offer: &Offer) -> bool {
    let fields = Shape::with_branches(document, &offer.schema()).fields_joined_by("anyOf");
    let none = Node::default();
    let mut all = fields.entries().iter();
    all.any(|(name, field)| is_file(document, field, offer.encoding.get(name).unwrap_or(&none)))
}

impl Builder<'_, '_> {
    /// The schema of a file argument, with the description of `about`.
    pub fn file(&mut self, about: &Node) -> Node {
        self.needs.uploads = true;
        let parsed = || yaml::parse(0, SCHEMA, &mut Findings::default()).documents.remove(0);
        let mut schema = self.translator.define(TYPE, parsed);
        if let Some(description) = self.operation.document.text_at(about, "description") {
            schema.set("description", description);
        }
        schema
    }
}
