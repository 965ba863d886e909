//! Streamable HTTP: stateless under 2026-07-28, and with sessions before it.

use super::guard::Admitted;
use super::outbox::{Carries, Outbox, Reading};
use super::{Body, Frontend, Rejection, Response, empty, events, header, json};
use crate::protocol::{
    self, Connection, Edition, Header, Incoming, Outgoing, Outlet, Route, Verdict,
};
use bytes::Bytes;
use hyper::header::{ACCEPT, HeaderMap, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use std::sync::Arc;

static SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
static VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
static METHOD: HeaderName = HeaderName::from_static("mcp-method");
static NAME: HeaderName = HeaderName::from_static("mcp-name");

impl protocol::Headers for HeaderMap {
    fn values(&self, header: Header) -> impl Iterator<Item = &[u8]> {
        let values = match header {
            Header::Version => self.get_all(&VERSION),
            Header::Method => self.get_all(&METHOD),
            Header::Name => self.get_all(&NAME),
            Header::Parameter(name) => self.get_all(name),
        };
        values.into_iter().map(HeaderValue::as_bytes)
    }
}

/// `body` is that of a POST.
pub async fn respond(
    frontend: &Frontend,
    edition: &Arc<Edition>,
    head: &Parts,
    body: Option<Bytes>,
    admitted: Admitted,
) -> Result<Response, Rejection> {
    if let Some(body) = body {
        return post(frontend, edition, head, body, admitted).await;
    }
    let principal = admitted.principal;
    if let Err(refusal) = protocol::check_version(edition, &head.headers) {
        return Ok(as_json(refusal));
    }
    match (&head.method, header(head, &SESSION)) {
        (&Method::GET, session @ Some(_)) => {
            let connection = frontend.sessions.find(session, &principal)?.connection;
            let outbox = Outbox::new(Carries::OneRequest);
            connection.stand_by(outbox.clone());
            Ok(events(frontend, Reading::new(outbox, connection)))
        }
        (&Method::DELETE, session @ Some(id)) => {
            frontend.sessions.find(session, &principal)?;
            frontend.sessions.end(id);
            Ok(empty(StatusCode::OK))
        }
        _ => {
            Err(Rejection::Needs(StatusCode::METHOD_NOT_ALLOWED, "a POST with a JSON-RPC message."))
        }
    }
}

fn as_json(answer: Outgoing) -> Response {
    let status = match answer.verdict {
        Verdict::Served => StatusCode::OK,
        Verdict::BadRequest => StatusCode::BAD_REQUEST,
        Verdict::NotFound => StatusCode::NOT_FOUND,
        #[cfg(feature = "oauth")]
        Verdict::InsufficientScope(_) => StatusCode::FORBIDDEN,
    };
    json(status, Body::of_answer(answer))
}

async fn post(
    frontend: &Frontend,
    edition: &Arc<Edition>,
    head: &Parts,
    body: Bytes,
    Admitted { principal, extensions }: Admitted,
) -> Result<Response, Rejection> {
    let accepts_events =
        |value: &HeaderValue| value.to_str().is_ok_and(|value| value.contains("text/event-stream"));
    let streams = head.headers.get_all(ACCEPT).iter().any(accepts_events);
    let outbox = Outbox::new(if streams { Carries::OneRequest } else { Carries::OneAnswer });
    let (connection, opens_a_session) = {
        let message = Incoming::parse(&body, edition);
        let route = match protocol::route(edition, &head.headers, &message) {
            Ok(route) => route,
            Err(refusal) => return Ok(as_json(refusal)),
        };
        let connection = match route {
            Route::Session => {
                frontend.sessions.find(header(head, &SESSION), &principal)?.connection
            }
            Route::Stateless => Connection::for_one_request(frontend.endpoint.clone(), principal),
            Route::Opening => {
                Connection::new(frontend.endpoint.clone(), frontend.transport, principal)
            }
        };
        let mut jobs = Vec::new();
        let outlet: Arc<dyn Outlet> = outbox.clone();
        if !connection.receive(message, &extensions, edition, &outlet, &mut jobs) {
            return Ok(empty(StatusCode::ACCEPTED));
        }
        // Tasks of their own, so that a write outlives a client that vanishes.
        for job in jobs {
            tokio::spawn(job);
        }
        (connection, matches!(route, Route::Opening))
    };
    drop(body);
    let session = (opens_a_session && connection.has_session())
        .then(|| frontend.sessions.open(connection.clone(), None))
        .transpose()?;
    let mut reading = Reading::new(outbox, connection);
    let mut response = match reading.lone_answer().await {
        #[cfg(feature = "oauth")]
        Some(answer) if matches!(answer.verdict, Verdict::InsufficientScope(_)) => {
            let challenge = frontend
                .challenger(edition)
                .and_then(|challenger| challenger.of(&answer.verdict, extensions.permissions()));
            let mut response = as_json(answer);
            response
                .headers_mut()
                .extend(challenge.map(|value| (hyper::header::WWW_AUTHENTICATE, value)));
            response
        }
        Some(answer) => as_json(answer),
        None if streams => events(frontend, reading),
        None => empty(StatusCode::ACCEPTED),
    };
    if let Some(id) = session.and_then(|id| HeaderValue::try_from(id).ok()) {
        response.headers_mut().insert(&SESSION, id);
    }
    Ok(response)
}
