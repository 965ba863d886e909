//! The sessions of clients before 2026-07-28. Clients rarely end theirs, so idle ones expire.

use super::Rejection;
use super::outbox::Outbox;
use crate::call::{Denial, Principal, Share, Shares};
use crate::protocol::Connection;
use crate::util::{lock, random_token};
use hyper::StatusCode;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use toolcharter_common::codes::BuiltIn;

const EXPIRY: Duration = Duration::from_secs(30 * 60);
/// While the table is full, a newcomer takes the place of a session that has been idle this long.
const EXPIRY_WHEN_FULL: Duration = Duration::from_secs(60);
const SWEEP_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Sessions(Arc<Mutex<SessionTable>>);

struct SessionTable {
    by_id: HashMap<String, Session>,
    held: Shares,
    swept: Instant,
}

#[derive(Clone)]
pub struct Session {
    pub connection: Arc<Connection>,
    /// The one stream of an HTTP+SSE session.
    pub stream: Option<Arc<Outbox>>,
    used: Instant,
    _share: Arc<Share>,
}

impl Session {
    fn is_stale(&self, now: Instant, after: Duration) -> bool {
        now.duration_since(self.used) > after
            && self.connection.is_idle()
            && !self.connection.is_standing_by()
    }
}

impl SessionTable {
    fn make_room(&mut self, most: usize, now: Instant) -> bool {
        if now.duration_since(self.swept) > SWEEP_EVERY {
            let after = if self.by_id.len() >= most { EXPIRY_WHEN_FULL } else { EXPIRY };
            self.by_id.retain(|_, session| !session.is_stale(now, after));
            self.swept = now;
        }
        self.by_id.len() < most
    }

    /// Takes out the least used session of the caller who has the most, if that leaves them no fewer
    /// than `newcomer` will have.
    fn evict_for(&mut self, newcomer: &Principal) -> Option<Session> {
        let (largest, count) = self.held.largest()?;
        if count < self.held.held_by(newcomer.shareholder()) + 2 {
            return None;
        }
        let theirs = self.by_id.iter();
        let theirs = theirs.filter(|(_, each)| *each.connection.principal.shareholder() == largest);
        let id = theirs.min_by_key(|(_, each)| (!each.connection.is_idle(), each.used))?.0.clone();
        self.by_id.remove(&id)
    }
}

impl Sessions {
    pub fn new() -> Self {
        let table =
            SessionTable { by_id: HashMap::new(), held: Shares::default(), swept: Instant::now() };
        Self(Arc::new(Mutex::new(table)))
    }

    /// Returns the new session's id.
    pub fn open(
        &self,
        connection: Arc<Connection>,
        stream: Option<Arc<Outbox>>,
    ) -> Result<String, Rejection> {
        let unavailable = |denial| Rejection::Denied(StatusCode::SERVICE_UNAVAILABLE, denial);
        let id =
            random_token().map_err(|_| unavailable(Denial::built_in(BuiltIn::InternalError)))?;
        let most = connection.endpoint.edition().manifest.limits.http_sessions;
        let (mut table, used) = (lock(&self.0), Instant::now());
        let mut evicted = None;
        if !table.make_room(most, used) {
            let full = || unavailable(Denial::limited("http_sessions", most));
            evicted = Some(table.evict_for(&connection.principal).ok_or_else(full)?);
        }
        let mut share = table.held.open(connection.principal.shareholder());
        share.grow(1);
        table.by_id.insert(id.clone(), Session { connection, stream, used, _share: share.into() });
        drop(table);
        if let Some(Session { connection, stream, .. }) = evicted {
            connection.close();
            stream.inspect(|stream| stream.close());
        }
        Ok(id)
    }

    /// Another principal's session is reported as ended, which tells nothing of it.
    pub fn find(&self, id: Option<&str>, principal: &Principal) -> Result<Session, Rejection> {
        let id = id.ok_or(Rejection::Needs(
            StatusCode::BAD_REQUEST,
            "a session's id; `initialize` gives one.",
        ))?;
        let (mut table, now) = (lock(&self.0), Instant::now());
        let is_live = |session: &&mut Session| {
            session.connection.principal == *principal && !session.is_stale(now, EXPIRY)
        };
        let session = table.by_id.get_mut(id).filter(is_live);
        let session = session
            .ok_or(Rejection::Needs(StatusCode::NOT_FOUND, "a new session: this one has ended."))?;
        session.used = now;
        Ok(session.clone())
    }

    pub fn end(&self, id: &str) {
        let ended = lock(&self.0).by_id.remove(id);
        if let Some(session) = ended {
            session.connection.close();
        }
    }

    /// Each shared stream stays open until its calls are answered.
    pub fn close_all(&self) {
        let all: Vec<_> = lock(&self.0).by_id.values().cloned().collect();
        for Session { connection, stream, .. } in all {
            connection.close_input();
            if let (Some(stream), Ok(runtime)) = (stream, tokio::runtime::Handle::try_current()) {
                runtime.spawn(async move {
                    while !connection.is_idle() {
                        tokio::time::sleep(Duration::from_millis(10)).await;
                    }
                    stream.close();
                });
            }
        }
    }
}
