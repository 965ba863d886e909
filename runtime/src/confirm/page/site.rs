//! Serves the pages. It speaks just enough HTTP for one form, so that a server on stdio needs no
//! HTTP stack.

use super::html;
use crate::audit::Approver;
use crate::confirm::WaitingWrites;
use crate::signer::Signer;
use crate::store::Key;
use crate::util::{lock, random_token};
use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

const LONGEST_REQUEST: usize = 64 * 1024;
const MOST_CONNECTIONS: usize = 32;
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(10);

const HEADERS: &str = "Content-Type: text/html; charset=utf-8\r\n\
    Connection: close\r\n\
    Cache-Control: no-store\r\n\
    Referrer-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    X-Frame-Options: DENY\r\n\
    Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'; \
    form-action 'self'; frame-ancestors 'none'\r\n";

pub struct Site {
    pub address: SocketAddr,
    /// The secret path of each open page.
    pub secrets: Mutex<HashMap<Key, String>>,
    writes: WaitingWrites,
    comparer: Signer,
}

/// What a request asks for.
enum Visit {
    Show(Key),
    Decide { key: Key, is_yes: bool },
    UnknownPage,
    Forbidden,
}

impl Site {
    pub async fn start(writes: WaitingWrites) -> io::Result<Arc<Self>> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let site = Arc::new(Self {
            address: listener.local_addr()?,
            secrets: Mutex::default(),
            writes,
            comparer: Signer::new(random_token()?.as_bytes()),
        });
        tokio::spawn(site.clone().accept(listener));
        Ok(site)
    }

    async fn accept(self: Arc<Self>, listener: TcpListener) {
        let slots = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        while let Ok(slot) = slots.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let site = self.clone();
            tokio::spawn(async move {
                let _slot = slot;
                tokio::time::timeout(CONNECTION_TIMEOUT, site.serve(stream)).await
            });
        }
    }

    async fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let mut received = Vec::with_capacity(4096);
        let visit = loop {
            if received.len() > LONGEST_REQUEST || stream.read_buf(&mut received).await? == 0 {
                return Ok(());
            }
            if let Some(visit) = self.read(&received) {
                break visit;
            }
        };
        let (status, page) = self.respond(visit).await;
        let length = page.len();
        let response =
            format!("HTTP/1.1 {status}\r\n{HEADERS}Content-Length: {length}\r\n\r\n{page}");
        stream.write_all(response.as_bytes()).await
    }

    /// `None` until the request is complete.
    fn read(&self, received: &[u8]) -> Option<Visit> {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let head_length = match request.parse(received) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) => return None,
            Err(_) => return Some(Visit::Forbidden),
        };
        let header = |name: &str| {
            let found =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| str::from_utf8(header.value).unwrap_or(""))
        };
        let body_length = header("content-length").and_then(|length| length.parse().ok());
        let body = received[head_length..].get(..body_length.unwrap_or(0))?;

        // Another `Host` is DNS rebinding, and another `Origin` is a form on another site.
        let own = self.address.to_string();
        let is_own_origin = |origin: &str| origin.strip_prefix("http://") == Some(&own);
        if header("host") != Some(&own) || !header("origin").is_none_or(is_own_origin) {
            return Some(Visit::Forbidden);
        }
        let Some(key) = self.page_at(request.path.unwrap_or("")) else {
            return Some(Visit::UnknownPage);
        };
        Some(match (request.method, body) {
            (Some("GET"), _) => Visit::Show(key),
            (Some("POST"), b"decision=approve") => Visit::Decide { key, is_yes: true },
            (Some("POST"), b"decision=deny") => Visit::Decide { key, is_yes: false },
            _ => Visit::Forbidden,
        })
    }

    fn page_at(&self, path: &str) -> Option<Key> {
        let given = path.strip_prefix('/')?;
        let secrets = lock(&self.secrets);
        let (key, _) = secrets.iter().find(|(_, secret)| self.comparer.same(secret, given))?;
        Some(key.clone())
    }

    /// The status and the page.
    async fn respond(&self, visit: Visit) -> (&'static str, String) {
        let page = match visit {
            Visit::Forbidden => {
                return ("403 Forbidden", html::outcome("Not allowed", "Nothing was approved."));
            }
            Visit::UnknownPage => None,
            Visit::Show(key) => {
                self.writes.notice(&key).await.ok().flatten().as_ref().map(html::question)
            }
            Visit::Decide { key, is_yes } => {
                lock(&self.secrets).remove(&key);
                let is_recorded =
                    self.writes.decide(&key, is_yes, Approver::Page).await.unwrap_or(false);
                is_recorded.then(|| html::decided(is_yes))
            }
        };
        match page {
            Some(page) => ("200 OK", page),
            None => {
                let text = "This request was answered already, or has expired.";
                ("404 Not Found", html::outcome("Nothing is waiting here", text))
            }
        }
    }
}
