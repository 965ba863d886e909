//! What tools without an output schema, resources and prompts return.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use toolcharter_common::manifest::Role;

/// One block of a tool's result, or of a prompt's message. A client too old for a kind of block
/// gets the nearest kind that it knows.
///
/// ```
/// use toolcharter_runtime::Content;
///
/// let blocks = [Content::text("The chart:"), Content::image(b"\x89PNG", "image/png")];
/// assert_eq!(blocks[0].as_text(), Some("The chart:"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Content(pub(crate) Block);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Block {
    Text(String),
    Image { base64: String, mime_type: String },
    Audio { base64: String, mime_type: String },
    Link { uri: String, name: String },
    Embedded { uri: String, content: ResourceContent },
}

impl Content {
    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self(Block::Text(text.into()))
    }

    /// An image, from the bytes of its file.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self(Block::Image { base64: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A sound, from the bytes of its file.
    pub fn audio(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self(Block::Audio { base64: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A link to a resource that the client may read.
    pub fn link(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self(Block::Link { uri: uri.into(), name: name.into() })
    }

    /// A resource, with its content.
    pub fn embedded(uri: impl Into<String>, content: ResourceContent) -> Self {
        Self(Block::Embedded { uri: uri.into(), content })
    }

    /// The text of a text block.
    pub fn as_text(&self) -> Option<&str> {
        if let Block::Text(text) = &self.0 { Some(text) } else { None }
    }

    pub(crate) fn size(&self) -> usize {
        match &self.0 {
            Block::Text(data)
            | Block::Image { base64: data, .. }
            | Block::Audio { base64: data, .. } => data.len(),
            Block::Link { uri, name } => uri.len() + name.len(),
            Block::Embedded { uri, content } => uri.len() + content.data.len(),
        }
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

/// The content of a resource.
///
/// ```
/// use toolcharter_runtime::ResourceContent;
///
/// let names = ResourceContent::json(&["a", "b"])?;
/// assert_eq!(names.as_text(), Some(r#"["a","b"]"#));
/// # Ok::<(), toolcharter_runtime::serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ResourceContent {
    pub(crate) data: String,
    pub(crate) format: Format,
    pub(crate) mime_type: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Text,
    Json,
    Base64,
}

impl ResourceContent {
    /// Text, of the media type that the spec gives.
    pub fn text(text: impl Into<String>) -> Self {
        Self { data: text.into(), format: Format::Text, mime_type: None }
    }

    /// Binary content, of the media type that the spec gives.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self::from_base64(BASE64_STANDARD.encode(bytes), None)
    }

    /// A value as JSON text, of the media type that the spec gives, or else `application/json`.
    pub fn json(value: &impl Serialize) -> serde_json::Result<Self> {
        Ok(Self { data: serde_json::to_string(value)?, format: Format::Json, mime_type: None })
    }

    pub(crate) fn from_base64(data: String, mime_type: Option<String>) -> Self {
        Self { data, format: Format::Base64, mime_type }
    }

    /// Replaces the media type that the spec gives.
    #[must_use]
    pub fn mime_type(self, mime_type: impl Into<String>) -> Self {
        Self { mime_type: Some(mime_type.into()), ..self }
    }

    /// The content, unless it is binary.
    pub fn as_text(&self) -> Option<&str> {
        (self.format != Format::Base64).then_some(&self.data)
    }
}

/// One message of a prompt.
///
/// ```
/// let message = toolcharter_runtime::Message::user("Plan the work.");
/// assert_eq!(message.content().as_text(), Some("Plan the work."));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub(crate) role: Role,
    pub(crate) content: Content,
}

impl Message {
    /// What the user says.
    pub fn user(content: impl Into<Content>) -> Self {
        Self { role: Role::User, content: content.into() }
    }

    /// What the assistant says.
    pub fn assistant(content: impl Into<Content>) -> Self {
        Self { role: Role::Assistant, content: content.into() }
    }

    /// Whether the user says it, and not the assistant.
    pub fn is_from_user(&self) -> bool {
        self.role == Role::User
    }

    /// What is said.
    pub fn content(&self) -> &Content {
        &self.content
    }
}
