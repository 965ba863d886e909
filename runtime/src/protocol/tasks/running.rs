//! A task in the process that runs it. A keeper carries its news to the store, and brings back what
//! the client has sent, to whichever process.

use super::stored::{LEASE, Snapshot, Status, StoredTask};
use crate::call::{Call, Denial, Stop, Task};
use crate::log::{self, Level};
use crate::store::StoreError;
use crate::util::{BoxFuture, lock, unix_milliseconds};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use tokio::sync::{Notify, oneshot};
use toolcharter_common::text::excerpt;

/// How often the keeper saves progress, and looks for what another process has received.
const TICK: Duration = Duration::from_millis(250);
/// How long a result waits for a store that is down.
const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_MESSAGE: usize = 4000;

pub struct Running {
    pub stored: StoredTask,
    pub call: Weak<Call>,
    created: u64,
    state: Mutex<State>,
    /// Has the keeper look now.
    pub wake: Notify,
}

#[derive(Default)]
struct State {
    updated: u64,
    is_saved: bool,
    message: Option<String>,
    /// Each with where its answer goes.
    questions: BTreeMap<String, (Value, oneshot::Sender<Value>)>,
    questions_put: u64,
    end: Option<Status>,
    /// The size of its result, once the keeper is done.
    kept: Option<(Instant, usize)>,
}

impl State {
    fn changed(&mut self) {
        (self.updated, self.is_saved) = (unix_milliseconds(), false);
    }
}

impl Task for Running {
    fn say(&self, message: String) {
        let mut state = lock(&self.state);
        if state.end.is_none() {
            state.message = Some(message);
            state.changed();
        }
    }

    fn begin_write(&self, longest: Duration) -> BoxFuture<'_, Result<(), Denial>> {
        // What it said of the wait for a yes no longer holds.
        self.say("Making the change.".into());
        Box::pin(self.stored.begin_write(longest))
    }
}

impl Running {
    pub fn new(stored: StoredTask, call: &Arc<Call>) -> Self {
        let created = unix_milliseconds();
        let state = Mutex::new(State { updated: created, is_saved: true, ..State::default() });
        Self { stored, call: Arc::downgrade(call), created, state, wake: Notify::new() }
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = lock(&self.state);
        let questions = || {
            let each = state.questions.iter().map(|(key, (asked, _))| (key.clone(), asked.clone()));
            Status::Working(Map::from_iter(each))
        };
        Snapshot {
            created: self.created,
            updated: state.updated,
            expires: unix_milliseconds() + self.stored.kept_for.as_millis() as u64,
            status: state.end.clone().unwrap_or_else(questions),
            message: state.message.clone(),
        }
    }

    pub fn report(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        let count = total.map_or(done.to_string(), |total| format!("{done} of {total}"));
        self.say(match message {
            Some(message) => format!("{} ({count})", excerpt(message, LONGEST_MESSAGE)),
            None => count,
        });
    }

    pub fn ask(&self, key: &str, question: Value) -> oneshot::Receiver<Value> {
        let (sender, reply) = oneshot::channel();
        let mut state = lock(&self.state);
        // A task may never use a key twice.
        state.questions_put += 1;
        let key = format!("{key}-{}", state.questions_put);
        state.questions.insert(key, (question, sender));
        state.changed();
        self.wake.notify_one();
        reply
    }

    /// Ends it, unless it has ended already.
    pub fn finish(&self, status: Status, message: Option<String>) {
        let mut state = lock(&self.state);
        if state.end.is_none() {
            (state.end, state.message) = (Some(status), message);
            self.wake.notify_one();
        }
    }

    pub fn is_finished(&self) -> bool {
        lock(&self.state).end.is_some()
    }

    /// When its keeper was done, and the size of its result. `None` until then.
    pub fn kept(&self) -> Option<(Instant, usize)> {
        lock(&self.state).kept
    }

    /// Runs until the task's end is stored.
    pub async fn keep(&self) {
        let mut saved_at = Instant::now();
        while !self.is_finished() {
            // The next tick tries again. If the store stays down, the lease runs out.
            let _ = self.take_news().await;
            let is_saved = std::mem::replace(&mut lock(&self.state).is_saved, true);
            if !is_saved || saved_at.elapsed() > LEASE / 3 {
                match self.stored.save(self.snapshot()).await {
                    Ok(()) => saved_at = Instant::now(),
                    Err(_) => lock(&self.state).is_saved = false,
                }
            }
            let _ = tokio::time::timeout(TICK, self.wake.notified()).await;
        }
        self.store_end().await;
        let mut state = lock(&self.state);
        // The store has the result now.
        let bytes = match state.end.replace(Status::Cancelled) {
            Some(Status::Completed(json) | Status::Failed(json)) => json.get().len(),
            _ => 0,
        };
        state.questions.clear();
        state.kept = Some((Instant::now(), bytes));
    }

    async fn take_news(&self) -> Result<(), StoreError> {
        if let Some(call) = self.call.upgrade()
            && !call.is_cancelled()
            && self.stored.is_stopped().await?
        {
            call.stop(Stop::Cancelled);
        }
        let keys = Vec::from_iter(lock(&self.state).questions.keys().cloned());
        for key in keys {
            let reply = self.stored.answer_to(&key).await?;
            let mut state = lock(&self.state);
            let is_unwanted = state.questions.get(&key).is_some_and(|(_, to)| to.is_closed());
            if reply.is_some() || is_unwanted {
                state.changed();
                if let Some(((_, to), reply)) = state.questions.remove(&key).zip(reply) {
                    let _ = to.send(reply);
                }
            }
        }
        Ok(())
    }

    async fn store_end(&self) {
        let began = Instant::now();
        while self.stored.end(self.snapshot()).await.is_err() {
            if began.elapsed() > PATIENCE {
                return log::write(Level::Error, format_args!("event=task_result_lost"));
            }
            tokio::time::sleep(TICK).await;
        }
    }
}
