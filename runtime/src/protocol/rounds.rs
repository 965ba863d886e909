//! Questions under a stateless revision: each round ends the request, and what the next one needs
//! travels through the client as signed state.

use super::calls::method_of;
use super::exchange::Exchange;
use super::message::{parsed, text};
use super::methods::RpcRequest;
use super::wire::{Fields, Outgoing, RpcError};
use super::{Connection, Edition, questions};
use crate::call::{Answer, Asked, Kind, QueryKind, VALIDITY};
use crate::signer::Sorted;
use crate::util::unix_milliseconds;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Default)]
pub struct Rounds {
    /// As they were sent; the state is valid only beside them.
    arguments: String,
    carried: Carried,
    replies: Map<String, Value>,
    questions: Map<String, Value>,
}

/// What `requestState` holds. Replicas of another release may read it, so its fields are a format.
#[derive(Default, Serialize, Deserialize)]
struct Carried {
    expires: u64,
    answers: Map<String, Value>,
    kept: Map<String, Value>,
}

fn now() -> u64 {
    unix_milliseconds() / 1000
}

impl Rounds {
    /// `None` where the request's state is not valid.
    pub fn resume(request: &RpcRequest, kind: Kind, name: &str) -> Result<Option<Self>, RpcError> {
        let params = request.params;
        let arguments = params.arguments.map_or("{}", |json| json.get()).into();
        let mut rounds = Self { arguments, ..Self::default() };
        if params.input_responses.is_some() {
            rounds.replies = parsed(params.input_responses)
                .ok_or_else(|| request.needs("`inputResponses` as an object."))?;
        }
        if params.request_state.is_some() {
            let opened = text(params.request_state)
                .and_then(|sealed| rounds.open(&sealed, request, kind, name));
            let Some(carried) = opened else { return Ok(None) };
            rounds.carried = carried;
        }
        Ok(Some(rounds))
    }

    fn parsed_arguments(&self) -> Value {
        serde_json::from_str(&self.arguments).unwrap_or_default()
    }

    /// `None` where the state is forged, expired or for another call.
    fn open(&self, sealed: &str, request: &RpcRequest, kind: Kind, name: &str) -> Option<Carried> {
        let RpcRequest { connection, edition, .. } = request;
        let arguments = self.parsed_arguments();
        let context = signed_context(connection, edition, kind, name, &arguments);
        let payload = connection.endpoint.signer.open(sealed, &context)?;
        serde_json::from_slice(&payload).ok().filter(|carried: &Carried| carried.expires > now())
    }

    /// `question` is `None` where the client cannot be asked it.
    pub fn ask(
        &mut self,
        key: &str,
        kind: QueryKind,
        question: Option<Value>,
        fits: &dyn Fn(&Answer) -> bool,
    ) -> Asked {
        if let Some(reply) = self.carried.answers.get(key).or(self.replies.get(key))
            && let Some(answer) = questions::read_answer(kind, reply).filter(fits)
        {
            self.carried.answers.insert(key.into(), reply.clone());
            return Asked::Answered(answer);
        }
        let Some(question) = question else { return Asked::Unable };
        self.questions.insert(key.into(), question);
        Asked::NextRound
    }

    /// Whether this round must end, for the client to answer.
    #[cfg(feature = "tasks")]
    pub fn has_questions(&self) -> bool {
        !self.questions.is_empty()
    }

    pub fn recall(&self, key: &str) -> Option<Value> {
        self.carried.kept.get(key).cloned()
    }

    pub fn keep(&mut self, key: &str, value: Value) {
        self.carried.kept.insert(key.into(), value);
    }

    /// The result that ends this round, with its questions.
    pub fn into_outgoing(mut self, exchange: &Exchange) -> Outgoing {
        let Exchange { connection, edition, id, kind, name, .. } = exchange;
        let mut fields = Fields::new(id, 1024);
        fields.field("resultType", "input_required").field("inputRequests", &self.questions);
        if !self.carried.answers.is_empty() || !self.carried.kept.is_empty() {
            self.carried.expires = now() + VALIDITY.as_secs();
            let payload = serde_json::to_vec(&self.carried).unwrap_or_default();
            let arguments = self.parsed_arguments();
            let context = signed_context(connection, edition, *kind, name, &arguments);
            fields.field("requestState", &connection.endpoint.signer.seal(&payload, &context));
        }
        fields.raw(edition.signature()).end()
    }
}

/// All that must be the same in each round of a call.
fn signed_context(
    connection: &Connection,
    edition: &Edition,
    kind: Kind,
    name: &str,
    arguments: &Value,
) -> impl Serialize {
    let Edition { manifest, settings, .. } = edition;
    let principal = connection.principal.as_str();
    (&manifest.name, Sorted(&settings.all), principal, method_of(kind), name, Sorted(arguments))
}
