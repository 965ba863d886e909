//! The server's own listener, for `--http` and `--sse`.

use super::repoll::repolled;
use super::socket::Socket;
use super::{Body, Options, Refused, Service, json, sse};
use crate::builder::StartError;
use crate::log::{self, Level};
use crate::server::Core;
use crate::util::{unless, variable};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use std::convert::Infallible;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpSocket;
use tokio::sync::Semaphore;
use toolcharter_common::manifest::Transport;

pub const TOKEN: &str = "TOOLCHARTER_HTTP_TOKEN";
const MCP_PATH: &str = "/mcp";
const HEALTH_PATH: &str = "/health";
/// Beside one stream for each session.
const MOST_CONNECTIONS: usize = 4096;
const BUFFER_BYTES: usize = 64 * 1024;

/// Resolves the address, and refuses to go beyond loopback without a token.
pub fn prepare(
    host: &str,
    port: u16,
    mut options: Options,
) -> Result<(SocketAddr, Options), StartError> {
    let resolved = (host.trim_matches(['[', ']']), port)
        .to_socket_addrs()
        .ok()
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    let address =
        resolved.ok_or_else(|| format!("--host: `{host}` is not an address of this machine"))?;
    options.any_address = address.ip().is_unspecified();
    let options = options.allow_host(host).allow_host(address.to_string());
    match variable(TOKEN) {
        Some(token) => Ok((address, options.bearer_token(token))),
        None if address.ip().is_loopback() => Ok((address, options)),
        None => Err(format!(
            "listening beyond loopback needs a bearer token: set {TOKEN} to a long random value"
        )
        .into()),
    }
}

/// Serves until the process is told to stop, and then until the calls in flight are answered.
pub async fn serve(
    core: Arc<Core>,
    transport: Transport,
    (address, options): (SocketAddr, Options),
) -> Result<(), StartError> {
    let termination = crate::platform::termination()?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(crate::platform::SYSTEM != crate::platform::System::Windows)?;
    let listener = socket
        .bind(address)
        .and_then(|()| socket.listen(1024))
        .map_err(|error| format!("cannot listen on {address}: {error}"))?;
    let path = if transport == Transport::Sse { sse::STREAM_PATH } else { MCP_PATH };
    log::write(
        Level::Info,
        format_args!("event=listening url=http://{}{path}", listener.local_addr()?),
    );

    let (service, limits) = (Service::new(core.clone(), transport, options), core.manifest.limits);
    // A handler may block the worker that was watching the sockets. Any task wakes another one.
    let runtime = tokio::runtime::Handle::current();
    core.running.on_tick(move || drop(runtime.spawn(async {})));
    let served = service.clone();
    let accepting = tokio::spawn(async move {
        let (graceful, slots) = (
            GracefulShutdown::new(),
            Arc::new(Semaphore::new(MOST_CONNECTIONS + limits.http_sessions.min(1 << 20))),
        );
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).max_buf_size(BUFFER_BYTES);
        let accept = async {
            while let Ok(slot) = slots.clone().acquire_owned().await {
                let Ok((stream, _)) = listener.accept().await else {
                    // Out of descriptors, most likely; closing connections will free some.
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                };
                // Without it, each answer waits 40 ms for an acknowledgement.
                let _ = stream.set_nodelay(true);
                let service = served.clone();
                let connection = graceful.watch(http.serve_connection(
                    TokioIo::new(Socket(stream)),
                    service_fn(move |request| route(service.clone(), request)),
                ));
                tokio::spawn(async move { drop((repolled(connection).await, slot)) });
            }
        };
        unless(termination, accept).await;
        graceful
    });
    let graceful = accepting.await?;
    service.close_streams();
    let patience = Duration::from_secs(limits.call_seconds as u64 + 1);
    let finished = async {
        graceful.shutdown().await;
        core.running.drained(patience).await;
    };
    // A second signal cuts the wait short.
    unless(crate::platform::termination()?, tokio::time::timeout(patience, finished)).await;
    Ok(())
}

async fn route(
    Service(endpoint): Service,
    request: Request<hyper::body::Incoming>,
) -> Result<super::Response, Infallible> {
    Ok(match (request.uri().path(), endpoint.transport) {
        (MCP_PATH, Transport::Http) | (sse::STREAM_PATH | sse::MESSAGES_PATH, Transport::Sse) => {
            endpoint.answer(request).await
        }
        // Open to any host without a token, as load balancers need; it tells nothing.
        (HEALTH_PATH, _) => json(StatusCode::OK, Body::whole(br#"{"status":"ok"}"#.into())),
        (_, Transport::Sse) => {
            Refused::Needs(StatusCode::NOT_FOUND, "the path /sse.").into_response(&endpoint.core)
        }
        _ => Refused::Needs(StatusCode::NOT_FOUND, "the path /mcp.").into_response(&endpoint.core),
    })
}
