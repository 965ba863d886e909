//! The body of a response.

use super::outbox::Reading;
use crate::protocol::Outgoing;
use crate::util::BoxFuture;
use bytes::Bytes;
use hyper::body::{Frame, SizeHint};
use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{Instant, Sleep, sleep};

/// Keeps proxies from closing a quiet stream, and finds a client that has vanished.
const HEARTBEAT: Duration = Duration::from_secs(15);

/// The body of a response: JSON, or a stream of events.
pub struct Body(Payload);

enum Payload {
    /// What is still to be sent, in two parts. The first is empty only if both are.
    Whole(Bytes, Bytes),
    Events(Box<Events>),
}

struct Events {
    reading: Reading,
    heartbeat: Pin<Box<Sleep>>,
    closing: Option<BoxFuture<'static, ()>>,
}

impl Body {
    pub(super) fn whole(bytes: Vec<u8>) -> Self {
        Self(Payload::Whole(bytes.into(), Bytes::new()))
    }

    pub(super) fn of_answer(answer: Outgoing) -> Self {
        Self(Payload::Whole(
            answer.own.into(),
            answer.shared.map_or(Bytes::new(), Bytes::from_owner),
        ))
    }

    pub(super) fn is_stream(&self) -> bool {
        matches!(self.0, Payload::Events(_))
    }

    /// `closing` turns true when the server shuts down.
    pub(super) fn events(reading: Reading, mut closing: watch::Receiver<bool>) -> Self {
        let closing = Box::pin(async move {
            // An error means that the service is gone, which ends the stream too.
            let _ = closing.wait_for(|is_closing| *is_closing).await;
        });
        let heartbeat = Box::pin(sleep(HEARTBEAT));
        Self(Payload::Events(Box::new(Events { reading, heartbeat, closing: Some(closing) })))
    }
}

impl Events {
    fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Option<Bytes>> {
        if self.closing.take_if(|closing| closing.as_mut().poll(cx).is_ready()).is_some() {
            self.reading.connection.close_input();
        }
        if let Poll::Ready(event) = self.reading.poll_event(cx) {
            return Poll::Ready(event.map(Bytes::from));
        }
        self.heartbeat.as_mut().poll(cx).map(|()| {
            self.heartbeat.as_mut().reset(Instant::now() + HEARTBEAT);
            Some(Bytes::from_static(b":\n\n"))
        })
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = match &mut self.get_mut().0 {
            Payload::Whole(first, second) => {
                let next = std::mem::replace(first, std::mem::take(second));
                Poll::Ready(Some(next).filter(|bytes| !bytes.is_empty()))
            }
            Payload::Events(events) => events.poll_next(cx),
        };
        next.map(|bytes| bytes.map(|bytes| Ok(Frame::data(bytes))))
    }

    fn is_end_stream(&self) -> bool {
        matches!(&self.0, Payload::Whole(first, _) if first.is_empty())
    }

    fn size_hint(&self) -> SizeHint {
        match &self.0 {
            Payload::Whole(first, second) => {
                SizeHint::with_exact((first.len() + second.len()) as u64)
            }
            Payload::Events(_) => SizeHint::default(),
        }
    }
}
