//! A request to the API: built so that values stay values, and sent with care for its effect.

use super::response::{Error, Response};
use crate::gate::{Call, Denial, UNKNOWN_OUTCOME};
use crate::log::{self, Level};
use crate::server::Core;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Method, Url};
use serde_json::Value;
use std::time::Duration;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::schema::Problem;
use toolcharter_common::uri_template::{encode, encode_path};

const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// A longer `Retry-After` is passed on to the caller, and not waited out.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const MOST_REDIRECTS: usize = 5;

pub struct Prepared {
    method: Method,
    url: Url,
    headers: HeaderMap,
    body: Option<String>,
    writes: bool,
    /// What no refusal may repeat, should the API echo it.
    secrets: Vec<String>,
}

/// A value as text: a list with commas between its items, and an object as JSON.
pub fn scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(scalar).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// The fields of an object as parameters: a list repeats its key, and nesting gives `key[inner]`.
pub fn pairs(fields: &Value) -> Vec<(String, String)> {
    fn add(key: String, value: &Value, all: &mut Vec<(String, String)>) {
        match value {
            Value::Null => {}
            Value::Object(entries) => {
                entries.iter().for_each(|(inner, value)| add(format!("{key}[{inner}]"), value, all))
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    add(
                        if item.is_object() { format!("{key}[{index}]") } else { key.clone() },
                        item,
                        all,
                    );
                }
            }
            other => all.push((key, scalar(other))),
        }
    }
    let mut all = Vec::new();
    fields
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| add(key.clone(), value, &mut all));
    all
}

fn encoded(pairs: &[(String, String)]) -> String {
    pairs
        .iter()
        .map(|(key, value)| format!("{}={}", encode(key), encode(value)))
        .collect::<Vec<_>>()
        .join("&")
}

pub fn header_value(value: &Value) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(scalar(value)).ok()?;
    value.set_sensitive(true);
    Some(value)
}

/// Encodes a value for a path. Dots are refused even behind an encoded slash, since some servers
/// decode before they resolve.
pub fn path_value(field: &str, text: &str, keeps_slashes: bool) -> Result<String, Denial> {
    if text.is_empty()
        || text
            .split(['/', '\\'])
            .any(|step| matches!(step, "." | "..") || keeps_slashes && step.is_empty())
    {
        return Err(Denial::Input(vec![Problem::new(
            field,
            "must not be empty, `.` or `..`, nor have such a step: it is part of a path",
        )]));
    }
    Ok(if keeps_slashes { encode_path(text) } else { encode(text) })
}

fn upstream(reason: impl Into<String>) -> Denial {
    Denial::built_in(BuiltIn::UpstreamError).with(reason)
}

impl Prepared {
    /// `path` is encoded already.
    pub fn new(core: &Core, method: &str, path: &str, writes: bool) -> Result<Self, Denial> {
        let misconfigured =
            || Denial::built_in(BuiltIn::InternalError).with("Its spec names no usable API.");
        let api = core.api.as_ref().ok_or_else(misconfigured)?;
        let url = Url::parse(&format!("{}{path}", api.base)).map_err(|_| misconfigured())?;
        let method = Method::from_bytes(method.as_bytes()).map_err(|_| misconfigured())?;
        let secrets = core
            .settings
            .secrets
            .iter()
            .cloned()
            .chain(url.password().map(str::to_owned))
            .collect();
        let mut request =
            Self { method, url, headers: api.headers.clone(), body: None, writes, secrets };
        request.append_to_query(&api.query);
        Ok(request)
    }

    pub fn hide(&mut self, secrets: Vec<Value>) {
        self.secrets
            .extend(pairs(&serde_json::json!({ "": secrets })).into_iter().map(|(_, value)| value));
    }

    pub fn add_query(&mut self, fields: &Value) {
        self.append_to_query(&pairs(fields));
    }

    fn append_to_query(&mut self, pairs: &[(String, String)]) {
        if !pairs.is_empty() {
            let query = self.url.query().map_or(String::new(), |earlier| format!("{earlier}&"))
                + &encoded(pairs);
            self.url.set_query(Some(&query));
        }
    }

    /// `field` is what to blame for a value that is no header.
    pub fn set_header(&mut self, name: &str, value: &Value, field: &str) -> Result<(), Denial> {
        let unfit = || {
            Denial::Input(vec![Problem::new(
                field,
                "must be one line of text: it is part of a header",
            )])
        };
        if !value.is_null() {
            self.headers.insert(
                HeaderName::try_from(name).map_err(|_| unfit())?,
                header_value(value).ok_or_else(unfit)?,
            );
        }
        Ok(())
    }

    pub fn set_json(&mut self, body: &Value) {
        self.set_body(body.to_string(), "application/json");
    }

    pub fn set_form(&mut self, fields: &Value) {
        self.set_body(encoded(&pairs(fields)), "application/x-www-form-urlencoded");
    }

    fn set_body(&mut self, body: String, media_type: &'static str) {
        self.headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(media_type));
        self.body = Some(body);
    }

    pub async fn send(&self, call: &Call) -> Result<Response, Error> {
        let limit = Duration::from_secs(call.core.manifest.limits.call_seconds as u64);
        let mut retries = 0;
        loop {
            let outcome = self.exchange(&call.core).await;
            let (is_passing, asked) = match &outcome {
                Ok(response) => (
                    matches!(response.status(), 408 | 429 | 500 | 502..=504),
                    response.retry_after(),
                ),
                Err((_, is_passing)) => (*is_passing, None),
            };
            let status = outcome.as_ref().map_or(0, Response::status);
            log::write(
                Level::Debug,
                format_args!(
                    "event=api_call method={} status={status} retries={retries}",
                    self.method
                ),
            );
            // Spread by the call's number, so that calls that failed together do not return together.
            let pause = asked.unwrap_or(
                FIRST_PAUSE * (1 << retries) + Duration::from_millis(call.number * 37 % 100),
            );
            if self.writes
                || !is_passing
                || retries == RETRIES
                || pause > LONGEST_PAUSE
                || call.began.elapsed() + pause >= limit
            {
                return outcome
                    .map_err(|(denial, _)| Error::unanswered(denial))?
                    .into_success(self.writes, &self.secrets);
            }
            tokio::time::sleep(pause).await;
            retries += 1;
        }
    }

    /// One attempt. A failure comes with whether it may pass.
    async fn exchange(&self, core: &Core) -> Result<Response, (Denial, bool)> {
        let client = core
            .api
            .as_ref()
            .and_then(|api| api.client())
            .ok_or_else(|| (upstream("The HTTP client could not be set up."), false))?;
        let mut url = self.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let mut request =
                client.request(self.method.clone(), url.clone()).headers(self.headers.clone());
            if self.body.is_some()
                || matches!(self.method, Method::POST | Method::PUT | Method::PATCH)
            {
                let body = self.body.clone().unwrap_or_default();
                request = request.header(reqwest::header::CONTENT_LENGTH, body.len()).body(body);
            }
            let mut answer = request.send().await.map_err(|error| self.broken(&error))?;
            let location = answer
                .headers()
                .get(LOCATION)
                .and_then(|location| url.join(location.to_str().ok()?).ok());
            let follows = answer.status().is_redirection() && !self.writes && self.body.is_none();
            match location.filter(|_| follows) {
                Some(next) if next.origin() == self.url.origin() => url = next,
                Some(_) => {
                    return Err((
                        upstream(
                            "It redirects to another origin, where the credentials do not go.",
                        ),
                        false,
                    ));
                }
                None => {
                    let (mut body, most) = (Vec::new(), core.manifest.limits.message_bytes);
                    while let Some(chunk) =
                        answer.chunk().await.map_err(|error| self.broken(&error))?
                    {
                        if body.len() + chunk.len() > most {
                            let denial = Denial::too_large("message_bytes", most);
                            return Err((
                                if self.writes { denial.with(UNKNOWN_OUTCOME) } else { denial },
                                false,
                            ));
                        }
                        body.extend_from_slice(&chunk);
                    }
                    return Ok(Response {
                        status: answer.status(),
                        headers: std::mem::take(answer.headers_mut()),
                        body,
                    });
                }
            }
        }
        Err((upstream("It redirects too often."), false))
    }

    /// The error's own text would hold the URL, so only its kind is told.
    fn broken(&self, error: &reqwest::Error) -> (Denial, bool) {
        let mut causes =
            std::iter::successors(std::error::Error::source(error), |cause| cause.source());
        match error.is_connect() {
            true if causes.any(|cause| cause.to_string().contains("certificate")) => {
                (upstream("The API's certificate is not trusted, so nothing was sent."), false)
            }
            true => (upstream("The API could not be reached, so nothing was sent."), true),
            false if self.writes => {
                (upstream("The connection broke.").with(UNKNOWN_OUTCOME), false)
            }
            false => (upstream("The connection broke."), true),
        }
    }
}
