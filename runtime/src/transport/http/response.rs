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
    /// The client has to get this token, in the way that the challenge says.
    #[cfg(feature = "oauth")]
    Challenged(String, HeaderValue),
}

impl Rejection {
    pub fn not_permitted(status: StatusCode, reason: &str) -> Self {
        Self::Denied(status, Denial::built_in(BuiltIn::NotPermitted).with(reason))
    }

    pub fn into_response(self, edition: &Edition) -> Response {
        let needs =
            |what: &str| protocol::refusal(format!("{} {what}", edition.manifest.prefixes.input));
        let (status, body) = match self {
            Self::Needs(status, what) => (status, needs(what)),
            #[cfg(feature = "oauth")]
            Self::Challenged(what, challenge) => {
                let unauthorised = Self::Answered(StatusCode::UNAUTHORIZED, needs(&what));
                let mut response = unauthorised.into_response(edition);
                response.headers_mut().insert(hyper::header::WWW_AUTHENTICATE, challenge);
                return response;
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
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => {
                Some(("retry-after", "5"))
            }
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
