//! What the API answered, and what of it a bound definition gives.

use super::failure::Error;
use crate::call::{Denial, ResourceContent};
use crate::util::without_bom;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::{Duration, SystemTime};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::json_cost::JsonCost;
use toolcharter_common::schema::{Id, Schemas};

/// A successful answer, read whole.
pub struct Response {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
    /// The memory that the body may take as a `Value`.
    pub(super) most_parsed_bytes: usize,
}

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

    /// The body, read as JSON. As `serde_json::Value`s it can take a hundred times its size, so
    /// that is refused past a limit; a type of your own is not.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let is_untyped = std::any::type_name::<T>().contains("serde_json::");
        if is_untyped && JsonCost::exceeds(&self.body, self.most_parsed_bytes) {
            let denial = Denial::too_large("parsed size of an answer", self.most_parsed_bytes);
            return Err(Error::without_status(denial));
        }
        serde_json::from_slice(without_bom(&self.body))
            .map_err(|_| Error::without_status(unexpected("is not the JSON that was expected")))
    }

    pub(super) fn summary(&self) -> String {
        match self.status.canonical_reason() {
            Some(reason) => format!("The API answered {} {reason}.", self.status()),
            None => format!("The API answered {}.", self.status()),
        }
    }

    pub(super) fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        if let Ok(seconds) = value.parse() {
            return Some(Duration::from_secs(seconds));
        }
        let date = httpdate::parse_http_date(value).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    }

    /// The body without what the schema does not declare.
    pub(super) fn cut_to(&self, schemas: &Schemas, output: Id) -> Result<Value, Denial> {
        let is_json =
            self.header("content-type").is_none_or(|media_type| media_type.contains("json"));
        let parsed = self.json::<Value>();
        if parsed.is_err() || !is_json {
            let text = Value::from(String::from_utf8_lossy(&self.body));
            if schemas.accepts(output, &text) {
                return Ok(text);
            }
        }
        // Some APIs say "nothing" with no body at all, or with `null` for an empty list.
        if self.body.trim_ascii().is_empty() || matches!(parsed, Ok(Value::Null)) {
            let mut empty_values = [Value::Null, json!([]), json!({})].into_iter();
            let fitting = empty_values.find(|empty| schemas.accepts(output, empty));
            return fitting.ok_or_else(|| unexpected("is empty"));
        }
        let mut value = parsed.map_err(|error| error.denial)?;
        // Before pruning too, or JSON in a string would bring its undeclared fields along.
        schemas.convert(output, &mut value);
        schemas.prune(output, &mut value);
        schemas.convert(output, &mut value);
        Ok(value)
    }

    pub(super) fn into_content(self, declared_type: Option<&str>) -> ResourceContent {
        let mime_type = declared_type.or(self.header("content-type")).map(str::to_owned);
        let content = match String::from_utf8(self.body) {
            Ok(text) => ResourceContent::text(text),
            Err(binary) => ResourceContent::bytes(binary.as_bytes()),
        };
        ResourceContent { mime_type, ..content }
    }
}
