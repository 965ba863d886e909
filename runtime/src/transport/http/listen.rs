//! The server's own listener, for `--http` and `--sse`.

use super::connections::{Connections, Slot};
use super::repoll::repolled;
use super::socket::Socket;
use super::{Body, Frontend, Options, Rejection, Response, Service, json, sse};
use crate::log::{self, Level};
use crate::platform::{self, SYSTEM, System};
use crate::protocol::Endpoint;
use crate::transport::finish_or_expire;
use crate::util::{StartError, unless, variable};
use hyper::body::Incoming;
use hyper::header::{CONNECTION, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use toolcharter_common::manifest::Transport;

const TOKEN: &str = "TOOLCHARTER_HTTP_TOKEN";
const MCP_PATH: &str = "/mcp";
const MCP_PATH_WITH_SLASH: &str = "/mcp/";
const HEALTH_PATH: &str = "/health";
const BUFFER_BYTES: usize = 64 * 1024;

/// Resolves the address, and refuses to go beyond loopback where anyone could call.
pub fn resolve(
    host: &str,
    port: u16,
    mut options: Options,
    has_issuer: bool,
) -> Result<(SocketAddr, Options), StartError> {
    let resolved = (host.trim_matches(['[', ']']), port).to_socket_addrs().ok();
    let address = resolved
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6))
        .ok_or_else(|| format!("--host: `{host}` is not an address of this machine"))?;
    options.any_address = address.ip().is_unspecified();
    let options = options.allow_host(host).allow_host(address.to_string());
    match variable(TOKEN) {
        Some(token) => Ok((address, options.bearer_token(token))),
        None if has_issuer || address.ip().is_loopback() => Ok((address, options)),
        None => Err(format!(
            "listening beyond loopback needs a bearer token: set {TOKEN} to a long random value, \
             or pass --oauth-issuer"
        )
        .into()),
    }
}

/// Serves until the process is told to stop, and then until the calls in flight are answered.
pub async fn serve(
    endpoint: Arc<Endpoint>,
    transport: Transport,
    address: SocketAddr,
    options: Options,
) -> Result<(), StartError> {
    let termination = platform::termination()?;
    let listener = bind(address).map_err(|error| format!("cannot listen on {address}: {error}"))?;
    let path = if transport == Transport::Sse { sse::STREAM_PATH } else { MCP_PATH };
    let url = format!("http://{}{path}", listener.local_addr()?);
    log::write(Level::Info, format_args!("event=listening url={url}"));

    // A handler may block the worker that was watching the sockets. Any task wakes another one.
    let timekeeper = &endpoint.timekeeper;
    let runtime = tokio::runtime::Handle::current();
    timekeeper.on_tick(move || {
        runtime.spawn(async {});
    });

    let service = Service::new(endpoint.clone(), transport, options);
    let connections = Connections::new(endpoint.edition().manifest.limits.http_sessions);
    tokio::spawn(unless(termination, accept(listener, service.0.clone(), connections.clone())))
        .await?;

    timekeeper.close();
    service.close_streams();
    let manifest = &endpoint.edition().manifest;
    let own_limits = manifest.tools.iter().filter_map(|tool| tool.limits.call_seconds);
    let longest_call = own_limits.fold(manifest.limits.call_seconds, usize::max);
    let finished = async {
        connections.close_all().await;
        // A write outlives a client that has gone.
        timekeeper.until_finished(|_| true).await;
    };
    let grace = Duration::from_secs(longest_call as u64).saturating_add(Duration::from_secs(1));
    finish_or_expire(timekeeper, grace, finished).await?;
    endpoint.close().await;
    Ok(())
}

fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let another process take over the port.
    socket.set_reuseaddr(SYSTEM != System::Windows)?;
    socket.bind(address)?;
    socket.listen(1024)
}

async fn accept(listener: TcpListener, frontend: Arc<Frontend>, connections: Connections) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                let slot = connections.admit().await;
                tokio::spawn(repolled(serve_connection(stream, slot, frontend.clone())));
            }
            Err(error) => connections.recover_from(&error).await,
        }
    }
}

async fn serve_connection(stream: TcpStream, slot: Slot, frontend: Arc<Frontend>) {
    // Without it, each answer waits 40 ms for an acknowledgement.
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| respond(&frontend, &slot, request));
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .max_buf_size(BUFFER_BYTES)
            .serve_connection(TokioIo::new(Socket::new(stream)), service)
    );
    let has_ended = unless(slot.told_to_close(), connection.as_mut()).await.is_some();
    if !has_ended && slot.is_authorised() {
        connection.as_mut().graceful_shutdown();
        // An error here is the client's going away, which needs no report.
        let _ = connection.await;
    }
}

async fn respond(
    frontend: &Frontend,
    slot: &Slot,
    request: Request<Incoming>,
) -> Result<Response, Infallible> {
    let (head, body) = request.into_parts();
    let on_authorised = |caller: &_| slot.begin_authorised_request(caller);
    let mut response = if frontend.is_own_path(head.uri.path()) {
        let response = frontend.respond(&head, body, on_authorised).await;
        slot.end_request(response.body().is_stream());
        response
    } else {
        let mut response = respond_elsewhere(frontend, head.uri.path());
        frontend.guard.add_cors_headers(&head, response.headers_mut());
        response
    };
    if !slot.may_send_another_request() {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    Ok(response)
}

fn respond_elsewhere(frontend: &Frontend, path: &str) -> Response {
    // Open to any host without a token, as load balancers need; it tells nothing.
    if path == HEALTH_PATH {
        return json(StatusCode::OK, Body::whole(br#"{"status":"ok"}"#.into()));
    }
    let wanted =
        if frontend.transport == Transport::Sse { "the path /sse." } else { "the path /mcp." };
    Rejection::Needs(StatusCode::NOT_FOUND, wanted).into_response(&frontend.endpoint.edition())
}

impl Frontend {
    fn is_own_path(&self, path: &str) -> bool {
        #[cfg(feature = "oauth")]
        if let Some(server) = &self.endpoint.resource_server
            && (server.address.below_endpoint(path).is_some()
                || server.address.is_path_of_metadata(path))
        {
            return true;
        }
        match self.transport {
            Transport::Sse => matches!(path, sse::STREAM_PATH | sse::MESSAGES_PATH),
            _ => matches!(path, MCP_PATH | MCP_PATH_WITH_SLASH),
        }
    }
}
