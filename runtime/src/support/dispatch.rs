//! From a call that has passed the gate to the author's method, with little generic code for each.

use crate::author::content::{Content, Message, ResourceContent};
use crate::author::context::{Confirmed, Context, ReadContext};
use crate::author::refusal::Refusal;
use crate::gate::Denial;
use crate::util::BoxFuture;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::schema::Problem;

pub trait Dispatch: Send + Sync + 'static {
    fn dispatch<'a>(&'a self, call: Invocation<'a>) -> Pending<'a>;
}

pub struct Pending<'a>(pub(crate) BoxFuture<'a, Result<Answer, Denial>>);

#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Tool(&'a str),
    Resource(&'a str),
    Instances(&'a str),
    Prompt(&'a str),
    VariableCompletion(&'a str, &'a str),
    ArgumentCompletion(&'a str, &'a str),
}

pub enum Answer {
    Json(serde_json::Result<String>),
    Content(Vec<Content>),
    Resource(ResourceContent),
    Messages(Vec<Message>),
}

impl Answer {
    pub fn json(value: impl Serialize) -> Self {
        Self::Json(serde_json::to_string(&value))
    }
}

/// One call that has passed the gate. Only the gate makes one.
pub struct Invocation<'a> {
    pub(crate) target: Target<'a>,
    pub(crate) cx: &'a ReadContext,
    pub(crate) input: Value,
    pub(crate) confirmed: Option<Confirmed>,
}

impl<'a> Invocation<'a> {
    pub fn target(&self) -> Target<'a> {
        self.target
    }

    pub fn read<I: DeserializeOwned, O: 'a, C: 'a, F>(
        self,
        answer: fn(O) -> Answer,
        handler: impl FnOnce(&'a ReadContext, I) -> F,
    ) -> Pending<'a>
    where
        F: Future<Output = Result<O, Refusal<C>>> + Send + 'a,
    {
        match I::deserialize(self.input) {
            Ok(input) => {
                let work = handler(self.cx, input);
                Pending(Box::pin(
                    async move { work.await.map(answer).map_err(Refusal::into_denial) },
                ))
            }
            Err(_) => unrepresentable(),
        }
    }

    pub fn write<I: DeserializeOwned, O: 'a, C: 'a, F>(
        mut self,
        answer: fn(O) -> Answer,
        handler: impl FnOnce(&'a Context, Confirmed, I) -> F,
    ) -> Pending<'a>
    where
        F: Future<Output = Result<O, Refusal<C>>> + Send + 'a,
    {
        match self.confirmed.take() {
            Some(confirmed) => self.read(answer, |cx, input| handler(cx, confirmed, input)),
            None => denied(Denial::built_in(BuiltIn::InternalError)),
        }
    }

    pub fn unhandled(self) -> Pending<'a> {
        denied(Denial::built_in(BuiltIn::NotImplemented))
    }
}

fn denied(denial: Denial) -> Pending<'static> {
    Pending(Box::pin(std::future::ready(Err(denial))))
}

/// The arguments passed their schema, and still do not fit their type.
fn unrepresentable() -> Pending<'static> {
    denied(Denial::Input(vec![Problem::new("", "must hold only numbers that fit in 64 bits")]))
}

#[derive(Deserialize)]
pub struct NoInput {}
