//! Turns an answer that is no success into a refusal.

use super::explanation;
use super::request::ApiRequest;
use super::response::Response;
use crate::call::Denial;
use serde_json::Value;
use std::cell::LazyCell;
use std::fmt;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Binding, RefusalRule};
use toolcharter_common::template::Scope;
use toolcharter_common::text::excerpt;

const LONGEST_MESSAGE: usize = 1000;
/// A longer body that is no JSON is a page or a file, and no explanation.
const LONGEST_TEXT_READ: usize = 256 << 10;

/// A failed request. `?` turns it into the refusal that a bound tool would give.
#[derive(Debug)]
pub struct Error {
    status: Option<u16>,
    pub(crate) denial: Denial,
}

impl Error {
    /// The status, if the API answered.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    pub(super) fn without_status(denial: Denial) -> Self {
        Self { status: None, denial }
    }

    /// The failure that `response` is, if it is one: by the binding's rules, by the API's, or by
    /// its status. `scope` is what the binding's rules see.
    pub(super) fn of_response(
        response: &Response,
        request: &ApiRequest,
        binding: Option<(&Binding, &Scope)>,
    ) -> Option<Self> {
        let status = response.status();
        let upstream = request.upstream;
        let redactor = LazyCell::new(|| upstream.redactor.clone().with(&request.secrets));
        // Redacted before it is cut, since half a secret would no longer be found.
        let shown = |text: &str| excerpt(&redactor.redacted(text), LONGEST_MESSAGE);
        let by_rules = |rules: &[RefusalRule], scope: &Scope| {
            let scope = (!rules.is_empty()).then(|| response.seen_in(scope))?;
            // A condition that cannot be told is not met, like one that reads a missing field.
            let rule = rules.iter().find(|rule| scope.holds(&rule.condition) == Ok(true))?;
            let detail = rule.detail.as_ref().and_then(|detail| scope.prose(detail).ok());
            let denial = Denial::of_code(rule.code.clone());
            Some(detail.iter().fold(denial, |denial, detail| denial.with(shown(detail))))
        };
        let by_binding = binding.and_then(|(binding, scope)| {
            let by_status = || binding.refusals.get(&status).cloned().map(Denial::of_code);
            by_rules(&binding.refuse_when, scope).or_else(by_status)
        });
        let denial = by_binding
            .or_else(|| by_rules(&upstream.api.refuse_when, &upstream.shown_settings))
            .or_else(|| (!response.status.is_success()).then(|| by_status(response, &shown)))?;
        // 501 says that nothing was done. A redirect to a GET often follows a write that was made.
        let is_outcome_unknown = request.writes && matches!(status, 301..=303 | 500 | 502..=599);
        let denial = if is_outcome_unknown { denial.with_unknown_outcome() } else { denial };
        Some(Self { status: Some(status), denial })
    }
}

/// `shown` makes the API's text fit to show.
fn by_status(response: &Response, shown: &dyn Fn(&str) -> String) -> Denial {
    let body = response.json::<Value>().ok();
    let is_problem = response.media_type().contains("problem+json");
    let problem = body.as_ref().filter(|_| is_problem);
    let own_code = problem.and_then(problem_code).filter(|code| shown(code) == *code);
    let title = problem.filter(|_| own_code.is_some()).and_then(|body| body["title"].as_str());
    let summary = response.summary();
    let mut denial = match (own_code, response.status()) {
        (Some(code), _) => {
            Denial::of_code(code.to_owned()).with_message(title.map_or(summary, shown))
        }
        (None, 401 | 403) => Denial::built_in(BuiltIn::NotPermitted).with(summary),
        (None, 429) => Denial::built_in(BuiltIn::RateLimited).with(summary),
        (None, _) => Denial::built_in(BuiltIn::UpstreamError).with(summary),
    };
    // A 4xx message helps the caller to correct its request. A 5xx one tells of the API's insides.
    if is_problem || response.status.is_client_error() {
        let explanation = match &body {
            Some(body) => explanation::of_json(body, &Vec::from_iter(title.or(own_code))),
            None if response.body.len() > LONGEST_TEXT_READ => String::new(),
            None => explanation::of_text(response.text().unwrap_or("")),
        };
        // A bearer token's fault is told there (RFC 6750, section 3).
        let challenge = response.header("www-authenticate").filter(|text| text.contains("error="));
        if let Some(text) = Some(&*explanation).filter(|text| !text.is_empty()).or(challenge) {
            denial = denial.with(shown(text));
        }
    }
    if let Some(location) = response.location().filter(|_| response.status.is_redirection()) {
        // Without the query, which may hold a token that is none of the settings.
        let place = location.split(['?', '#']).next().unwrap_or("");
        denial = denial.with(format!("It points to `{}`.", shown(place)));
    }
    match response.retry_after() {
        Some(pause) => denial.with(format!("Try again in {} s.", pause.as_secs())),
        None => denial,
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
