//! The responses that the transport makes itself.

use super::outbox::Reading;
use super::{Body, Frontend};
use crate::call::Denial;
use crate::protocol::{Edition, Outgoing};
use crate::{log, protocol};
use hyper::StatusCode;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use toolcharter_common::codes::BuiltIn;

pub type Response = hyper::Response<Body>;

/// A request that never reaches the protocol.
pub enum Rejection {
    /// The client has to send something else.
    Needs(StatusCode, &'static str),
    Denied(StatusCode, Denial),
    Answered(StatusCode, Outgoing),
}

impl Rejection {
    pub fn not_permitted(status: StatusCode, reason: &str) -> Self {
        Self::Denied(status, Denial::built_in(BuiltIn::NotPermitted).with(reason))
    }

    pub fn into_response(self, edition: &Edition) -> Response {
        let (status, body) = match self {
            Self::Needs(status, what) => {
                (status, protocol::refusal(format!("{} {what}", edition.manifest.prefixes.input)))
            }
            Self::Denied(status, denial) => {
                (status, protocol::refusal(denial.text(&edition.manifest)))
            }
            Self::Answered(status, body) => (status, body),
        };
        log::write(log::Level::Info, format_args!("event=http_refusal status={}", status.as_u16()));
        let hint = match status {
            StatusCode::UNAUTHORIZED => Some(("www-authenticate", "Bearer")),
            StatusCode::METHOD_NOT_ALLOWED => Some(("allow", "POST")),
            StatusCode::SERVICE_UNAVAILABLE => Some(("retry-after", "5")),
            _ => None,
        };
        let mut response = json(status, Body::of_answer(body));
        if let Some((name, value)) = hint {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}

pub fn empty(status: StatusCode) -> Response {
    let mut response = Response::new(Body::whole(Vec::new()));
    *response.status_mut() = status;
    response
}

pub fn json(status: StatusCode, body: Body) -> Response {
    let mut response = empty(status).map(|_| body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

pub fn events(frontend: &Frontend, reading: Reading) -> Response {
    let mut response = Response::new(Body::events(reading, frontend.closing.subscribe()));
    for (name, value) in [
        ("content-type", "text/event-stream"),
        ("cache-control", "no-store"),
        ("x-accel-buffering", "no"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
