//! The approval page: a loopback server that only the person's browser is told of.
//!
//! It speaks just enough HTTP for one form, so that a server on stdio needs no HTTP stack.

mod html;

use super::{Signer, Standing, Store};
use crate::util::{lock, random_token};
use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OnceCell, Semaphore};

/// More tabs than this are a flood; `approve` still shows the rest.
const MOST_PAGES: usize = 8;
const LONGEST_REQUEST: usize = 64 * 1024;

#[derive(Default)]
pub struct Pages(OnceCell<Arc<Site>>);

struct Site {
    address: SocketAddr,
    store: Store,
    comparer: Signer,
    /// The secret of each open page, by the id of its call.
    secrets: Mutex<HashMap<String, String>>,
}

impl Pages {
    /// Opens the page of a waiting call, unless it is open already. Returns whether it has one.
    pub async fn show(&self, store: &Store, id: &str) -> bool {
        let Some(mut browser) = crate::platform::browser() else { return false };
        let (Ok(site), Ok(secret)) =
            (self.0.get_or_try_init(|| Site::start(store.clone())).await, random_token())
        else {
            return false;
        };
        let mut secrets = lock(&site.secrets);
        secrets.retain(|id, _| store.standing(id) == Standing::Waiting);
        if secrets.contains_key(id) || secrets.len() >= MOST_PAGES {
            return secrets.contains_key(id);
        }
        let Ok(mut opener) = browser.arg(format!("http://{}/{secret}", site.address)).spawn()
        else {
            return false;
        };
        // Reaped on the side: a browser that was not running stays for as long as the person likes.
        let _ = std::thread::Builder::new().spawn(move || opener.wait());
        secrets.insert(id.into(), secret);
        true
    }

    /// A later, equal call gets a page of its own.
    pub fn close(&self, id: &str) {
        self.0.get().inspect(|site| drop(lock(&site.secrets).remove(id)));
    }
}

impl Site {
    async fn start(store: Store) -> io::Result<Arc<Self>> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let comparer = Signer::new(random_token()?.as_bytes());
        let site = Arc::new(Self {
            address: listener.local_addr()?,
            store,
            comparer,
            secrets: Mutex::default(),
        });
        let (served, slots) = (site.clone(), Arc::new(Semaphore::new(32)));
        tokio::spawn(async move {
            while let Ok(slot) = slots.clone().acquire_owned().await {
                let (Ok((stream, _)), site) = (listener.accept().await, served.clone()) else {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                };
                tokio::spawn(async move {
                    drop((
                        tokio::time::timeout(Duration::from_secs(10), site.serve(stream)).await,
                        slot,
                    ))
                });
            }
        });
        Ok(site)
    }

    async fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let mut received = Vec::with_capacity(4096);
        let (status, page) = loop {
            if received.len() > LONGEST_REQUEST || stream.read_buf(&mut received).await? == 0 {
                return Ok(());
            }
            if let Some(answer) = self.answer(&received) {
                break answer;
            }
        };
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\
             Cache-Control: no-store\r\nReferrer-Policy: same-origin\r\n\
             X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\n\
             Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'; \
             form-action 'self'; frame-ancestors 'none'\r\n\r\n",
            page.len()
        );
        stream.write_all((head + &page).as_bytes()).await
    }

    /// `None` until the request is complete.
    fn answer(&self, received: &[u8]) -> Option<(&'static str, String)> {
        let refused =
            || Some(("403 Forbidden", html::outcome("Not allowed", "Nothing was approved.")));
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let head = match request.parse(received) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) => return None,
            Err(_) => return refused(),
        };
        let header = |name: &str| {
            let found =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| str::from_utf8(header.value).unwrap_or(""))
        };
        let body = received[head..]
            .get(..header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0))?;
        let own = self.address.to_string();
        if header("host") != Some(&own)
            || header("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(&own))
        {
            return refused();
        }
        let given = request.path.and_then(|path| path.strip_prefix('/')).unwrap_or("");
        let id = lock(&self.secrets)
            .iter()
            .find(|(_, secret)| self.comparer.same(secret, given))
            .map(|(id, _)| id.clone());
        let gone = || {
            Some((
                "404 Not Found",
                html::outcome(
                    "Nothing is waiting here",
                    "This request was answered already, or has expired.",
                ),
            ))
        };
        let Some((notice, id)) = id.and_then(|id| Some((self.store.notice(&id)?, id))) else {
            return gone();
        };
        let yes = match (request.method, body) {
            (Some("GET"), _) => return Some(("200 OK", html::question(&notice))),
            (Some("POST"), b"decision=approve") => true,
            (Some("POST"), b"decision=deny") => false,
            _ => return refused(),
        };
        lock(&self.secrets).remove(&id);
        match self.store.decide(&id, yes) {
            Ok(true) if yes => Some((
                "200 OK",
                html::outcome(
                    "Approved",
                    "This one call can now run. If the assistant has stopped waiting, \
                     ask it to try again. You can close this tab.",
                ),
            )),
            Ok(true) => Some((
                "200 OK",
                html::outcome("Denied", "Nothing was changed. You can close this tab."),
            )),
            _ => gone(),
        }
    }
}
