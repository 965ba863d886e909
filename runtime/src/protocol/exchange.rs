//! A client as the caller of one call.

use super::calls::Kind;
use super::denials::denied;
use super::message::{self, parsed};
use super::methods::Request;
use super::revision::{Abilities, Revision};
use super::rounds::Rounds;
use super::wire::{Answer, id_value, notification};
use super::{Connection, Outlet, content};
use crate::author::context::LogLevel;
use crate::gate::{Ability, Asked, Caller, Denial, Query};
use crate::util::lock;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

pub struct Exchange {
    pub connection: Arc<Connection>,
    pub outlet: Arc<dyn Outlet>,
    /// As JSON.
    pub id: Box<str>,
    pub kind: Kind,
    /// The tool's or prompt's name, or the resource's URI.
    pub name: String,
    pub revision: Revision,
    abilities: Abilities,
    progress_token: Option<Box<str>>,
    /// The level that a stateless request asks for.
    log_level: Option<LogLevel>,
    state: Mutex<State>,
}

struct State {
    is_finished: bool,
    progress: Option<f64>,
    /// Under a stateless revision.
    rounds: Option<Rounds>,
    /// The numbers of the questions put to the client, under an older one.
    questions: Vec<u64>,
}

impl Exchange {
    pub fn new(
        request: &Request,
        kind: Kind,
        name: String,
        revision: Revision,
        abilities: Abilities,
        rounds: Option<Rounds>,
    ) -> Self {
        Self {
            connection: request.connection.clone(),
            outlet: request.outlet.clone(),
            id: request.id.into(),
            kind,
            name,
            revision,
            abilities,
            progress_token: message::id(request.params.meta.progress_token).map(Box::from),
            log_level: parsed(request.params.meta.log_level),
            state: Mutex::new(State {
                is_finished: false,
                progress: None,
                rounds,
                questions: Vec::new(),
            }),
        }
    }

    /// Ends the request, unless it has ended already.
    pub fn finish(&self, answer: Option<Answer>) {
        let mut state = lock(&self.state);
        if std::mem::replace(&mut state.is_finished, true) {
            return;
        }
        let mut questions = std::mem::take(&mut state.questions);
        drop(state);
        questions.retain(|number| lock(&self.connection.state).questions.remove(number).is_some());
        for unanswered in questions {
            self.outlet
                .send(notification("notifications/cancelled", &json!({ "requestId": unanswered })));
        }
        self.outlet.finish(answer);
        // Only now, so that a connection is idle only once all its answers are out.
        let calls = &mut lock(&self.connection.state).calls;
        if let Some(index) = calls.iter().rposition(|call| std::ptr::eq(&call.caller, self)) {
            calls.swap_remove(index);
        }
    }

    pub fn input_required(&self) -> Answer {
        lock(&self.state).rounds.take().unwrap_or_default().into_answer(self)
    }

    fn notify(&self, method: &str, params: &Value) {
        if !lock(&self.state).is_finished {
            self.outlet.send(notification(method, params));
        }
    }

    fn ask_at_once(&self, mut question: Value) -> Asked {
        let (sender, reply) = tokio::sync::oneshot::channel();
        let mut shared = lock(&self.connection.state);
        if shared.is_deaf {
            return Asked::waiting_for(reply);
        }
        shared.questions_put += 1;
        let number = shared.questions_put;
        shared.questions.insert(number, sender);
        drop(shared);
        lock(&self.state).questions.push(number);
        (question["jsonrpc"], question["id"]) = ("2.0".into(), number.into());
        if !self.outlet.send(question.to_string().into_bytes()) {
            lock(&self.connection.state).questions.remove(&number);
        }
        Asked::waiting_for(reply)
    }
}

impl Caller for Exchange {
    fn principal(&self) -> &str {
        &self.connection.principal
    }

    fn progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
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
            let logger = &self.connection.core.manifest.name;
            let params = json!({ "level": level, "logger": logger, "data": message });
            self.notify("notifications/message", &params);
        }
    }

    fn can_answer(&self, query: &Query) -> bool {
        let declared = match query.ability() {
            Ability::Forms => self.abilities.forms,
            Ability::Sampling => self.abilities.sampling,
            Ability::Roots => self.abilities.roots,
        };
        declared
            && (self.revision.is_stateless()
                || self.outlet.streams() && content::question(query, self.revision).is_some())
    }

    fn ask(&self, key: &str, query: &Query, fits: &dyn Fn(&Value) -> bool) -> Asked {
        let question = content::question(query, self.revision).filter(|_| self.can_answer(query));
        if let Some(rounds) = &mut lock(&self.state).rounds {
            return rounds.ask(key, question, fits);
        }
        question
            .filter(|_| !self.revision.is_stateless())
            .map_or(Asked::Unable, |question| self.ask_at_once(question))
    }

    fn recall(&self, key: &str) -> Option<Value> {
        lock(&self.state).rounds.as_ref()?.recall(key)
    }

    fn keep(&self, key: &str, value: Value) {
        if let Some(rounds) = &mut lock(&self.state).rounds {
            rounds.keep(key, value);
        }
    }

    fn give_up(&self, denial: Denial) {
        self.finish(Some(denied(self, &denial)));
    }
}
