//! The messages that wait for one HTTP response.

use crate::protocol::{Connection, Outgoing, Outlet};
use crate::util::lock;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use tokio::runtime::Handle;

/// Past this backlog, notifications are dropped, and a shared stream takes no more requests.
const BACKLOG_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Carries {
    /// The client takes JSON only.
    OneAnswer,
    /// Notifications and questions, and then the answer.
    OneRequest,
    /// Everything of a session, until it ends.
    Everything,
}

pub struct Outbox {
    carries: Carries,
    state: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    events: VecDeque<Vec<u8>>,
    backlog: usize,
    /// `Some` once the request has ended.
    end: Option<Option<Outgoing>>,
    waker: Option<Waker>,
    /// The response is over, so nothing more would be read.
    is_abandoned: bool,
}

fn event(kind: &str, data: &[u8]) -> Vec<u8> {
    [b"event: ", kind.as_bytes(), b"\ndata: ", data, b"\n\n"].concat()
}

impl Outbox {
    pub fn new(carries: Carries) -> Arc<Self> {
        Arc::new(Self { carries, state: Mutex::default() })
    }

    fn change(&self, change: impl FnOnce(&mut Queue)) {
        let mut state = lock(&self.state);
        change(&mut state);
        let waker = state.waker.take();
        drop(state);
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    pub fn push(&self, kind: &str, data: &[u8]) {
        self.change(|state| {
            state.events.push_back(event(kind, data));
            state.backlog += data.len();
        });
    }

    pub fn close(&self) {
        self.change(|state| state.end = state.end.take().or(Some(None)));
    }

    pub fn is_backed_up(&self) -> bool {
        lock(&self.state).backlog > BACKLOG_BYTES
    }
}

impl Outlet for Outbox {
    fn finish(&self, answer: Option<Outgoing>) {
        match (self.carries, answer) {
            (Carries::Everything, Some(answer)) => self.push("message", &answer.into_bytes()),
            (Carries::Everything, None) => {}
            (_, answer) => self.change(|state| state.end = Some(answer)),
        }
    }

    fn send(&self, message: Vec<u8>) -> bool {
        let can = self.streams() && !self.is_backed_up() && !lock(&self.state).is_abandoned;
        if can {
            self.push("message", &message);
            // tokio keeps the task that was woken last for this thread, where a handler that now
            // blocks would hold it up. A later one moves it to where any worker can take it.
            if let Ok(runtime) = Handle::try_current() {
                runtime.spawn(async {});
            }
        }
        can
    }

    fn streams(&self) -> bool {
        self.carries != Carries::OneAnswer
    }
}

/// The reading end of an outbox. Dropping it early tells the connection that its client has gone.
pub struct Reading {
    outbox: Arc<Outbox>,
    pub connection: Arc<Connection>,
    is_complete: bool,
    /// Runs when the response is over, however it ends.
    pub on_end: Option<Box<dyn FnOnce() + Send>>,
}

impl Drop for Reading {
    fn drop(&mut self) {
        if !self.is_complete {
            lock(&self.outbox.state).is_abandoned = true;
            self.connection.hang_up(&*self.outbox);
        }
        if let Some(on_end) = self.on_end.take() {
            on_end();
        }
    }
}

impl Reading {
    pub fn new(outbox: Arc<Outbox>, connection: Arc<Connection>) -> Self {
        Self { outbox, connection, is_complete: false, on_end: None }
    }

    /// Waits for the first message. Returns it if it is the answer, which then needs no stream.
    pub async fn lone_answer(&mut self) -> Option<Outgoing> {
        let answer = std::future::poll_fn(|cx| {
            let state = &mut *lock(&self.outbox.state);
            match &mut state.end {
                _ if !state.events.is_empty() => Poll::Ready(None),
                Some(answer) => Poll::Ready(answer.take()),
                None => {
                    state.waker = Some(cx.waker().clone());
                    Poll::Pending
                }
            }
        });
        let answer = answer.await;
        self.is_complete = answer.is_some();
        answer
    }

    /// The next event of the stream; `None` after the last.
    pub fn poll_event(&mut self, cx: &mut Context<'_>) -> Poll<Option<Vec<u8>>> {
        let state = &mut *lock(&self.outbox.state);
        if let Some(event) = state.events.pop_front() {
            state.backlog =
                if state.events.is_empty() { 0 } else { state.backlog.saturating_sub(event.len()) };
            return Poll::Ready(Some(event));
        }
        if let Some(answer) = &mut state.end {
            self.is_complete = true;
            return Poll::Ready(answer.take().map(|answer| event("message", &answer.into_bytes())));
        }
        state.waker = Some(cx.waker().clone());
        Poll::Pending
    }
}
