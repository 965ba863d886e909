//! The author's own Rust, as a source, and all that it works with.

pub mod ask;
mod context;
mod dispatch;
mod form;
mod input;
mod paths;
mod refusal;
#[cfg(feature = "sampling-and-roots")]
mod sampling_and_roots;

pub use context::{Completing, Context, ReadContext};
pub use dispatch::{Dispatch, Invocation, NoInput, Pending, Target};
pub use paths::join_within;
pub use refusal::{NoCode, ProblemCode, Refusal};

use super::{Output, Source, Work};
use crate::call::{Announcer, Denial};
use crate::redact::Redactor;
use crate::util::BoxFuture;
use input::Input;
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::schema::Numbers;

/// What a [`Context`] gives a handler beside its own call.
pub struct Services {
    pub announcer: Announcer,
    pub redactor: Arc<Redactor>,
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
            Target::Resource(name) => OwnedTarget::Resource(name.into()),
            Target::Instances(name) => OwnedTarget::Instances(name.into()),
            Target::Prompt(name) => OwnedTarget::Prompt(name.into()),
            Target::VariableCompletion(of, name) => OwnedTarget::Variable(of.into(), name.into()),
            Target::ArgumentCompletion(of, name) => OwnedTarget::Argument(of.into(), name.into()),
        };
        Handler { handlers: self.clone(), method }
    }
}

/// One of the author's methods.
pub struct Handler {
    handlers: Handlers,
    method: OwnedTarget,
}

/// A [`Target`] that owns its names. Generated code matches on `&str`, so that one borrows them.
enum OwnedTarget {
    Tool(String),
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

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Output, Denial>> {
        Box::pin(async move {
            let Value::Object(input) = work.arguments else {
                return Err(Denial::needs("", "must be an object"));
            };
            let Handlers { dispatcher, services } = &self.handlers;
            let cx = ReadContext(Context { call: work.call.clone(), services: services.clone() });
            let invocation = Invocation {
                target: self.method.target(),
                cx: &cx,
                input: Input(input),
                confirmed: work.confirmed,
            };
            dispatcher.dispatch(invocation).0.await
        })
    }
}
