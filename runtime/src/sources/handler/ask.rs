//! Questions that a reading handler puts to the client, written once for every revision.
//!
//! Under 2026-07-28 an unanswered question ends the request, and the handler runs again from its
//! start once the client has the answers. Earlier answers are kept for it. So ask before any costly
//! work, and pass whatever must not change between rounds through [`ReadContext::remember`].
//!
//! ```
//! use toolcharter_runtime::ask::{Field, Form};
//! use toolcharter_runtime::{ReadContext, Refusal};
//!
//! async fn branches(cx: &ReadContext) -> Result<Option<(String, String)>, Refusal> {
//!     // Both are asked in one round, since neither has been awaited yet.
//!     let from = cx.ask("from", Form::new("Compare which branch?").field("name", Field::text()));
//!     let to = cx.ask("to", Form::new("With which?").field("name", Field::text()));
//!     Ok(from.await?.get("name").zip(to.await?.get("name")))
//! }
//! ```

pub use super::form::{Field, Form};
#[cfg(feature = "sampling-and-roots")]
pub use super::sampling_and_roots::{Roots, Sample};
pub use crate::call::FormAnswer;
#[cfg(feature = "sampling-and-roots")]
pub use crate::call::{Root, Sampled};

use super::context::ReadContext;
use crate::call::{Ability, Asked, Denial};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::fmt;
use toolcharter_common::codes::BuiltIn;

/// Something that a client can be asked.
pub trait Question: sealed::Question {}

pub(super) mod sealed {
    use crate::call::{Answer, Query};

    pub trait Question: Send + 'static {
        type Answer: Send;
        fn query(&self) -> Query;
        /// `None` where `answer` does not fit this question.
        fn accept(&self, answer: Answer) -> Option<Self::Answer>;
    }
}

/// Why there is no answer. `?` turns it into the refusal or protocol error that fits.
#[derive(Debug)]
pub struct AskError(Option<Ability>);

impl AskError {
    /// Whether the client cannot be asked this at all, as opposed to having failed to answer.
    pub fn is_unsupported(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn into_denial(self) -> Denial {
        let unanswered = || {
            Denial::built_in(BuiltIn::UpstreamError)
                .with_message("The client gave no usable answer.")
        };
        self.0.map_or_else(unanswered, Denial::MissingAbility)
    }
}

impl fmt::Display for AskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_unsupported() {
            "the client cannot be asked this"
        } else {
            "the client gave no usable answer"
        })
    }
}

impl std::error::Error for AskError {}

impl ReadContext {
    /// Whether the client has declared that it can answer this.
    pub fn can_ask(&self, question: &impl Question) -> bool {
        self.call.caller.can_answer(&question.query())
    }

    /// Asks the client, under a `key` that is unique within the call. The question is put when this
    /// is called, so all that are asked before the first is awaited share a round. The wait does
    /// not count towards the call's time limit.
    pub fn ask<Q: Question>(
        &self,
        key: &str,
        question: Q,
    ) -> impl Future<Output = Result<Q::Answer, AskError>> + Send + use<Q> {
        let call = self.call.clone();
        let query = question.query().redacted(&self.redactor());
        let asked =
            call.caller.ask(key, &query, &|answer| question.accept(answer.clone()).is_some());
        async move {
            let answer = match asked {
                Asked::Unable => return Err(AskError(Some(query.ability()))),
                Asked::NextRound => call.suspend().await,
                Asked::Answered(answer) => Some(answer),
                Asked::Waiting(answer) => call.wait_for_the_person(answer).await.flatten(),
            };
            answer.and_then(|answer| question.accept(answer)).ok_or(AskError(None))
        }
    }

    /// The value that `make` gave in the call's first round. It travels through the client: signed,
    /// but readable, so keep secrets out of it.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        make: impl FnOnce() -> T,
    ) -> T {
        let caller = &self.call.caller;
        caller.recall(key).and_then(|kept| T::deserialize(kept).ok()).unwrap_or_else(|| {
            let value = make();
            caller.keep(key, serde_json::to_value(&value).unwrap_or(Value::Null));
            value
        })
    }
}
