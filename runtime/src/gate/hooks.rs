//! The author's own code around every call: a stage that may refuse it, and reports of its end.

use super::arguments::Valid;
use super::definition::Attempt;
use super::record::Subject;
use super::run::Runner;
use crate::call::{Call, Denial, Fault, Identity, Kind};
use crate::util::BoxFuture;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

type Before = dyn Fn(CallInfo, Value) -> BoxFuture<'static, Result<(), Denial>> + Send + Sync;
type After = dyn Fn(&CallInfo, Outcome) + Send + Sync;
type OnError = dyn Fn(&CallInfo, &Fault) + Send + Sync;

#[derive(Clone, Default)]
pub struct Hooks {
    pub before: Vec<Arc<Before>>,
    pub after: Vec<Arc<After>>,
    pub on_error: Vec<Arc<OnError>>,
}

// `Builder` was released with these traits. The gate contains a hook's panic as it does a handler's.
impl UnwindSafe for Hooks {}
impl RefUnwindSafe for Hooks {}

/// One call, as a hook sees it.
#[derive(Clone)]
pub struct CallInfo {
    subject: Arc<Subject>,
    call: Arc<Call>,
}

impl CallInfo {
    /// Whether it is for a tool, a resource or a prompt.
    pub fn kind(&self) -> Kind {
        self.subject.kind
    }

    /// The definition's name in the spec, never an alias. `(unknown)` for a name that the spec lacks.
    pub fn name(&self) -> &str {
        &self.subject.name
    }

    /// Whether its tool is declared to write.
    pub fn writes(&self) -> bool {
        self.subject.writes
    }

    /// Who made it.
    pub fn caller(&self) -> Identity<'_> {
        Identity(&self.call)
    }

    /// The time since it arrived, without the wait for a person's yes.
    pub fn working_time(&self) -> Duration {
        self.call.working_time()
    }

    /// A value that the embedding app has put into the request's extensions.
    #[cfg(feature = "http")]
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.call.extension()
    }
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome<'a> {
    /// With its result.
    Ok,
    /// `Needs:`. The caller must correct it.
    Needs,
    /// `Needs confirmation:`. No person has said yes.
    NeedsConfirmation,
    /// `Refused:`, with this code.
    Refused(&'a str),
    /// `Refused:`, with this code, but a write had begun and may have happened.
    Unknown(&'a str),
    /// The client was asked a question, and calls again with the answer.
    Asked,
    /// The client no longer wanted it.
    Cancelled,
}

impl<'a> Outcome<'a> {
    pub(super) fn of(denial: Option<&'a Denial>) -> Self {
        match denial {
            None => Self::Ok,
            Some(Denial::Server { code, is_outcome_unknown: true, .. }) => Self::Unknown(code),
            Some(Denial::Server { code, .. }) => Self::Refused(code),
            Some(
                Denial::Input(_)
                | Denial::Unknown(_)
                | Denial::UnknownResource
                | Denial::MissingAbility(_)
                | Denial::MissingScope(_),
            ) => Self::Needs,
            Some(Denial::Confirmation(_) | Denial::BadState) => Self::NeedsConfirmation,
            Some(Denial::NextRound) => Self::Asked,
            Some(Denial::Cancelled) => Self::Cancelled,
        }
    }

    /// Its name in the log, such as `needs_confirmation`: a label for metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Needs => "needs",
            Self::NeedsConfirmation => "needs_confirmation",
            Self::Refused(_) => "refused",
            Self::Unknown(_) => "unknown",
            Self::Asked => "asked",
            Self::Cancelled => "cancelled",
        }
    }
}

/// An attempt that no hook has refused. That is no yes.
pub struct Screened<'a>(Attempt<'a>);

impl<'a> Screened<'a> {
    pub fn into_attempt(self) -> Attempt<'a> {
        self.0
    }
}

impl Hooks {
    pub(super) async fn screen<'a>(
        &self,
        runner: &Runner,
        call: &Arc<Call>,
        valid: Valid<'a>,
    ) -> Result<Screened<'a>, Denial> {
        let attempt = valid.into_attempt();
        for hook in &self.before {
            let info = CallInfo { subject: attempt.definition.subject.clone(), call: call.clone() };
            let arguments = attempt.arguments.clone();
            let running = Box::pin(async move { hook(info, arguments).await });
            // Boxed, so that the future of a call without hooks stays small.
            Box::pin(runner.run_hook(call, attempt.definition, running)).await?;
        }
        Ok(Screened(attempt))
    }

    /// A hook that panics changes nothing about the call's answer.
    pub(super) fn report(&self, subject: &Arc<Subject>, call: &Arc<Call>, denial: Option<&Denial>) {
        if self.after.is_empty() && self.on_error.is_empty() {
            return;
        }
        let info = CallInfo { subject: subject.clone(), call: call.clone() };
        if let Some(fault) = denial.and_then(Denial::fault) {
            for hook in &self.on_error {
                let _ = catch_unwind(AssertUnwindSafe(|| hook(&info, fault)));
            }
        }
        for hook in &self.after {
            let _ = catch_unwind(AssertUnwindSafe(|| hook(&info, Outcome::of(denial))));
        }
    }
}
