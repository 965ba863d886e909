//! Batches, which only revision 2025-03-26 has.

use super::message::{Incoming, salvage_id};
use super::revision::Revision;
use super::wire::{Answer, Failure, INVALID_REQUEST};
use super::{Connection, Job, Outlet};
use crate::gate::Denial;
use crate::server::Core;
use crate::util::lock;
use serde_json::value::RawValue;
use std::sync::{Arc, Mutex};

pub fn receive(
    connection: &Arc<Connection>,
    messages: &[&RawValue],
    outlet: &Arc<dyn Outlet>,
    jobs: &mut Vec<Job>,
) -> bool {
    let (core, revision) =
        (&connection.core, lock(&connection.state).session.map(|(revision, _)| revision));
    let most = core.manifest.limits.calls_in_flight;
    let fault = match messages.len() {
        _ if revision != Some(Revision::Mar2025) => {
            Some("one message at a time: only revision 2025-03-26 has batches.".into())
        }
        0 => Some("a batch with at least one message.".into()),
        count => (count > most)
            .then(|| format!("a smaller batch: the limit `calls_in_flight` is {most}.")),
    };
    if let Some(fault) = fault {
        outlet.finish(Some(Failure::needs(core, INVALID_REQUEST, &fault).answering("null")));
        return true;
    }
    let members = messages.iter().map(|message| match Incoming::parse(message.get().as_bytes()) {
        Incoming::Batch(_) => {
            Incoming::Invalid { id: "null", code: INVALID_REQUEST, reason: "a JSON-RPC object." }
        }
        Incoming::Request { id, method, .. } if method == "initialize" => {
            Incoming::Invalid { id, code: INVALID_REQUEST, reason: "`initialize` outside a batch." }
        }
        message => message,
    });
    let members: Vec<_> = members.collect();
    let due = members
        .iter()
        .filter(|member| matches!(member, Incoming::Request { .. } | Incoming::Invalid { .. }))
        .count();
    let collector: Arc<dyn Outlet> = Arc::new(Collector {
        core: core.clone(),
        outlet: outlet.clone(),
        gathered: Mutex::new((due, Vec::new())),
    });
    for member in members {
        connection.receive(member, &collector, jobs);
    }
    due > 0
}

/// Gathers the answers into one.
struct Collector {
    core: Arc<Core>,
    outlet: Arc<dyn Outlet>,
    /// How many are still due, and the unclosed array of the others.
    gathered: Mutex<(usize, Vec<u8>)>,
}

impl Outlet for Collector {
    fn finish(&self, answer: Option<Answer>) {
        let mut gathered = lock(&self.gathered);
        let (due, bytes) = &mut *gathered;
        if let Some(mut answer) = answer.map(Answer::into_bytes) {
            let most = self.core.manifest.limits.message_bytes;
            if bytes.len() + answer.len() > most {
                let failure = Failure::denied(
                    &self.core,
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
            self.outlet
                .finish((!bytes.is_empty()).then(|| Answer::served([bytes, vec![b']']].concat())));
        }
    }

    fn send(&self, message: Vec<u8>) -> bool {
        self.outlet.send(message)
    }

    fn streams(&self) -> bool {
        self.outlet.streams()
    }

    fn destination(&self) -> *const () {
        self.outlet.destination()
    }
}
