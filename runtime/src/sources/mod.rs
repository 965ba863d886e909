//! What does a definition's work: a handler, an HTTP request, SQL, a command, steps, or the spec's own text.
//!
//! A source knows nothing of limits, confirmation or the protocol. The gate decides whether it
//! runs, and checks what it gives.

#[cfg(feature = "commands")]
mod command;
mod completer;
mod fetched;
#[cfg(feature = "_steps")]
mod fitting;
pub mod handler;
#[cfg(feature = "api")]
pub mod http;
mod instances;
#[cfg(feature = "_steps")]
mod retype;
#[cfg(feature = "_sql")]
pub mod sql;
#[cfg(feature = "_steps")]
mod steps;
mod text;

pub use fetched::Fetched;
#[cfg(feature = "api")]
use fetched::Page;

use crate::call::{
    Call, Confirmed, Content, Contract, Denial, Instance, Message, Preview, ResourceContent,
};
use crate::engines::Engines;
use crate::settings::Settings;
use crate::util::BoxFuture;
use completer::Completer;
use handler::{Details, Handlers, Target};
use instances::InstanceLister;
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;
use text::{FixedContent, Renderer, TemplatedContent, TemplatedMessages};
#[cfg(feature = "_steps")]
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{self, Argument, Prompt, Resource, Tool};
use toolcharter_common::schema::Numbers;

pub trait Source: Send + Sync {
    /// Which numbers the arguments may hold.
    fn numbers(&self) -> Numbers {
        Numbers::Json
    }

    /// Refuses what [`Self::run`] would refuse before doing anything, so that no person is asked
    /// to confirm a call that cannot be made.
    fn dry_run(&self, _call: &Call, _arguments: &Value) -> Result<(), Denial> {
        Ok(())
    }

    fn has_preview(&self) -> bool {
        false
    }

    /// Reads what the work would hit, and changes nothing. It runs before the person is asked, and
    /// again after their yes.
    fn preview<'a>(&'a self, _work: Work<'a>) -> BoxFuture<'a, Result<Preview, Denial>> {
        Box::pin(async { Err(Denial::mismatched_output()) })
    }

    /// For `test`: what can be checked against the real system without doing any work, by name.
    fn examinations<'a>(
        &'a self,
        _contract: &'a Contract,
    ) -> Vec<(&'a str, BoxFuture<'a, Result<(), Denial>>)> {
        Vec::new()
    }

    /// Does the work. The gate may drop the future of a read at any pause.
    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>>;
}

/// One call, as the gate hands it to a source.
pub struct Work<'a> {
    pub call: &'a Arc<Call>,
    /// Valid, and with their defaults.
    pub arguments: Value,
    /// Present where a person's yes, or an exception in the spec, allows a change.
    pub confirmed: Option<Confirmed>,
    /// The preview that the yes covers.
    #[cfg_attr(not(feature = "_steps"), expect(dead_code, reason = "only steps use its answers"))]
    pub previewed: Option<&'a Preview>,
    #[cfg_attr(
        not(feature = "_steps"),
        expect(dead_code, reason = "only what fetches cuts to fit")
    )]
    pub contract: &'a Contract,
}

/// What a source gives, before the gate has checked it.
#[allow(missing_docs)]
pub enum Output {
    /// A handler's typed result. If it breaks the schema, the fault is the server's.
    Json {
        json: serde_json::Result<String>,
        beside: Vec<Content>,
    },
    /// Data from another system. If it breaks the schema, the fault is that system's.
    Fetched(Box<Fetched>),
    /// Such data that was cut to the schema and checked as it was read.
    #[cfg(feature = "_steps")]
    Fitting(toolcharter_common::schema::Fitting),
    Content(Vec<Content>),
    Resource(ResourceContent),
    Instances(Vec<Instance>),
    Messages(Vec<Message>),
    Completions(Vec<String>),
    /// Of a handler's preview.
    Details(Details),
}

impl Output {
    /// A handler's typed result, serialised.
    pub fn json(value: impl Serialize) -> Self {
        Self::Json { json: serde_json::to_string(&value), beside: Vec::new() }
    }

    /// What a step gave a tool as text, as the content of a resource.
    #[cfg(feature = "_steps")]
    fn into_resource(self) -> Self {
        let Self::Content(blocks) = self else { return self };
        Self::Resource(ResourceContent::text(
            blocks.iter().filter_map(Content::as_text).collect::<String>(),
        ))
    }
}

/// Makes the source that each definition names.
pub struct Sources {
    pub handlers: Handlers,
    pub settings: Arc<Settings>,
    pub engines: Engines,
    #[cfg(feature = "api-oauth")]
    pub credentials: Option<Arc<crate::credentials::Credentials>>,
    #[cfg(feature = "_steps")]
    pub limits: Limits,
    #[cfg(feature = "_sql")]
    pub database: Option<Arc<dyn sql::Database>>,
}

impl Sources {
    pub fn for_tool(&self, tool: &Tool) -> Box<dyn Source> {
        // The build refuses a binding where its feature is off.
        #[cfg(feature = "api")]
        if let Some(binding) = &tool.http {
            let wanted =
                http::Wanted::ToolResult { tool: tool.name.clone(), result: tool.result.clone() };
            return self.bound(binding, tool.effect.writes(), wanted);
        }
        #[cfg(feature = "_steps")]
        if !tool.steps.is_empty() {
            let limits = self.limits.with(tool.limits);
            let action_of = |step: &manifest::Step| self.action(step, limits);
            return Box::new(steps::Steps::new(tool, self.settings.clone(), &limits, action_of));
        }
        let handler = self.handlers.source(Target::Tool(&tool.name));
        Box::new(if tool.preview.is_some() { handler.with_preview(&tool.name) } else { handler })
    }

    #[cfg(feature = "_steps")]
    #[cfg_attr(
        not(any(feature = "_sql", feature = "commands")),
        expect(unused_variables, reason = "a request has the limits of its API and its call")
    )]
    fn action(&self, step: &manifest::Step, limits: Limits) -> Box<dyn steps::Action> {
        let writes = step.writes;
        match &step.action {
            #[cfg(feature = "api")]
            manifest::Action::Http(binding) => Box::new(http::Operation::new(
                self.handlers.services.upstream.clone(),
                binding,
                writes,
            )),
            #[cfg(feature = "_sql")]
            manifest::Action::Sql(statement) => {
                let (database, statement) = (self.database.clone(), statement.clone());
                Box::new(sql::Query { database, statement, writes, limits })
            }
            #[cfg(feature = "commands")]
            manifest::Action::Command(command) => {
                Box::new(command::Program { command: (**command).clone(), writes, limits })
            }
            #[allow(unreachable_patterns, reason = "which kinds there are depends on the features")]
            _ => unreachable!("the build refuses a step whose feature is off"),
        }
    }

    pub fn for_resource(&self, resource: &Resource) -> Box<dyn Source> {
        match &resource.content {
            manifest::Content::Text(text) => Box::new(FixedContent(ResourceContent::text(text))),
            manifest::Content::Base64(data) => {
                Box::new(FixedContent(ResourceContent::from_base64(data.clone(), None)))
            }
            manifest::Content::Template(template) => Box::new(TemplatedContent {
                renderer: self.renderer(&resource.name),
                template: template.clone(),
            }),
            #[cfg(feature = "api")]
            manifest::Content::Http(binding) => {
                let mime_type = resource.mime_type.clone();
                self.bound(binding, false, http::Wanted::Resource { mime_type })
            }
            #[cfg(feature = "_steps")]
            manifest::Content::Step(step) => Box::new(steps::Steps::of_resource(
                step,
                self.action(step, self.limits),
                self.settings.clone(),
            )),
            _ => Box::new(self.handlers.source(Target::Resource(&resource.name))),
        }
    }

    /// `templates` come with their index among the manifest's resources.
    pub fn for_instances(&self, templates: &[(usize, &Resource)]) -> Box<dyn Source> {
        Box::new(InstanceLister::new(&self.handlers, templates))
    }

    pub fn for_prompt(&self, prompt: &Prompt) -> Box<dyn Source> {
        match &prompt.messages {
            Some(messages) => Box::new(TemplatedMessages {
                renderer: self.renderer(&prompt.name),
                messages: messages.clone(),
            }),
            None => Box::new(self.handlers.source(Target::Prompt(&prompt.name))),
        }
    }

    /// `target` is the handler that the argument has, if it has one.
    pub fn for_completion(&self, argument: &Argument, target: Target) -> Box<dyn Source> {
        Box::new(Completer {
            declared: argument.values.clone(),
            handler: argument.complete.then(|| self.handlers.source(target)),
        })
    }

    /// For an argument that does not exist, which the protocol answers with no suggestions.
    pub fn for_no_completion(&self) -> Box<dyn Source> {
        Box::new(Completer { declared: Vec::new(), handler: None })
    }

    fn renderer(&self, definition: &str) -> Renderer {
        Renderer {
            definition: definition.into(),
            settings: self.settings.clone(),
            engines: self.engines,
        }
    }

    #[cfg(feature = "api")]
    fn bound(
        &self,
        binding: &manifest::Binding,
        writes: bool,
        wanted: http::Wanted,
    ) -> Box<dyn Source> {
        let upstream = self.handlers.services.upstream.clone();
        let operation = http::Operation::new(upstream, binding, writes);
        Box::new(http::Bound { operation, settings: self.settings.clone(), wanted })
    }
}
