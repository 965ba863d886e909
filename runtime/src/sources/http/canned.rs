//! Puts a request to an example's script, in place of the network.

use super::request::{ApiRequest, FORM, Payload};
use crate::call::{Script, SentBody, SentRequest};
use reqwest::header::CONTENT_TYPE;
use reqwest::{ResponseBuilderExt, Url};
use std::collections::BTreeMap;
use toolcharter_common::manifest::essence;

impl ApiRequest<'_> {
    /// `None` where the script does not expect this request.
    pub(super) fn canned_answer(&self, script: &Script, url: Url) -> Option<reqwest::Response> {
        let mut headers = BTreeMap::new();
        for (name, value) in &self.headers {
            headers.insert(name.to_string(), String::from_utf8_lossy(value.as_bytes()).into());
        }
        let sent = SentRequest {
            method: self.method.to_string(),
            path: self.upstream.path_after_address(&url).into(),
            query: grouped(url.query_pairs()),
            headers,
            body: self.sent_body(),
            writes: self.writes,
        };
        let redactor = self.upstream.redactor.clone().with(&self.secrets);
        let canned = script.answer(&sent, &|text| redactor.redacted(text).into())?;
        let mut answer = http::Response::builder().status(canned.status).url(url);
        for (name, value) in &canned.headers {
            answer = answer.header(name, value);
        }
        answer.body(canned.body.clone()).ok().map(Into::into)
    }

    fn sent_body(&self) -> SentBody {
        let bytes = match &self.body {
            Some(Payload::Parts(parts)) => {
                return SentBody::Fields(grouped(parts.iter().map(|part| part.as_field())));
            }
            Some(Payload::Bytes(bytes)) => &bytes[..],
            None => &[],
        };
        let media_type = self.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let (media_type, text) =
            (essence(media_type.unwrap_or("")), String::from_utf8_lossy(bytes));
        if media_type == FORM {
            // A form is encoded as a query is.
            let mut url = self.url.clone();
            url.set_query(Some(&text));
            return SentBody::Fields(grouped(url.query_pairs()));
        }
        match serde_json::from_str(&text) {
            Ok(json) if media_type.ends_with("json") => SentBody::Json(json),
            _ => SentBody::Text(text.into()),
        }
    }
}

fn grouped(
    pairs: impl Iterator<Item = (impl Into<String>, impl Into<String>)>,
) -> BTreeMap<String, Vec<String>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (name, value) in pairs {
        all.entry(name.into()).or_default().push(value.into());
    }
    all
}
