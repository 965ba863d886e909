//! The HTTP+SSE transport of 2024-11-05: one stream down, and a POST for each message up.

use super::guard::Admitted;
use super::outbox::{Carries, Outbox, Reading};
use super::{Frontend, Rejection, Response, empty, events};
use crate::call::{Denial, Principal};
use crate::protocol::{Connection, Edition, Incoming, Outlet};
use bytes::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use std::sync::Arc;
use toolcharter_common::codes::BuiltIn;

pub const STREAM_PATH: &str = "/sse";
pub const MESSAGES_PATH: &str = "/messages";

/// `body` is that of a POST.
pub fn respond(
    frontend: &Frontend,
    edition: &Arc<Edition>,
    head: &Parts,
    body: Option<Bytes>,
    admitted: Admitted,
) -> Result<Response, Rejection> {
    match (body, head.uri.path()) {
        (Some(body), MESSAGES_PATH) => post(frontend, edition, head, &body, &admitted),
        (None, STREAM_PATH) if head.method == Method::GET => open(frontend, admitted.principal),
        _ => Err(Rejection::Needs(
            StatusCode::METHOD_NOT_ALLOWED,
            "a GET of /sse, and then a POST to the endpoint that it names.",
        )),
    }
}

fn open(frontend: &Frontend, principal: Principal) -> Result<Response, Rejection> {
    let connection = Connection::new(frontend.endpoint.clone(), frontend.transport, principal);
    let stream = Outbox::new(Carries::Everything);
    let id = frontend.sessions.open(connection.clone(), Some(stream.clone()))?;
    stream.push("endpoint", format!("{MESSAGES_PATH}?sessionId={id}").as_bytes());
    connection.stand_by(stream.clone());
    let mut reading = Reading::new(stream, connection);
    let sessions = frontend.sessions.clone();
    reading.on_end = Some(Box::new(move || sessions.end(&id)));
    Ok(events(frontend, reading))
}

fn post(
    frontend: &Frontend,
    edition: &Arc<Edition>,
    head: &Parts,
    body: &[u8],
    Admitted { principal, extensions }: &Admitted,
) -> Result<Response, Rejection> {
    let id = head
        .uri
        .query()
        .and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix("sessionId=")));
    let session = frontend.sessions.find(id, principal)?;
    let Some(stream) = session.stream.filter(|stream| !stream.is_backed_up()) else {
        let denial =
            Denial::built_in(BuiltIn::RateLimited).with("The session's stream is not being read.");
        return Err(Rejection::Denied(StatusCode::SERVICE_UNAVAILABLE, denial));
    };
    let mut jobs = Vec::new();
    session.connection.receive(
        Incoming::parse(body, edition),
        extensions,
        edition,
        &(stream as Arc<dyn Outlet>),
        &mut jobs,
    );
    for job in jobs {
        tokio::spawn(job);
    }
    Ok(empty(StatusCode::ACCEPTED))
}
