//! Newline-delimited JSON-RPC on stdin and stdout.
//!
//! The reading thread polls each call once itself. Most finish at once, with no hand-over between
//! threads, and their answers leave in one write. A call that pauses moves to the async runtime.
//! If one blocks the reading thread, another thread takes over the reading.

mod lines;
mod output;

use crate::protocol::{self, Connection, Incoming, Job, Outlet};
use crate::server::Core;
use crate::util::{lock, unless};
use lines::{Line, Lines};
use output::Output;
use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Waker};
use std::time::Duration;
use tokio::runtime::Handle;
use toolcharter_common::manifest::Transport;

/// How long a write in progress has to finish once the process is told to stop.
const LAST_CHANCE: Duration = Duration::from_millis(500);

/// Serves until stdin closes and its calls are answered, or until the process is told to stop.
pub fn serve(core: Arc<Core>, (input, output): (File, File), runtime: Handle) -> io::Result<()> {
    let reader = Arc::new(Reader {
        connection: Connection::new(core.clone(), Transport::Stdio, "".into()),
        lines: Mutex::new(Lines::new(input, core.manifest.limits.message_bytes)),
        output: Arc::new(Output::new(output)),
        polls: AtomicU64::new(0),
        runtime,
    });
    reader.connection.stand_by(reader.output.clone());
    let (watched, last_seen) = (reader.clone(), AtomicU64::new(0));
    core.running.on_tick(move || watched.relieve_if_blocked(&last_seen));

    // A runtime of its own hears the signal also when every worker is blocked on the output.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let termination = crate::platform::termination()?;
        reader.clone().start()?;
        unless(termination, reader.output.done.notified()).await;
        let connection = reader.connection.clone();
        let _ = std::thread::Builder::new().spawn(move || connection.close());
        core.running.drained(LAST_CHANCE).await;
        Ok(())
    })
}

struct Reader {
    connection: Arc<Connection>,
    lines: Mutex<Lines<File>>,
    output: Arc<Output>,
    /// Counts the starts and ends of polls on the reading thread, so it is odd during one.
    polls: AtomicU64,
    runtime: Handle,
}

impl Reader {
    fn start(self: Arc<Self>) -> io::Result<()> {
        std::thread::Builder::new()
            .name("stdin".into())
            .stack_size(crate::threads::STACK_BYTES)
            .spawn(move || self.read())
            .map(drop)
    }

    fn read(&self) {
        let _in_runtime = self.runtime.enter();
        let outlet: Arc<dyn Outlet> = self.output.clone();
        let (mut line, mut jobs) = (Vec::new(), Vec::new());
        loop {
            let next = lock(&self.lines).next(&mut line, || self.output.release());
            self.output.hold();
            match next {
                Line::End => break,
                Line::TooLong(tail) => {
                    outlet.finish(Some(protocol::oversized(&self.connection.core, &line, &tail)))
                }
                Line::Whole
                    if line
                        .strip_prefix("\u{feff}".as_bytes())
                        .unwrap_or(&line)
                        .trim_ascii()
                        .is_empty() => {}
                Line::Whole => {
                    self.connection.receive(Incoming::parse(&line), &outlet, &mut jobs);
                }
            }
            let last = jobs.pop();
            jobs.drain(..).for_each(|job| drop(self.runtime.spawn(job)));
            if last.is_some_and(|job| !self.poll_once(job)) {
                return;
            }
        }
        self.output.release();
        self.connection.close_input();
        while !self.connection.is_idle() {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.output.done.notify_one();
    }

    /// Returns whether this thread is still the one that reads.
    fn poll_once(&self, mut job: Job) -> bool {
        let mark = self.polls.fetch_add(1, SeqCst) + 1;
        if job.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            self.runtime.spawn(job);
        }
        self.polls.compare_exchange(mark, mark + 1, SeqCst, SeqCst).is_ok()
    }

    fn relieve_if_blocked(self: &Arc<Self>, last_seen: &AtomicU64) {
        let mark = self.polls.load(SeqCst);
        if mark % 2 == 1 && last_seen.swap(mark, SeqCst) == mark {
            // This waits while the output is blocked, which is when reading should pause.
            self.output.release();
            if self.polls.compare_exchange(mark, mark + 1, SeqCst, SeqCst).is_ok()
                && self.clone().start().is_err()
            {
                self.output.done.notify_one();
            }
        }
    }
}
