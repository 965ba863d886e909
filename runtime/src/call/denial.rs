//! Every way in which a call ends without its result.

use super::{Ability, Fault};
use crate::log::{self, Level};
use crate::redact::Redactor;
use std::borrow::Cow;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Manifest, Prefixes};
use toolcharter_common::schema::Problem;
use toolcharter_common::text::{excerpt, nearest};

const CANCELLED: &str = "cancelled";
const LONGEST_DETAIL: usize = 4000;

#[derive(Clone, Debug)]
pub enum Denial {
    /// The caller must correct its arguments.
    Input(Vec<Problem>),
    /// The person must approve.
    Confirmation(String),
    /// The server declines, or has failed.
    Server {
        code: Cow<'static, str>,
        /// Without one, the code has its declared message.
        message: Option<String>,
        detail: Option<String>,
        /// A write had begun, and may have happened all the same.
        is_outcome_unknown: bool,
        /// For the author alone: no text for a caller holds it.
        fault: Option<Box<Fault>>,
    },
    /// There is no such tool, prompt or template.
    Unknown(String),
    UnknownResource,
    MissingAbility(Ability),
    /// The caller's token lacks some of these.
    MissingScope(Vec<String>),
    /// The state that came back is forged, expired, used, or for another call.
    BadState,
    /// The client must answer questions, and call again.
    NextRound,
    Cancelled,
}

impl Denial {
    pub fn of_code(code: impl Into<Cow<'static, str>>) -> Self {
        let (message, detail, is_outcome_unknown, fault) = Default::default();
        Self::Server { code: code.into(), message, detail, is_outcome_unknown, fault }
    }

    pub fn built_in(code: BuiltIn) -> Self {
        Self::of_code(code.code())
    }

    /// A fault of the server's own. `event` goes to the log, so it holds no value.
    pub fn internal(event: std::fmt::Arguments) -> Self {
        log::write(Level::Error, event);
        Self::built_in(BuiltIn::InternalError)
    }

    /// A source gave the wrong kind of result for its definition.
    pub fn mismatched_output() -> Self {
        Self::internal(format_args!("event=mismatched_output"))
    }

    pub fn preview_changed() -> Self {
        Self::Confirmation(
            "What this call would hit has changed since the person was shown it, so nothing was \
             changed. Call again, and they are asked anew."
                .into(),
        )
    }

    /// `field` must be otherwise. An empty one stands for all the arguments.
    pub fn needs(field: impl Into<String>, demand: impl Into<String>) -> Self {
        Self::Input(vec![Problem::new(field, demand)])
    }

    /// A limit was reached.
    pub fn limited(limit: &str, most: usize) -> Self {
        Self::built_in(BuiltIn::RateLimited)
            .with(format!("The limit `{limit}` is {most}; try again shortly."))
    }

    /// `upstream_error`, where it is not known whether an API, a database or a command has answered.
    pub fn unusable_answer() -> Self {
        Self::built_in(BuiltIn::UpstreamError).with_message("The call failed.")
    }

    pub fn too_large(limit: &str, most: usize) -> Self {
        let advice = format!(
            "The limit `{limit}` is {most}. Ask for less: a narrower filter, or a smaller page."
        );
        Self::built_in(BuiltIn::ResultTooLarge).with(advice)
    }

    pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let hint =
            nearest(name, known).map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default();
        let name = excerpt(name, 128);
        Self::Unknown(format!("the name of a listed {kind}; `{name}` is unknown.{hint}"))
    }

    /// Adds a sentence.
    pub fn with(mut self, sentence: impl Into<String>) -> Self {
        let sentence = sentence.into();
        match &mut self {
            Self::Server { detail: Some(detail), .. } => {
                // The one before may be another system's, which need not end in a full stop.
                let stop = if detail.ends_with(|c: char| c.is_alphanumeric() || c == ']')
                    && sentence.starts_with(char::is_uppercase)
                {
                    "."
                } else {
                    ""
                };
                *detail = format!("{detail}{stop} {sentence}");
            }
            Self::Server { detail, .. } => *detail = Some(sentence),
            Self::Input(problems) => {
                if let Some(Problem { demand, .. }) = problems.last_mut() {
                    *demand = format!("{}. {sentence}", demand.trim_end_matches('.'));
                }
            }
            _ => {}
        }
        self
    }

    /// Replaces the code's message.
    pub fn with_message(mut self, text: impl Into<String>) -> Self {
        if let Self::Server { message, .. } = &mut self {
            *message = Some(text.into());
        }
        self
    }

    pub fn caused_by(mut self, cause: Fault) -> Self {
        if let Self::Server { fault, .. } = &mut self {
            *fault = Some(Box::new(cause));
        }
        self
    }

    pub fn fault(&self) -> Option<&Fault> {
        if let Self::Server { fault, .. } = self { fault.as_deref() } else { None }
    }

    /// For a write that was cut short, so that the caller checks before it tries again.
    pub fn with_unknown_outcome(mut self) -> Self {
        if let Self::Server { is_outcome_unknown, .. } = &mut self {
            *is_outcome_unknown = true;
        }
        self.with(
            "The outcome is unknown: the change may have been made. Check before you try again.",
        )
    }

    /// For a write that succeeded, but whose result cannot be given. A caller that took that for a
    /// failed write would write again.
    pub fn after_a_successful_write(self) -> Self {
        self.with("The change itself was made: do not repeat it.")
    }

    /// [`Self::Cancelled`], in a form that can say which writes were made.
    #[cfg(feature = "_steps")]
    pub fn cancelled_halfway() -> Self {
        Self::of_code(CANCELLED).with_message("The call was cancelled.")
    }

    #[cfg(feature = "tasks")]
    pub fn is_cancellation(&self) -> bool {
        matches!(
            self,
            Self::Cancelled | Self::Server { code: Cow::Borrowed(CANCELLED), message: Some(_), .. }
        )
    }

    pub fn is_outcome_unknown(&self) -> bool {
        matches!(self, Self::Server { is_outcome_unknown: true, .. })
    }

    pub fn code(&self) -> Option<&str> {
        if let Self::Server { code, .. } = self { Some(code) } else { None }
    }

    /// Takes secrets out of every part that a source may have written.
    pub fn redacted(mut self, redactor: &Redactor) -> Self {
        match &mut self {
            Self::Input(problems) => {
                for Problem { path, demand } in problems {
                    redactor.redact(path);
                    redactor.redact(demand);
                }
            }
            Self::Server { message, detail, fault, .. } => {
                for text in [message, detail].into_iter().flatten() {
                    redactor.redact(text);
                }
                if let Some(fault) = fault {
                    fault.redact(redactor);
                }
            }
            _ => {}
        }
        self
    }

    /// What the caller reads. Its prefix says whose move it is.
    pub fn text(&self, manifest: &Manifest) -> String {
        // The author's code comes first, since a later release may add a built-in one of its name.
        let declared = self.code().and_then(|code| manifest.codes.get(code));
        self.worded(&manifest.prefixes, declared.map(|declared| &*declared.message))
    }

    /// `declared` is the message that the spec gives its code.
    pub fn worded(&self, prefixes: &Prefixes, declared: Option<&str>) -> String {
        let (prefix, body) = match self {
            Self::Input(problems) => (&prefixes.input, list_problems(problems)),
            Self::Unknown(text) => (&prefixes.input, text.clone()),
            Self::UnknownResource => {
                (&prefixes.input, "the URI of a listed resource; this one was not found.".into())
            }
            Self::MissingAbility(ability) => {
                (&prefixes.input, format!("a client with the `{}` capability.", ability.name()))
            }
            Self::MissingScope(scopes) => {
                (&prefixes.input, format!("an access token with the scope `{}`.", scopes.join(" ")))
            }
            Self::NextRound => (&prefixes.input, "answers to the server's questions.".into()),
            Self::Confirmation(text) => (&prefixes.confirmation, text.clone()),
            Self::BadState => (
                &prefixes.confirmation,
                "`requestState` is expired, used, altered or for another call. \
                 Call again without it."
                    .into(),
            ),
            Self::Server { code, message, detail, .. } => {
                let message =
                    message.as_deref().or(declared).or(BuiltIn::named(code).map(BuiltIn::message));
                let message = message.map(|message| format!(" {message}")).unwrap_or_default();
                let detail: String =
                    detail.as_deref().unwrap_or("").chars().take(LONGEST_DETAIL).collect();
                (&prefixes.server, format!("{code}:{message} {detail}").trim_end().into())
            }
            Self::Cancelled => (&prefixes.server, format!("{CANCELLED}: The call was cancelled.")),
        };
        format!("{prefix} {body}")
    }
}

fn list_problems(problems: &[Problem]) -> String {
    let sentence = |problem: &Problem| match problem.path.as_str() {
        "" => format!("the arguments {}", problem.demand),
        _ => problem.to_string(),
    };
    let sentences: Vec<String> = problems.iter().map(sentence).collect();
    format!("{}.", sentences.join("; ").trim_end_matches('.'))
}
