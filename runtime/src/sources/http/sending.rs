//! Sends a request with care for its effect: a read is retried, and a write goes once.

use super::failure::Error;
use super::multipart::form_of;
use super::request::{ApiRequest, Payload, no_usable_api};
use super::response::Response;
use crate::call::{Call, Denial};
use crate::log::{self, Level};
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use reqwest::{Method, Url};
use std::time::Duration;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::Binding;
use toolcharter_common::template::Scope;

const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// A longer `Retry-After` is passed on to the caller, and not waited out.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const MOST_REDIRECTS: usize = 5;

/// Why an attempt got no answer.
enum NoAnswer {
    Transient(Denial),
    Permanent(Denial),
}

fn upstream_error(reason: &str) -> Denial {
    Denial::built_in(BuiltIn::UpstreamError).with(reason)
}

impl ApiRequest<'_> {
    /// Any status but 2xx is an error, and so is what `refuse_when` says. A binding comes with what
    /// its conditions see.
    pub async fn send(
        &mut self,
        call: &Call,
        binding: Option<(&Binding, &Scope)>,
    ) -> Result<Response, Error> {
        #[cfg(feature = "api-oauth")]
        if let Some(credentials) = &self.upstream.credentials {
            // Boxed, so that the future of a request without any stays small.
            return Box::pin(self.send_with(credentials, call, binding)).await;
        }
        self.send_as_it_is(call, binding).await
    }

    pub(super) async fn send_as_it_is(
        &self,
        call: &Call,
        binding: Option<(&Binding, &Scope)>,
    ) -> Result<Response, Error> {
        let mut retries = 0;
        let attempt = loop {
            let attempt = self.attempt(call).await;
            let (method, status) = (&self.method, attempt.as_ref().map_or(0, Response::status));
            log::write(
                Level::Debug,
                format_args!("event=api_call method={method} status={status} retries={retries}"),
            );
            match self.pause_before_retry(call, &attempt, retries) {
                Some(pause) => call.pause(pause).await,
                None => break attempt,
            }
            retries += 1;
        };
        match attempt {
            Ok(response) => Error::of_response(&response, self, binding).map_or(Ok(response), Err),
            Err(NoAnswer::Transient(denial) | NoAnswer::Permanent(denial)) => {
                Err(Error::without_status(denial))
            }
        }
    }

    /// `None` where there is to be no retry.
    fn pause_before_retry(
        &self,
        call: &Call,
        attempt: &Result<Response, NoAnswer>,
        retries: u32,
    ) -> Option<Duration> {
        if self.writes || retries == RETRIES {
            return None;
        }
        let asked_for = match attempt {
            Ok(response) if matches!(response.status(), 408 | 429 | 500 | 502..=504) => {
                response.retry_after()
            }
            Err(NoAnswer::Transient(_)) => None,
            Ok(_) | Err(NoAnswer::Permanent(_)) => return None,
        };
        // So that calls that failed together do not return together.
        let jitter = Duration::from_millis(call.number * 37 % 100);
        let pause = asked_for.unwrap_or(FIRST_PAUSE * (1 << retries) + jitter);
        (pause <= LONGEST_PAUSE && pause < call.time_left()).then_some(pause)
    }

    /// One attempt, with its redirects.
    async fn attempt(&self, call: &Call) -> Result<Response, NoAnswer> {
        let follows_redirects = !self.writes && self.body.is_none();
        let mut url = self.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let answer = self.send_to(call, url.clone()).await?;
            let location = answer.headers().get(LOCATION).and_then(|value| value.to_str().ok());
            let next = location.and_then(|location| url.join(location).ok());
            match next.filter(|_| follows_redirects && answer.status().is_redirection()) {
                None => return self.read_whole(answer).await,
                Some(next) if next.origin() == self.url.origin() => url = next,
                Some(_) => {
                    let reason = "It redirects to another origin, where the credentials do not go.";
                    return Err(NoAnswer::Permanent(upstream_error(reason)));
                }
            }
        }
        Err(NoAnswer::Permanent(upstream_error("It redirects too often.")))
    }

    async fn send_to(&self, call: &Call, url: Url) -> Result<reqwest::Response, NoAnswer> {
        if let Some(script) = call.caller.script() {
            let unexpected =
                || NoAnswer::Permanent(upstream_error("The example expects no such request."));
            return self.canned_answer(script, url).ok_or_else(unexpected);
        }
        let Some(client) = self.upstream.client() else {
            return Err(NoAnswer::Permanent(upstream_error(
                "The HTTP client could not be set up.",
            )));
        };
        let request = client.request(self.method.clone(), url);
        let mut headers = self.headers.clone();
        let request = match &self.body {
            Some(Payload::Parts(parts)) => {
                let form = form_of(parts).ok_or_else(|| NoAnswer::Permanent(no_usable_api()))?;
                let media_type =
                    self.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
                let media_type =
                    format!("{}; boundary={}", media_type.unwrap_or(""), form.boundary());
                if let Ok(media_type) = media_type.parse() {
                    headers.insert(CONTENT_TYPE, media_type);
                }
                request.multipart(form)
            }
            Some(Payload::Bytes(body)) => {
                request.header(CONTENT_LENGTH, body.len()).body(body.clone())
            }
            None if matches!(self.method, Method::POST | Method::PUT | Method::PATCH) => {
                request.header(CONTENT_LENGTH, 0).body("")
            }
            None => request,
        };
        #[cfg(feature = "otel")]
        let span = {
            let (host, port) =
                (self.url.host_str().unwrap_or(""), self.url.port_or_known_default());
            call.caller.span().of_api_request(
                self.method.as_str(),
                host,
                port.unwrap_or(0),
                &mut headers,
            )
        };
        let answer = request.headers(headers).send().await;
        #[cfg(feature = "otel")]
        span.finish(answer.as_ref().ok().map(|answer| answer.status().as_u16()));
        answer.map_err(|error| self.classify(&error))
    }

    /// The client has decompressed each chunk, so the limit is on the size that memory sees.
    async fn read_whole(&self, mut answer: reqwest::Response) -> Result<Response, NoAnswer> {
        let limits = &self.upstream.limits;
        let stated = answer.content_length().and_then(|length| usize::try_from(length).ok());
        let mut body = Vec::with_capacity(stated.unwrap_or(0).min(limits.message_bytes));
        while let Some(chunk) = answer.chunk().await.map_err(|error| self.classify(&error))? {
            if body.len() + chunk.len() > limits.message_bytes {
                let denial = Denial::too_large("message_bytes", limits.message_bytes);
                let denial = if self.writes { denial.with_unknown_outcome() } else { denial };
                return Err(NoAnswer::Permanent(denial));
            }
            body.extend_from_slice(&chunk);
        }
        let copies = if self.is_answer_templated { 3 } else { 1 };
        Ok(Response::new(answer, body.into(), limits.parsed_answer_bytes() / copies).await)
    }

    /// The error's own text would hold the URL, so only its kind is told.
    fn classify(&self, error: &reqwest::Error) -> NoAnswer {
        if !error.is_connect() {
            let broken = upstream_error("The connection broke.");
            if self.writes {
                return NoAnswer::Permanent(broken.with_unknown_outcome());
            }
            return NoAnswer::Transient(broken);
        }
        if crate::outbound::is_untrusted_certificate(error) {
            let reason = "The API's certificate is not trusted, so nothing was sent.";
            return NoAnswer::Permanent(upstream_error(reason));
        }
        NoAnswer::Transient(upstream_error("The API could not be reached, so nothing was sent."))
    }
}
