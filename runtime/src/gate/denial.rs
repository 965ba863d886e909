//! Every way in which a call ends without its result.

use super::Ability;
use std::borrow::Cow;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::Manifest;
use toolcharter_common::schema::Problem;
use toolcharter_common::text::{excerpt, nearest};

#[derive(Clone, Debug)]
pub enum Denial {
    /// The caller's move.
    Input(Vec<Problem>),
    /// The person's move.
    Confirmation(String),
    /// The server's move. Without a message, the code has its declared one.
    Server {
        code: Cow<'static, str>,
        message: Option<String>,
        detail: Option<String>,
    },
    /// There is no such tool or prompt.
    Unknown(String),
    UnknownResource,
    MissingAbility(Ability),
    /// The state that came back is forged, expired, used, or for another call.
    BadState,
    /// The client must answer questions, and call again.
    NextRound,
    Cancelled,
}

impl Denial {
    pub fn built_in(code: BuiltIn) -> Self {
        Self::Server { code: code.code().into(), message: None, detail: None }
    }

    /// A limit was reached.
    pub fn limited(limit: &str, most: usize) -> Self {
        Self::built_in(BuiltIn::RateLimited)
            .with(format!("The limit `{limit}` is {most}; try again shortly."))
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
        Self::Unknown(format!(
            "the name of a listed {kind}; `{}` is unknown.{hint}",
            excerpt(name, 128)
        ))
    }

    /// Adds a sentence.
    pub fn with(mut self, sentence: impl Into<String>) -> Self {
        let sentence = sentence.into();
        match &mut self {
            Self::Server { detail, .. } => {
                *detail =
                    Some(detail.take().map_or(String::new(), |earlier| earlier + " ") + &sentence);
            }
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
    pub fn saying(mut self, text: impl Into<String>) -> Self {
        if let Self::Server { message, .. } = &mut self {
            *message = Some(text.into());
        }
        self
    }

    pub fn code(&self) -> Option<&str> {
        if let Self::Server { code, .. } = self { Some(code) } else { None }
    }

    pub fn prefix<'a>(&self, manifest: &'a Manifest) -> &'a str {
        match self {
            Self::Input(_)
            | Self::Unknown(_)
            | Self::UnknownResource
            | Self::MissingAbility(_)
            | Self::NextRound => &manifest.prefixes.input,
            Self::Confirmation(_) | Self::BadState => &manifest.prefixes.confirmation,
            Self::Server { .. } | Self::Cancelled => &manifest.prefixes.server,
        }
    }

    pub fn text(&self, manifest: &Manifest) -> String {
        let body = match self {
            Self::Input(problems) => {
                let sentence = |problem: &Problem| match problem.path.as_str() {
                    "" => format!("the arguments {}", problem.demand),
                    _ => problem.to_string(),
                };
                problems
                    .iter()
                    .map(sentence)
                    .collect::<Vec<_>>()
                    .join("; ")
                    .trim_end_matches('.')
                    .to_owned()
                    + "."
            }
            Self::Confirmation(text) | Self::Unknown(text) => text.clone(),
            Self::Server { code, message, detail } => {
                let declared = manifest.codes.get(&**code).map(|known| &*known.message);
                let message =
                    message.as_deref().or(declared).or(BuiltIn::named(code).map(BuiltIn::message));
                let detail =
                    detail.as_deref().map(|detail| detail.chars().take(4000).collect::<String>());
                format!("{code}: {} {}", message.unwrap_or(""), detail.unwrap_or_default())
                    .trim_end()
                    .into()
            }
            Self::UnknownResource => "the URI of a listed resource; this one was not found.".into(),
            Self::MissingAbility(ability) => {
                format!("a client with the `{}` capability.", ability.name())
            }
            Self::BadState => "`requestState` is expired, used, altered or for another call. \
                Call again without it."
                .into(),
            Self::NextRound => "answers to the server's questions.".into(),
            Self::Cancelled => "cancelled: The call was cancelled.".into(),
        };
        format!("{} {body}", self.prefix(manifest))
    }

    /// The outcome and its code. An API's own code is its text, so it is left out.
    pub fn for_the_log(&self) -> String {
        match self {
            Self::Server { code: Cow::Owned(_), message: Some(_), .. } => {
                "refused code=(the API's)".into()
            }
            Self::Server { code, .. } => format!("refused code={code}"),
            Self::Input(_) | Self::Unknown(_) | Self::UnknownResource | Self::MissingAbility(_) => {
                "needs".into()
            }
            Self::Confirmation(_) | Self::BadState => "needs_confirmation".into(),
            Self::NextRound => "asked".into(),
            Self::Cancelled => "cancelled".into(),
        }
    }
}
