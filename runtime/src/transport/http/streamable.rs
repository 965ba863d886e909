//! Streamable HTTP: stateless under 2026-07-28, and with sessions before it.

use super::outbox::{Carries, Outbox, Reading};
use super::{Body, Endpoint, Refused, Response, empty, events, header, json};
use crate::protocol::{self, Answer, Connection, Incoming, Outlet, Route, Standing};
use bytes::Bytes;
use hyper::header::{ACCEPT, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use std::sync::Arc;

static SESSION: HeaderName = HeaderName::from_static("mcp-session-id");

/// `body` is that of a POST.
pub async fn answer(
    endpoint: &Endpoint,
    head: &Parts,
    body: Option<Bytes>,
    principal: Arc<str>,
) -> Result<Response, Refused> {
    let session = header(head, &SESSION);
    match (body, &head.method, session) {
        (Some(body), ..) => post(endpoint, head, body, principal).await,
        (_, &Method::GET, Some(_)) => {
            let (connection, outbox) = (
                endpoint.sessions.find(session, &principal)?.connection,
                Outbox::new(Carries::OneRequest),
            );
            connection.stand_by(outbox.clone());
            Ok(events(endpoint, Reading::new(outbox, connection)))
        }
        (_, &Method::DELETE, Some(id)) => {
            endpoint.sessions.find(session, &principal)?;
            endpoint.sessions.end(id);
            Ok(empty(StatusCode::OK))
        }
        _ => Err(Refused::Needs(StatusCode::METHOD_NOT_ALLOWED, "a POST with a JSON-RPC message.")),
    }
}

fn as_json(answer: Answer) -> Response {
    let status = match answer.standing {
        Standing::Served => StatusCode::OK,
        Standing::BadRequest => StatusCode::BAD_REQUEST,
        Standing::NotFound => StatusCode::NOT_FOUND,
    };
    json(status, Body::of_answer(answer))
}

async fn post(
    endpoint: &Endpoint,
    head: &Parts,
    body: Bytes,
    principal: Arc<str>,
) -> Result<Response, Refused> {
    let accepts_events =
        |value: &HeaderValue| value.to_str().is_ok_and(|value| value.contains("text/event-stream"));
    let streams = head.headers.get_all(ACCEPT).iter().any(accepts_events);
    let outbox = Outbox::new(if streams { Carries::OneRequest } else { Carries::OneAnswer });
    let (connection, opens_a_session) = {
        let message = Incoming::parse(&body);
        let route = match protocol::route(&endpoint.core, &head.headers, &message) {
            Ok(route) => route,
            Err(refusal) => return Ok(as_json(refusal)),
        };
        let connection = match route {
            Route::Session => {
                endpoint.sessions.find(header(head, &SESSION), &principal)?.connection
            }
            Route::Stateless | Route::Opening => {
                Connection::new(endpoint.core.clone(), endpoint.transport, principal)
            }
        };
        let mut jobs = Vec::new();
        if !connection.receive(message, &(outbox.clone() as Arc<dyn Outlet>), &mut jobs) {
            return Ok(empty(StatusCode::ACCEPTED));
        }
        // Tasks of their own, so that a write outlives a client that vanishes.
        jobs.into_iter().for_each(|job| drop(tokio::spawn(job)));
        (connection, matches!(route, Route::Opening))
    };
    drop(body);
    let session = (opens_a_session && connection.has_session())
        .then(|| endpoint.sessions.open(connection.clone(), None))
        .transpose()?;
    let mut reading = Reading::new(outbox, connection);
    let mut response = match reading.lone_answer().await {
        Some(answer) => as_json(answer),
        None if streams => events(endpoint, reading),
        None => empty(StatusCode::ACCEPTED),
    };
    if let Some(id) = session.and_then(|id| HeaderValue::try_from(id).ok()) {
        response.headers_mut().insert(&SESSION, id);
    }
    Ok(response)
}
