//! Polls a connection again at once when it has woken itself.
//!
//! hyper does that in every request, as it hands the body over. tokio takes it for a yield and wakes
//! a second worker, which finds nothing to do. `docs/performance.md` has what this saves.

use crate::util::lock;
use std::pin::pin;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};

/// After this many polls in a row, the other tasks get their turn.
const MOST_POLLS: usize = 4;

const IDLE: u8 = 0;
const POLLING: u8 = 1;
const WOKEN_WHILE_POLLING: u8 = 2;

struct Relay {
    state: AtomicU8,
    task: Mutex<Waker>,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if self.state.compare_exchange(POLLING, WOKEN_WHILE_POLLING, SeqCst, SeqCst) == Err(IDLE) {
            lock(&self.task).wake_by_ref();
        }
    }
}

pub async fn repolled<T>(work: impl Future<Output = T>) -> T {
    let relay = Arc::new(Relay { state: IDLE.into(), task: Waker::noop().clone().into() });
    let (waker, mut work) = (Waker::from(relay.clone()), pin!(work));
    std::future::poll_fn(|cx| {
        lock(&relay.task).clone_from(cx.waker());
        for _ in 0..MOST_POLLS {
            relay.state.store(POLLING, SeqCst);
            let poll = work.as_mut().poll(&mut Context::from_waker(&waker));
            if relay.state.swap(IDLE, SeqCst) == POLLING || poll.is_ready() {
                return poll;
            }
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Count(AtomicU8);

    impl Wake for Count {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, SeqCst);
        }
    }

    /// One poll of work that wakes itself `times` times: whether it ended, and the task's wakes.
    fn poll_once(mut times: usize) -> (bool, u8) {
        let work = std::future::poll_fn(|cx| {
            let Some(left) = times.checked_sub(1) else { return Poll::Ready(()) };
            times = left;
            cx.waker().wake_by_ref();
            Poll::Pending
        });
        let task = Arc::new(Count::default());
        let poll = pin!(repolled(work)).poll(&mut Context::from_waker(&task.clone().into()));
        (poll.is_ready(), task.0.load(SeqCst))
    }

    #[test]
    fn work_that_wakes_itself_goes_on_at_once_but_not_for_ever() {
        assert_eq!(poll_once(MOST_POLLS - 1), (true, 0));
        assert_eq!(poll_once(MOST_POLLS), (false, 1));
    }

    #[test]
    fn a_wake_between_polls_reaches_the_task() {
        let (sender, receiver) = tokio::sync::oneshot::channel();
        let (task, mut work) = (Arc::new(Count::default()), pin!(repolled(receiver)));
        let waker = task.clone().into();
        assert!(work.as_mut().poll(&mut Context::from_waker(&waker)).is_pending());
        sender.send(7).unwrap();
        assert_eq!(task.0.load(SeqCst), 1);
        assert_eq!(work.poll(&mut Context::from_waker(&waker)), Poll::Ready(Ok(7)));
    }
}
