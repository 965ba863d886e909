//! Keeps time for every running source, from a thread of its own. A handler that blocks its thread
//! cannot be timed out from inside, and this way no call pays for a timer.

use super::record::{self, Subject};
use crate::call::{Call, Denial, Stop};
use crate::util::lock;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use toolcharter_common::codes::BuiltIn;

const TICK: Duration = Duration::from_millis(20);
/// How long a call that is past its deadline has to answer for itself.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Timekeeper(Arc<Clockwork>);

#[derive(Default)]
struct Clockwork {
    state: Mutex<Clocks>,
    wake: Condvar,
}

#[derive(Default)]
struct Clocks {
    slots: Vec<Option<Running>>,
    free_slots: Vec<usize>,
    /// Whether a call has started since the last tick.
    was_active: bool,
    /// The process is ending, so no more writes may start.
    is_closed: bool,
    thread: Thread,
    on_tick: Option<Arc<dyn Fn() + Send + Sync>>,
}

#[derive(Default, PartialEq)]
enum Thread {
    #[default]
    Unstarted,
    Awake,
    Asleep,
    Dismissed,
}

#[derive(Clone)]
struct Running {
    call: Arc<Call>,
    subject: Arc<Subject>,
    limit: Duration,
    /// Time counted so far. `None` until the first tick, so that a partial tick is not counted.
    spent: Option<Duration>,
    /// It has been answered for, since it did not return.
    is_given_up: bool,
}

/// Times a call until it is dropped.
pub(super) struct Timed<'a> {
    shared: &'a Clockwork,
    slot: usize,
}

impl Timekeeper {
    /// Has `tick` called regularly while any source runs.
    pub fn on_tick(&self, tick: impl Fn() + Send + Sync + 'static) {
        lock(&self.0.state).on_tick = Some(Arc::new(tick));
    }

    /// Starts the clock of a call, unless it may no longer run. `spent` is the time that its
    /// previews have taken.
    pub(super) fn start(
        &self,
        call: &Arc<Call>,
        subject: &Arc<Subject>,
        limit: Duration,
        spent: Option<Duration>,
    ) -> Result<Timed<'_>, Denial> {
        if call.is_cancelled() {
            return Err(Denial::Cancelled);
        }
        let mut state = lock(&self.0.state);
        if state.is_closed && subject.writes {
            let reason = "The server is stopping, so nothing was changed.";
            return Err(Denial::built_in(BuiltIn::NotPermitted).with(reason));
        }
        // Under the lock, so that once `close` has returned, every started write is marked.
        if subject.writes {
            call.begin_writing();
        }
        let slot = state.free_slots.pop().unwrap_or_else(|| {
            state.slots.push(None);
            state.slots.len() - 1
        });
        let (call, subject) = (call.clone(), subject.clone());
        state.slots[slot] = Some(Running { call, subject, limit, spent, is_given_up: false });
        state.was_active = true;
        self.wake_thread(&mut state);
        Ok(Timed { shared: &self.0, slot })
    }

    fn wake_thread(&self, state: &mut Clocks) {
        match state.thread {
            Thread::Awake | Thread::Dismissed => return,
            Thread::Asleep => self.0.wake.notify_one(),
            Thread::Unstarted => {
                let shared = self.0.clone();
                let thread = std::thread::Builder::new().name("timekeeper".into());
                if thread.spawn(move || shared.keep_time()).is_err() {
                    // The next call tries again.
                    return;
                }
            }
        }
        state.thread = Thread::Awake;
    }

    /// Lets no more writes start, since they might be cut short.
    pub fn close(&self) {
        lock(&self.0.state).is_closed = true;
    }

    /// Ends the time of every running call now, since the process will wait no longer.
    pub fn expire_all(&self) {
        let mut state = lock(&self.0.state);
        for running in state.slots.iter_mut().flatten() {
            running.spent = running.spent.max(Some(running.limit));
            running.call.stop(Stop::ShutDown);
        }
    }

    pub fn running_writes(&self) -> usize {
        let state = lock(&self.0.state);
        state.slots.iter().flatten().filter(|running| running.subject.writes).count()
    }

    /// Waits until none of the calls that `is_awaited` picks is running.
    pub async fn until_finished(&self, is_awaited: fn(&Call) -> bool) {
        let is_busy = || {
            let state = lock(&self.0.state);
            state
                .slots
                .iter()
                .flatten()
                .any(|running| !running.is_given_up && is_awaited(&running.call))
        };
        while is_busy() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Drop for Timekeeper {
    fn drop(&mut self) {
        lock(&self.0.state).thread = Thread::Dismissed;
        self.0.wake.notify_one();
    }
}

impl Drop for Timed<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.shared.state);
        state.slots[self.slot] = None;
        state.free_slots.push(self.slot);
    }
}

/// What to tell the caller of a call that was stopped. `limit` is the time that it had.
pub(super) fn denial_for(reason: Stop, call: &Call, limit: Duration) -> Denial {
    let why = match reason {
        Stop::Cancelled => return Denial::Cancelled,
        Stop::Suspended => return Denial::NextRound,
        Stop::TimedOut => format!("The limit `call_seconds` is {}.", limit.as_secs()),
        Stop::ShutDown => "The server was told to stop, and could wait no longer.".into(),
    };
    call.cut_short(Denial::built_in(BuiltIn::TimedOut).with(why))
}

impl Clockwork {
    fn keep_time(&self) {
        loop {
            let before = Instant::now();
            std::thread::sleep(TICK);
            let passed = before.elapsed();
            let mut state = lock(&self.state);
            if state.thread == Thread::Dismissed {
                return;
            }
            let was_active = std::mem::take(&mut state.was_active);
            if !was_active && state.free_slots.len() == state.slots.len() {
                state.thread = Thread::Asleep;
                let woken = self.wake.wait_while(state, |state| state.thread == Thread::Asleep);
                drop(woken.unwrap_or_else(PoisonError::into_inner));
                continue;
            }
            let stuck = state.count_time(passed);
            let on_tick = state.on_tick.clone();
            // Answering may block on a client that does not read.
            drop(state);
            for Running { call, subject, limit, .. } in stuck {
                let reason = call.stopped_by(Stop::DEADLINES).unwrap_or(Stop::TimedOut);
                let denial = denial_for(reason, &call, limit);
                record::outcome(&subject, &call, Some(&denial));
                call.caller.give_up(denial);
            }
            if let Some(tick) = on_tick {
                tick();
            }
        }
    }
}

impl Clocks {
    /// Adds `passed` to each clock, and stops the calls that are late. Returns those that have not
    /// reacted to that.
    fn count_time(&mut self, passed: Duration) -> Vec<Running> {
        let mut stuck = Vec::new();
        for running in self.slots.iter_mut().flatten() {
            if running.is_given_up || running.call.is_waiting_for_the_person() {
                continue;
            }
            let spent = running.spent.map_or(Duration::ZERO, |spent| spent + passed);
            running.spent = Some(spent);
            if spent >= running.limit {
                running.call.stop(Stop::TimedOut);
            }
            if spent >= running.limit + GRACE {
                running.is_given_up = true;
                stuck.push(running.clone());
            }
        }
        stuck
    }
}
