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
mod guard;
mod intake;
pub(crate) mod listen;
mod outbox;
mod repoll;
mod response;
mod sessions;
mod socket;
mod sse;
mod streamable;

pub use body::Body;
pub use guard::Options;

use crate::server::{Core, Server};
use crate::util::BoxFuture;
use bytes::Bytes;
use hyper::{Request, StatusCode};
use response::{Refused, Response, empty, events, json};
use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};
use toolcharter_common::manifest::Transport;

/// The MCP endpoint, for every revision that has Streamable HTTP. It answers on any path, and
/// clones share their sessions.
#[derive(Clone)]
pub struct Service(Arc<Endpoint>);

struct Endpoint {
    core: Arc<Core>,
    transport: Transport,
    guard: guard::Guard,
    intake: intake::Intake,
    sessions: sessions::Sessions,
    /// Set once the server is shutting down.
    closing: tokio::sync::watch::Sender<bool>,
}

impl Server {
    /// The server's Streamable HTTP endpoint.
    pub fn http_service(&self, options: Options) -> Service {
        Service::new(self.0.clone(), Transport::Http, options)
    }
}

impl Service {
    fn new(core: Arc<Core>, transport: Transport, options: Options) -> Self {
        let limits = core.manifest.limits;
        Self(Arc::new(Endpoint {
            core,
            transport,
            guard: guard::Guard::new(options),
            intake: intake::Intake::new(limits.message_bytes),
            sessions: sessions::Sessions::new(limits.http_sessions),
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
        let endpoint = self.0.clone();
        Box::pin(async move { Ok(endpoint.answer(request).await) })
    }
}

impl Endpoint {
    async fn answer<B: hyper::body::Body<Data = Bytes> + Send + 'static>(
        &self,
        request: Request<B>,
    ) -> Response {
        let (head, body) = request.into_parts();
        let outcome = async {
            let principal = self.guard.admit(&self.core, &head)?;
            if head.method == hyper::Method::OPTIONS {
                return Ok(empty(StatusCode::NO_CONTENT));
            }
            let received = match head.method {
                hyper::Method::POST => Some(self.intake.read(&self.core, &head, body).await?),
                _ => None,
            };
            match self.transport {
                Transport::Sse => sse::answer(self, &head, received, principal),
                _ => streamable::answer(self, &head, received, principal).await,
            }
        };
        let mut response =
            outcome.await.unwrap_or_else(|refused| refused.into_response(&self.core));
        self.guard.add_cors_headers(&head, response.headers_mut());
        response
    }
}

fn header(
    head: &hyper::http::request::Parts,
    name: impl hyper::header::AsHeaderName,
) -> Option<&str> {
    head.headers.get(name).map(|value| value.to_str().unwrap_or(""))
}
