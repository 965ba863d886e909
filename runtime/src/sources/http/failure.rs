//! Turns an answer that is no success into a refusal.

use super::response::Response;
use crate::call::Denial;
use crate::redact::Redactor;
use serde_json::Value;
use std::fmt;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::Binding;
use toolcharter_common::text::excerpt;

const LONGEST_MESSAGE: usize = 400;

/// A failed request. `?` turns it into the refusal that a bound tool would give.
#[derive(Debug)]
pub struct Error {
    status: Option<u16>,
    /// Whether a write may have happened all the same.
    is_outcome_unknown: bool,
    pub(crate) denial: Denial,
}

impl Error {
    /// The status, if the API answered.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    pub(super) fn without_status(denial: Denial) -> Self {
        Self { status: None, is_outcome_unknown: false, denial }
    }

    pub(super) fn of_response(response: &Response, writes: bool, redactor: &Redactor) -> Self {
        let status = response.status();
        let body = response.json::<Value>().unwrap_or_default();
        // Redacted before it is cut, since half a secret would no longer be found.
        let text_of =
            |key: &str| Some(excerpt(&redactor.redacted(body[key].as_str()?), LONGEST_MESSAGE));
        let is_problem = response
            .header("content-type")
            .is_some_and(|media_type| media_type.contains("problem+json"));
        let own_code =
            problem_code(&body).filter(|code| is_problem && redactor.redacted(code) == *code);
        let summary = response.summary();
        let mut denial = match (own_code, status) {
            (Some(code), _) => {
                Denial::of_code(code.to_owned()).with_message(text_of("title").unwrap_or(summary))
            }
            (None, 401 | 403) => Denial::built_in(BuiltIn::NotPermitted).with(summary),
            (None, 429) => Denial::built_in(BuiltIn::RateLimited).with(summary),
            (None, _) => Denial::built_in(BuiltIn::UpstreamError).with(summary),
        };
        // A 4xx message helps the caller to correct its request. A 5xx one tells of the API's insides.
        if (is_problem || response.status.is_client_error())
            && let Some(message) = ["detail", "message", "error"].into_iter().find_map(text_of)
        {
            denial = denial.with(message);
        }
        if let Some(pause) = response.retry_after() {
            denial = denial.with(format!("Try again in {} s.", pause.as_secs()));
        }
        // 501 says that nothing was done. A redirect to a GET often follows a write that was made.
        let is_outcome_unknown = writes && matches!(status, 301..=303 | 500 | 502..=599);
        if is_outcome_unknown {
            denial = denial.with_unknown_outcome();
        }
        Self { status: Some(status), is_outcome_unknown, denial }
    }

    /// The binding's own code for the status, or else the general refusal.
    pub(super) fn declared_in(self, binding: &Binding) -> Denial {
        let Some(code) = self.status.and_then(|status| binding.refusals.get(&status)) else {
            return self.denial;
        };
        let declared = Denial::of_code(code.clone());
        if self.is_outcome_unknown { declared.with_unknown_outcome() } else { declared }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Some(status) => write!(f, "the API answered {status}"),
            None => f.write_str("the API gave no usable answer"),
        }
    }
}

impl std::error::Error for Error {}

/// The `code` of an RFC 9457 problem, or else the last step of its `type`.
fn problem_code(problem: &Value) -> Option<&str> {
    let is_code = |code: &&str| {
        (1..=64).contains(&code.len())
            && code.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    if let Some(code) = problem["code"].as_str().filter(is_code) {
        return Some(code);
    }
    let uri = problem["type"].as_str().filter(|uri| *uri != "about:blank")?;
    uri.trim_end_matches('/').rsplit(['/', '#', ':']).next().filter(is_code)
}
