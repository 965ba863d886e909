//! The two questions that the protocol has deprecated.

use super::ask::{Question, sealed};
use crate::call::{Answer, Query, Root, Sampled};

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

impl Question for Sample {}

impl sealed::Question for Sample {
    type Answer = Sampled;

    fn query(&self) -> Query {
        let Self { prompt, system, max_tokens } = self.clone();
        Query::Sample { prompt, system, max_tokens }
    }

    fn accept(&self, answer: Answer) -> Option<Sampled> {
        if let Answer::Sample(sampled) = answer { Some(sampled) } else { None }
    }
}

/// Asks for the folders that the client works in.
#[derive(Clone, Copy, Debug)]
pub struct Roots;

impl Question for Roots {}

impl sealed::Question for Roots {
    type Answer = Vec<Root>;

    fn query(&self) -> Query {
        Query::Roots
    }

    fn accept(&self, answer: Answer) -> Option<Vec<Root>> {
        if let Answer::Roots(roots) = answer { Some(roots) } else { None }
    }
}
