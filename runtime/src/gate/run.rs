//! The stage that runs the source within the time limit, and contains its panics.

use super::confirmation::Permitted;
use super::definition::{Attempt, Definition};
use super::timekeeper::{Timekeeper, denial_for};
use crate::call::{Call, Denial, Stop};
use crate::sources::{Output, Work};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;
use toolcharter_common::codes::BuiltIn;

pub struct Runner {
    pub timekeeper: Arc<Timekeeper>,
    /// The limit `call_seconds`.
    pub time_limit: Duration,
}

/// What a source gave.
pub struct Finished<'a>(&'a Definition, Output);

impl<'a> Finished<'a> {
    pub fn into_parts(self) -> (&'a Definition, Output) {
        (self.0, self.1)
    }
}

impl Runner {
    pub async fn run<'a>(
        &self,
        call: &Arc<Call>,
        permitted: Permitted<'a>,
    ) -> Result<Finished<'a>, Denial> {
        let (Attempt { definition, arguments }, confirmed) = permitted.into_parts();
        let work = Work { call, arguments, confirmed, contract: &definition.contract };
        Ok(Finished(definition, self.supervise(definition, work).await?))
    }

    /// Cancellation drops a read, but not a write that has begun: half a change is worse than a whole.
    async fn supervise(&self, definition: &Definition, work: Work<'_>) -> Result<Output, Denial> {
        let call = work.call;
        let writes = definition.subject.writes;
        let _timed = self.timekeeper.start(call, &definition.subject, self.time_limit)?;
        let mut stopped =
            pin!(call.until_stopped_by(if writes { Stop::DEADLINES } else { Stop::ALL }));
        let mut running = definition.source.run(work);
        std::future::poll_fn(|cx| {
            let Ok(progress) = catch_unwind(AssertUnwindSafe(|| running.as_mut().poll(cx))) else {
                let panicked = Denial::built_in(BuiltIn::InternalError);
                return Poll::Ready(Err(if writes {
                    panicked.with_unknown_outcome()
                } else {
                    panicked
                }));
            };
            let Poll::Ready(outcome) = progress else {
                return stopped
                    .as_mut()
                    .poll(cx)
                    .map(|reason| Err(denial_for(reason, call, self.time_limit)));
            };
            // A read that returns after its deadline may have seen it and given up halfway.
            Poll::Ready(match call.stopped_by(Stop::DEADLINES) {
                Some(reason) if !writes => Err(denial_for(reason, call, self.time_limit)),
                _ => outcome,
            })
        })
        .await
    }
}
