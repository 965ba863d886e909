//! Newline-delimited JSON-RPC on stdin and stdout.
//!
//! The reading thread polls each call once itself. Most finish at once, with no hand-over between
//! threads, and their answers leave in one write. A call that pauses moves to the async runtime.
//! If one blocks the reading thread, another thread takes over the reading.

mod lines;
mod output;
mod stopping;

use crate::call::{Extensions, Principal};
use crate::protocol::{self, Connection, Endpoint, Incoming, Job, Outlet};
use crate::util::{lock, unless, without_bom};
use lines::{Line, Lines};
use output::LineWriter;
use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Waker};
use std::time::Duration;
use tokio::runtime::Handle;
use toolcharter_common::manifest::Transport;

/// Serves until stdin closes and its calls are answered, or until the process is told to stop.
pub fn serve(
    endpoint: Arc<Endpoint>,
    (input, output): (File, File),
    runtime: Handle,
) -> io::Result<()> {
    let reader = Arc::new(Reader {
        connection: Connection::new(endpoint.clone(), Transport::Stdio, Principal::LOCAL),
        lines: Mutex::new(Lines::new(input)),
        output: Arc::new(LineWriter::new(output)),
        polls: AtomicU64::new(0),
        runtime,
    });
    reader.connection.stand_by(reader.output.clone());
    let (watched, last_seen) = (reader.clone(), AtomicU64::new(0));
    endpoint.timekeeper.on_tick(move || watched.relieve_if_blocked(&last_seen));

    // A runtime of its own hears the signal also when every worker is blocked on the output.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let termination = crate::platform::termination()?;
        reader.clone().start()?;
        unless(termination, reader.output.done.notified()).await;
        stopping::finish_writes(reader.connection.clone(), reader.output.clone()).await?;
        endpoint.close().await;
        Ok(())
    })
}

struct Reader {
    connection: Arc<Connection>,
    lines: Mutex<Lines<File>>,
    output: Arc<LineWriter>,
    /// Counts the starts and ends of polls on the reading thread, so it is odd during one.
    polls: AtomicU64,
    runtime: Handle,
}

impl Reader {
    fn start(self: Arc<Self>) -> io::Result<()> {
        std::thread::Builder::new()
            .name("stdin".into())
            .stack_size(crate::platform::threads::STACK_BYTES)
            .spawn(move || self.read())?;
        Ok(())
    }

    fn read(&self) {
        let _in_runtime = self.runtime.enter();
        let outlet: Arc<dyn Outlet> = self.output.clone();
        let endpoint = &self.connection.endpoint;
        let limit = || endpoint.edition().manifest.limits.message_bytes;
        let (mut line, mut jobs) = (Vec::new(), Vec::new());
        loop {
            let next = lock(&self.lines).next(&mut line, limit, || self.output.release());
            let edition = endpoint.edition();
            self.output.hold();
            match next {
                Line::End => break,
                Line::TooLong(tail) => {
                    outlet.finish(Some(protocol::oversized(&edition, &line, &tail)))
                }
                Line::Whole if without_bom(&line).trim_ascii().is_empty() => {}
                Line::Whole => {
                    self.connection.receive(
                        Incoming::parse(&line, &edition),
                        &Extensions::default(),
                        &edition,
                        &outlet,
                        &mut jobs,
                    );
                }
            }
            // Only a batch gives more than one.
            let Some(last) = jobs.pop() else { continue };
            for job in jobs.drain(..) {
                self.runtime.spawn(job);
            }
            if !self.poll_once(last) {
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

    /// Starts another reading thread, if this one is still in the poll that the last tick saw.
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
