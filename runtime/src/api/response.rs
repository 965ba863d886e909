//! What the API answered, and what of it may reach the caller.

use crate::author::content::ResourceContent;
use crate::gate::{Denial, UNKNOWN_OUTCOME};
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::fmt;
use std::time::{Duration, SystemTime};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::Binding;
use toolcharter_common::schema::{Id, Schemas};
use toolcharter_common::text::excerpt;
use toolcharter_common::uri_template::encode;

/// A successful answer, read whole.
pub struct Response {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

/// A failed request. `?` turns it into the refusal that a bound tool would give.
#[derive(Debug)]
pub struct Error {
    status: Option<u16>,
    /// Whether a write may have happened all the same.
    is_uncertain: bool,
    pub(crate) denial: Denial,
}

impl Error {
    /// The status, if the API answered.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    pub(super) fn unanswered(denial: Denial) -> Self {
        Self { status: None, is_uncertain: false, denial }
    }

    /// The binding's own code for the status, or else the general refusal.
    pub(crate) fn declared_in(self, binding: &Binding) -> Denial {
        let Some(code) = self.status.and_then(|status| binding.refusals.get(&status)) else {
            return self.denial;
        };
        Denial::Server {
            code: code.clone().into(),
            message: None,
            detail: self.is_uncertain.then(|| UNKNOWN_OUTCOME.into()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Some(status) => write!(f, "the API answered {status}"),
            None => f.write_str("the API gave no usable answer"),
        }
    }
}

impl std::error::Error for Error {}

fn unexpected(what: &str) -> Denial {
    Denial::built_in(BuiltIn::UpstreamError).with(format!("Its answer {what}."))
}

impl Response {
    /// The status, such as 200.
    pub fn status(&self) -> u16 {
        self.status.as_u16()
    }

    /// A header, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body, read as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let body = self.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.body);
        serde_json::from_slice(body)
            .map_err(|_| Error::unanswered(unexpected("is not the JSON that was expected")))
    }

    pub(crate) fn summary(&self) -> String {
        format!(
            "The API answered {}.",
            format!("{} {}", self.status(), self.status.canonical_reason().unwrap_or(""))
                .trim_end()
        )
    }

    pub(super) fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        let until_date = || {
            Some(
                httpdate::parse_http_date(value)
                    .ok()?
                    .duration_since(SystemTime::now())
                    .unwrap_or_default(),
            )
        };
        value.parse().ok().map(Duration::from_secs).or_else(until_date)
    }

    /// The body without what the schema does not declare.
    pub(crate) fn cut_to(&self, schemas: &Schemas, output: Id) -> Result<Value, Denial> {
        let is_json =
            self.header("content-type").is_none_or(|media_type| media_type.contains("json"));
        let as_text = Value::from(String::from_utf8_lossy(&self.body));
        let parsed = self.json::<Value>();
        if (parsed.is_err() || !is_json) && schemas.accepts(output, &as_text) {
            return Ok(as_text);
        }
        // Some APIs say "nothing" with no body at all, or with `null` for an empty list.
        if self.body.trim_ascii().is_empty() || matches!(parsed, Ok(Value::Null)) {
            let nothing = [Value::Null, json!([]), json!({})]
                .into_iter()
                .find(|nothing| schemas.accepts(output, nothing));
            return nothing.ok_or_else(|| unexpected("is empty"));
        }
        let mut value = parsed.map_err(|error| error.denial)?;
        // Before pruning too, or JSON in a string would bring its undeclared fields along.
        schemas.convert(output, &mut value);
        schemas.prune(output, &mut value);
        schemas.convert(output, &mut value);
        match schemas.problems(output, &value).first() {
            Some(problem) => {
                Err(unexpected(&format!("does not fit the declared output: {problem}")))
            }
            None => Ok(value),
        }
    }

    pub(crate) fn into_content(self, declared: Option<&str>) -> ResourceContent {
        let media_type = declared.or(self.header("content-type")).map(str::to_owned);
        let content = String::from_utf8(self.body)
            .map_or_else(|error| ResourceContent::bytes(error.as_bytes()), ResourceContent::text);
        ResourceContent { mime_type: media_type, ..content }
    }

    pub(super) fn into_success(self, writes: bool, secrets: &[String]) -> Result<Self, Error> {
        if self.status.is_success() {
            return Ok(self);
        }
        let body = self.json::<Value>().unwrap_or_default();
        let said =
            |key: &str| body[key].as_str().map(|text| excerpt(&scrubbed(text, secrets), 400));
        let is_problem = self
            .header("content-type")
            .is_some_and(|media_type| media_type.contains("problem+json"));
        let own_code =
            problem_code(&body).filter(|code| is_problem && scrubbed(code, secrets) == *code);
        let mut denial = match (own_code, self.status()) {
            (Some(code), _) => Denial::Server {
                code: code.into(),
                message: said("title").or(Some(self.summary())),
                detail: None,
            },
            (_, 401 | 403) => Denial::built_in(BuiltIn::NotPermitted).with(self.summary()),
            (_, 429) => Denial::built_in(BuiltIn::RateLimited).with(self.summary()),
            _ => Denial::built_in(BuiltIn::UpstreamError).with(self.summary()),
        };
        // What a client got wrong helps it to do better; what broke inside the API is not its business.
        if is_problem || self.status.is_client_error() {
            denial = ["detail", "message", "error"]
                .into_iter()
                .find_map(said)
                .into_iter()
                .fold(denial, Denial::with);
        }
        if let Some(pause) = self.retry_after() {
            denial = denial.with(format!("Try again in {} s.", pause.as_secs()));
        }
        let is_uncertain = writes
            && (self.status.is_server_error() && self.status() != 501
                || matches!(self.status(), 301..=303));
        Err(Error {
            status: Some(self.status()),
            is_uncertain,
            denial: if is_uncertain { denial.with(UNKNOWN_OUTCOME) } else { denial },
        })
    }
}

/// The `code` of an RFC 9457 problem, or else the last step of its `type`.
fn problem_code(problem: &Value) -> Option<String> {
    let of_type = || {
        problem["type"]
            .as_str()
            .filter(|uri| *uri != "about:blank")?
            .trim_end_matches('/')
            .rsplit(['/', '#', ':'])
            .next()
    };
    let is_code = |code: &&str| {
        (1..=64).contains(&code.len())
            && code.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    problem["code"]
        .as_str()
        .filter(is_code)
        .or_else(|| of_type().filter(is_code))
        .map(str::to_owned)
}

fn scrubbed(text: &str, secrets: &[String]) -> String {
    let spellings = secrets
        .iter()
        .filter(|secret| !secret.is_empty())
        .flat_map(|secret| [secret.clone(), encode(secret)]);
    spellings.fold(text.to_owned(), |text, secret| text.replace(&secret, "[redacted]"))
}
