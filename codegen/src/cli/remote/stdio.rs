//! A server as a child process. Each pipe has a thread, so that none can outlast the deadline.

use super::{Connection, Failure, quoted, read_line};
use serde_json::Value;
use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// How long a server has to exit once its input is closed.
const GRACE: Duration = Duration::from_millis(500);
const LINES_OF_STDERR: usize = 10;

pub struct Process {
    child: Child,
    stdin: Option<Sender<String>>,
    stdout: Receiver<io::Result<String>>,
    /// Its last lines, once it is closed.
    stderr: Receiver<VecDeque<String>>,
    deadline: Instant,
}

impl Process {
    pub fn start(
        program: &OsStr,
        arguments: &[OsString],
        deadline: Instant,
    ) -> Result<Self, String> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let cannot = |reason: &str| format!("cannot start `{}`: {reason}", program.display());
        let mut child = command.spawn().map_err(|error| cannot(&error.to_string()))?;
        let (Some(mut input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(cannot("it has no pipes"));
        };
        let (stdin, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write.iter().try_for_each(|line| input.write_all(line.as_bytes()))
        });
        let (read, stdout) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            std::iter::from_fn(|| read_line(&mut output).transpose()).all(|l| read.send(l).is_ok())
        });
        let (closed, stderr) = mpsc::channel();
        thread::spawn(move || {
            let (mut errors, mut tail) = (BufReader::new(errors), VecDeque::new());
            while let Ok(Some(line)) = read_line(&mut errors) {
                tail.push_back(line);
                tail.drain(..tail.len().saturating_sub(LINES_OF_STDERR));
            }
            closed.send(tail)
        });
        Ok(Self { child, stdin: Some(stdin), stdout, stderr, deadline })
    }

    /// Stops the server, and gives the end of its stderr as lines to follow an error.
    pub fn last_words(&mut self) -> String {
        self.stop();
        let tail = self.stderr.recv_timeout(GRACE).unwrap_or_default();
        tail.iter().map(|line| format!("\n  stderr: {}", quoted(line))).collect()
    }

    fn stop(&mut self) {
        self.stdin = None;
        let closed = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && closed.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(5));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Connection for Process {
    fn send(&mut self, message: &Value) -> Result<(), Failure> {
        // A server that is gone shows in `receive`.
        let _ = self.stdin.as_ref().map(|stdin| stdin.send(format!("{message}\n")));
        Ok(())
    }

    fn receive(&mut self) -> Result<Value, Failure> {
        loop {
            let left = self.deadline.checked_duration_since(Instant::now());
            let line = match self.stdout.recv_timeout(left.ok_or(Failure::TimedOut)?) {
                Ok(line) => line.map_err(|error| Failure::Broken(error.to_string()))?,
                Err(RecvTimeoutError::Timeout) => return Err(Failure::TimedOut),
                Err(RecvTimeoutError::Disconnected) => {
                    self.stop();
                    let status = self.child.wait().map_or(String::new(), |s| format!(" ({s})"));
                    return Err(Failure::Broken(format!("the server ended{status}")));
                }
            };
            // Many servers print a banner or a log to stdout.
            match serde_json::from_str(&line) {
                Ok(message @ Value::Object(_)) => return Ok(message),
                Err(error) if line.starts_with('{') && line.contains("\"jsonrpc\"") => {
                    return Err(Failure::Broken(format!("the answer is not JSON: {error}")));
                }
                _ => {}
            }
        }
    }
}
