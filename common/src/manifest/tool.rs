//! A tool: its effect, its question and its schemas.

use super::{Appearance, Binding, Example, Json, PreviewBy, Step, is_default};
use crate::limits::ToolLimits;
use crate::template::{Template, TextTemplate};
use serde::{Deserialize, Serialize};

/// When a call becomes a task.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskMode {
    /// At its start, if the client has the extension.
    WhereOffered,
    /// At its start. A client without the extension is refused.
    Required,
    /// When its handler says so.
    FromHandler,
}

/// The use cases and permissions that a definition reaches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub use_cases: Vec<String>,
    pub permissions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Read,
    Write,
    Destructive,
}

impl Effect {
    pub fn writes(self) -> bool {
        self != Self::Read
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    #[serde(default, skip_serializing_if = "Appearance::is_plain")]
    pub appearance: Appearance,
    pub title: String,
    /// As published, side effects included.
    pub description: String,
    pub aliases: Vec<String>,
    pub reach: Reach,
    pub effect: Effect,
    pub idempotent: Option<bool>,
    pub open_world: Option<bool>,
    pub side_effects: Vec<String>,
    pub confirm: Confirm,
    /// As the author wrote it.
    pub input: Json,
    pub published_input: Json,
    pub output: Option<Output>,
    pub header_arguments: Vec<HeaderArgument>,
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    pub http: Option<Binding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<PreviewBy>,
    /// Each line's label and value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<(String, Template)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Template>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub limits: ToolLimits,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskMode>,
    pub examples: Vec<Example>,
}

impl Tool {
    pub fn has_handler(&self) -> bool {
        self.http.is_none() && self.steps.is_empty()
    }

    /// Those of its preview, and then those of its work.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let previewing =
            if let Some(PreviewBy::Steps(steps)) = &self.preview { &steps[..] } else { &[] };
        previewing.iter().chain(&self.steps)
    }

    /// Whether its work and its preview are requests to the API, and nothing else.
    pub fn only_sends_requests(&self) -> bool {
        !self.has_handler()
            && !matches!(self.preview, Some(PreviewBy::Handler))
            && self.all_steps().all(|step| step.action.http().is_some())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confirm {
    /// A read, which has nothing to confirm.
    Never,
    /// An exception lets the tool act without a yes.
    Waived,
    /// The question is built from the title.
    Title,
    Question(TextTemplate),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output {
    /// As the author wrote it.
    pub schema: Json,
    pub published: Json,
    /// The key that holds a result whose root is no object.
    pub wrapper: Option<String>,
    #[serde(default, skip_serializing_if = "Fit::is_strict")]
    pub fit: Fit,
}

/// How closely an API's answer must fit an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    #[default]
    Strict,
    /// The schema only chooses the fields.
    Loose,
}

impl Fit {
    pub fn is_strict(&self) -> bool {
        *self == Self::Strict
    }
}

/// An argument that HTTP clients repeat in an `Mcp-Param-*` header.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeaderArgument {
    pub header: String,
    pub path: Vec<String>,
}
