//! What a handler can do besides return.

use super::Services;
use crate::call::{Announcer, Call, Content, Identity, LogLevel, Stop};
use crate::redact::Redactor;
use crate::util::lock;
use crate::values::Secret;
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

/// One call, as its handler sees it. Clones refer to the same call.
#[derive(Clone)]
pub struct Context {
    pub(super) call: Arc<Call>,
    pub(super) services: Arc<Services>,
}

/// The [`Context`] of a handler that only reads, which may also [ask](Self::ask) the client.
///
/// A writing handler may not: under revision 2026-07-28, a question runs the handler again.
#[derive(Clone)]
pub struct ReadContext(pub(super) Context);

impl Deref for ReadContext {
    type Target = Context;
    fn deref(&self) -> &Context {
        &self.0
    }
}

/// What a completion handler is asked.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Completing {
    /// What has been typed so far.
    pub value: String,
    /// The other arguments or variables that are filled in already.
    pub others: BTreeMap<String, String>,
}

impl Context {
    /// Who made the call.
    pub fn caller(&self) -> Identity<'_> {
        Identity(&self.call)
    }

    /// The caller's own value of a `per_caller` setting. `None` for any other name, and for an
    /// optional one that they have not given.
    pub fn caller_setting(&self, name: &str) -> Option<Secret> {
        self.services.manifest.per_caller_settings().find(|setting| setting.name == name)?;
        self.call.settings(&self.services.settings).all[name].as_str().map(Secret::from)
    }

    pub(super) fn redactor(&self) -> Cow<'_, Arc<Redactor>> {
        self.call.redactor(&self.services.redactor)
    }

    /// Reports progress, if the client asked for it. A `done` that is no higher than the last one
    /// is dropped.
    pub fn progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        if !self.is_cancelled() && done.is_finite() {
            let total = total.filter(|total| total.is_finite());
            let redactor = self.redactor();
            let message = message.map(|message| redactor.redacted(message));
            self.call.caller.progress(done, total, message.as_deref());
        }
    }

    /// Logs to the client, if it asked for messages of this level.
    pub fn log(&self, level: LogLevel, message: &str) {
        if !self.is_cancelled() {
            self.call.caller.log(level, &self.redactor().redacted(message));
        }
    }

    /// Whether nobody waits for the result any more: the call was cancelled, or timed out.
    pub fn is_cancelled(&self) -> bool {
        self.call.stopped_by(Stop::ALL).is_some()
    }

    /// Resolves once [`Self::is_cancelled`] holds. A reading handler is dropped at its next pause
    /// after that. A writing one runs on, within the call's time limit.
    pub async fn cancelled(&self) {
        self.call.until_stopped_by(Stop::ALL).await;
    }

    /// Runs work that blocks or computes on a thread of its own. It cannot be stopped from outside,
    /// so long work should look at [`Self::is_cancelled`].
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> T {
        let cx = self.clone();
        match tokio::task::spawn_blocking(move || work(&cx))
            .await
            .map_err(|error| error.try_into_panic())
        {
            Ok(value) => value,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and drops this call too.
            Err(Err(_)) => std::future::pending().await,
        }
    }

    /// Adds an image, a link or other content to a tool's result, after its output. It is dropped
    /// if the handler refuses, or is no tool's.
    pub fn attach(&self, content: Content) {
        lock(&self.call.attachments).push(content);
    }

    /// A value that the embedding app has put into the request's extensions, such as the user that
    /// its middleware found.
    #[cfg(feature = "http")]
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.call.extension()
    }

    /// For a tool with `task: from_handler`: answers the request with a task, and goes on within it.
    ///
    /// Returns whether the call is a task now. It stays a plain call if the client lacks the
    /// extension, or if the task cannot be stored.
    #[cfg(feature = "tasks")]
    pub async fn become_task(&self) -> bool {
        self.call.caller.become_task(&self.call).await.is_ok() && self.call.caller.task().is_some()
    }

    /// Announces changed resources.
    pub fn announcer(&self) -> &Announcer {
        &self.services.announcer
    }

    /// The client for the API in `server.yaml`.
    #[cfg(feature = "api")]
    pub fn api(&self) -> crate::sources::http::client::Client<'_> {
        crate::sources::http::client::Client::new(self.services.upstream.as_deref(), &self.call)
    }
}
