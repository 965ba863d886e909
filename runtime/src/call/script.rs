//! An example's stand-in for the API: the requests that it expects, in order, and their answers.

use crate::util::{as_text, includes, lock};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Mutex;
use toolcharter_common::manifest::{CannedAnswer, ExpectedRequest};
use toolcharter_common::text::excerpt;

/// Previews and retries repeat a read. Past this, a step waits for an answer that never comes.
const MOST_REPEATS: usize = 20;

pub struct Script {
    expected: Vec<ExpectedRequest>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// How often each request so far has come again.
    repeats: Vec<usize>,
    first_departure: Option<String>,
}

/// A request that was about to be sent, in the form of an [`ExpectedRequest`].
pub struct SentRequest {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, Vec<String>>,
    pub headers: BTreeMap<String, String>,
    pub body: SentBody,
    pub writes: bool,
}

#[cfg_attr(not(feature = "api"), expect(dead_code, reason = "only the API client sends"))]
pub enum SentBody {
    Json(Value),
    /// Of a form, or the parts of a multipart body.
    Fields(BTreeMap<String, Vec<String>>),
    Text(String),
}

impl Script {
    pub fn new(expected: Vec<ExpectedRequest>) -> Self {
        Self { expected, progress: Mutex::default() }
    }

    /// `None` for a request that departs from the script. `redact` takes secrets out of the report.
    #[cfg_attr(not(feature = "api"), expect(dead_code, reason = "only the API client sends"))]
    pub fn answer(
        &self,
        sent: &SentRequest,
        redact: &dyn Fn(&str) -> String,
    ) -> Option<&CannedAnswer> {
        let mut progress = lock(&self.progress);
        let position = progress.repeats.len();
        let next = self.expected.get(position);
        let difference = next.map(|next| (next, sent.difference_from(next)));
        if let Some((next, None)) = difference {
            progress.repeats.push(0);
            return Some(&next.answer);
        }
        let is_repeated =
            |earlier: &ExpectedRequest| !sent.writes && sent.difference_from(earlier).is_none();
        let earlier = self.expected[..position].iter().rposition(is_repeated);
        if let Some(index) = earlier.filter(|index| progress.repeats[*index] < MOST_REPEATS) {
            progress.repeats[index] += 1;
            return Some(&self.expected[index].answer);
        }
        let (number, line) = (position + 1, format!("{} {}", sent.method, sent.path));
        let departure = match (earlier, difference) {
            (Some(_), _) => format!("{line} was repeated more than {MOST_REPEATS} times"),
            (None, Some((_, Some(difference)))) => format!("request {number}: {difference}"),
            (None, _) => format!("expected no request {number}, but got {line}"),
        };
        progress.first_departure.get_or_insert(excerpt(&redact(&departure), 1200).to_string());
        None
    }

    /// The first request that was not as expected.
    pub fn departure(&self) -> Option<String> {
        lock(&self.progress).first_departure.clone()
    }

    /// The first expected request that never came.
    pub fn unsent(&self) -> Option<String> {
        let position = lock(&self.progress).repeats.len();
        let ExpectedRequest { method, path, .. } = self.expected.get(position)?;
        Some(format!("request {}: expected {method} {path}, but it was not sent", position + 1))
    }
}

impl SentRequest {
    fn difference_from(&self, expected: &ExpectedRequest) -> Option<String> {
        let Self { method, path, .. } = self;
        if (method, path) != (&expected.method, &expected.path) {
            return Some(format!(
                "expected {} {}, but got {method} {path}",
                expected.method, expected.path
            ));
        }
        for (name, values) in &expected.query {
            let sent = self.query.get(name).map_or(&[][..], Vec::as_slice);
            if sent != values {
                return Some(format!(
                    "expected the parameter `{name}` as {values:?}, but got {sent:?}"
                ));
            }
        }
        for (name, value) in &expected.headers {
            let sent = self.headers.get(name);
            if sent != Some(value) {
                let sent = sent.map_or("none".into(), |sent| format!("{sent:?}"));
                return Some(format!("expected the header `{name}` as {value:?}, but got {sent}"));
            }
        }
        let body = expected.body.as_ref().filter(|body| !self.body.includes(body))?;
        Some(format!("expected a body that includes {body}, but got {}", self.body.shown()))
    }
}

impl SentBody {
    fn includes(&self, expected: &Value) -> bool {
        // A field has no type on the wire.
        match (self, expected) {
            (Self::Json(sent), _) => includes(sent, expected),
            (Self::Text(sent), _) => *sent == as_text(expected),
            (Self::Fields(sent), Value::Object(fields)) => fields.iter().all(|(name, value)| {
                let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                sent.get(name).into_iter().flatten().cloned().eq(values.iter().map(as_text))
            }),
            (Self::Fields(_), _) => false,
        }
    }

    fn shown(&self) -> String {
        match self {
            Self::Json(sent) => sent.to_string(),
            Self::Fields(sent) => format!("the fields {sent:?}"),
            Self::Text(sent) if sent.is_empty() => "none".into(),
            Self::Text(sent) => format!("{sent:?}"),
        }
    }
}
