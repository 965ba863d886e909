//! Whoever made a call.

use super::{Answer, Asked, Call, Denial, Extensions, Principal, Query, Script};
use crate::audit::Approver;
use crate::telemetry::Span;
use crate::util::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;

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

    fn extensions(&self) -> Option<&Extensions> {
        None
    }

    /// The person has done what the page was for.
    #[cfg(feature = "oauth")]
    fn report_finished(&self, _link: &super::Link) {}

    /// Where its answer to a question about a write comes from.
    fn approver(&self) -> Approver {
        Approver::Host
    }

    fn span(&self) -> &Span {
        &Span::NONE
    }

    /// An example's stand-in for the API. With one, the call sends no request.
    fn script(&self) -> Option<&Script> {
        None
    }

    /// Answers the request with a task, if tool and caller allow that, so `call` goes on without it.
    fn become_task<'a>(&'a self, _call: &'a Arc<Call>) -> BoxFuture<'a, Result<(), Denial>> {
        Box::pin(async { Ok(()) })
    }

    fn task(&self) -> Option<&dyn Task> {
        None
    }
}

/// A call that has outlived its request.
pub trait Task: Send + Sync {
    /// What its caller reads on asking how it stands.
    fn say(&self, message: String);
    /// Notes, where a crash cannot lose it, that its write begins and may take `longest`.
    fn begin_write(&self, longest: Duration) -> BoxFuture<'_, Result<(), Denial>>;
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
