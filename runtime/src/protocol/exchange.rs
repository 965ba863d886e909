//! A client as the caller of one call.

use super::denials::denied;
use super::message::{self, parsed};
use super::methods::RpcRequest;
use super::revision::{Abilities, Revision};
use super::rounds::Rounds;
#[cfg(feature = "tasks")]
use super::tasks;
use super::wire::{Outgoing, id_value, notification};
use super::{Connection, Edition, Outlet, questions};
use crate::call::{
    Answer, Asked, Caller, Denial, Extensions, Kind, LogLevel, Principal, Query, QueryKind,
};
use crate::telemetry::Span;
use crate::util::lock;
#[cfg(feature = "tasks")]
use crate::{
    call::{Ability, Call, Task},
    util::BoxFuture,
};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
#[cfg(feature = "tasks")]
use toolcharter_common::manifest::TaskMode;

pub struct Exchange {
    pub connection: Arc<Connection>,
    pub edition: Arc<Edition>,
    pub outlet: Arc<dyn Outlet>,
    /// As JSON.
    pub id: Box<str>,
    pub kind: Kind,
    /// The tool's or prompt's name, or the resource's URI.
    pub name: String,
    pub revision: Revision,
    abilities: Abilities,
    pub extensions: Extensions,
    span: Span,
    progress_token: Option<Box<str>>,
    /// The level that a stateless request asks for.
    log_level: Option<LogLevel>,
    state: Mutex<ExchangeState>,
    /// Once the request has been answered with one.
    #[cfg(feature = "tasks")]
    task: tokio::sync::OnceCell<Arc<tasks::Running>>,
}

struct ExchangeState {
    is_finished: bool,
    progress: Option<f64>,
    /// Under a stateless revision.
    rounds: Option<Rounds>,
    /// The numbers of the questions put to the client, under an older one.
    questions: Vec<u64>,
    /// Its place among its caller's calls in flight.
    #[cfg(feature = "http")]
    share: Option<crate::call::Share>,
}

impl Exchange {
    pub fn new(
        request: &RpcRequest,
        kind: Kind,
        name: String,
        revision: Revision,
        abilities: Abilities,
        rounds: Option<Rounds>,
    ) -> Self {
        Self {
            connection: request.connection.clone(),
            edition: request.edition.clone(),
            outlet: request.outlet.clone(),
            id: request.id.into(),
            kind,
            name,
            revision,
            abilities,
            extensions: request.extensions.clone(),
            span: request.span.clone(),
            progress_token: message::id(request.params.meta.progress_token).map(Box::from),
            log_level: parsed(request.params.meta.log_level),
            #[cfg(feature = "tasks")]
            task: Default::default(),
            state: Mutex::new(ExchangeState {
                is_finished: false,
                progress: None,
                rounds,
                questions: Vec::new(),
                #[cfg(feature = "http")]
                share: None,
            }),
        }
    }

    pub fn is_finished(&self) -> bool {
        lock(&self.state).is_finished
    }

    #[cfg(feature = "http")]
    pub fn set_share(&self, share: Option<crate::call::Share>) {
        lock(&self.state).share = share;
    }

    /// Ends the request, unless it has ended already.
    pub fn finish(&self, answer: Option<Outgoing>) {
        let mut state = lock(&self.state);
        if state.is_finished {
            return;
        }
        state.is_finished = true;
        let questions = std::mem::take(&mut state.questions);
        drop(state);
        for number in questions {
            let is_unanswered = lock(&self.connection.state).questions.remove(&number).is_some();
            if is_unanswered {
                let params = json!({ "requestId": number });
                self.outlet.send(notification("notifications/cancelled", &params));
            }
        }
        // Before the answer, on which the client may make its next call at once.
        #[cfg(feature = "http")]
        self.set_share(None);
        self.span.end();
        self.outlet.finish(answer);
        // After the answer, so that a connection is idle only once all its answers are out.
        self.connection.forget(self);
    }

    /// Ends the call with `answer`, which `denial` is the reason for if it is a refusal.
    #[cfg_attr(not(feature = "tasks"), expect(unused_variables, reason = "it is for a task"))]
    pub fn conclude(&self, answer: Outgoing, denial: Option<&Denial>) {
        #[cfg(feature = "tasks")]
        if let Some(task) = self.task.get() {
            return tasks::finish(task, answer, denial, &self.edition);
        }
        self.finish(Some(answer));
    }

    #[cfg(feature = "tasks")]
    async fn start_task(&self, call: &Arc<Call>) -> Result<(), Denial> {
        let tool = self.edition.gate.catalog.declared_tool(&self.name);
        let must_end = lock(&self.state).rounds.as_ref().is_some_and(Rounds::has_questions);
        match tool.filter(|_| self.kind == Kind::Tool).and_then(|tool| tool.task) {
            Some(_) if self.abilities.has(Ability::Tasks) && !must_end => {}
            Some(TaskMode::Required) => return Err(Denial::MissingAbility(Ability::Tasks)),
            _ => return Ok(()),
        }
        let mut created = None;
        let start = async {
            let tasks = &self.connection.endpoint.tasks;
            let (task, answer) = tasks.start(call, &self.edition, &self.id).await?;
            created = Some(answer);
            Ok::<_, Denial>(task)
        };
        self.task.get_or_try_init(|| start).await?;
        if created.is_some() {
            self.finish(created.filter(|_| !call.is_cancelled()));
        }
        Ok(())
    }

    pub fn input_required(&self) -> Outgoing {
        lock(&self.state).rounds.take().unwrap_or_default().into_outgoing(self)
    }

    fn notify(&self, method: &str, params: &Value) {
        if !lock(&self.state).is_finished {
            self.outlet.send(notification(method, params));
        }
    }

    /// Sends the question as a request of the server's own, as revisions with sessions do.
    fn ask_in_session(&self, kind: QueryKind, mut question: Value) -> Asked {
        let (sender, reply) = tokio::sync::oneshot::channel();
        if let Some(number) = self.connection.expect_reply(sender) {
            lock(&self.state).questions.push(number);
            question["jsonrpc"] = "2.0".into();
            question["id"] = number.into();
            if !self.outlet.send(question.to_string().into_bytes()) {
                lock(&self.connection.state).questions.remove(&number);
            }
        }
        waiting(kind, reply)
    }
}

/// Wherever the sender has been dropped, this ends at once without an answer.
fn waiting(kind: QueryKind, reply: tokio::sync::oneshot::Receiver<Value>) -> Asked {
    Asked::Waiting(Box::pin(async move { questions::read_answer(kind, &reply.await.ok()?) }))
}

impl Caller for Exchange {
    fn principal(&self) -> &Principal {
        &self.connection.principal
    }

    fn progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        #[cfg(feature = "tasks")]
        if let Some(task) = self.task.get() {
            return task.report(done, total, message);
        }
        let Some(token) = &self.progress_token else { return };
        let mut state = lock(&self.state);
        if state.is_finished || state.progress.is_some_and(|last| done <= last) {
            return;
        }
        state.progress = Some(done);
        let mut params = json!({ "progressToken": id_value(token), "progress": done });
        if let Some(total) = total {
            params["total"] = total.into();
        }
        if let Some(message) = message.filter(|_| self.revision >= Revision::Mar2025) {
            params["message"] = message.into();
        }
        // Sent under the lock, so that reports from two threads stay in order.
        self.outlet.send(notification("notifications/progress", &params));
    }

    fn log(&self, level: LogLevel, message: &str) {
        let of_session = || lock(&self.connection.state).log_level.or(Some(LogLevel::Info));
        let least = if self.revision.is_stateless() { self.log_level } else { of_session() };
        if least.is_some_and(|least| level >= least) {
            let logger = &self.edition.manifest.name;
            let params = json!({ "level": level, "logger": logger, "data": message });
            self.notify("notifications/message", &params);
        }
    }

    fn can_answer(&self, query: &Query) -> bool {
        if !self.abilities.has(query.ability()) {
            return false;
        }
        self.revision.is_stateless()
            || (self.outlet.streams() && questions::write_query(query, self.revision).is_some())
    }

    fn ask(&self, key: &str, query: &Query, fits: &dyn Fn(&Answer) -> bool) -> Asked {
        let question =
            questions::write_query(query, self.revision).filter(|_| self.can_answer(query));
        if let Some(rounds) = &mut lock(&self.state).rounds {
            #[cfg(feature = "tasks")]
            if let Some(task) = self.task.get() {
                return match (rounds.ask(key, query.kind(), None, fits), question) {
                    (Asked::Unable, Some(question)) => {
                        waiting(query.kind(), task.ask(key, question))
                    }
                    (asked, _) => asked,
                };
            }
            return rounds.ask(key, query.kind(), question, fits);
        }
        match question {
            Some(question) if !self.revision.is_stateless() => {
                self.ask_in_session(query.kind(), question)
            }
            _ => Asked::Unable,
        }
    }

    fn recall(&self, key: &str) -> Option<Value> {
        lock(&self.state).rounds.as_ref()?.recall(key)
    }

    fn keep(&self, key: &str, value: Value) {
        if let Some(rounds) = &mut lock(&self.state).rounds {
            rounds.keep(key, value);
        }
    }

    fn span(&self) -> &Span {
        &self.span
    }

    fn extensions(&self) -> Option<&Extensions> {
        Some(&self.extensions)
    }

    #[cfg(feature = "oauth")]
    fn report_finished(&self, link: &crate::call::Link) {
        if !self.revision.is_stateless() {
            self.notify("notifications/elicitation/complete", &json!({ "elicitationId": link.id }));
        }
    }

    fn give_up(&self, denial: Denial) {
        self.conclude(denied(self, &denial), Some(&denial));
    }

    #[cfg(feature = "tasks")]
    fn become_task<'a>(&'a self, call: &'a Arc<Call>) -> BoxFuture<'a, Result<(), Denial>> {
        Box::pin(self.start_task(call))
    }

    #[cfg(feature = "tasks")]
    fn task(&self) -> Option<&dyn Task> {
        Some(&**self.task.get()?)
    }
}
