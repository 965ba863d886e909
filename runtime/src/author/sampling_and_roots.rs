//! The two questions that the protocol has deprecated.

use super::ask::{Question, sealed};
use crate::gate::Query;
use serde::Deserialize;
use serde_json::Value;

/// Asks the client's model to continue a prompt.
#[derive(Clone, Debug)]
pub struct Sample {
    prompt: String,
    system: Option<String>,
    max_tokens: u32,
}

impl Sample {
    /// One message from the user, and the most tokens for the reply.
    pub fn new(prompt: impl Into<String>, max_tokens: u32) -> Self {
        Self { prompt: prompt.into(), system: None, max_tokens }
    }

    /// Suggests a system prompt.
    #[must_use]
    pub fn system(self, prompt: impl Into<String>) -> Self {
        Self { system: Some(prompt.into()), ..self }
    }
}

/// The reply of the client's model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// Its text blocks, joined.
    pub text: String,
    /// The model's name.
    pub model: String,
}

impl Question for Sample {}

impl sealed::Question for Sample {
    type Answer = Sampled;

    fn query(&self) -> sealed::Query {
        let Self { prompt, system, max_tokens } = self.clone();
        sealed::Query(Query::Sample { prompt, system, max_tokens })
    }

    fn read(&self, reply: &Value) -> Option<Sampled> {
        let content = reply.get("content")?;
        let blocks = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
        let text = blocks.iter().filter_map(|block| block["text"].as_str()).collect();
        Some(Sampled { text, model: reply["model"].as_str()?.into() })
    }
}

/// Asks for the folders that the client works in.
#[derive(Clone, Copy, Debug)]
pub struct Roots;

/// A folder that the client works in.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Root {
    /// Its `file://` URI.
    pub uri: String,
    /// What the client calls it.
    pub name: Option<String>,
}

impl Question for Roots {}

impl sealed::Question for Roots {
    type Answer = Vec<Root>;

    fn query(&self) -> sealed::Query {
        sealed::Query(Query::Roots)
    }

    fn read(&self, reply: &Value) -> Option<Vec<Root>> {
        Vec::deserialize(reply.get("roots")?).ok()
    }
}
