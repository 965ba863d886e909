//! Batches, which only revision 2025-03-26 has.

use super::Edition;
use super::message::{Incoming, salvage_id};
use super::revision::Revision;
use super::wire::{INVALID_REQUEST, Outgoing, RpcError};
use super::{Connection, Job, Outlet};
use crate::call::{Denial, Extensions};
use crate::util::lock;
use serde_json::value::RawValue;
use std::sync::{Arc, Mutex};

/// Returns whether `outlet` will be finished for the batch.
pub fn receive(
    connection: &Arc<Connection>,
    edition: &Arc<Edition>,
    messages: &[&RawValue],
    extensions: &Extensions,
    outlet: &Arc<dyn Outlet>,
    jobs: &mut Vec<Job>,
) -> bool {
    if let Err(wanted) = check(connection, edition, messages.len()) {
        outlet.finish(Some(RpcError::needs(edition, INVALID_REQUEST, &wanted).answering("null")));
        return true;
    }
    let members =
        messages.iter().map(|json| match Incoming::parse(json.get().as_bytes(), edition) {
            Incoming::Batch(_) => Incoming::invalid("null", INVALID_REQUEST, "a JSON-RPC object."),
            Incoming::Request { id, method, .. } if method == "initialize" => {
                Incoming::invalid(id, INVALID_REQUEST, "`initialize` outside a batch.")
            }
            message => message,
        });
    let members: Vec<_> = members.collect();
    let due = members
        .iter()
        .filter(|member| matches!(member, Incoming::Request { .. } | Incoming::Invalid { .. }))
        .count();
    let collector: Arc<dyn Outlet> = Arc::new(Collector {
        edition: edition.clone(),
        outlet: outlet.clone(),
        gathered: Mutex::new(Collected { due, bytes: Vec::new() }),
    });
    for member in members {
        connection.receive(member, extensions, edition, &collector, jobs);
    }
    due > 0
}

/// The error says what the client has to send instead.
fn check(connection: &Connection, edition: &Edition, count: usize) -> Result<(), String> {
    let most = edition.manifest.limits.calls_in_flight;
    if !matches!(lock(&connection.state).session, Some((Revision::Mar2025, _))) {
        Err("one message at a time: only revision 2025-03-26 has batches.".into())
    } else if count == 0 {
        Err("a batch with at least one message.".into())
    } else if count > most {
        Err(format!("a smaller batch: the limit `calls_in_flight` is {most}."))
    } else {
        Ok(())
    }
}

/// Gathers the answers into one.
struct Collector {
    edition: Arc<Edition>,
    outlet: Arc<dyn Outlet>,
    gathered: Mutex<Collected>,
}

struct Collected {
    /// How many answers are still to come.
    due: usize,
    /// The others, as a JSON array without its closing bracket.
    bytes: Vec<u8>,
}

impl Outlet for Collector {
    fn finish(&self, answer: Option<Outgoing>) {
        let mut gathered = lock(&self.gathered);
        let Collected { due, bytes } = &mut *gathered;
        if let Some(mut answer) = answer.map(Outgoing::into_bytes) {
            let most = self.edition.manifest.limits.message_bytes;
            if bytes.len() + answer.len() > most {
                let failure = RpcError::denied(
                    &self.edition,
                    &Denial::too_large("message_bytes", most).with("The call itself has run."),
                );
                answer = failure.answering(salvage_id(&answer, &[]).unwrap_or("null")).into_bytes();
            }
            bytes.push(if bytes.is_empty() { b'[' } else { b',' });
            bytes.append(&mut answer);
        }
        *due -= 1;
        if *due == 0 {
            let bytes = std::mem::take(bytes);
            self.outlet.finish(
                (!bytes.is_empty()).then(|| Outgoing::served([bytes, vec![b']']].concat())),
            );
        }
    }

    fn send(&self, message: Vec<u8>) -> bool {
        self.outlet.send(message)
    }

    fn streams(&self) -> bool {
        self.outlet.streams()
    }

    #[cfg(feature = "http")]
    fn destination(&self) -> *const () {
        self.outlet.destination()
    }
}
