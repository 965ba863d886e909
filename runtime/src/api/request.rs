//! A request to the API, as it is put together.

use super::encoding::{encoded, header_value, pairs};
use crate::gate::Denial;
use crate::server::Core;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Url};
use serde_json::Value;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::schema::Problem;

pub struct Prepared {
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) body: Option<String>,
    pub(super) writes: bool,
    /// What no refusal may repeat, should the API echo it.
    pub(super) secrets: Vec<String>,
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
}
