//! The stage that runs the source within the time limit, and contains its panics.

use super::audit::Audited;
use super::definition::{Attempt, Definition};
use super::preview::Unchanged;
use super::record::Subject;
use super::timekeeper::{Timekeeper, denial_for};
use crate::call::{Call, Denial, Fault, Preview, Stop};
use crate::sources::{Output, Work};
use crate::util::BoxFuture;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::limits::Limits;

#[derive(Clone)]
pub struct Runner {
    pub timekeeper: Arc<Timekeeper>,
    /// The server's.
    pub limits: Limits,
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
        unchanged: Unchanged<'a>,
        _: Audited,
    ) -> Result<Finished<'a>, Denial> {
        let (Attempt { definition, arguments }, confirmed, preview) = unchanged.into_parts();
        let (contract, previewed) = (&definition.contract, preview.as_deref());
        let spent = previewed.map(|_| call.working_time());
        let limit = self.set_time_limit(call, definition);
        if let Some(task) = call.caller.task().filter(|_| definition.subject.writes) {
            task.begin_write(limit).await?;
        }
        let running =
            definition.source.run(Work { call, arguments, confirmed, previewed, contract });
        Ok(Finished(
            definition,
            self.supervise(call, &definition.subject, limit, spent, running).await?,
        ))
    }

    /// A preview is a read, whatever its tool is: it has no [`Confirmed`](crate::call::Confirmed).
    pub async fn preview(
        &self,
        call: &Arc<Call>,
        attempt: &Attempt<'_>,
    ) -> Result<Preview, Denial> {
        let Definition { source, contract, preview, .. } = attempt.definition;
        let subject = preview.as_ref().ok_or_else(Denial::mismatched_output)?;
        let arguments = attempt.arguments.clone();
        let limit = self.set_time_limit(call, attempt.definition);
        let running =
            source.preview(Work { call, arguments, confirmed: None, previewed: None, contract });
        self.supervise(call, subject, limit, Some(call.working_time()), running).await
    }

    fn set_time_limit(&self, call: &Call, definition: &Definition) -> Duration {
        let limit = Duration::from_secs(self.limits.with(definition.limits).call_seconds as u64);
        call.set_time_limit(limit);
        limit
    }

    /// A hook is a read too, so one that hangs or panics leaves no doubt about the write.
    pub async fn run_hook(
        &self,
        call: &Arc<Call>,
        definition: &Definition,
        running: BoxFuture<'_, Result<(), Denial>>,
    ) -> Result<(), Denial> {
        let Subject { kind, name, .. } = &*definition.subject;
        let subject = Arc::new(Subject { kind: *kind, name: name.clone(), writes: false });
        self.supervise(
            call,
            &subject,
            self.set_time_limit(call, definition),
            Some(call.working_time()),
            running,
        )
        .await
    }

    /// Cancellation drops a read, but not a write that has begun: half a change is worse than a whole.
    async fn supervise<T>(
        &self,
        call: &Arc<Call>,
        subject: &Arc<Subject>,
        limit: Duration,
        spent: Option<Duration>,
        mut running: BoxFuture<'_, Result<T, Denial>>,
    ) -> Result<T, Denial> {
        let writes = subject.writes;
        let _timed = self.timekeeper.start(call, subject, limit, spent)?;
        let mut stopped =
            pin!(call.until_stopped_by(if writes { Stop::DEADLINES } else { Stop::ALL }));
        std::future::poll_fn(|cx| {
            let progress = match Fault::catching(|| running.as_mut().poll(cx)) {
                Ok(progress) => progress,
                Err(fault) => {
                    let denial = call.cut_short(Denial::built_in(BuiltIn::InternalError));
                    return Poll::Ready(Err(denial.caused_by(fault)));
                }
            };
            let Poll::Ready(outcome) = progress else {
                return stopped
                    .as_mut()
                    .poll(cx)
                    .map(|reason| Err(denial_for(reason, call, limit)));
            };
            // A read that returns after its deadline may have seen it and given up halfway.
            Poll::Ready(match call.stopped_by(Stop::DEADLINES) {
                Some(reason) if !writes => Err(denial_for(reason, call, limit)),
                _ => outcome,
            })
        })
        .await
    }
}
