//! A definition's `http:`, from the call's arguments to the API's answer.

use super::answer::{cut_loosely, cut_strictly};
use super::cursor::Cursors;
use super::encoding::pairs;
use super::operation::Operation;
use super::pages::Paging;
use super::response::Response;
use crate::call::{Content, Contract, Denial};
use crate::settings::Settings;
use crate::sources::{Fetched, Output, Source, Work};
use crate::util::BoxFuture;
use serde_json::{Value, json};
use std::sync::Arc;
use toolcharter_common::manifest::{CURSOR, Fit};
use toolcharter_common::schema::Id;
use toolcharter_common::template::Scope;

pub struct Bound {
    pub operation: Operation,
    pub settings: Arc<Settings>,
    pub wanted: Wanted,
}

/// What the answer becomes.
pub enum Wanted {
    ToolResult {
        tool: String,
    },
    /// With the media type that the spec gives, which comes before the API's.
    Resource {
        mime_type: Option<String>,
    },
}

impl Source for Bound {
    fn dry_run(&self, arguments: &Value) -> Result<(), Denial> {
        self.operation.request(arguments, &self.settings.all)?;
        Ok(())
    }

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let Work { call, mut arguments, contract, .. } = work;
            let binding = &self.operation.binding;
            let cursor =
                binding.pages.as_ref().and_then(|_| arguments.as_object_mut()?.remove(CURSOR));
            let mut request = self.operation.request(&arguments, &self.settings.all)?;
            let paging = match (&binding.pages, &self.wanted) {
                (Some(pages), Wanted::ToolResult { tool }) => {
                    let caller = call.caller.principal().as_str();
                    let cursors =
                        Cursors::new(&request.upstream.cursor_key, caller, tool, &arguments)?;
                    let paging = Paging::new(pages, cursors, cursor)?;
                    paging.aim(&mut request);
                    Some(paging)
                }
                _ => None,
            };
            let secret_arguments = json!({ "": contract.mask_secrets(&mut arguments) });
            request.secrets.extend(pairs(&secret_arguments).into_iter().map(|(_, value)| value));
            // Large arguments are not kept while the API works, unless something reads them after.
            let is_read_again = paging.is_some() || !binding.refuse_when.is_empty();
            let arguments = if is_read_again { arguments } else { Value::Null };
            let scope = Scope::new(&arguments, &self.settings.shown);

            let response =
                request.send(call, Some((binding, &scope))).await.map_err(|error| error.denial)?;
            let Some(output) = contract.output else { return Ok(self.content(response)) };
            let next = paging.map(|paging| (paging.next(&response, &request, &scope), paging));
            let fetched = data(response, contract, output).and_then(|mut fetched| {
                if let Some((next, paging)) = next {
                    paging.finish(&mut fetched, next)?;
                }
                Ok(Output::Fetched(Box::new(fetched)))
            });
            fetched.map_err(|denial| {
                if self.operation.writes { denial.after_a_successful_write() } else { denial }
            })
        })
    }
}

impl Bound {
    /// The result of a definition without an output.
    fn content(&self, response: Response) -> Output {
        match &self.wanted {
            Wanted::Resource { mime_type } => {
                Output::Resource(response.into_resource(mime_type.as_deref()))
            }
            _ if self.operation.binding.gives_content => {
                Output::Content(vec![response.into_content()])
            }
            _ => Output::Content(vec![Content::text(response.summary())]),
        }
    }
}

/// The answer, without what the output does not declare.
fn data(response: Response, contract: &Contract, output: Id) -> Result<Fetched, Denial> {
    let schemas = &contract.schemas;
    let mut fetched;
    match contract.fit {
        Fit::Strict => {
            fetched = response.strictly(schemas, output)?;
            cut_strictly(&mut fetched, schemas, output);
        }
        Fit::Loose => {
            fetched = response.loosely(schemas, output)?;
            cut_loosely(&mut fetched, schemas, output);
        }
    }
    Ok(fetched)
}
