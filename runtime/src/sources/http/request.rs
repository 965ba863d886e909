//! A request to the API, as it is put together.

use super::encoding::{assignments, encoded_pairs, header_value};
use super::multipart::Part;
use super::style::Pair;
use super::upstream::Upstream;
use crate::call::Denial;
use crate::settings::Settings;
use reqwest::header::{CONTENT_TYPE, COOKIE, HeaderMap, HeaderName};
use reqwest::{Method, Url};
use serde_json::Value;
use toolcharter_common::codes::BuiltIn;

pub const JSON: &str = "application/json";
pub const FORM: &str = "application/x-www-form-urlencoded";

pub struct ApiRequest<'a> {
    pub upstream: &'a Upstream,
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Payload>,
    pub writes: bool,
    /// Whether a template reads the answer, which then takes three times the memory.
    pub is_answer_templated: bool,
    /// The query parameters that the API's own settings give, encoded.
    pub standing_query: Vec<Pair>,
    /// The call's secret arguments and its caller's credentials, which no refusal may repeat should
    /// the API echo them.
    pub secrets: Vec<String>,
    #[cfg(feature = "api-oauth")]
    pub takes_oauth_token: bool,
}

pub enum Payload {
    Bytes(Vec<u8>),
    Parts(Vec<Part>),
}

pub fn no_usable_api() -> Denial {
    Denial::built_in(BuiltIn::InternalError).with("Its spec names no usable API.")
}

impl<'a> ApiRequest<'a> {
    /// `url` has no query. `credentials` is `None` for the default ones.
    pub fn new(
        upstream: &'a Upstream,
        settings: &Settings,
        method: &str,
        url: &str,
        credentials: Option<&[String]>,
        writes: bool,
    ) -> Result<Self, Denial> {
        let mut request = Self {
            upstream,
            method: Method::from_bytes(method.as_bytes()).map_err(|_| no_usable_api())?,
            url: Url::parse(url).map_err(|_| no_usable_api())?,
            headers: HeaderMap::new(),
            body: None,
            writes,
            is_answer_templated: !upstream.api.refuse_when.is_empty(),
            standing_query: Vec::new(),
            secrets: Vec::new(),
            #[cfg(feature = "api-oauth")]
            takes_oauth_token: upstream.api.sends_oauth_token(credentials),
        };
        let of_caller = upstream.standing_parts_of_a_caller(settings)?;
        if of_caller.is_some() {
            request.secrets.clone_from(&settings.secrets);
        }
        for standing in
            of_caller.as_ref().unwrap_or(&upstream.standing).sent(&upstream.api, credentials)
        {
            request.headers.extend(standing.headers.clone());
            request.add_to_query(&standing.query);
            request.standing_query.extend(standing.query.iter().cloned());
            request.add_cookies(&standing.cookies, "")?;
        }
        Ok(request)
    }

    /// `pairs` are encoded already.
    pub fn add_to_query(&mut self, pairs: &[Pair]) {
        if pairs.is_empty() {
            return;
        }
        let query = match self.url.query() {
            Some(earlier) => format!("{earlier}&{}", assignments(pairs, "&")),
            None => assignments(pairs, "&"),
        };
        self.url.set_query(Some(&query));
    }

    /// `field` is the argument to blame if the text cannot be a header.
    pub fn set_header(&mut self, name: &str, text: &str, field: &str) -> Result<(), Denial> {
        let (Ok(name), Some(value)) = (HeaderName::try_from(name), header_value(text)) else {
            return Err(Denial::needs(field, "must be one line of text: it is part of a header"));
        };
        self.headers.insert(name, value);
        Ok(())
    }

    pub fn add_cookies(&mut self, cookies: &[Pair], field: &str) -> Result<(), Denial> {
        if cookies.is_empty() {
            return Ok(());
        }
        if cookies.iter().any(|(name, text)| name.contains([';', '=']) || text.contains(';')) {
            return Err(Denial::needs(field, "must not have a `;`: it is part of a cookie"));
        }
        let added = assignments(cookies, "; ");
        let all = match self.headers.get(COOKIE) {
            Some(earlier) => format!("{}; {added}", String::from_utf8_lossy(earlier.as_bytes())),
            None => added,
        };
        self.set_header(COOKIE.as_str(), &all, field)
    }

    pub fn cookie_names(&self) -> Vec<String> {
        let all = self.headers.get(COOKIE).and_then(|value| value.to_str().ok()).unwrap_or("");
        all.split(';').filter_map(|cookie| Some(cookie.split_once('=')?.0.trim().into())).collect()
    }

    pub fn set_json(&mut self, body: &Value) {
        self.set_body(Payload::Bytes(body.to_string().into()), JSON);
    }

    pub fn set_form(&mut self, fields: &Value) {
        self.set_body(Payload::Bytes(assignments(&encoded_pairs(fields), "&").into()), FORM);
    }

    /// A `Content-Type` that was set as a header comes before `media_type`.
    pub fn set_body(&mut self, body: Payload, media_type: &str) {
        if let Some(media_type) = header_value(media_type) {
            self.headers.entry(CONTENT_TYPE).or_insert(media_type);
        }
        self.body = Some(body);
    }
}
