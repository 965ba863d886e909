//! Whoever made a call, and what they can be asked.

use super::Denial;
use crate::author::context::LogLevel;
use crate::util::BoxFuture;
use serde_json::Value;
use tokio::sync::oneshot;

/// The other end of a call: a client of some revision, the shell, or a test.
pub trait Caller: Send + Sync {
    /// Tells callers apart. Empty for the user who started the process.
    fn principal(&self) -> &str;
    fn progress(&self, done: f64, total: Option<f64>, message: Option<&str>);
    fn log(&self, level: LogLevel, message: &str);
    fn can_answer(&self, query: &Query) -> bool;
    /// Puts a question. A reply that came with the call counts only if it `fits`.
    fn ask(&self, key: &str, query: &Query, fits: &dyn Fn(&Value) -> bool) -> Asked;
    /// What an earlier round of this call kept.
    fn recall(&self, key: &str) -> Option<Value>;
    fn keep(&self, key: &str, value: Value);
    /// Answers in place of a handler that blocks its thread past the time limit.
    fn give_up(&self, denial: Denial);
}

pub enum Query {
    Confirmation(String),
    Form { message: String, schema: Value },
    Sample { prompt: String, system: Option<String>, max_tokens: u32 },
    Roots,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ability {
    Forms,
    Sampling,
    Roots,
}

impl Query {
    pub fn ability(&self) -> Ability {
        match self {
            Self::Confirmation(_) | Self::Form { .. } => Ability::Forms,
            Self::Sample { .. } => Ability::Sampling,
            Self::Roots => Ability::Roots,
        }
    }
}

impl Ability {
    pub fn name(self) -> &'static str {
        match self {
            Self::Forms => "elicitation",
            Self::Sampling => "sampling",
            Self::Roots => "roots",
        }
    }
}

pub enum Asked {
    Answered(Value),
    Waiting(Reply),
    /// The answer comes with the next request.
    NextRound,
    Unable,
}

/// A reply to come; `None` if none does.
pub type Reply = BoxFuture<'static, Option<Value>>;

impl Asked {
    pub fn waiting_for(reply: oneshot::Receiver<Value>) -> Self {
        Self::Waiting(Box::pin(async { reply.await.ok() }))
    }
}
