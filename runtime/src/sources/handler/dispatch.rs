//! From a call that has passed the gate to the author's method, with little generic code for each.

use super::input::Input;
use super::{Context, ReadContext, Refusal};
use crate::call::{Confirmed, Denial};
use crate::log::{self, Level};
use crate::sources::Output;
use crate::util::BoxFuture;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toolcharter_common::codes::BuiltIn;

/// Generated code implements it, with an arm for each of the author's methods.
pub trait Dispatch: Send + Sync + 'static {
    /// Starts the method that `call` is for.
    fn dispatch<'a>(&'a self, call: Invocation<'a>) -> Pending<'a>;
}

/// For a server that runs none of an author's code.
pub struct NoHandlers;

impl Dispatch for NoHandlers {
    fn dispatch<'a>(&'a self, call: Invocation<'a>) -> Pending<'a> {
        call.unhandled()
    }
}

/// A method that has been started.
pub struct Pending<'a>(pub(super) BoxFuture<'a, Result<Output, Denial>>);

/// Names a handler by its definition; a completion also by its argument.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Target<'a> {
    Tool(&'a str),
    Preview(&'a str),
    Resource(&'a str),
    Instances(&'a str),
    Prompt(&'a str),
    VariableCompletion(&'a str, &'a str),
    ArgumentCompletion(&'a str, &'a str),
}

/// One call that has passed the gate. Only the gate makes one.
pub struct Invocation<'a> {
    pub(super) target: Target<'a>,
    pub(super) cx: &'a ReadContext,
    pub(super) input: Input,
    pub(super) confirmed: Option<Confirmed>,
}

impl<'a> Invocation<'a> {
    /// Which method it is for.
    pub fn target(&self) -> Target<'a> {
        self.target
    }

    /// Reads the arguments into their type, and starts a reading handler.
    pub fn read<I: DeserializeOwned, O: 'a, C: 'a, F>(
        self,
        into_output: fn(O) -> Output,
        handler: impl FnOnce(&'a ReadContext, I) -> F,
    ) -> Pending<'a>
    where
        F: Future<Output = Result<O, Refusal<C>>> + Send + 'a,
    {
        match I::deserialize(self.input) {
            Ok(input) => {
                let work = handler(self.cx, input);
                Pending(Box::pin(async move {
                    work.await.map(into_output).map_err(Refusal::into_denial)
                }))
            }
            Err(error) => type_mismatch(std::any::type_name::<I>(), error),
        }
    }

    /// The same for a writing handler, which also gets the call's [`Confirmed`].
    pub fn write<I: DeserializeOwned, O: 'a, C: 'a, F>(
        mut self,
        into_output: fn(O) -> Output,
        handler: impl FnOnce(&'a Context, Confirmed, I) -> F,
    ) -> Pending<'a>
    where
        F: Future<Output = Result<O, Refusal<C>>> + Send + 'a,
    {
        match self.confirmed.take() {
            Some(confirmed) => self.read(into_output, |cx, input| handler(cx, confirmed, input)),
            None => denied(Denial::built_in(BuiltIn::InternalError)),
        }
    }

    /// For a target that has no method.
    pub fn unhandled(self) -> Pending<'a> {
        denied(Denial::built_in(BuiltIn::NotImplemented))
    }
}

fn denied(denial: Denial) -> Pending<'static> {
    Pending(Box::pin(std::future::ready(Err(denial))))
}

/// The arguments passed their schema, and still do not fit the Rust type.
#[cold]
fn type_mismatch(type_name: &str, error: serde_json::Error) -> Pending<'static> {
    let cause = cause_without_values(&error.to_string());
    let event = format_args!("event=input_type_mismatch type={type_name} cause={cause:?}");
    log::write(Level::Error, event);
    denied(Denial::needs(
        "",
        format!("fit the schema, but must also fit the server's own type: {cause}"),
    ))
}

/// serde's messages quote what they were given, which may be a secret. This keeps only the part
/// that describes the type.
fn cause_without_values(message: &str) -> String {
    const FREE_OF_VALUES: [&str; 3] = ["missing field", "duplicate field", "data did not match"];
    if FREE_OF_VALUES.iter().any(|start| message.starts_with(start)) {
        return message.into();
    }
    match message.rsplit_once(", expected ") {
        Some((_, wanted @ ("i64" | "u64"))) => {
            format!("a value is not a whole number that fits in 64 bits ({wanted})")
        }
        Some((_, wanted)) => format!("a value is not {wanted}"),
        None => "a value cannot be read into it".into(),
    }
}

/// The arguments of a method that takes none.
#[derive(Deserialize)]
pub struct NoInput {}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn cause<T: DeserializeOwned + std::fmt::Debug>(value: Value) -> String {
        cause_without_values(&T::deserialize(value).unwrap_err().to_string())
    }

    #[test]
    fn the_cause_of_a_mismatch_names_the_type_and_never_the_value() {
        assert_eq!(cause::<bool>(json!("a, expected secret")), "a value is not a boolean");
        assert_eq!(
            cause::<i64>(json!(u64::MAX)),
            "a value is not a whole number that fits in 64 bits (i64)"
        );
        assert_eq!(cause_without_values("`secret` is no date"), "a value cannot be read into it");
    }
}
