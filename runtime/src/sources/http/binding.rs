//! A definition's `http:`, from the call's arguments to the API's answer.

use super::encoding::{pairs, path_value, scalar};
use super::request::{ApiRequest, no_usable_api};
use super::response::Response;
use super::upstream::Upstream;
use crate::call::{Content, Contract, Denial};
use crate::settings::Settings;
use crate::sources::{Output, Source, Work};
use crate::util::BoxFuture;
use serde_json::{Map, Value, json};
use std::sync::Arc;
use toolcharter_common::manifest::{Binding, Rest};
use toolcharter_common::template::{Failed, Lookup, Scope, Template};
use toolcharter_common::uri_template::{Part, UriTemplate};

pub struct Bound {
    upstream: Option<Arc<Upstream>>,
    settings: Arc<Settings>,
    binding: Binding,
    path: UriTemplate,
    /// By the tool's effect. A read may be a POST too, and is retried like any other read.
    writes: bool,
    wanted: Wanted,
}

/// What the answer becomes.
pub enum Wanted {
    ToolResult,
    /// With the media type that the spec gives, which comes before the API's.
    Resource {
        mime_type: Option<String>,
    },
}

impl Source for Bound {
    fn dry_run(&self, arguments: &Value) -> Result<(), Denial> {
        self.request(arguments)?;
        Ok(())
    }

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let Work { call, mut arguments, contract, .. } = work;
            let mut request = self.request(&arguments)?;
            let secret_arguments = json!({ "": contract.mask_secrets(&mut arguments) });
            request.secrets.extend(pairs(&secret_arguments).into_iter().map(|(_, value)| value));
            drop(arguments);

            let response =
                request.send(call).await.map_err(|error| error.declared_in(&self.binding))?;
            self.output(response, contract).map_err(|denial| {
                if self.writes { denial.after_a_successful_write() } else { denial }
            })
        })
    }
}

impl Bound {
    pub fn new(
        upstream: Option<Arc<Upstream>>,
        settings: Arc<Settings>,
        binding: &Binding,
        writes: bool,
        wanted: Wanted,
    ) -> Self {
        let path = UriTemplate::parse(&binding.path).unwrap_or_default();
        Self { upstream, settings, binding: binding.clone(), path, writes, wanted }
    }

    fn request(&self, arguments: &Value) -> Result<ApiRequest<'_>, Denial> {
        let binding = &self.binding;
        let upstream = self.upstream.as_deref().ok_or_else(no_usable_api)?;
        let mut request =
            ApiRequest::new(upstream, &binding.method, &self.path(arguments)?, self.writes)?;
        let scope = Scope::new(arguments, &self.settings.all);
        let fill = |template: &Template| {
            scope.fill(template).map_err(|Failed(kind)| {
                Denial::needs("", format!("must suit the request's templates ({kind})"))
            })
        };
        for (name, template) in &binding.headers {
            if let Some(value) = fill(template)? {
                let argument = template.reads().into_iter().find_map(Lookup::argument);
                request.set_header(name, &value, argument.unwrap_or(name))?;
            }
        }
        if let Some(query) = &binding.query {
            request.add_query(&fill(query)?.unwrap_or_default());
        }
        if let Some(form) = &binding.form {
            request.set_form(&fill(form)?.unwrap_or_default());
        }
        if let Some(body) = &binding.body {
            match fill(body)? {
                Some(filled) => request.set_json(&filled),
                // An object whose fields are all absent is still an object.
                None if matches!(body, Template::Object(_)) => request.set_json(&json!({})),
                None => {}
            }
        }
        drop(scope);
        match binding.rest {
            Some(Rest::Query) => request.add_query(&self.unplaced(arguments)),
            Some(Rest::Body) => request.set_json(&self.unplaced(arguments)),
            None => {}
        }
        Ok(request)
    }

    /// The arguments that no part of the binding names.
    fn unplaced(&self, arguments: &Value) -> Value {
        let mut unplaced = Map::new();
        for (name, value) in arguments.as_object().into_iter().flatten() {
            if !self.binding.placed.contains(name) {
                unplaced.insert(name.clone(), value.clone());
            }
        }
        unplaced.into()
    }

    fn path(&self, arguments: &Value) -> Result<String, Denial> {
        let mut path = String::new();
        for part in &self.path.parts {
            match part {
                Part::Literal(text) => path.push_str(text),
                Part::Variable { name, reserved } => {
                    let value = match name.strip_prefix("settings.") {
                        Some(setting) => &self.settings.all[setting],
                        None => &arguments[name],
                    };
                    path.push_str(&path_value(name, &scalar(value), *reserved)?);
                }
            }
        }
        Ok(path)
    }

    fn output(&self, response: Response, contract: &Contract) -> Result<Output, Denial> {
        Ok(match (&self.wanted, contract.output) {
            (Wanted::Resource { mime_type }, _) => {
                Output::Resource(response.into_content(mime_type.as_deref()))
            }
            (Wanted::ToolResult, Some(output)) => {
                Output::Fetched(response.cut_to(&contract.schemas, output)?)
            }
            (Wanted::ToolResult, None) => Output::Content(vec![Content::text(response.summary())]),
        })
    }
}
