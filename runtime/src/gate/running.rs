//! Keeps time for every running handler, from a thread of its own: a handler that blocks its
//! thread cannot be timed out from inside, and no call pays for a timer.

use super::Call;
use crate::util::lock;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// How long a timed-out call has to answer for itself.
const GRACE: Duration = Duration::from_millis(200);

pub struct Running(Arc<Shared>);

struct Shared {
    limit: Duration,
    state: Mutex<State>,
    wake: Condvar,
}

#[derive(Default)]
struct State {
    slots: Vec<Option<Entry>>,
    free: Vec<usize>,
    /// Whether a handler has started since the last tick.
    active: bool,
    keeper: Keeper,
    on_tick: Option<Arc<dyn Fn() + Send + Sync>>,
}

#[derive(Default, PartialEq)]
enum Keeper {
    #[default]
    Unstarted,
    Awake,
    Asleep,
    Dismissed,
}

struct Entry {
    call: Arc<Call>,
    /// `None` until its first tick, which it may have only just met.
    spent: Option<Duration>,
    given_up: bool,
}

pub struct Watched<'a>(&'a Shared, usize);

impl Running {
    pub fn new(seconds: usize) -> Self {
        let limit = Duration::from_secs(seconds as u64);
        Self(Arc::new(Shared { limit, state: Mutex::default(), wake: Condvar::new() }))
    }

    /// Has `tick` called regularly while any handler runs.
    pub fn on_tick(&self, tick: impl Fn() + Send + Sync + 'static) {
        lock(&self.0.state).on_tick = Some(Arc::new(tick));
    }

    pub fn watch(&self, call: Arc<Call>) -> Watched<'_> {
        let mut state = lock(&self.0.state);
        let slot = state.free.pop().unwrap_or(state.slots.len());
        if slot == state.slots.len() {
            state.slots.push(None);
        }
        state.slots[slot] = Some(Entry { call, spent: None, given_up: false });
        state.active = true;
        match std::mem::replace(&mut state.keeper, Keeper::Awake) {
            Keeper::Asleep => self.0.wake.notify_one(),
            Keeper::Unstarted => {
                let shared = self.0.clone();
                if std::thread::Builder::new()
                    .name("timekeeper".into())
                    .spawn(move || shared.keep_time())
                    .is_err()
                {
                    state.keeper = Keeper::Unstarted;
                }
            }
            Keeper::Awake | Keeper::Dismissed => {}
        }
        Watched(&self.0, slot)
    }

    /// Waits until no handler runs, or `patience` is over.
    pub async fn drained(&self, patience: Duration) {
        let began = Instant::now();
        while began.elapsed() < patience
            && lock(&self.0.state).slots.iter().flatten().any(|entry| !entry.given_up)
        {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        lock(&self.0.state).keeper = Keeper::Dismissed;
        self.0.wake.notify_one();
    }
}

impl Drop for Watched<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.slots[self.1] = None;
        state.free.push(self.1);
    }
}

impl Shared {
    fn keep_time(&self) {
        loop {
            let before = Instant::now();
            std::thread::sleep(TICK);
            let passed = before.elapsed();
            let mut state = lock(&self.state);
            if state.keeper == Keeper::Dismissed {
                return;
            }
            if !std::mem::take(&mut state.active) && state.free.len() == state.slots.len() {
                state.keeper = Keeper::Asleep;
                drop(
                    self.wake
                        .wait_while(state, |state| state.keeper == Keeper::Asleep)
                        .unwrap_or_else(PoisonError::into_inner),
                );
                continue;
            }
            let (mut late, mut stuck) = (Vec::new(), Vec::new());
            for entry in state
                .slots
                .iter_mut()
                .flatten()
                .filter(|entry| !entry.given_up && !entry.call.is_waiting())
            {
                let spent =
                    *entry.spent.insert(entry.spent.map_or(Duration::ZERO, |spent| spent + passed));
                entry.given_up = spent >= self.limit + GRACE;
                match entry.given_up {
                    true => stuck.push(entry.call.clone()),
                    false if spent >= self.limit => late.push(entry.call.clone()),
                    false => {}
                }
            }
            let on_tick = state.on_tick.clone();
            drop(state);
            late.iter().chain(&stuck).for_each(|call| call.time_out());
            stuck.iter().for_each(|call| call.caller.give_up(call.timed_out()));
            on_tick.inspect(|tick| tick());
        }
    }
}
