//! What telemetry learns from a message.

use super::Connection;
use super::message::{Params, text};
use crate::call::Extensions;
use crate::telemetry::{Opening, Parent, Span};
use toolcharter_common::manifest::Transport;

/// All that a client may send, in any revision.
const METHODS: [&str; 22] = [
    "completion/complete",
    "initialize",
    "logging/setLevel",
    "notifications/cancelled",
    "notifications/initialized",
    "notifications/progress",
    "notifications/roots/list_changed",
    "ping",
    "prompts/get",
    "prompts/list",
    "resources/list",
    "resources/read",
    "resources/subscribe",
    "resources/templates/list",
    "resources/unsubscribe",
    "server/discover",
    "subscriptions/listen",
    "tasks/cancel",
    "tasks/get",
    "tasks/update",
    "tools/call",
    "tools/list",
];
/// A longer id is left out, so that a client cannot fill the collector with text.
const LONGEST_ID: usize = 64;

impl Connection {
    /// `id` is JSON. The trace in `_meta` comes before that of an HTTP request, which may carry
    /// several messages.
    pub(super) fn span(
        &self,
        method: &str,
        id: Option<&str>,
        params: &Params,
        extensions: &Extensions,
    ) -> Span {
        Span::of_message(|| {
            let in_meta = text(params.meta.traceparent).map(|traceparent| Parent {
                traceparent: traceparent.into(),
                tracestate: text(params.meta.tracestate).map(Into::into),
            });
            Opening {
                method: METHODS.into_iter().find(|known| *known == method),
                request_id: id
                    .filter(|id| id.len() <= LONGEST_ID)
                    .map(|id| id.trim_matches('"').into()),
                is_on_stdio: self.transport == Transport::Stdio,
                parent: in_meta.or_else(|| extensions.trace.as_deref().cloned()),
            }
        })
    }

    /// Once, when a session has ended.
    pub(super) fn record_session(&self) {
        let mut state = crate::util::lock(&self.state);
        if let Some(((revision, _), began)) = state.session.zip(state.session_began.take()) {
            crate::telemetry::record_session(
                began.elapsed(),
                revision.name(),
                self.transport == Transport::Stdio,
            );
        }
    }
}
