//! Whoever made a call.

use super::{Answer, Asked, Denial, Query};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;

/// The other end of a call: a client of some revision, the shell, or a test.
pub trait Caller: Send + Sync {
    fn principal(&self) -> &Principal;
    fn progress(&self, done: f64, total: Option<f64>, message: Option<&str>);
    fn log(&self, level: LogLevel, message: &str);
    fn can_answer(&self, query: &Query) -> bool;
    /// Puts a question. An answer that came with the call counts only if it `fits`.
    fn ask(&self, key: &str, query: &Query, fits: &dyn Fn(&Answer) -> bool) -> Asked;
    /// What an earlier round of this call kept.
    fn recall(&self, key: &str) -> Option<Value>;
    /// Keeps a value for the later rounds of this call.
    fn keep(&self, key: &str, value: Value);
    /// Answers in place of a handler that blocks its thread past the time limit.
    fn give_up(&self, denial: Denial);
}

/// Tells callers apart. A yes, a session and a share of each limit belong to one principal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Principal(Option<Arc<str>>);

impl Principal {
    /// The user who started the process.
    pub const LOCAL: Self = Self(None);

    /// Someone on the network. `id` is not empty, and holds no credential.
    #[cfg(feature = "http")]
    pub fn remote(id: impl Into<Arc<str>>) -> Self {
        Self(Some(id.into()))
    }

    /// Empty for the local user.
    pub fn as_str(&self) -> &str {
        self.0.as_deref().unwrap_or("")
    }
}

/// How serious a message to the client is, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum LogLevel {
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Alert,
    Emergency,
}
