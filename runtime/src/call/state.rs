//! One call in flight, and the reasons for which it stops early.

use super::{Caller, Content, Denial, Extensions, Ledger, Permissions};
use crate::audit;
use crate::util::{lock, unless};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use tokio::sync::Notify;

/// How long a question waits for its answer, and a yes for its call.
pub const VALIDITY: Duration = Duration::from_secs(600);

/// How long a call waits for a page: short of the minute after which many hosts give up.
pub const WAIT_FOR_A_CLICK: Duration = Duration::from_secs(45);

pub struct Call<C: ?Sized = dyn Caller> {
    /// Unique within the process.
    pub number: u64,
    pub began: Instant,
    /// A bit for each [`Stop`] so far.
    stops: AtomicU8,
    stopping: Notify,
    is_writing: AtomicBool,
    /// How many waits for a person are under way; the time limit pauses for them.
    waits: AtomicU32,
    /// The milliseconds that it has waited for the person.
    waited_ms: AtomicU32,
    /// Its `call_seconds`.
    limit_seconds: AtomicU32,
    /// For a call that makes several writes.
    ledger: Mutex<Option<Box<Ledger>>>,
    /// Where the server has an audit log.
    pub audit: OnceLock<Box<audit::Entry>>,
    #[cfg(feature = "api-oauth")]
    pub(super) own_secrets: super::secrets::OwnSecrets,
    /// What a handler adds to its result.
    pub attachments: Mutex<Vec<Content>>,
    pub caller: C,
}

/// Why a call should end early. Several may apply at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The caller no longer wants the result.
    Cancelled = 1,
    TimedOut = 2,
    /// The process is ending, and will wait no longer.
    ShutDown = 4,
    /// A question ends this round of the call.
    Suspended = 8,
}

impl Stop {
    /// The one that explains most comes first.
    pub const ALL: &[Self] = &[Self::ShutDown, Self::TimedOut, Self::Cancelled, Self::Suspended];
    /// The ones that end a write too.
    pub const DEADLINES: &[Self] = &[Self::ShutDown, Self::TimedOut];
}

/// Proof that this call may change things: a person said yes, or an exception in the spec covers
/// the tool. Only the gate makes one, and it holds for that call alone.
///
/// ```compile_fail
/// let forged = toolcharter_runtime::Confirmed { call: 1 };
/// ```
#[derive(Debug)]
pub struct Confirmed {
    #[cfg_attr(not(feature = "api"), expect(dead_code, reason = "only the API client checks it"))]
    call: u64,
}

impl Confirmed {
    pub(crate) fn granted_to(call: &Call) -> Self {
        Self { call: call.number }
    }

    #[cfg(feature = "api")]
    pub(crate) fn covers(&self, call: &Call) -> bool {
        self.call == call.number
    }
}

impl<C: Caller> Call<C> {
    pub fn new(caller: C) -> Arc<Self> {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            number: CALLS.fetch_add(1, SeqCst),
            began: Instant::now(),
            stops: AtomicU8::new(0),
            stopping: Notify::new(),
            is_writing: AtomicBool::new(false),
            waits: AtomicU32::new(0),
            waited_ms: AtomicU32::new(0),
            limit_seconds: AtomicU32::new(0),
            ledger: Mutex::new(None),
            audit: OnceLock::new(),
            #[cfg(feature = "api-oauth")]
            own_secrets: Default::default(),
            attachments: Mutex::default(),
            caller,
        })
    }
}

impl Call {
    /// Waits before a request is repeated. An example's canned answers need no time.
    #[cfg(feature = "_steps")]
    pub async fn pause(&self, duration: Duration) {
        if self.caller.script().is_none() {
            tokio::time::sleep(duration).await;
        }
    }

    #[cfg(feature = "http")]
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.caller.extensions()?.of_app.get()
    }

    pub fn permissions(&self) -> Permissions<'_> {
        self.caller.extensions().map_or(Permissions::ALL, Extensions::permissions)
    }
}

impl<C: ?Sized> Call<C> {
    pub fn stop(&self, reason: Stop) {
        self.stops.fetch_or(reason as u8, SeqCst);
        self.stopping.notify_waiters();
    }

    /// The first of `reasons` that applies.
    pub fn stopped_by(&self, reasons: &[Stop]) -> Option<Stop> {
        let stops = self.stops.load(SeqCst);
        reasons.iter().copied().find(|reason| stops & *reason as u8 != 0)
    }

    /// Waits until one of `reasons` applies.
    pub async fn until_stopped_by(&self, reasons: &[Stop]) -> Stop {
        loop {
            let notified = self.stopping.notified();
            if let Some(reason) = self.stopped_by(reasons) {
                return reason;
            }
            notified.await;
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.stopped_by(&[Stop::Cancelled]).is_some()
    }

    pub fn begin_writing(&self) {
        self.is_writing.store(true, SeqCst);
    }

    /// Whether a write has begun, which runs to its end even if it is cancelled.
    pub fn is_writing(&self) -> bool {
        self.is_writing.load(SeqCst)
    }

    #[cfg(feature = "_steps")]
    pub fn open_ledger(&self, ledger: Ledger) {
        *lock(&self.ledger) = Some(Box::new(ledger));
    }

    #[cfg(feature = "_steps")]
    pub fn update_ledger(&self, update: impl FnOnce(&mut Ledger)) {
        if let Some(ledger) = &mut *lock(&self.ledger) {
            update(ledger);
        }
    }

    #[cfg(feature = "_steps")]
    pub fn close_ledger(&self) -> Option<Box<Ledger>> {
        lock(&self.ledger).take()
    }

    /// Adds to the refusal of a call that was cut short what is known of its writes.
    pub fn cut_short(&self, denial: Denial) -> Denial {
        match &*lock(&self.ledger) {
            Some(ledger) if ledger.is_under_way() => ledger.added_to(denial.with_unknown_outcome()),
            Some(ledger) => ledger.added_to(denial),
            None if self.is_writing() => denial.with_unknown_outcome(),
            None => denial,
        }
    }

    /// Takes the time that the person took out of [`Self::working_time`].
    pub fn discount(&self, wait: Duration) {
        self.waited_ms.fetch_add(wait.as_millis().try_into().unwrap_or(u32::MAX), SeqCst);
    }

    /// The time since it began, without the wait for a yes.
    pub fn working_time(&self) -> Duration {
        self.began
            .elapsed()
            .saturating_sub(Duration::from_millis(self.waited_ms.load(SeqCst).into()))
    }

    pub fn set_time_limit(&self, limit: Duration) {
        self.limit_seconds.store(limit.as_secs().try_into().unwrap_or(u32::MAX), SeqCst);
    }

    #[cfg(any(feature = "api", feature = "tasks"))]
    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(self.limit_seconds.load(SeqCst).into())
    }

    /// What its limit leaves of its [`Self::working_time`].
    #[cfg(feature = "api")]
    pub fn time_left(&self) -> Duration {
        self.time_limit().saturating_sub(self.working_time())
    }

    pub fn is_waiting_for_the_person(&self) -> bool {
        self.waits.load(SeqCst) > 0
    }

    /// Ends this round: the handler is dropped where it stands.
    pub async fn suspend<T>(&self) -> T {
        self.stop(Stop::Suspended);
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
        let wait = tokio::time::timeout(VALIDITY, wait);
        unless(self.until_stopped_by(Stop::ALL), wait).await?.ok()
    }
}
