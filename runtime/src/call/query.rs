//! Questions from the server to its caller, and their answers.

use crate::redact::Redactor;
use crate::util::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub enum Query {
    /// Whether a write may run, with all that the person should know of it.
    Confirmation(Wording),
    /// A handler's form. `schema` is the JSON Schema of its fields.
    Form { message: String, schema: Value },
    /// Whether the person will open one of the server's pages.
    #[cfg(feature = "oauth")]
    Link(Link),
    #[cfg(feature = "sampling-and-roots")]
    Sample { prompt: String, system: Option<String>, max_tokens: u32 },
    #[cfg(feature = "sampling-and-roots")]
    Roots,
}

#[cfg(feature = "oauth")]
#[derive(Clone)]
pub struct Link {
    /// Tells it from any other, also from one with the same address.
    pub id: String,
    pub message: String,
    pub url: String,
}

#[cfg(feature = "oauth")]
impl Link {
    pub fn new(message: String, url: String) -> Result<Self, super::Denial> {
        let no_id = |_| super::Denial::internal(format_args!("event=no_randomness"));
        Ok(Self { id: crate::util::random_token().map_err(no_id)?, message, url })
    }
}

/// A question about a write, in plain text.
pub struct Wording {
    /// For a host's form: long values are shortened.
    pub short: String,
    pub whole: String,
}

/// What came of asking whether a write may run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Yes,
    No,
    /// The form was closed or sent back empty, as hosts do that have no person to show it to.
    Unanswered,
}

impl From<bool> for Decision {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

/// The answer to the [`Query`] of the same name.
#[derive(Clone, Debug)]
pub enum Answer {
    Confirmation(Decision),
    /// Its values are as the caller sent them, and not yet validated.
    Form(FormAnswer),
    /// A yes says only that they have opened the page.
    #[cfg(feature = "oauth")]
    Link(Decision),
    #[cfg(feature = "sampling-and-roots")]
    Sample(Sampled),
    #[cfg(feature = "sampling-and-roots")]
    Roots(Vec<Root>),
}

/// Which kind of [`Answer`] a [`Query`] wants.
#[derive(Clone, Copy)]
pub enum QueryKind {
    Confirmation,
    Form,
    #[cfg(feature = "oauth")]
    Link,
    #[cfg(feature = "sampling-and-roots")]
    Sample,
    #[cfg(feature = "sampling-and-roots")]
    Roots,
}

/// What a caller must be able to do to answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ability {
    Forms,
    #[cfg(feature = "oauth")]
    Links,
    /// To follow a call as a task.
    Tasks,
    #[cfg(feature = "sampling-and-roots")]
    Sampling,
    #[cfg(feature = "sampling-and-roots")]
    Roots,
}

impl Query {
    pub fn kind(&self) -> QueryKind {
        match self {
            Self::Confirmation(_) => QueryKind::Confirmation,
            Self::Form { .. } => QueryKind::Form,
            #[cfg(feature = "oauth")]
            Self::Link(_) => QueryKind::Link,
            #[cfg(feature = "sampling-and-roots")]
            Self::Sample { .. } => QueryKind::Sample,
            #[cfg(feature = "sampling-and-roots")]
            Self::Roots => QueryKind::Roots,
        }
    }

    /// Takes secrets out of all that a handler wrote.
    pub(crate) fn redacted(mut self, redactor: &Redactor) -> Self {
        match &mut self {
            // The gate writes this one, from settings that are not secret.
            Self::Confirmation(_) => {}
            #[cfg(feature = "oauth")]
            Self::Link(_) => {}
            Self::Form { message, schema } => {
                redactor.redact(message);
                redactor.redact_json(schema);
            }
            #[cfg(feature = "sampling-and-roots")]
            Self::Sample { prompt, system, .. } => {
                for text in std::iter::once(prompt).chain(system) {
                    redactor.redact(text);
                }
            }
            #[cfg(feature = "sampling-and-roots")]
            Self::Roots => {}
        }
        self
    }

    pub fn ability(&self) -> Ability {
        match self {
            Self::Confirmation(_) | Self::Form { .. } => Ability::Forms,
            #[cfg(feature = "oauth")]
            Self::Link(_) => Ability::Links,
            #[cfg(feature = "sampling-and-roots")]
            Self::Sample { .. } => Ability::Sampling,
            #[cfg(feature = "sampling-and-roots")]
            Self::Roots => Ability::Roots,
        }
    }
}

impl Ability {
    /// What hosts call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forms => "elicitation",
            #[cfg(feature = "oauth")]
            Self::Links => "elicitation",
            Self::Tasks => "io.modelcontextprotocol/tasks",
            #[cfg(feature = "sampling-and-roots")]
            Self::Sampling => "sampling",
            #[cfg(feature = "sampling-and-roots")]
            Self::Roots => "roots",
        }
    }
}

/// What became of a question that was put.
pub enum Asked {
    Answered(Answer),
    /// The answer is on its way; `None` if no usable one comes.
    Waiting(BoxFuture<'static, Option<Answer>>),
    /// The call must end here. The caller repeats it, with the answer.
    NextRound,
    /// This caller cannot be asked that.
    Unable,
}

/// What the person did with a `Form`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FormAnswer {
    /// They sent these values, which fit the form.
    Accepted(Map<String, Value>),
    /// They said no.
    Declined,
    /// They closed the form without choosing.
    Cancelled,
}

impl FormAnswer {
    /// The value of a field, if the form was accepted with one of this type.
    pub fn get<T: DeserializeOwned>(&self, field: &str) -> Option<T> {
        let Self::Accepted(values) = self else { return None };
        T::deserialize(values.get(field)?).ok()
    }
}

/// The reply of the client's model.
#[cfg(feature = "sampling-and-roots")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// Its text blocks, joined.
    pub text: String,
    /// The model's name.
    pub model: String,
}

/// A folder that the client works in.
#[cfg(feature = "sampling-and-roots")]
#[derive(Clone, Debug, serde::Deserialize)]
#[non_exhaustive]
pub struct Root {
    /// Its `file://` URI.
    pub uri: String,
    /// What the client calls it.
    pub name: Option<String>,
}
