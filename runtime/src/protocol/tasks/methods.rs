//! `tasks/get`, `tasks/update` and `tasks/cancel`, which any process with the same store answers.

use super::stored::{Snapshot, Status, StoredTask};
use super::{Tasks, interrupt};
use crate::call::{Ability, Denial};
use crate::protocol::Edition;
use crate::protocol::message::{parsed, text};
use crate::protocol::methods::{RpcRequest, Served};
use crate::protocol::revision::{Abilities, Revision};
use crate::protocol::wire::{Fields, INVALID_PARAMS, Outgoing, RpcError};
use crate::store::StoreError;
use serde_json::{Map, Value};

const POLL_INTERVAL_MS: u32 = 1000;

enum Wish {
    Get,
    Update(Map<String, Value>),
    Cancel,
}

pub fn serve(
    rpc: &RpcRequest,
    revision: Revision,
    abilities: Abilities,
) -> Result<Served, RpcError> {
    if !abilities.has(Ability::Tasks) {
        return Err(RpcError::missing(rpc.edition, Ability::Tasks));
    }
    let id = text(rpc.params.task_id).ok_or_else(|| rpc.needs("a `taskId` that is a string."))?;
    let wish = match rpc.method {
        "tasks/get" => Wish::Get,
        "tasks/cancel" => Wish::Cancel,
        _ => Wish::Update(
            parsed(rpc.params.input_responses)
                .ok_or_else(|| rpc.needs("`inputResponses` as an object."))?,
        ),
    };
    let errand = rpc.connection.errand(rpc.edition)?;
    let (connection, edition) = (rpc.connection.clone(), rpc.edition.clone());
    let (outlet, request_id) = (rpc.outlet.clone(), rpc.id.to_owned());
    let span = rpc.span.clone();
    let stored = connection.endpoint.tasks.stored(&connection.principal, id.into(), &edition);
    Ok(Served::Later(Some(Box::pin(async move {
        let mut fields = Fields::new(&request_id, 256);
        let found = connection.endpoint.tasks.grant(wish, &stored, &edition, &mut fields).await;
        let unknown = "the `taskId` of one of your tasks; this one is unknown, or has expired.";
        let answer = match found {
            Ok(true) => Ok(fields.complete(&edition, revision)),
            Ok(false) => Err(RpcError::needs(&edition, INVALID_PARAMS, unknown)),
            Err(error) => Err(RpcError::denied(&edition, &error.of_a_lookup())),
        };
        outlet.finish(Some(answer.unwrap_or_else(|failure| {
            span.fail(failure.code);
            failure.answering(&request_id)
        })));
        drop(errand);
    }))))
}

impl Tasks {
    /// Adds the result to `fields`. Returns whether there is such a task.
    async fn grant(
        &self,
        wish: Wish,
        stored: &StoredTask,
        edition: &Edition,
        fields: &mut Fields,
    ) -> Result<bool, StoreError> {
        let here = self.running_here(stored);
        let Some(mut snapshot) = stored.load().await? else { return Ok(false) };
        let is_working = matches!(snapshot.status, Status::Working(_));
        if is_working && here.is_none() && !stored.has_lease().await? {
            snapshot = interrupt(stored, snapshot, edition).await?;
        }
        match (wish, &snapshot.status) {
            (Wish::Get, _) => {
                write_task(fields, &stored.id, &snapshot);
                return Ok(true);
            }
            (Wish::Update(replies), Status::Working(questions)) => {
                for (key, reply) in replies.iter().filter(|(key, _)| questions.contains_key(*key)) {
                    stored.answer(key, reply).await?;
                }
            }
            // A write that has begun runs to its end, and the task then says what came of it.
            (Wish::Cancel, Status::Working(_)) if stored.stop().await? => {
                let text = Denial::Cancelled.text(&edition.manifest);
                let message = Some(format!("{text} Nothing was changed."));
                stored.end(Snapshot { status: Status::Cancelled, message, ..snapshot }).await?;
            }
            _ => {}
        }
        if let Some(task) = here {
            task.wake.notify_one();
        }
        Ok(true)
    }
}

/// The answer to the call that became this task.
pub fn created(request_id: &str, id: &str, first: &Snapshot, edition: &Edition) -> Outgoing {
    let mut fields = Fields::new(request_id, 256);
    write_task(&mut fields, id, first);
    fields.field("resultType", "task").raw(edition.signature()).end()
}

fn write_task(fields: &mut Fields, id: &str, snapshot: &Snapshot) {
    let Snapshot { created, updated, expires, status, message } = snapshot;
    fields.field("taskId", id);
    match status {
        Status::Working(questions) if questions.is_empty() => fields.field("status", "working"),
        Status::Working(questions) => {
            fields.field("status", "input_required").field("inputRequests", questions)
        }
        Status::Completed(result) => fields.field("status", "completed").field("result", result),
        Status::Failed(error) => fields.field("status", "failed").field("error", error),
        Status::Cancelled => fields.field("status", "cancelled"),
    };
    if let Some(message) = message {
        fields.field("statusMessage", message);
    }
    let time = |milliseconds: u64| {
        jiff::Timestamp::from_millisecond(milliseconds as i64).unwrap_or_default().to_string()
    };
    fields
        .field("createdAt", &time(*created))
        .field("lastUpdatedAt", &time(*updated))
        .field("ttlMs", &expires.saturating_sub(*created))
        .field("pollIntervalMs", &POLL_INTERVAL_MS);
}
