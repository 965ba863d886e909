//! Asks a running server for all that it publishes. It calls no tool and reads no resource.

mod events;
mod http;
mod session;
mod stdio;

pub use http::Header;

use crate::lint::sensitive::masked;
use crate::source::encoding::without_marks;
use serde_json::Value;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, BufRead, Read};
use std::time::{Duration, Instant};
use toolcharter_common::text::excerpt;

const LARGEST_MESSAGE: usize = 16 << 20;

pub enum Address<'a> {
    Stdio { program: &'a OsStr, arguments: &'a [OsString] },
    Http { url: &'a str, headers: Vec<Header> },
}

/// Moves JSON-RPC messages, until a deadline.
trait Connection {
    fn send(&mut self, message: &Value) -> Result<(), Failure>;
    fn receive(&mut self) -> Result<Value, Failure>;
    fn set_revision(&mut self, _revision: &str) {}
}

#[derive(Debug)]
enum Failure {
    TimedOut,
    /// A JSON-RPC error.
    Refused {
        code: i64,
        message: String,
    },
    /// An HTTP status, with no JSON-RPC error in the body.
    Status(reqwest::StatusCode),
    Broken(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimedOut => f.write_str("no answer in time; `--timeout` allows more"),
            Self::Refused { code, message } => write!(f, "error {code}: {}", quoted(message)),
            Self::Status(status) if matches!(status.as_u16(), 401 | 403) => {
                write!(f, "HTTP {status}; pass a credential with `--header`")
            }
            Self::Status(status) if status.is_redirection() => {
                write!(f, "HTTP {status}; a redirect to another origin is not followed")
            }
            Self::Status(status) => write!(f, "HTTP {status}"),
            Self::Broken(reason) => f.write_str(reason),
        }
    }
}

/// One object with the server's `serverInfo`, its `instructions` and its four lists.
pub fn listing(address: Address, timeout: Duration) -> Result<Value, String> {
    let deadline = Instant::now() + timeout;
    match address {
        Address::Stdio { program, arguments } => {
            let mut server = stdio::Process::start(program, arguments, deadline)?;
            session::listing(&mut server).map_err(|reason| reason + &server.last_words())
        }
        Address::Http { url, headers } => {
            session::listing(&mut http::Endpoint::new(url, headers, deadline)?)
        }
    }
}

/// A server's words, made safe to print.
fn quoted(text: &str) -> String {
    excerpt(&masked(text), 300)
}

/// The next line without its ending, or `None` at the end of the stream.
fn read_line(reader: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    match reader.take(LARGEST_MESSAGE as u64 + 1).read_until(b'\n', &mut line)? {
        0 => Ok(None),
        length if length > LARGEST_MESSAGE => Err(too_large()),
        _ => {
            let line = String::from_utf8_lossy(&line);
            Ok(Some(without_marks(&line).trim_end_matches(['\r', '\n']).into()))
        }
    }
}

fn too_large() -> io::Error {
    io::Error::other("a message is larger than 16 MiB")
}
