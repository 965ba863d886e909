//! A definition's `http:`, from the call's arguments to the API's answer.

use super::cursor::Cursors;
use super::operation::Operation;
use super::pages::Paging;
use super::request::ApiRequest;
use super::response::Response;
use crate::call::{Call, Contract, Denial};
use crate::settings::Settings;
use crate::sources::steps::Values;
use crate::sources::{Fetched, Output, Source, Work};
use crate::util::BoxFuture;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::manifest::CURSOR;
use toolcharter_common::template::{Scope, Template};

pub struct Bound {
    pub operation: Operation,
    pub settings: Arc<Settings>,
    pub wanted: Wanted,
}

/// What the answer becomes.
pub enum Wanted {
    ToolResult {
        tool: String,
        result: Option<Template>,
    },
    /// With the media type that the spec gives, which comes before the API's.
    Resource {
        mime_type: Option<String>,
    },
}

impl Source for Bound {
    fn dry_run(&self, call: &Call, arguments: &Value) -> Result<(), Denial> {
        self.operation.request(&Values::new(arguments, &[], call.settings(&self.settings)))?;
        Ok(())
    }

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let Work { call, mut arguments, contract, .. } = work;
            let binding = &self.operation.binding;
            let cursor =
                binding.pages.as_ref().and_then(|_| arguments.as_object_mut()?.remove(CURSOR));
            let values = Values::new(&arguments, &[], call.settings(&self.settings));
            let mut request = self.operation.request(&values)?;
            request.is_answer_templated |= self.result().is_some();
            // Large arguments are not kept while the API works, unless a template reads them after.
            let scope = match request.is_answer_templated {
                true => values.scope().clone(),
                false => request.upstream.shown_settings.clone(),
            };
            drop(values);
            let paging = self.paging(call, &mut request, &arguments, cursor)?;
            request.secrets.extend(contract.take_secrets(&mut arguments));
            drop(arguments);

            let response =
                request.send(call, Some((binding, &scope))).await.map_err(|error| error.denial)?;
            self.output(response, paging.map(|paging| (paging, &request)), &scope, contract)
                .map_err(|denial| {
                    if self.operation.writes { denial.after_a_successful_write() } else { denial }
                })
        })
    }
}

impl Bound {
    fn result(&self) -> Option<&Template> {
        if let Wanted::ToolResult { result, .. } = &self.wanted { result.as_ref() } else { None }
    }

    /// Aims `request` at the page that `cursor` leads to.
    fn paging(
        &self,
        call: &Call,
        request: &mut ApiRequest,
        arguments: &Value,
        cursor: Option<Value>,
    ) -> Result<Option<Paging<'_>>, Denial> {
        let (Some(pages), Wanted::ToolResult { tool, .. }) =
            (&self.operation.binding.pages, &self.wanted)
        else {
            return Ok(None);
        };
        let caller = call.caller.principal().as_str();
        let cursors = Cursors::new(&request.upstream.cursor_key, caller, tool, arguments)?;
        let paging = Paging::new(pages, cursors, cursor)?;
        paging.aim(request);
        Ok(Some(paging))
    }

    fn output(
        &self,
        response: Response,
        paging: Option<(Paging, &ApiRequest)>,
        scope: &Scope,
        contract: &Contract,
    ) -> Result<Output, Denial> {
        let next = paging.map(|(paging, request)| (paging.next(&response, request, scope), paging));
        let mut fetched = match (self.result(), contract.output, &self.wanted) {
            (Some(result), ..) => {
                response.parsed_size()?;
                Fetched::of_result(result, &response.seen_in(scope))?.in_declared_types(contract)
            }
            (None, Some(output), _) if next.is_none() => {
                return response.into_output(contract, output);
            }
            (None, Some(output), _) => response.into_data(contract, output)?,
            (None, None, Wanted::Resource { mime_type }) => {
                return Ok(Output::Resource(response.into_resource(mime_type.as_deref())));
            }
            (None, None, Wanted::ToolResult { .. }) => {
                return Ok(response.into_tool_content(self.operation.binding.gives_content));
            }
        };
        if let Some((next, paging)) = next {
            paging.finish(&mut fetched, next, self.result().is_none())?;
        }
        Ok(fetched.into_output(contract))
    }
}
