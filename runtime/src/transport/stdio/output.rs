//! Writes messages as lines, those that are ready together in one write.

use crate::protocol::{Outgoing, Outlet};
use crate::util::lock;
use std::fs::File;
use std::io::Write;
use std::sync::Mutex;
use tokio::sync::Notify;

/// How much output is gathered before it is written.
const GATHERED_BYTES: usize = 32 * 1024;

/// Writes block whoever makes them, so a client that stops reading stops the work too.
pub struct LineWriter {
    state: Mutex<Gathered>,
    /// Told when there is nothing more to write, or nobody to read it.
    pub done: Notify,
}

struct Gathered {
    file: File,
    bytes: Vec<u8>,
    /// Whether the reading thread has more lines at hand, and will flush after them.
    is_held: bool,
}

impl LineWriter {
    pub fn new(file: File) -> Self {
        let state = Mutex::new(Gathered { file, bytes: Vec::new(), is_held: false });
        Self { state, done: Notify::new() }
    }

    pub fn hold(&self) {
        lock(&self.state).is_held = true;
    }

    pub fn release(&self) {
        let mut state = lock(&self.state);
        state.is_held = false;
        self.flush(&mut state);
    }

    fn flush(&self, state: &mut Gathered) {
        self.write(&state.file, &state.bytes);
        state.bytes.clear();
    }

    fn write(&self, mut file: &File, bytes: &[u8]) {
        if file.write_all(bytes).is_err() {
            self.done.notify_one();
        }
    }
}

impl Outlet for LineWriter {
    fn finish(&self, answer: Option<Outgoing>) {
        if let Some(answer) = answer {
            self.send(answer.into_bytes());
        }
    }

    fn send(&self, mut message: Vec<u8>) -> bool {
        let mut state = lock(&self.state);
        // A large one is written from where it is, and its memory is then free in one piece.
        if message.len() > GATHERED_BYTES {
            self.flush(&mut state);
            message.push(b'\n');
            self.write(&state.file, &message);
            return true;
        }
        state.bytes.extend_from_slice(&message);
        state.bytes.push(b'\n');
        if !state.is_held || state.bytes.len() > GATHERED_BYTES {
            self.flush(&mut state);
        }
        true
    }
}
