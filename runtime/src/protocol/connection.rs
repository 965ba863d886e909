//! One client: its session, its calls in flight, and the questions that it has been asked.

use super::exchange::Exchange;
use super::message::{self, Incoming, same_id};
use super::revision::{Abilities, Revision};
use super::subscriptions::Subscriptions;
use super::wire::{RpcError, Verdict};
use super::{Edition, Endpoint, Outlet, batch, methods};
use crate::call::{Call, Caller, Extensions, LogLevel, Principal, Stop};
use crate::util::{BoxFuture, lock};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tokio::sync::oneshot;
use toolcharter_common::manifest::Transport;

/// Work that ends by answering through its outlet. The transport decides where it runs.
pub type Job = BoxFuture<'static, ()>;

/// How many times `calls_in_flight` a connection may hold, counting the calls that are cancelled or
/// answered but have not been cleared away yet.
const LINGERING_FACTOR: usize = 8;

pub struct Connection {
    pub endpoint: Arc<Endpoint>,
    pub transport: Transport,
    pub principal: Principal,
    #[cfg(feature = "http")]
    is_for_one_request: bool,
    pub(super) state: Mutex<ConnectionState>,
}

#[derive(Default)]
pub(super) struct ConnectionState {
    /// What `initialize` agreed.
    pub session: Option<(Revision, Abilities)>,
    #[cfg(feature = "otel")]
    pub session_began: Option<std::time::Instant>,
    pub log_level: Option<LogLevel>,
    calls: Vec<Arc<Call<Exchange>>>,
    /// Requests about tasks that have not been answered yet.
    errands: usize,
    /// The questions that wait for the client's reply, by their id.
    pub questions: BTreeMap<u64, oneshot::Sender<Value>>,
    questions_put: u64,
    /// No more messages will come, so no question can be answered.
    is_input_closed: bool,
    pub subscriptions: Subscriptions,
}

impl Connection {
    pub fn new(endpoint: Arc<Endpoint>, transport: Transport, principal: Principal) -> Arc<Self> {
        Arc::new(Self {
            endpoint,
            transport,
            principal,
            #[cfg(feature = "http")]
            is_for_one_request: false,
            state: Mutex::default(),
        })
    }

    /// For one request that stands alone, as on HTTP without a session.
    #[cfg(feature = "http")]
    pub fn for_one_request(endpoint: Arc<Endpoint>, principal: Principal) -> Arc<Self> {
        let transport = Transport::Http;
        Arc::new(Self {
            endpoint,
            transport,
            principal,
            is_for_one_request: true,
            state: Mutex::default(),
        })
    }

    /// Takes one message, for `edition` to answer. Returns whether `outlet` will be finished for it.
    pub fn receive(
        self: &Arc<Self>,
        message: Incoming,
        extensions: &Extensions,
        edition: &Arc<Edition>,
        outlet: &Arc<dyn Outlet>,
        jobs: &mut Vec<Job>,
    ) -> bool {
        match message {
            Incoming::Request { id, method, params } => {
                let request = methods::RpcRequest {
                    connection: self,
                    edition,
                    id,
                    method: &method,
                    params: &params,
                    outlet,
                    extensions,
                    #[cfg(feature = "otel")]
                    span: self.span(&method, Some(id), &params, extensions),
                    #[cfg(not(feature = "otel"))]
                    span: crate::telemetry::Span::NONE,
                };
                match request.serve() {
                    Ok(methods::Served::Now(answer)) => outlet.finish(Some(answer)),
                    Ok(methods::Served::Later(job)) => jobs.extend(job),
                    Err(failure) => {
                        request.span.fail(failure.code);
                        outlet.finish(Some(failure.answering(id)));
                    }
                }
            }
            Incoming::Invalid { id, code, reason } => {
                let failure = RpcError {
                    verdict: Verdict::BadRequest,
                    ..RpcError::needs(edition, code, &reason)
                };
                outlet.finish(Some(failure.answering(id)));
            }
            Incoming::Batch(messages) => {
                return batch::receive(self, edition, &messages, extensions, outlet, jobs);
            }
            Incoming::Notification { method, params } => {
                #[cfg(feature = "otel")]
                let _span = self.span(&method, None, &params, extensions);
                if method == "notifications/cancelled"
                    && let Some(id) = message::id(params.request_id)
                {
                    self.cancel(|own, _| same_id(own, id), |_| true);
                }
                return false;
            }
            Incoming::Reply { id, result } => {
                self.take_reply(id, result);
                return false;
            }
            Incoming::Noise => return false,
        }
        true
    }

    /// Puts a call in flight. `false` where the limit `calls_in_flight` is reached.
    pub(super) fn admit(&self, call: &Arc<Call<Exchange>>) -> bool {
        let most = call.caller.edition.manifest.limits.calls_in_flight;
        let mut state = lock(&self.state);
        if !state.has_room_for_a_call(most) {
            return false;
        }
        // A caller with a name gains nothing by opening more sessions.
        #[cfg(feature = "http")]
        if self.is_for_one_request || self.principal.name().is_some() {
            let Some(share) = self.endpoint.calls_in_flight.take(&self.principal, most) else {
                return false;
            };
            call.caller.set_share(Some(share));
        }
        state.calls.push(call.clone());
        true
    }

    /// Counts a request that is answered later but is no call, until the result is dropped.
    #[cfg(feature = "tasks")]
    pub(super) fn errand(
        self: &Arc<Self>,
        edition: &Edition,
    ) -> Result<impl Send + use<>, RpcError> {
        struct Errand(Arc<Connection>);
        impl Drop for Errand {
            fn drop(&mut self) {
                lock(&self.0.state).errands -= 1;
            }
        }
        let (mut state, most) = (lock(&self.state), edition.manifest.limits.calls_in_flight);
        if state.errands >= most.saturating_mul(LINGERING_FACTOR) {
            return Err(RpcError::denied(
                edition,
                &crate::call::Denial::limited("calls_in_flight", most),
            ));
        }
        state.errands += 1;
        Ok(Errand(self.clone()))
    }

    /// Clears away a call that has been answered.
    pub(super) fn forget(&self, exchange: &Exchange) {
        let calls = &mut lock(&self.state).calls;
        if let Some(index) = calls.iter().rposition(|call| std::ptr::eq(&call.caller, exchange)) {
            calls.swap_remove(index);
        }
    }

    /// The id for a question whose reply goes to `sender`. `None` where no reply can come.
    pub(super) fn expect_reply(&self, sender: oneshot::Sender<Value>) -> Option<u64> {
        let mut state = lock(&self.state);
        if state.is_input_closed {
            return None;
        }
        state.questions_put += 1;
        let number = state.questions_put;
        state.questions.insert(number, sender);
        Some(number)
    }

    fn take_reply(&self, id: &str, result: message::Raw) {
        // Some clients turn a numeric id into a string.
        let Ok(number) = id.trim_matches('"').parse() else { return };
        let waiting = lock(&self.state).questions.remove(&number);
        if let (Some(waiting), Some(result)) = (waiting, message::parsed(result)) {
            // The call may have ended meanwhile.
            let _ = waiting.send(result);
        }
    }

    /// Cancels the calls and subscriptions that `chosen` picks by id and outlet. Of the calls, it
    /// cancels only those under a revision for which that `applies`.
    fn cancel(
        &self,
        chosen: impl Fn(&str, &Arc<dyn Outlet>) -> bool,
        applies: fn(Revision) -> bool,
    ) {
        let mut state = lock(&self.state);
        for call in state.unanswered_calls() {
            if applies(call.caller.revision) && chosen(&call.caller.id, &call.caller.outlet) {
                call.stop(Stop::Cancelled);
                // The client may make its next call at once. A session bounds those that linger.
                #[cfg(feature = "http")]
                if !self.is_for_one_request && !call.is_writing() {
                    call.caller.set_share(None);
                }
            }
        }
        let ended = state.subscriptions.remove(chosen);
        drop(state);
        for listen in ended {
            listen.outlet.finish(None);
        }
    }

    /// The client has stopped reading `outlet`. With sessions that may be the network's doing, and
    /// only a notification cancels a call.
    #[cfg(feature = "http")]
    pub fn hang_up(&self, outlet: &dyn Outlet) {
        self.cancel(|_, own| std::ptr::addr_eq(own.destination(), outlet), Revision::is_stateless);
    }

    /// No more messages will come. Calls in flight go on, and subscriptions end.
    pub fn close_input(&self) {
        #[cfg(feature = "otel")]
        self.record_session();
        let mut state = lock(&self.state);
        state.is_input_closed = true;
        state.questions.clear();
        let ended = state.subscriptions.remove(|_, _| true);
        drop(state);
        for listen in ended {
            listen.end();
        }
    }

    /// The client is gone.
    #[cfg(feature = "http")]
    pub fn close(&self) {
        for call in lock(&self.state).unanswered_calls() {
            call.stop(Stop::Cancelled);
        }
        self.close_input();
    }

    /// The server is stopping. Only the writes that have begun are still answered.
    pub fn close_but_for_writes(&self) {
        for call in lock(&self.state).unanswered_calls() {
            if !call.is_writing() {
                call.stop(Stop::Cancelled);
            }
        }
        self.close_input();
    }

    pub fn is_idle(&self) -> bool {
        let state = lock(&self.state);
        state.calls.is_empty() && state.errands == 0
    }

    #[cfg(feature = "http")]
    pub fn has_session(&self) -> bool {
        lock(&self.state).session.is_some()
    }
}

impl ConnectionState {
    /// A task is no longer its connection's to cancel.
    fn unanswered_calls(&self) -> impl Iterator<Item = &Arc<Call<Exchange>>> {
        self.calls.iter().filter(|call| call.caller.task().is_none())
    }

    fn has_room_for_a_call(&self, most: usize) -> bool {
        // The client takes a call for over once it is cancelled or answered, and may at once make
        // another. Only a write runs on after that.
        let is_in_flight = |call: &&Arc<Call<Exchange>>| {
            !call.caller.is_finished() && (!call.is_cancelled() || call.is_writing())
        };
        self.calls.len() < most
            || (self.calls.len() < most.saturating_mul(LINGERING_FACTOR)
                && self.calls.iter().filter(is_in_flight).count() < most)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        #[cfg(feature = "otel")]
        self.record_session();
        if lock(&self.state).subscriptions.is_registered {
            self.endpoint.announcer.remove(self);
        }
    }
}
