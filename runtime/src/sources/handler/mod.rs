//! The author's own Rust, as a source, and all that it works with.

pub mod ask;
mod context;
mod details;
mod dispatch;
mod form;
mod input;
mod paths;
mod refusal;
#[cfg(feature = "sampling-and-roots")]
mod sampling_and_roots;

pub use context::{Completing, Context, ReadContext};
pub use details::Details;
pub use dispatch::{Dispatch, Invocation, NoHandlers, NoInput, Pending, Target};
pub use paths::join_within;
pub use refusal::{NoCode, OrInternal, ProblemCode, Refusal};

use super::{Output, Source, Work};
use crate::call::{Announcer, Denial, Preview};
use crate::redact::Redactor;
use crate::settings::Settings;
use crate::util::{BoxFuture, lock};
use input::Input;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;
use toolcharter_common::schema::Numbers;

/// What a [`Context`] gives a handler beside its own call.
pub struct Services {
    pub announcer: Announcer,
    pub redactor: Arc<Redactor>,
    pub manifest: Arc<Manifest>,
    pub settings: Arc<Settings>,
    #[cfg(feature = "api")]
    pub upstream: Option<Arc<super::http::Upstream>>,
}

/// All of the author's methods.
#[derive(Clone)]
pub struct Handlers {
    pub dispatcher: Arc<dyn Dispatch>,
    pub services: Arc<Services>,
}

impl Handlers {
    pub fn source(&self, target: Target) -> Handler {
        let method = match target {
            Target::Tool(name) => OwnedTarget::Tool(name.into()),
            Target::Preview(name) => OwnedTarget::Preview(name.into()),
            Target::Resource(name) => OwnedTarget::Resource(name.into()),
            Target::Instances(name) => OwnedTarget::Instances(name.into()),
            Target::Prompt(name) => OwnedTarget::Prompt(name.into()),
            Target::VariableCompletion(of, name) => OwnedTarget::Variable(of.into(), name.into()),
            Target::ArgumentCompletion(of, name) => OwnedTarget::Argument(of.into(), name.into()),
        };
        Handler { handlers: self.clone(), method, preview: None }
    }
}

/// One of the author's methods.
pub struct Handler {
    handlers: Handlers,
    method: OwnedTarget,
    preview: Option<OwnedTarget>,
}

/// A [`Target`] that owns its names. Generated code matches on `&str`, so that one borrows them.
enum OwnedTarget {
    Tool(String),
    Preview(String),
    Resource(String),
    Instances(String),
    Prompt(String),
    Variable(String, String),
    Argument(String, String),
}

impl OwnedTarget {
    fn target(&self) -> Target<'_> {
        match self {
            Self::Tool(name) => Target::Tool(name),
            Self::Preview(name) => Target::Preview(name),
            Self::Resource(name) => Target::Resource(name),
            Self::Instances(name) => Target::Instances(name),
            Self::Prompt(name) => Target::Prompt(name),
            Self::Variable(of, name) => Target::VariableCompletion(of, name),
            Self::Argument(of, name) => Target::ArgumentCompletion(of, name),
        }
    }
}

impl Source for Handler {
    fn numbers(&self) -> Numbers {
        Numbers::Rust
    }

    fn has_preview(&self) -> bool {
        self.preview.is_some()
    }

    fn preview<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Preview, Denial>> {
        Box::pin(async move {
            let method = self.preview.as_ref().ok_or_else(Denial::mismatched_output)?;
            match self.call(method, work).await? {
                Output::Details(Details(details)) => Ok(Preview::new(None, details, None, &[])),
                _ => Err(Denial::mismatched_output()),
            }
        })
    }

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(self.call(&self.method, work))
    }
}

impl Handler {
    /// With the method that previews `tool`.
    pub fn with_preview(self, tool: &str) -> Self {
        Self { preview: Some(OwnedTarget::Preview(tool.into())), ..self }
    }

    async fn call(&self, method: &OwnedTarget, work: Work<'_>) -> Result<Output, Denial> {
        let Value::Object(input) = work.arguments else {
            return Err(Denial::needs("", "must be an object"));
        };
        let Handlers { dispatcher, services } = &self.handlers;
        let cx = ReadContext(Context { call: work.call.clone(), services: services.clone() });
        let invocation = Invocation {
            target: method.target(),
            cx: &cx,
            input: Input(input),
            confirmed: work.confirmed,
        };
        let mut output = dispatcher.dispatch(invocation).0.await?;
        let mut attached = std::mem::take(&mut *lock(&work.call.attachments));
        if let Output::Json { beside: blocks, .. } | Output::Content(blocks) = &mut output {
            blocks.append(&mut attached);
        }
        Ok(output)
    }
}
