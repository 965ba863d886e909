//! Calls from within the server's own process, as the shell's commands and tests make them.

use super::Gate;
use crate::audit::Approver;
use crate::call::{
    Answer, Asked, Call, Caller, Denial, LogLevel, Principal, Query, Reply, Request, Script,
};
use crate::util::unless;
use serde_json::Value;
use std::sync::Arc;
use tokio::sync::mpsc;

/// Answers the server's questions at once.
pub trait Respondent: Send + Sync + 'static {
    fn can_answer(&self, query: &Query) -> bool;
    /// `None` where it cannot answer this one.
    fn answer(&self, key: &str, query: &Query) -> Option<Answer>;

    fn principal(&self) -> &Principal {
        &Principal::LOCAL
    }

    fn approver(&self) -> Approver {
        Approver::Host
    }

    /// An example's stand-in for the API.
    fn script(&self) -> Option<&Script> {
        None
    }
}

impl Gate {
    pub async fn answer_in_process(
        self: &Arc<Self>,
        request: Request,
        respondent: impl Respondent,
    ) -> Result<Reply, Denial> {
        let (gave_up, mut giving_up) = mpsc::unbounded_channel();
        let call: Arc<Call> = Call::new(InProcess { respondent, gave_up });
        // A task of its own, so that a handler that blocks its thread can still be given up on.
        let task = tokio::spawn({
            let (gate, call) = (self.clone(), call.clone());
            async move { gate.answer(&call, request).await }
        });
        let mut denial = None;
        match unless(async { denial = giving_up.recv().await }, task).await {
            Some(Ok(outcome)) => outcome,
            Some(Err(_)) | None => Err(denial.unwrap_or(Denial::Cancelled)),
        }
    }
}

struct InProcess<R> {
    respondent: R,
    gave_up: mpsc::UnboundedSender<Denial>,
}

impl<R: Respondent> Caller for InProcess<R> {
    fn principal(&self) -> &Principal {
        self.respondent.principal()
    }

    fn progress(&self, _: f64, _: Option<f64>, _: Option<&str>) {}

    fn log(&self, _: LogLevel, _: &str) {}

    fn can_answer(&self, query: &Query) -> bool {
        self.respondent.can_answer(query)
    }

    fn ask(&self, key: &str, query: &Query, _: &dyn Fn(&Answer) -> bool) -> Asked {
        self.respondent.answer(key, query).map_or(Asked::Unable, Asked::Answered)
    }

    // Such a call has one round only, so there is nothing to carry over.
    fn recall(&self, _: &str) -> Option<Value> {
        None
    }

    fn keep(&self, _: &str, _: Value) {}

    fn approver(&self) -> Approver {
        self.respondent.approver()
    }

    fn script(&self) -> Option<&Script> {
        self.respondent.script()
    }

    fn give_up(&self, denial: Denial) {
        // Nobody listens once the call has returned.
        let _ = self.gave_up.send(denial);
    }
}
