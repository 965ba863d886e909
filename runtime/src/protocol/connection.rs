//! One client: its session, its calls in flight, and the questions that it has been asked.

use super::exchange::Exchange;
use super::message::{self, Incoming, same_id};
use super::revision::{Abilities, Revision};
use super::subscriptions::Subscriptions;
use super::wire::Failure;
use super::{Outlet, batch, methods};
use crate::author::context::LogLevel;
use crate::gate::Call;
use crate::server::Core;
use crate::util::{BoxFuture, lock};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tokio::sync::oneshot;
use toolcharter_common::manifest::Transport;

/// Work that ends by answering through its outlet. The transport decides where it runs.
pub type Job = BoxFuture<'static, ()>;

pub struct Connection {
    pub core: Arc<Core>,
    pub transport: Transport,
    pub principal: Arc<str>,
    pub(super) state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    /// What `initialize` agreed.
    pub session: Option<(Revision, Abilities)>,
    pub log_level: Option<LogLevel>,
    pub calls: Vec<Arc<Call<Exchange>>>,
    pub questions: BTreeMap<u64, oneshot::Sender<Value>>,
    pub questions_put: u64,
    /// No more messages will come, so no question can be answered.
    pub is_deaf: bool,
    pub subscriptions: Subscriptions,
}

impl Connection {
    pub fn new(core: Arc<Core>, transport: Transport, principal: Arc<str>) -> Arc<Self> {
        Arc::new(Self { core, transport, principal, state: Mutex::default() })
    }

    /// Takes one message. Returns whether `outlet` will be finished for it.
    pub fn receive(
        self: &Arc<Self>,
        message: Incoming,
        outlet: &Arc<dyn Outlet>,
        jobs: &mut Vec<Job>,
    ) -> bool {
        match message {
            Incoming::Request { id, method, params } => {
                let request = methods::Request {
                    connection: self,
                    id,
                    method: &method,
                    params: &params,
                    outlet,
                };
                match request.serve() {
                    Ok(methods::Served::Now(answer)) => outlet.finish(Some(answer)),
                    Ok(methods::Served::Later(job)) => jobs.extend(job),
                    Err(failure) => outlet.finish(Some(failure.answering(id))),
                }
            }
            Incoming::Invalid { id, code, reason } => {
                let failure = Failure {
                    standing: super::wire::Standing::BadRequest,
                    ..Failure::needs(&self.core, code, reason)
                };
                outlet.finish(Some(failure.answering(id)));
            }
            Incoming::Batch(messages) => return batch::receive(self, &messages, outlet, jobs),
            Incoming::Notification { method, params } => {
                if let Some(id) =
                    message::id(params.request_id).filter(|_| method == "notifications/cancelled")
                {
                    self.cancel(|own, _| same_id(own, id));
                }
                return false;
            }
            Incoming::Reply { id, result } => {
                let waiting = id
                    .trim_matches('"')
                    .parse()
                    .ok()
                    .and_then(|number| lock(&self.state).questions.remove(&number));
                if let (Some(waiting), Some(result)) = (waiting, message::parsed(result)) {
                    let _ = waiting.send(result);
                }
                return false;
            }
            Incoming::Noise => return false,
        }
        true
    }

    /// Cancels the calls and subscriptions that `chosen` picks by id and outlet.
    fn cancel(&self, chosen: impl Fn(&str, &Arc<dyn Outlet>) -> bool) {
        let mut state = lock(&self.state);
        state
            .calls
            .iter()
            .filter(|call| chosen(&call.caller.id, &call.caller.outlet))
            .for_each(|call| call.cancel());
        let ended = state.subscriptions.remove(chosen);
        drop(state);
        ended.iter().for_each(|listen| listen.outlet.finish(None));
    }

    /// The client has stopped reading `outlet`.
    pub fn hang_up(&self, outlet: &dyn Outlet) {
        self.cancel(|_, own| std::ptr::addr_eq(own.destination(), outlet));
    }

    /// No more messages will come. Calls in flight go on, and subscriptions end.
    pub fn close_input(&self) {
        let mut state = lock(&self.state);
        state.is_deaf = true;
        state.questions.clear();
        let ended = state.subscriptions.remove(|_, _| true);
        drop(state);
        ended.iter().for_each(super::subscriptions::Listen::end);
    }

    /// The client is gone.
    pub fn close(&self) {
        lock(&self.state).calls.iter().for_each(|call| call.cancel());
        self.close_input();
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.state).calls.is_empty()
    }

    pub fn has_session(&self) -> bool {
        lock(&self.state).session.is_some()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if lock(&self.state).subscriptions.is_registered {
            self.core.announcer.remove(self);
        }
    }
}
