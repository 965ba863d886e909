//! Sends a request with care for its effect: a read is tried again, and a write goes once.

use super::request::Prepared;
use super::response::{Error, Response};
use crate::gate::{Call, Denial, UNKNOWN_OUTCOME};
use crate::log::{self, Level};
use crate::server::Core;
use reqwest::Method;
use reqwest::header::LOCATION;
use std::time::Duration;
use toolcharter_common::codes::BuiltIn;

const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// A longer `Retry-After` is passed on to the caller, and not waited out.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const MOST_REDIRECTS: usize = 5;

fn upstream(reason: impl Into<String>) -> Denial {
    Denial::built_in(BuiltIn::UpstreamError).with(reason)
}

impl Prepared {
    pub async fn send(&self, call: &Call) -> Result<Response, Error> {
        let limit = Duration::from_secs(call.core.manifest.limits.call_seconds as u64);
        let mut retries = 0;
        loop {
            let outcome = self.exchange(&call.core).await;
            let (is_passing, asked) = match &outcome {
                Ok(response) => (
                    matches!(response.status(), 408 | 429 | 500 | 502..=504),
                    response.retry_after(),
                ),
                Err((_, is_passing)) => (*is_passing, None),
            };
            let status = outcome.as_ref().map_or(0, Response::status);
            log::write(
                Level::Debug,
                format_args!(
                    "event=api_call method={} status={status} retries={retries}",
                    self.method
                ),
            );
            // Spread by the call's number, so that calls that failed together do not return together.
            let pause = asked.unwrap_or(
                FIRST_PAUSE * (1 << retries) + Duration::from_millis(call.number * 37 % 100),
            );
            if self.writes
                || !is_passing
                || retries == RETRIES
                || pause > LONGEST_PAUSE
                || call.began.elapsed() + pause >= limit
            {
                return outcome
                    .map_err(|(denial, _)| Error::unanswered(denial))?
                    .into_success(self.writes, &self.secrets);
            }
            tokio::time::sleep(pause).await;
            retries += 1;
        }
    }

    /// One attempt. A failure comes with whether it may pass.
    async fn exchange(&self, core: &Core) -> Result<Response, (Denial, bool)> {
        let client = core
            .api
            .as_ref()
            .and_then(|api| api.client())
            .ok_or_else(|| (upstream("The HTTP client could not be set up."), false))?;
        let mut url = self.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let mut request =
                client.request(self.method.clone(), url.clone()).headers(self.headers.clone());
            if self.body.is_some()
                || matches!(self.method, Method::POST | Method::PUT | Method::PATCH)
            {
                let body = self.body.clone().unwrap_or_default();
                request = request.header(reqwest::header::CONTENT_LENGTH, body.len()).body(body);
            }
            let mut answer = request.send().await.map_err(|error| self.broken(&error))?;
            let location = answer
                .headers()
                .get(LOCATION)
                .and_then(|location| url.join(location.to_str().ok()?).ok());
            let follows = answer.status().is_redirection() && !self.writes && self.body.is_none();
            match location.filter(|_| follows) {
                Some(next) if next.origin() == self.url.origin() => url = next,
                Some(_) => {
                    return Err((
                        upstream(
                            "It redirects to another origin, where the credentials do not go.",
                        ),
                        false,
                    ));
                }
                None => {
                    let (mut body, most) = (Vec::new(), core.manifest.limits.message_bytes);
                    while let Some(chunk) =
                        answer.chunk().await.map_err(|error| self.broken(&error))?
                    {
                        if body.len() + chunk.len() > most {
                            let denial = Denial::too_large("message_bytes", most);
                            return Err((
                                if self.writes { denial.with(UNKNOWN_OUTCOME) } else { denial },
                                false,
                            ));
                        }
                        body.extend_from_slice(&chunk);
                    }
                    return Ok(Response {
                        status: answer.status(),
                        headers: std::mem::take(answer.headers_mut()),
                        body,
                    });
                }
            }
        }
        Err((upstream("It redirects too often."), false))
    }

    /// The error's own text would hold the URL, so only its kind is told.
    fn broken(&self, error: &reqwest::Error) -> (Denial, bool) {
        let mut causes =
            std::iter::successors(std::error::Error::source(error), |cause| cause.source());
        match error.is_connect() {
            true if causes.any(|cause| cause.to_string().contains("certificate")) => {
                (upstream("The API's certificate is not trusted, so nothing was sent."), false)
            }
            true => (upstream("The API could not be reached, so nothing was sent."), true),
            false if self.writes => {
                (upstream("The connection broke.").with(UNKNOWN_OUTCOME), false)
            }
            false => (upstream("The connection broke."), true),
        }
    }
}
