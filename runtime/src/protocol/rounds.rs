//! Questions under a stateless revision: each round ends the request, and what the next one needs
//! travels through the client as signed state.

use super::calls::Kind;
use super::exchange::Exchange;
use super::message::{parsed, text};
use super::methods::Request;
use super::wire::{Answer, Failure, Fields, INVALID_PARAMS};
use crate::confirm::VALIDITY;
use crate::gate::{Asked, Denial};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::time::SystemTime;

#[derive(Default)]
pub struct Rounds {
    /// As they were sent; the state is valid only beside them.
    arguments: String,
    carried: Carried,
    replies: Map<String, Value>,
    questions: Map<String, Value>,
}

#[derive(Default, Serialize, Deserialize)]
struct Carried {
    expires: u64,
    answers: Map<String, Value>,
    kept: Map<String, Value>,
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

impl Rounds {
    pub fn resume(request: &Request, kind: Kind, name: &str) -> Result<Self, Failure> {
        let (core, params) = (request.core(), request.params);
        let arguments = params.arguments.map_or("{}", |json| json.get()).into();
        let mut rounds = Self { arguments, ..Self::default() };
        if params.input_responses.is_some() {
            rounds.replies = parsed(params.input_responses)
                .ok_or_else(|| request.needs("`inputResponses` as an object."))?;
        }
        if params.request_state.is_some() {
            let context = rounds.context(request.connection, kind, name);
            let opened = text(params.request_state)
                .and_then(|sealed| core.confirmations.signer.open(&sealed, &context));
            let carried =
                opened.and_then(|payload| serde_json::from_slice::<Carried>(&payload).ok());
            rounds.carried =
                carried.filter(|carried| carried.expires > now()).ok_or_else(|| {
                    crate::log::write(
                        crate::log::Level::Info,
                        format_args!("outcome=needs_confirmation event=bad_request_state"),
                    );
                    Failure { code: INVALID_PARAMS, ..Failure::denied(core, &Denial::BadState) }
                })?;
        }
        Ok(rounds)
    }

    fn context(&self, connection: &super::Connection, kind: Kind, name: &str) -> Value {
        let (core, arguments) =
            (&connection.core, serde_json::from_str::<Value>(&self.arguments).unwrap_or_default());
        json!([
            core.manifest.name,
            core.settings.all,
            *connection.principal,
            kind.method(),
            name,
            arguments
        ])
    }

    /// `question` is `None` where the client cannot be asked it.
    pub fn ask(
        &mut self,
        key: &str,
        question: Option<Value>,
        fits: &dyn Fn(&Value) -> bool,
    ) -> Asked {
        if let Some(reply) = self
            .carried
            .answers
            .get(key)
            .or(self.replies.get(key))
            .filter(|reply| fits(reply))
            .cloned()
        {
            self.carried.answers.insert(key.into(), reply.clone());
            return Asked::Answered(reply);
        }
        let Some(question) = question else { return Asked::Unable };
        self.questions.insert(key.into(), question);
        Asked::NextRound
    }

    pub fn recall(&self, key: &str) -> Option<Value> {
        self.carried.kept.get(key).cloned()
    }

    pub fn keep(&mut self, key: &str, value: Value) {
        self.carried.kept.insert(key.into(), value);
    }

    pub fn into_answer(mut self, exchange: &Exchange) -> Answer {
        let (core, mut fields) = (&exchange.connection.core, Fields::new(&exchange.id, 1024));
        fields.field("resultType", "input_required").field("inputRequests", &self.questions);
        if !self.carried.answers.is_empty() || !self.carried.kept.is_empty() {
            self.carried.expires = now() + VALIDITY.as_secs();
            let payload = serde_json::to_vec(&self.carried).unwrap_or_default();
            fields.field(
                "requestState",
                &core.confirmations.signer.seal(
                    &payload,
                    &self.context(&exchange.connection, exchange.kind, &exchange.name),
                ),
            );
        }
        fields.raw(core.prepared_answers.signature(core)).end()
    }
}
