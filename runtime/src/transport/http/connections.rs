//! Bounds the listener's connections, so that no stranger can starve a caller who has the token.
//!
//! At the limit a newcomer takes the place of the oldest connection that has never passed the guard,
//! or else of the oldest that is between requests. A caller with a name can keep only a part of them busy.

use super::Rejection;
use crate::call::{Denial, Principal, Share, Shares};
use crate::log::{self, Level};
use crate::platform::raise_open_file_limit;
use crate::util::lock;
use hyper::StatusCode;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::Notify;

/// Beside one stream for each session.
const MOST_CONNECTIONS: usize = 4096;
/// One open file in this many is left for the API, the state folder and the handlers.
const FILES_PER_SPARE: usize = 4;
/// A connection that never passes the guard is closed after this many requests. Their answers fit
/// in the socket's buffer, so it cannot tie up memory by not reading them.
const MOST_UNAUTHORISED_REQUESTS: u32 = 100;
/// One caller with a name may keep one connection in this many busy.
const CONNECTIONS_PER_SHARE: usize = 4;
/// A newer connection is not evicted, since its first request may not have been read yet.
const YOUNGEST_TO_EVICT: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Connections(Arc<Registry>);

struct Registry {
    most: usize,
    table: Mutex<OpenConnections>,
    busy: Shares,
    one_has_closed: Notify,
}

#[derive(Default)]
struct OpenConnections {
    /// By number, so the oldest is first.
    open: BTreeMap<u64, Arc<Activity>>,
    admitted: u64,
    last_warning: Option<Instant>,
}

struct Activity {
    opened: Instant,
    is_authorised: AtomicBool,
    /// An authorised request is under way, or its response is a stream.
    is_busy: AtomicBool,
    is_closing: AtomicBool,
    unauthorised_requests: AtomicU32,
    close: Notify,
}

/// One connection's place, until it is dropped.
pub struct Slot {
    connections: Connections,
    number: u64,
    activity: Arc<Activity>,
    /// While it is busy for a caller with a name.
    share: Mutex<Option<Share>>,
}

impl Connections {
    pub fn new(most_sessions: usize) -> Self {
        let wanted = MOST_CONNECTIONS + most_sessions.min(1 << 20);
        let files = raise_open_file_limit(wanted * FILES_PER_SPARE / (FILES_PER_SPARE - 1));
        let most = wanted.min(files - files / FILES_PER_SPARE);
        let (table, busy, one_has_closed) = Default::default();
        Self(Arc::new(Registry { most, table, busy, one_has_closed }))
    }

    /// Waits for a place.
    pub async fn admit(&self) -> Slot {
        while lock(&self.0.table).open.len() >= self.0.most {
            self.make_room(format!("event=connection_limit most={}", self.0.most)).await;
        }
        let activity = Arc::new(Activity {
            opened: Instant::now(),
            is_authorised: false.into(),
            is_busy: false.into(),
            is_closing: false.into(),
            unauthorised_requests: 0.into(),
            close: Notify::new(),
        });
        let mut table = lock(&self.0.table);
        table.admitted += 1;
        let number = table.admitted;
        table.open.insert(number, activity.clone());
        Slot { connections: self.clone(), number, activity, share: Mutex::default() }
    }

    /// After `accept` has failed. Unless the client gave up, the process is out of files or memory.
    pub async fn recover_from(&self, error: &io::Error) {
        if !matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) {
            let code = error.raw_os_error().unwrap_or(0);
            let warning = format!("event=accept_failed os_error={code}");
            self.make_room(warning).await;
        }
    }

    /// Evicts one connection if it can, and waits briefly for any to close.
    async fn make_room(&self, warning: String) {
        let closed = self.0.one_has_closed.notified();
        {
            let mut table = lock(&self.0.table);
            if table.last_warning.is_none_or(|last| last.elapsed() >= LOG_INTERVAL) {
                table.last_warning = Some(Instant::now());
                log::write(Level::Warn, format_args!("{warning}"));
            }
            if let Some(evicted) = table.next_to_evict() {
                evicted.tell_to_close();
            }
        }
        let _ = tokio::time::timeout(RETRY_INTERVAL, closed).await;
    }

    /// Closes each connection once its response is complete, and waits for that.
    pub async fn close_all(&self) {
        for activity in lock(&self.0.table).open.values() {
            activity.tell_to_close();
        }
        loop {
            let closed = self.0.one_has_closed.notified();
            if lock(&self.0.table).open.is_empty() {
                return;
            }
            closed.await;
        }
    }
}

impl OpenConnections {
    fn next_to_evict(&self) -> Option<&Arc<Activity>> {
        let candidates = || {
            let all = self.open.values();
            let old_enough = all.take_while(|each| each.opened.elapsed() >= YOUNGEST_TO_EVICT);
            old_enough.filter(|each| !each.is_closing.load(Relaxed))
        };
        let stranger = candidates().find(|each| !each.is_authorised.load(Relaxed));
        // While any stranger is too young to go, it is worth waiting for.
        let has_strangers = || self.open.values().any(|each| !each.is_authorised.load(Relaxed));
        if stranger.is_some() || has_strangers() {
            return stranger;
        }
        candidates().find(|each| !each.is_busy.load(Relaxed))
    }
}

impl Activity {
    fn tell_to_close(&self) {
        self.is_closing.store(true, Relaxed);
        self.close.notify_one();
    }
}

impl Slot {
    pub async fn told_to_close(&self) {
        self.activity.close.notified().await;
    }

    /// Whether any of its requests has passed the guard.
    pub fn is_authorised(&self) -> bool {
        self.activity.is_authorised.load(Relaxed)
    }

    pub fn begin_authorised_request(&self, caller: &Principal) -> Result<(), Rejection> {
        self.activity.is_authorised.store(true, Relaxed);
        if caller.name().is_some() {
            let Registry { most, busy, .. } = &*self.connections.0;
            let most = most.div_ceil(CONNECTIONS_PER_SHARE);
            let refused = || {
                let denial = Denial::limited("open requests and streams of one caller", most);
                Rejection::Denied(StatusCode::TOO_MANY_REQUESTS, denial)
            };
            *lock(&self.share) = Some(busy.take(caller, most).ok_or_else(refused)?);
        }
        self.activity.is_busy.store(true, Relaxed);
        Ok(())
    }

    pub fn end_request(&self, goes_on_as_a_stream: bool) {
        self.activity.is_busy.store(goes_on_as_a_stream, Relaxed);
        if !goes_on_as_a_stream {
            *lock(&self.share) = None;
        }
    }

    /// Asked once after each request.
    pub fn may_send_another_request(&self) -> bool {
        self.is_authorised()
            || self.activity.unauthorised_requests.fetch_add(1, Relaxed) + 1
                < MOST_UNAUTHORISED_REQUESTS
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let shared = &self.connections.0;
        lock(&shared.table).open.remove(&self.number);
        shared.one_has_closed.notify_waiters();
    }
}
