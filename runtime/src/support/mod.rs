//! What generated code calls. Not for direct use: it changes with the generator.

use crate::author::content::{Content, Message, ResourceContent};
use crate::author::context::{Confirmed, Context, ReadContext};
use crate::author::refusal::{Code, Refusal};
use crate::builder::{Builder, Plan};
use crate::gate::Denial;
use crate::util::BoxFuture;
use serde::de::{DeserializeOwned, Deserializer};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::schema::Problem;
use toolcharter_common::uri_template::UriTemplate;

pub use crate::author::refusal::Code as ProblemCode;
pub use crate::engines::Engines;

/// Declares the module `spec`, with the code that `build.rs` generated.
///
/// `include_spec!(pub mod name)` gives it another name or visibility.
#[macro_export]
macro_rules! include_spec {
    () => {
        $crate::include_spec!(mod spec);
    };
    ($visibility:vis mod $name:ident) => {
        /// The code that toolcharter generated from the spec.
        // A server uses only some of it, and its names and prose are the author's.
        #[allow(dead_code, missing_docs, non_camel_case_types, non_snake_case, rustdoc::all)]
        #[allow(clippy::approx_constant, clippy::doc_lazy_continuation, clippy::doc_overindented_list_items)]
        #[allow(clippy::enum_variant_names, clippy::large_enum_variant, clippy::type_complexity)]
        #[allow(clippy::upper_case_acronyms, clippy::wrong_self_convention, clippy::pedantic)]
        $visibility mod $name {
            include!(concat!(env!("OUT_DIR"), "/toolcharter/server.rs"));
        }
    };
}

/// Gives an enum its strings. It compiles several times faster than serde's derives.
#[doc(hidden)]
#[macro_export]
macro_rules! string_enum {
    ($name:ident { $($variant:ident = $text:literal),* }) => {
        impl $name {
            /// The value as the spec spells it.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl $crate::Serialize for $name {
            fn serialize<S: $crate::serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.as_str())
            }
        }

        impl<'de> $crate::Deserialize<'de> for $name {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Ok([$(Self::$variant),*][$crate::support::position(from, &[$($text),*])?])
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! problem_codes {
    ($name:ident { $($variant:ident = $text:literal),* }) => {
        impl $crate::support::ProblemCode for $name {
            fn as_str(&self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl From<$name> for $crate::Refusal<$name> {
            fn from(code: $name) -> Self {
                Self::new(code)
            }
        }

        impl $name {
            /// Refuses with this code, and adds `detail` to its message.
            pub fn with(self, detail: impl ::std::convert::Into<String>) -> $crate::Refusal<Self> {
                $crate::Refusal::new(self).with(detail)
            }
        }
    };
}

pub fn builder<S, H>(
    manifest: &'static str,
    version: &'static str,
    engines: Engines,
    dispatcher: fn(H) -> Box<dyn Dispatch>,
) -> Builder<S, H> {
    Builder {
        plan: Plan { manifest, version, engines, options: Default::default() },
        dispatcher,
        settings: Default::default(),
    }
}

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

    pub fn read<I: DeserializeOwned, O: 'a, C: Code, F>(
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

    pub fn write<I: DeserializeOwned, O: 'a, C: Code, F>(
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

/// Reads an optional field without taking `null` for its absence.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Reads a nullable field without taking its absence for `null`.
pub fn required<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    T::deserialize(from)
}

/// Reads a string, and finds it among `known`.
pub fn position<'de, D: Deserializer<'de>>(
    from: D,
    known: &'static [&'static str],
) -> Result<usize, D::Error> {
    let text = String::deserialize(from)?;
    known
        .iter()
        .position(|each| *each == text)
        .ok_or_else(|| serde::de::Error::unknown_variant(&text, known))
}

pub fn default_from<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the generator checked this default against its schema")
}

pub fn expand(template: &str, variables: &impl Serialize) -> String {
    let values =
        serde_json::to_value(variables).and_then(serde_json::from_value).unwrap_or_default();
    UriTemplate::parse(template).unwrap_or_default().expand(&values)
}
