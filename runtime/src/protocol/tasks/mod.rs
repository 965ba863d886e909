//! The tasks extension: a call that is answered with an id, and goes on without its request.

mod methods;
mod running;
mod stored;

pub use methods::serve;
pub use running::Running;

use super::Edition;
use super::wire::{INTERNAL_ERROR, Outgoing};
use crate::call::{Call, Denial, Fault, Principal};
use crate::store::StoreError;
use crate::store::records::Records;
use crate::util::{lock, random_token};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use stored::{Snapshot, Status, StoredTask};
use toolcharter_common::codes::BuiltIn;

/// The most that the results of one caller's tasks take in the store.
const MOST_KEPT_BYTES: usize = 256 << 20;
/// How long a process that is ending waits for the store.
const LAST_SAVES: Duration = Duration::from_secs(1);

pub struct Tasks {
    records: Arc<dyn Records>,
    /// Those that this process has started, until they expire.
    started: Mutex<HashMap<Principal, Vec<Arc<Running>>>>,
}

impl Tasks {
    pub fn new(records: Arc<dyn Records>) -> Self {
        Self { records, started: Mutex::default() }
    }

    fn stored(&self, owner: &Principal, id: String, edition: &Edition) -> StoredTask {
        let kept_for = Duration::from_secs(edition.manifest.limits.task_kept_seconds as u64);
        StoredTask { records: self.records.clone(), owner: owner.clone(), id, kept_for }
    }

    /// Stores `call` as a task. Gives it, and the answer to the request `request_id`.
    pub async fn start(
        &self,
        call: &Arc<Call>,
        edition: &Edition,
        request_id: &str,
    ) -> Result<(Arc<Running>, Outgoing), Denial> {
        let id = random_token().map_err(StoreError::from)?;
        let task = Arc::new(Running::new(self.stored(call.caller.principal(), id, edition), call));
        self.admit(&task, edition)?;
        let first = task.snapshot();
        if call.is_writing() {
            task.stored.begin_write(call.time_limit()).await?;
        }
        task.stored.save(first.clone()).await?;
        let (kept, call) = (task.clone(), call.clone());
        tokio::spawn(async move {
            kept.keep().await;
            drop(call);
        });
        let answer = methods::created(request_id, &task.stored.id, &first, edition);
        Ok((task, answer))
    }

    fn admit(&self, task: &Arc<Running>, edition: &Edition) -> Result<(), Denial> {
        let limits = edition.manifest.limits;
        let mut started = lock(&self.started);
        // Each new caller clears up after those who have gone.
        if !started.contains_key(&task.stored.owner) {
            started.retain(|_, tasks| tasks.iter().rev().any(|task| takes_room(task)));
        }
        let own = started.entry(task.stored.owner.clone()).or_default();
        own.retain(|task| takes_room(task));
        let sizes = Vec::from_iter(own.iter().filter_map(|task| Some(task.kept()?.1)));
        let counts = [
            ("calls_in_flight", own.len() - sizes.len(), limits.calls_in_flight),
            ("tasks", own.len(), limits.tasks),
            ("size of a caller's kept results", sizes.iter().sum(), MOST_KEPT_BYTES),
        ];
        if let Some((limit, _, most)) = counts.into_iter().find(|(_, count, most)| count >= most) {
            return Err(Denial::limited(limit, most));
        }
        own.push(task.clone());
        Ok(())
    }

    fn running_here(&self, stored: &StoredTask) -> Option<Arc<Running>> {
        let started = lock(&self.started);
        let task = started.get(&stored.owner)?.iter().rfind(|task| task.stored.id == stored.id)?;
        is_running(task).then(|| task.clone())
    }

    /// The process is ending. This stores the results that are there, and fails the other tasks now
    /// rather than when their leases run out.
    pub async fn close(&self, edition: &Edition) {
        let tasks = Vec::from_iter(lock(&self.started).values().flatten().cloned());
        let has_an_outcome = |task: &Arc<Running>| {
            let is_writing = task.call.upgrade().is_some_and(|call| call.is_writing());
            is_running(task) && (is_writing || task.is_finished())
        };
        let outcomes_stored = async {
            while tasks.iter().any(has_an_outcome) {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
        };
        let others_failed = async {
            for task in tasks.iter().filter(|task| is_running(task) && !task.is_finished()) {
                let _ = interrupt(&task.stored, task.snapshot(), edition).await;
            }
        };
        let _ = tokio::time::timeout(LAST_SAVES, outcomes_stored).await;
        let _ = tokio::time::timeout(LAST_SAVES, others_failed).await;
    }
}

/// One whose call has gone without a keeper could not be stored.
fn is_running(task: &Running) -> bool {
    task.kept().is_none() && task.call.strong_count() > 0
}

fn takes_room(task: &Running) -> bool {
    is_running(task) || task.kept().is_some_and(|(since, _)| since.elapsed() < task.stored.kept_for)
}

/// Ends a task with `answer`, which its request would have got. `denial` is the reason, if it is one.
pub fn finish(task: &Running, answer: Outgoing, denial: Option<&Denial>, edition: &Edition) {
    #[derive(Default, Deserialize)]
    struct Answer {
        result: Option<Box<RawValue>>,
        error: Option<Box<RawValue>>,
    }
    let text = denial.map(|denial| denial.text(&edition.manifest));
    let Answer { result, error } = serde_json::from_slice(&answer.into_bytes()).unwrap_or_default();
    let status = match (denial, result) {
        (Some(denial), _) if denial.is_cancellation() => Status::Cancelled,
        // A panic is a crash of this one task.
        (Some(denial), _) if denial.fault().is_some_and(Fault::is_panic) => {
            failure(denial, edition)
        }
        (_, Some(result)) => Status::Completed(result),
        (_, None) => Status::Failed(error.unwrap_or_default()),
    };
    task.finish(status, text);
}

fn failure(denial: &Denial, edition: &Edition) -> Status {
    let error = json!({ "code": INTERNAL_ERROR, "message": denial.text(&edition.manifest) });
    Status::Failed(to_raw_value(&error).unwrap_or_default())
}

/// Fails a task whose process has ended. Gives the end that stands.
async fn interrupt(
    stored: &StoredTask,
    latest: Snapshot,
    edition: &Edition,
) -> Result<Snapshot, StoreError> {
    let denial = Denial::built_in(BuiltIn::InternalError)
        .with("It stopped before this task had ended, and does not run it again.");
    let denial = match stored.stop().await? {
        true => denial.with("Nothing was changed."),
        false => denial.with_unknown_outcome(),
    };
    let (status, message) = (failure(&denial, edition), Some(denial.text(&edition.manifest)));
    stored.end(Snapshot { status, message, ..latest }).await
}
