//! One `http:` of the spec, ready to be filled in and sent: alone, or as a step.

use super::compose::Composer;
use super::request::{ApiRequest, no_usable_api};
use super::response::Response;
use super::upstream::Upstream;
use crate::call::{Call, Contract, Denial};
use crate::sources::Output;
use crate::sources::steps::{Action, StepAnswer, Values};
use crate::util::BoxFuture;
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Binding, NextPage};
use toolcharter_common::template::{Scope, Template};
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

    pub fn request(&self, values: &Values) -> Result<ApiRequest<'_>, Denial> {
        let binding = &self.binding;
        let upstream = self.upstream.as_deref().ok_or_else(no_usable_api)?;
        let scope = match binding.templates().next() {
            Some(_) => &values.scope_with_secrets(),
            None => &upstream.shown_settings,
        };
        let composer = Composer { binding, arguments: values.arguments, scope };
        let path = composer.path(&self.path, |name| self.path_value(name, values, scope))?;
        let url = format!("{}{path}", upstream.base_of(binding)?);
        let credentials = binding.credentials.as_deref();
        let mut request = ApiRequest::new(
            upstream,
            values.settings,
            &binding.method,
            &url,
            credentials,
            self.writes,
        )?;
        request.secrets.extend_from_slice(values.secret_arguments);
        request.is_answer_templated |= !binding.refuse_when.is_empty()
            || binding.pages.as_ref().is_some_and(|pages| matches!(pages.next, NextPage::Query(_)));
        composer.complete(&mut request)?;
        Ok(request)
    }

    fn path_value<'v>(
        &self,
        name: &str,
        values: &Values<'v>,
        scope: &Scope,
    ) -> Result<Cow<'v, Value>, Denial> {
        if let Some(setting) = name.strip_prefix("settings.") {
            return Ok(Cow::Borrowed(&values.settings.all[setting]));
        }
        let Some(lookup) = self.binding.path_lookups.get(name) else {
            return Ok(Cow::Borrowed(&values.arguments[name]));
        };
        let value = scope.fill(lookup).ok().flatten().filter(|value| !value.is_null());
        value.map(Cow::Owned).ok_or_else(|| {
            Denial::built_in(BuiltIn::UpstreamError)
                .with(format!("There is no `{name}` to put into a path."))
        })
    }
}

impl Action for Operation {
    fn templates(&self) -> Vec<&Template> {
        self.binding.templates().collect()
    }

    fn describe(&self, values: &Values) -> Result<String, Denial> {
        let request = self.request(values)?;
        // Before it is shortened, since half a secret would no longer be found.
        let redactor = request.upstream.redactor.clone().with(&request.secrets);
        Ok(format!("{} {}", request.method, redactor.redacted(request.url.path())))
    }

    fn perform<'a>(
        &'a self,
        call: &'a Call,
        values: &'a Values,
    ) -> BoxFuture<'a, Result<Box<dyn StepAnswer>, Denial>> {
        Box::pin(async move {
            let mut request = self.request(values)?;
            request.is_answer_templated = true;
            let sent = request.send(call, Some((&self.binding, values.scope()))).await;
            let response = sent.map_err(|error| error.denial)?;
            let gives_content = self.binding.gives_content;
            Ok(Box::new(Answered { response, gives_content }) as Box<dyn StepAnswer>)
        })
    }
}

struct Answered {
    response: Response,
    gives_content: bool,
}

impl StepAnswer for Answered {
    fn value(&self) -> Result<(&Value, usize), Denial> {
        let bytes = self.response.parsed_size()?;
        Ok((self.response.for_templates(), bytes))
    }

    fn into_output(self: Box<Self>, contract: &Contract) -> Result<Output, Denial> {
        match contract.output {
            Some(output) => self.response.into_output(contract, output),
            None => Ok(self.response.into_tool_content(self.gives_content)),
        }
    }
}
