//! Media types, and what an operation offers under each.

use crate::cli::import::Reason;
use crate::cli::import::document::Document;
use crate::tree::Node;

pub const JSON: &str = "application/json";
pub const MERGE_PATCH: &str = "application/merge-patch+json";
pub const FORM: &str = "application/x-www-form-urlencoded";
pub const FORM_DATA: &str = "multipart/form-data";

/// The ends of the subtypes that are text, though they are not under `text/`.
const TEXTUAL: [&str; 12] = [
    "xml",
    "yaml",
    "ndjson",
    "jsonl",
    "jsonlines",
    "json-seq",
    "graphql",
    "sql",
    "jwt",
    "javascript",
    "toml",
    "csv",
];

#[derive(Clone)]
pub struct MediaType {
    /// As the description has it.
    pub full: String,
    /// In lower case, without parameters.
    pub essence: String,
}

impl MediaType {
    pub fn new(text: &str) -> Self {
        let essence = text.split(';').next().unwrap_or("").trim().to_ascii_lowercase();
        Self { full: text.trim().into(), essence }
    }

    pub fn is_json(&self) -> bool {
        self.essence.ends_with("/json") || self.essence.ends_with("+json")
    }

    pub fn is_multipart(&self) -> bool {
        self.essence.starts_with("multipart/")
    }

    pub fn is_text(&self) -> bool {
        self.essence.starts_with("text/") || TEXTUAL.iter().any(|end| self.essence.ends_with(end))
    }

    /// Whether it allows JSON among others.
    pub fn is_any(&self) -> bool {
        matches!(&*self.essence, "*/*" | "application/*")
    }

    /// How a header names it. `None` for a range, and for what is no media type. Text is sent as
    /// UTF-8 and parts get a fresh boundary, so those two parameters go.
    pub fn concrete(&self) -> Option<String> {
        let (kind, subtype) = self.essence.split_once('/')?;
        let is_token = |text: &str| crate::load::is_header_name(text) && !text.contains('*');
        let is_kept = |parameter: &&str| {
            let name = parameter.split('=').next().unwrap_or("").to_ascii_lowercase();
            let is_plain = parameter.bytes().all(|b| matches!(b, b' '..=b'~') && b != b'{');
            is_plain && parameter.contains('=') && !matches!(&*name, "charset" | "boundary")
        };
        let mut pieces = self.full.split(';').map(str::trim);
        let kept: Vec<_> = pieces.next().into_iter().chain(pieces.filter(is_kept)).collect();
        (is_token(kind) && is_token(subtype)).then(|| kept.join("; "))
    }

    /// The same, unless it is what a binding takes unasked.
    pub fn unless(&self, usual: &str) -> Option<String> {
        self.concrete().filter(|text| !text.eq_ignore_ascii_case(usual))
    }
}

/// One entry of a `content` map.
#[derive(Clone)]
pub struct Offer {
    pub media_type: MediaType,
    pub schema: Option<Node>,
    pub encoding: Node,
}

impl Offer {
    /// The entries of `holder`'s `content`.
    pub fn all_in(document: &Document, holder: &Node) -> Result<Vec<Self>, Reason> {
        let offer = |media_type: &str, entry| {
            let entry = document.resolve(entry)?;
            Ok(Self {
                media_type: MediaType::new(media_type),
                schema: entry.get("schema").filter(|schema| !schema.is_null()).cloned(),
                encoding: document.get(&entry, "encoding")?,
            })
        };
        let content = document.get(holder, "content")?;
        content.entries().iter().map(|(media_type, entry)| offer(media_type, entry)).collect()
    }

    /// Swagger has one schema for all of `consumes` or `produces`.
    pub fn for_each(media_types: &Node, schema: Option<&Node>) -> Vec<Self> {
        let mut all: Vec<_> = media_types.items().iter().filter_map(Node::as_str).collect();
        all.extend(all.is_empty().then_some(JSON));
        let offer = |media_type| Self {
            media_type: MediaType::new(media_type),
            schema: schema.cloned(),
            encoding: Node::default(),
        };
        all.into_iter().map(offer).collect()
    }

    pub fn schema(&self) -> Node {
        self.schema.clone().unwrap_or_else(|| Node::map([]))
    }
}
