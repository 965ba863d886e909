//! Streamable HTTP as a tower `Service`, to mount in a program of your own.
//!
//! ```
//! use toolcharter_runtime::{Server, http};
//!
//! // With axum: `Router::new().route_service("/mcp", endpoint(&server))`.
//! fn endpoint(server: &Server) -> http::Service {
//!     server.http_service(http::Options::new().allow_host("tools.example.com"))
//! }
//! ```

mod body;
#[cfg(feature = "oauth")]
mod challenge;
mod connections;
mod guard;
mod intake;
pub(crate) mod listen;
mod outbox;
#[cfg(feature = "oauth")]
mod pages;
mod repoll;
mod response;
mod sessions;
mod socket;
mod sse;
mod streamable;

pub use body::Body;
pub use guard::{CallerName, Options};

use crate::call::Principal;
use crate::protocol::Endpoint;
use crate::util::BoxFuture;
use bytes::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};
use response::{Rejection, Response, empty, events, json};
use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};
use toolcharter_common::manifest::Transport;

/// The MCP endpoint, for every revision that has Streamable HTTP. It answers on any path, and
/// clones share their sessions.
#[derive(Clone)]
pub struct Service(Arc<Frontend>);

/// What all requests to one service share.
struct Frontend {
    endpoint: Arc<Endpoint>,
    transport: Transport,
    guard: guard::Guard,
    intake: intake::Intake,
    sessions: sessions::Sessions,
    /// Set once the server is shutting down.
    closing: tokio::sync::watch::Sender<bool>,
}

impl Service {
    pub(crate) fn new(endpoint: Arc<Endpoint>, transport: Transport, options: Options) -> Self {
        #[cfg(feature = "oauth")]
        let options = match &endpoint.resource_server {
            Some(server) => options.allow_host(server.address.host()),
            None => options,
        };
        Self(Arc::new(Frontend {
            guard: guard::Guard::new(options, endpoint.signer.clone()),
            endpoint,
            transport,
            intake: intake::Intake::default(),
            sessions: sessions::Sessions::new(),
            closing: tokio::sync::watch::Sender::new(false),
        }))
    }

    /// Ends the streams that would otherwise keep a graceful shutdown waiting. Calls in flight go on.
    pub fn close_streams(&self) {
        self.0.closing.send_replace(true);
        self.0.sessions.close_all();
    }
}

impl<B> tower_service::Service<Request<B>> for Service
where
    B: hyper::body::Body<Data = Bytes> + Send + 'static,
{
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let frontend = self.0.clone();
        Box::pin(async move {
            let (head, body) = request.into_parts();
            Ok(frontend.respond(&head, body, |_| Ok(())).await)
        })
    }
}

impl Frontend {
    /// `on_authorised` runs once the request has passed the guard, and may still refuse it.
    async fn respond<B>(
        &self,
        head: &Parts,
        body: B,
        on_authorised: impl FnOnce(&Principal) -> Result<(), Rejection>,
    ) -> Response
    where
        B: hyper::body::Body<Data = Bytes> + Send + 'static,
    {
        let edition = self.endpoint.edition();
        #[cfg(feature = "oauth")]
        let challenger = self.challenger(&edition);
        #[cfg(feature = "oauth")]
        if let Some(challenger @ challenge::Challenger { server, .. }) = &challenger {
            let path = head.uri.path();
            if server.address.is_path_of_metadata(path) {
                return challenger.metadata(&head.method);
            }
            if let Some(page) = server.address.below_endpoint(path).filter(|rest| rest.len() > 1) {
                // Boxed, so that the future of a call stays small.
                return Box::pin(pages::respond(server, &edition, page, head, body)).await;
            }
        }
        let outcome = async {
            self.guard.check_host_and_origin(head)?;
            // A browser's preflight carries no credentials, and gets no content.
            if head.method == Method::OPTIONS {
                return Ok(empty(StatusCode::NO_CONTENT));
            }
            #[cfg(not(feature = "oauth"))]
            let admitted = self.guard.authenticate(head)?;
            #[cfg(feature = "oauth")]
            let admitted = match &challenger {
                Some(challenger) => self.guard.authenticate_by_issuer(head, challenger).await?,
                None => self.guard.authenticate(head)?,
            };
            on_authorised(&admitted.principal)?;
            let received = match head.method {
                Method::POST => {
                    Some(self.intake.read(&edition, &admitted.principal, head, body).await?)
                }
                _ => None,
            };
            match self.transport {
                Transport::Sse => sse::respond(self, &edition, head, received, admitted),
                _ => streamable::respond(self, &edition, head, received, admitted).await,
            }
        };
        let mut response =
            outcome.await.unwrap_or_else(|rejection| rejection.into_response(&edition));
        self.guard.add_cors_headers(head, response.headers_mut());
        response
    }

    #[cfg(feature = "oauth")]
    fn challenger<'a>(
        &'a self,
        edition: &'a crate::protocol::Edition,
    ) -> Option<challenge::Challenger<'a>> {
        Some(challenge::Challenger { server: self.endpoint.resource_server.as_ref()?, edition })
    }
}

/// A header's value. One that is not text counts as empty, and so matches nothing.
fn header(head: &Parts, name: impl hyper::header::AsHeaderName) -> Option<&str> {
    head.headers.get(name).map(|value| value.to_str().unwrap_or(""))
}
