//! One call in flight, and the ways in which it stops.

use super::{Caller, Denial};
use crate::server::Core;
use crate::util::{BoxFuture, unless};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, Ordering::SeqCst};
use std::task::Poll;
use std::time::Instant;
use tokio::sync::Notify;
use toolcharter_common::codes::BuiltIn;

const CANCELLED: u8 = 1;
const TIMED_OUT: u8 = 2;
const SUSPENDED: u8 = 4;

pub struct Call<C: ?Sized = dyn Caller> {
    pub core: Arc<Core>,
    pub number: u64,
    pub began: Instant,
    stops: AtomicU8,
    stopping: Notify,
    writes: AtomicBool,
    /// How many waits for a person are under way; the time limit pauses for them.
    waits: AtomicU32,
    pub caller: C,
}

impl<C: Caller> Call<C> {
    pub fn new(core: Arc<Core>, caller: C) -> Arc<Self> {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            core,
            number: CALLS.fetch_add(1, SeqCst),
            began: Instant::now(),
            stops: AtomicU8::new(0),
            stopping: Notify::new(),
            writes: AtomicBool::new(false),
            waits: AtomicU32::new(0),
            caller,
        })
    }
}

impl<C: ?Sized> Call<C> {
    fn stop(&self, reason: u8) {
        self.stops.fetch_or(reason, SeqCst);
        self.stopping.notify_waiters();
    }

    pub fn cancel(&self) {
        self.stop(CANCELLED);
    }

    pub(super) fn time_out(&self) {
        self.stop(TIMED_OUT);
    }

    pub fn is_cancelled(&self) -> bool {
        self.stops.load(SeqCst) & CANCELLED != 0
    }

    pub fn is_stopped(&self) -> bool {
        self.stops.load(SeqCst) != 0
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.waits.load(SeqCst) > 0
    }

    async fn stopped_by(&self, reasons: u8) {
        loop {
            let notified = self.stopping.notified();
            if self.stops.load(SeqCst) & reasons != 0 {
                return;
            }
            notified.await;
        }
    }

    pub async fn stopped(&self) {
        self.stopped_by(u8::MAX).await;
    }

    /// Ends this round: the handler is dropped where it stands.
    pub async fn suspend<T>(&self) -> T {
        self.stop(SUSPENDED);
        std::future::pending().await
    }

    /// Waits with the clock stopped, for ten minutes at most. `None` if the wait was cut short.
    pub async fn wait_for_the_person<T>(&self, wait: impl Future<Output = T>) -> Option<T> {
        struct Paused<'a>(&'a AtomicU32);
        impl Drop for Paused<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, SeqCst);
            }
        }
        self.waits.fetch_add(1, SeqCst);
        let _paused = Paused(&self.waits);
        unless(self.stopped(), tokio::time::timeout(crate::confirm::VALIDITY, wait)).await?.ok()
    }

    pub(super) fn timed_out(&self) -> Denial {
        let limit =
            format!("The limit `call_seconds` is {}.", self.core.manifest.limits.call_seconds);
        let denial = Denial::built_in(BuiltIn::TimedOut).with(limit);
        if self.writes.load(SeqCst) { denial.with(UNKNOWN_OUTCOME) } else { denial }
    }
}

pub const UNKNOWN_OUTCOME: &str =
    "The outcome is unknown: the change may have been made. Check before you try again.";

impl Call {
    /// Runs work under the time limit, and contains its panics. Cancellation drops a read, but not
    /// a write that has begun: half a change is worse than a whole one.
    pub async fn supervise<'a, T>(
        self: &Arc<Self>,
        writes: bool,
        start: impl FnOnce() -> BoxFuture<'a, Result<T, Denial>>,
    ) -> Result<T, Denial> {
        if self.is_cancelled() {
            return Err(Denial::Cancelled);
        }
        self.writes.store(writes, SeqCst);
        let _watched = self.core.running.watch(self.clone());
        let panicked = || {
            let denial = Denial::built_in(BuiltIn::InternalError);
            if writes { denial.with(UNKNOWN_OUTCOME) } else { denial }
        };
        let mut work = catch_unwind(AssertUnwindSafe(start)).map_err(|_| panicked())?;
        let mut stopped = pin!(self.stopped_by(if writes { TIMED_OUT } else { u8::MAX }));
        std::future::poll_fn(|cx| match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(cx))) {
            Err(_) => Poll::Ready(Err(panicked())),
            // A read that saw the time-out and gave up has no result to speak of.
            Ok(Poll::Ready(_)) if !writes && self.stops.load(SeqCst) & TIMED_OUT != 0 => {
                Poll::Ready(Err(self.timed_out()))
            }
            Ok(Poll::Ready(outcome)) => Poll::Ready(outcome),
            Ok(Poll::Pending) => stopped.as_mut().poll(cx).map(|()| {
                Err(match self.stops.load(SeqCst) {
                    stops if stops & TIMED_OUT != 0 => self.timed_out(),
                    stops if stops & CANCELLED != 0 => Denial::Cancelled,
                    _ => Denial::NextRound,
                })
            }),
        })
        .await
    }
}
