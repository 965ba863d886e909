//! Serves the pages.

use super::{LoopbackRequest, html};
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
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

const MOST_CONNECTIONS: usize = 32;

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
                site.serve(stream).await;
            });
        }
    }

    async fn serve(&self, stream: TcpStream) {
        let Some(request) = LoopbackRequest::read(stream).await else { return };
        let (status, page) = self.respond(self.read(&request)).await;
        request.answer(status, &page).await;
    }

    fn read(&self, request: &LoopbackRequest) -> Visit {
        // Another `Host` is DNS rebinding, and another `Origin` is a form on another site.
        let own = self.address.to_string();
        let is_own_origin = |origin: &str| origin.strip_prefix("http://") == Some(&own);
        if request.host.as_ref() != Some(&own)
            || !request.origin.as_deref().is_none_or(is_own_origin)
        {
            return Visit::Forbidden;
        }
        let Some(key) = self.page_at(&request.target) else { return Visit::UnknownPage };
        match (&*request.method, &*request.body) {
            ("GET", _) => Visit::Show(key),
            ("POST", b"decision=approve") => Visit::Decide { key, is_yes: true },
            ("POST", b"decision=deny") => Visit::Decide { key, is_yes: false },
            _ => Visit::Forbidden,
        }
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
                let origin = "This page comes from the server on your own computer, and the assistant \
                    does not know its address.";
                let notice = self.writes.notice(&key).await.ok().flatten();
                notice.map(|notice| html::question(&notice, origin, ""))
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
