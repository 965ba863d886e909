//! What a caller can ask the gate for, and what it gets.

use super::{Content, Message, ResourceContent};
use serde_json::Value;
use std::collections::BTreeMap;

pub enum Request {
    Tool {
        name: String,
        arguments: Value,
    },
    Resource {
        uri: String,
    },
    /// The instances of every template that lists them.
    Instances,
    Prompt {
        name: String,
        arguments: Value,
    },
    Completion {
        of: CompletionOf,
        argument: String,
        /// What has been typed so far.
        typed: String,
        /// The other arguments that are filled in already.
        others: BTreeMap<String, String>,
    },
}

pub enum CompletionOf {
    /// By its name.
    Prompt(String),
    /// By its URI template.
    Resource(String),
}

/// What a call is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// To run a tool.
    Tool,
    /// To read a resource.
    Resource,
    /// To list the instances of the resource templates.
    Instances,
    /// To get a prompt.
    Prompt,
    /// To complete an argument or a variable.
    Completion,
}

impl Request {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Tool { .. } => Kind::Tool,
            Self::Resource { .. } => Kind::Resource,
            Self::Instances => Kind::Instances,
            Self::Prompt { .. } => Kind::Prompt,
            Self::Completion { .. } => Kind::Completion,
        }
    }
}

/// A result that has passed the gate's checks.
#[derive(Debug)]
pub enum Reply {
    /// From a tool with an output schema: a JSON object, as text.
    Structured {
        json: String,
        /// Further content, such as an image.
        beside: Vec<Content>,
    },
    /// From a tool without one.
    Content(Vec<Content>),
    Resource(ResourceContent),
    Instances(Vec<Instance>),
    Prompt {
        description: String,
        messages: Vec<Message>,
    },
    Completions(Vec<String>),
}

impl Reply {
    /// A tool's content, and its structure or else `null`. For any other reply, that reply.
    pub fn into_tool_result(self) -> Result<(Vec<Content>, Value), Self> {
        match self {
            Self::Content(content) => Ok((content, Value::Null)),
            Self::Structured { json, beside } => {
                let structure = serde_json::from_str(&json).unwrap_or_default();
                Ok(([vec![Content::text(json)], beside].concat(), structure))
            }
            other => Err(other),
        }
    }
}

/// One instance of a resource template.
#[derive(Debug)]
pub struct Instance {
    /// The template's index among the manifest's resources.
    pub template: usize,
    pub uri: String,
    pub title: String,
}
