//! What the API answered.

use super::escapes::without_lone_surrogates;
use super::failure::Error;
use crate::call::Denial;
use crate::exact_json::{ExactJson, Scanned};
use crate::util::without_bom;
use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{StatusCode, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::json_cost::JsonCost;
use toolcharter_common::manifest::{essence, is_json};
use toolcharter_common::template::{ANSWER, STATUS, Scope};

/// A successful answer, read whole.
pub struct Response {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    /// Where it came from, after any redirects.
    pub(super) url: Url,
    pub(super) body: Bytes,
    /// The body in the charset that it declares, if it declares one.
    decoded: Option<String>,
    /// The memory that the body may take as a `Value`.
    most_parsed_bytes: usize,
    for_templates: OnceLock<Value>,
}

pub(super) fn unexpected(what: &str) -> Denial {
    Denial::built_in(BuiltIn::UpstreamError).with(format!("Its answer {what}."))
}

impl Response {
    /// `body` is that of `answer`, which has been read within its limit.
    pub(super) async fn new(
        mut answer: reqwest::Response,
        body: Bytes,
        most_parsed_bytes: usize,
    ) -> Self {
        let headers = std::mem::take(answer.headers_mut());
        let names_a_charset = |value: &&reqwest::header::HeaderValue| {
            value.to_str().is_ok_and(|text| text.to_ascii_lowercase().contains("charset="))
        };
        let mut decoded = None;
        if let Some(media_type) = headers.get(CONTENT_TYPE).filter(names_a_charset) {
            let mut whole = http::Response::new(body.clone());
            whole.headers_mut().insert(CONTENT_TYPE, media_type.clone());
            decoded = reqwest::Response::from(whole).text().await.ok();
        }
        let (status, url, for_templates) = (answer.status(), answer.url().clone(), OnceLock::new());
        Self { status, headers, url, body, decoded, most_parsed_bytes, for_templates }
    }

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

    /// The body as text, in the charset that it declares. `None` where it declares none, and is not
    /// UTF-8.
    pub fn text(&self) -> Option<&str> {
        self.decoded.as_deref().or_else(|| str::from_utf8(without_bom(&self.body)).ok())
    }

    /// The body, read as JSON. As `serde_json::Value`s it can take a hundred times its size, so
    /// that is refused past a limit; a type of your own is not.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let is_untyped = std::any::type_name::<T>().contains("serde_json::");
        let text = &without_lone_surrogates(self.text().unwrap_or(""));
        if is_untyped {
            self.check_cost(text, 1).map_err(Error::without_status)?;
        }
        serde_json::from_str(text)
            .map_err(|_| Error::without_status(unexpected("is not the JSON that was expected")))
    }

    /// `None` where the body is not JSON.
    pub(super) fn exact_json(&self) -> Result<Option<ExactJson>, Denial> {
        let Some(text) = &self.text().map(without_lone_surrogates) else { return Ok(None) };
        let scanned = Scanned::new(text);
        match self.check_cost(text, scanned.copies()) {
            // Text with many commas is no JSON, and costs nothing.
            Err(_) if serde_json::from_str::<serde::de::IgnoredAny>(text).is_err() => Ok(None),
            Err(denial) => Err(denial),
            Ok(()) => Ok(scanned.parse().ok()),
        }
    }

    pub(super) fn check_cost(&self, json: &str, copies: usize) -> Result<(), Denial> {
        if JsonCost::exceeds(json.as_bytes(), self.most_parsed_bytes / copies) {
            return Err(Denial::too_large("parsed size of an answer", self.most_parsed_bytes));
        }
        Ok(())
    }

    /// About the memory that [`Self::for_templates`] takes. JSON that is too large for it is refused.
    pub(super) fn parsed_size(&self) -> Result<usize, Denial> {
        let is_json = self.claims_json()
            || self.for_templates().is_object()
            || self.for_templates().is_array();
        let Some(json) = self.text().filter(|_| is_json) else { return Ok(self.body.len()) };
        self.check_cost(json, 1)?;
        Ok(json.len().saturating_add(JsonCost::of(json.as_bytes()).memory))
    }

    /// What a template sees as `answer`: the JSON, or else the text.
    pub(super) fn for_templates(&self) -> &Value {
        self.for_templates.get_or_init(|| {
            let text = self.text().filter(|text| !text.trim().is_empty());
            let affordable = text.filter(|text| self.check_cost(text, 1).is_ok());
            let json = affordable.and_then(|text| {
                Scanned::new(&without_lone_surrogates(text)).parse_for_templates().ok()
            });
            json.unwrap_or_else(|| text.into())
        })
    }

    /// `scope`, with `answer` and `status`.
    pub(super) fn seen_in(&self, scope: &Scope) -> Scope {
        scope.with(ANSWER, self.for_templates()).with(STATUS, &self.status().into())
    }

    /// In lower case and without parameters; empty if it states none.
    pub(super) fn media_type(&self) -> String {
        essence(self.header("content-type").unwrap_or(""))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.body.trim_ascii().is_empty()
    }

    pub(super) fn claims_json(&self) -> bool {
        self.header("content-type").is_none_or(|media_type| media_type.contains("json"))
    }

    /// Whether it is for reading. Some servers name a charset for every file, so a body that is
    /// not labelled as text must also be UTF-8 without a NUL.
    pub(super) fn is_text(&self) -> bool {
        let media_type = self.media_type();
        if media_type.starts_with("text/") || media_type.ends_with("xml") || is_json(&media_type) {
            return self.text().is_some();
        }
        let is_media = ["image/", "audio/", "video/", "application/pdf"]
            .iter()
            .any(|kind| media_type.starts_with(kind));
        !is_media && !self.body.contains(&0) && str::from_utf8(&self.body).is_ok()
    }

    pub(super) fn summary(&self) -> String {
        match self.status.canonical_reason() {
            Some(reason) => format!("The API answered {} {reason}.", self.status()),
            None => format!("The API answered {}.", self.status()),
        }
    }

    /// Where it says that a thing was made, or can be followed.
    pub(super) fn location(&self) -> Option<&str> {
        self.header("location").filter(|location| !location.is_empty())
    }

    pub(super) fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        if let Ok(seconds) = value.parse() {
            return Some(Duration::from_secs(seconds));
        }
        let date = httpdate::parse_http_date(value).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    }
}
