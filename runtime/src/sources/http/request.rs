//! A request to the API, as it is put together.

use super::encoding::{encoded, header_value, pairs};
use super::upstream::Upstream;
use crate::call::Denial;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Url};
use serde_json::Value;
use toolcharter_common::codes::BuiltIn;

pub struct ApiRequest<'a> {
    pub upstream: &'a Upstream,
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<String>,
    pub writes: bool,
    /// The call's secret arguments, which no refusal may repeat should the API echo them.
    pub secrets: Vec<String>,
}

pub fn no_usable_api() -> Denial {
    Denial::built_in(BuiltIn::InternalError).with("Its spec names no usable API.")
}

impl<'a> ApiRequest<'a> {
    /// `path` is encoded already.
    pub fn new(
        upstream: &'a Upstream,
        method: &str,
        path: &str,
        writes: bool,
    ) -> Result<Self, Denial> {
        let mut request = Self {
            upstream,
            method: Method::from_bytes(method.as_bytes()).map_err(|_| no_usable_api())?,
            url: Url::parse(&format!("{}{path}", upstream.base)).map_err(|_| no_usable_api())?,
            headers: upstream.headers.clone(),
            body: None,
            writes,
            secrets: Vec::new(),
        };
        request.append_to_query(&upstream.query);
        Ok(request)
    }

    pub fn add_query(&mut self, fields: &Value) {
        self.append_to_query(&pairs(fields));
    }

    fn append_to_query(&mut self, pairs: &[(String, String)]) {
        if pairs.is_empty() {
            return;
        }
        let query = match self.url.query() {
            Some(earlier) => format!("{earlier}&{}", encoded(pairs)),
            None => encoded(pairs),
        };
        self.url.set_query(Some(&query));
    }

    /// `field` is the argument to blame if the value cannot be a header.
    pub fn set_header(&mut self, name: &str, value: &Value, field: &str) -> Result<(), Denial> {
        if value.is_null() {
            return Ok(());
        }
        let (Ok(name), Some(value)) = (HeaderName::try_from(name), header_value(value)) else {
            return Err(Denial::needs(field, "must be one line of text: it is part of a header"));
        };
        self.headers.insert(name, value);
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
}
