//! One `http:` of the spec, ready to be filled in and sent.

use super::compose::Composer;
use super::request::{ApiRequest, no_usable_api};
use super::upstream::Upstream;
use crate::call::Denial;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::manifest::{Binding, NextPage};
use toolcharter_common::template::Scope;
use toolcharter_common::uri_template::UriTemplate;

pub struct Operation {
    pub binding: Binding,
    upstream: Option<Arc<Upstream>>,
    path: UriTemplate,
    /// A read may be a POST too, and is retried like any other read.
    pub writes: bool,
}

impl Operation {
    pub fn new(upstream: Option<Arc<Upstream>>, binding: &Binding, writes: bool) -> Self {
        let path = UriTemplate::parse(&binding.path).unwrap_or_default();
        Self { binding: binding.clone(), upstream, path, writes }
    }

    /// `settings` has the secret ones too.
    pub fn request(&self, arguments: &Value, settings: &Value) -> Result<ApiRequest<'_>, Denial> {
        let binding = &self.binding;
        let upstream = self.upstream.as_deref().ok_or_else(no_usable_api)?;
        let composer = Composer { binding, arguments, scope: &Scope::new(arguments, settings) };
        let path = composer.path(&self.path, |name| {
            Ok(name.strip_prefix("settings.").map_or(&arguments[name], |name| &settings[name]))
        })?;
        let url = format!("{}{path}", upstream.base_of(binding)?);
        let credentials = binding.credentials.as_deref();
        let mut request =
            ApiRequest::new(upstream, &binding.method, &url, credentials, self.writes)?;
        request.is_answer_templated |= !binding.refuse_when.is_empty()
            || binding.pages.as_ref().is_some_and(|pages| matches!(pages.next, NextPage::Query(_)));
        composer.complete(&mut request)?;
        Ok(request)
    }
}
