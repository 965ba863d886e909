//! The HTTP+SSE transport of 2024-11-05: one stream down, and a POST for each message up.

use super::outbox::{Carries, Outbox, Reading};
use super::{Endpoint, Refused, Response, empty, events};
use crate::gate::Denial;
use crate::protocol::{Connection, Incoming, Outlet};
use bytes::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use std::sync::Arc;
use toolcharter_common::codes::BuiltIn;

pub const STREAM_PATH: &str = "/sse";
pub const MESSAGES_PATH: &str = "/messages";

/// `body` is that of a POST.
pub fn answer(
    endpoint: &Endpoint,
    head: &Parts,
    body: Option<Bytes>,
    principal: Arc<str>,
) -> Result<Response, Refused> {
    match (body, head.uri.path()) {
        (Some(body), MESSAGES_PATH) => post(endpoint, head, &body, &principal),
        (None, STREAM_PATH) if head.method == Method::GET => open(endpoint, principal),
        _ => Err(Refused::Needs(
            StatusCode::METHOD_NOT_ALLOWED,
            "a GET of /sse, and then a POST to the endpoint that it names.",
        )),
    }
}

fn open(endpoint: &Endpoint, principal: Arc<str>) -> Result<Response, Refused> {
    let (connection, stream) = (
        Connection::new(endpoint.core.clone(), endpoint.transport, principal),
        Outbox::new(Carries::Everything),
    );
    let id = endpoint.sessions.open(connection.clone(), Some(stream.clone()))?;
    stream.push("endpoint", format!("{MESSAGES_PATH}?sessionId={id}").as_bytes());
    connection.stand_by(stream.clone());
    let (mut reading, sessions) = (Reading::new(stream, connection), endpoint.sessions.clone());
    reading.farewell = Some(Box::new(move || sessions.end(&id)));
    Ok(events(endpoint, reading))
}

fn post(
    endpoint: &Endpoint,
    head: &Parts,
    body: &[u8],
    principal: &str,
) -> Result<Response, Refused> {
    let id = head
        .uri
        .query()
        .and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix("sessionId=")));
    let session = endpoint.sessions.find(id, principal)?;
    let Some(stream) = session.stream.filter(|stream| !stream.is_backed_up()) else {
        let denial =
            Denial::built_in(BuiltIn::RateLimited).with("The session's stream is not being read.");
        return Err(Refused::Denied(StatusCode::SERVICE_UNAVAILABLE, denial));
    };
    let mut jobs = Vec::new();
    session.connection.receive(Incoming::parse(body), &(stream as Arc<dyn Outlet>), &mut jobs);
    jobs.into_iter().for_each(|job| drop(tokio::spawn(job)));
    Ok(empty(StatusCode::ACCEPTED))
}
