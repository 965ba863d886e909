//! One connection to a server: newline-delimited stdio, or Streamable HTTP over HTTP/1.1.

use crate::rpc::{Checker, Request};
use crate::{Options, Result};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::{ChildStdin, ChildStdout};

const MAX_MESSAGE: usize = 64 << 20;

/// A loopback URL. Names are never resolved, so no other host can be reached.
pub struct Endpoint {
    address: SocketAddr,
    path: String,
}

impl Endpoint {
    pub fn parse(url: &str) -> Result<Self> {
        let rest = url.strip_prefix("http://").ok_or("expected http://")?;
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let address = match authority.strip_prefix("localhost:") {
            Some(port) => port.parse().ok().map(|port| (Ipv4Addr::LOCALHOST, port).into()),
            None => authority.parse::<SocketAddr>().ok(),
        };
        let address = address
            .filter(|address| address.ip().is_loopback())
            .ok_or("expected a loopback host and a port, as in http://127.0.0.1:8080/mcp")?;
        if !path.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err("the path must be percent-encoded".into());
        }
        let path = format!("/{path}");
        Ok(Self { address, path })
    }
}

pub struct Link {
    writer: Box<dyn Write>,
    reader: BufReader<Box<dyn Read>>,
    /// On HTTP, the request line and the headers common to all requests.
    http_head: Option<String>,
    has_session: bool,
    last_id: u64,
    in_flight: VecDeque<u64>,
    out: Vec<u8>,
    line: Vec<u8>,
    body: Vec<u8>,
}

impl Link {
    fn new(writer: Box<dyn Write>, reader: Box<dyn Read>, http_head: Option<String>) -> Self {
        Self {
            writer,
            reader: BufReader::with_capacity(64 * 1024, reader),
            http_head,
            has_session: false,
            last_id: 0,
            in_flight: VecDeque::new(),
            out: Vec::new(),
            line: Vec::new(),
            body: Vec::new(),
        }
    }

    pub fn stdio(input: ChildStdin, output: ChildStdout) -> Self {
        Self::new(Box::new(input), Box::new(output), None)
    }

    pub fn http(Endpoint { address, path }: &Endpoint, options: &Options) -> Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        let mut head = format!(
            "POST {path} HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: {}\r\n",
            options.protocol.name()
        );
        head.extend(options.token.iter().map(|token| format!("Authorization: Bearer {token}\r\n")));
        let writer = Box::new(stream.try_clone()?);
        Ok(Self::new(writer, Box::new(stream), Some(head)))
    }

    pub fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    /// Whether more output from the server has already been read.
    pub fn has_buffered(&self) -> bool {
        !self.reader.buffer().is_empty()
    }

    /// Adds a request to those that [`Self::flush`] will send.
    pub fn queue(&mut self, request: &Request) -> Result<()> {
        self.last_id += 1;
        let id = self.last_id;
        self.in_flight.push_back(id);
        self.frame(&request.headers, request.len(id), |out| request.write(id, out))
    }

    pub fn notify(&mut self, method: &str) -> Result<()> {
        let message = format!(r#"{{"jsonrpc":"2.0","method":"{method}"}}"#);
        self.frame("", message.len(), |out| out.write_all(message.as_bytes()))?;
        self.flush()?;
        if self.http_head.is_some() {
            self.read_response()?;
        }
        Ok(())
    }

    fn frame(
        &mut self,
        headers: &str,
        length: usize,
        write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>,
    ) -> Result<()> {
        if let Some(head) = &self.http_head {
            write!(self.out, "{head}{headers}Content-Length: {length}\r\n\r\n")?;
        }
        write(&mut self.out)?;
        if self.http_head.is_none() {
            self.out.push(b'\n');
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.write_all(&self.out)?;
        self.out.clear();
        Ok(())
    }

    /// Waits for one answer, checks it, and matches it to a request in flight.
    pub fn receive(&mut self, checker: &mut Checker) -> Result<()> {
        let id = if self.http_head.is_none() {
            loop {
                self.read_line()?;
                if let Some(id) = checker.check(&self.line)? {
                    break id;
                }
            }
        } else if self.read_response()? {
            check_events(&self.body, checker)?
        } else {
            checker.check(&self.body)?.ok_or("no answer in the body")?
        };
        let position = self.in_flight.iter().position(|&sent| sent == id);
        let position = position.ok_or_else(|| format!("id {id} matches no request in flight"))?;
        self.in_flight.remove(position);
        Ok(())
    }

    fn read_line(&mut self) -> Result<()> {
        self.line.clear();
        let mut bounded = self.reader.by_ref().take(MAX_MESSAGE as u64);
        bounded.read_until(b'\n', &mut self.line)?;
        if !self.line.ends_with(b"\n") {
            return Err("the server closed the connection, or sent a line over 64 MiB".into());
        }
        Ok(())
    }

    fn read_body(&mut self, length: usize) -> Result<()> {
        let start = self.body.len();
        if length > MAX_MESSAGE - start {
            return Err("the server sent a body over 64 MiB".into());
        }
        self.body.resize(start + length, 0);
        Ok(self.reader.read_exact(&mut self.body[start..])?)
    }

    /// Reads a whole HTTP response into `body`. Returns whether it is an event stream.
    fn read_response(&mut self) -> Result<bool> {
        self.read_line()?;
        let status = str::from_utf8(&self.line)?.split(' ').nth(1);
        let status: u16 = status.ok_or("no HTTP status")?.trim().parse()?;
        let (mut length, mut chunked, mut events) = (0, false, false);
        loop {
            self.read_line()?;
            let Some((name, value)) = str::from_utf8(&self.line)?.split_once(':') else {
                break;
            };
            let value = value.trim();
            if name.eq_ignore_ascii_case("content-length") {
                length = value.parse()?;
            } else if name.eq_ignore_ascii_case("transfer-encoding") {
                chunked = value.eq_ignore_ascii_case("chunked");
            } else if name.eq_ignore_ascii_case("content-type") {
                events = value.starts_with("text/event-stream");
            } else if name.eq_ignore_ascii_case("mcp-session-id")
                && !self.has_session
                && let Some(head) = &mut self.http_head
            {
                *head += &format!("Mcp-Session-Id: {value}\r\n");
                self.has_session = true;
            }
        }
        self.body.clear();
        if chunked {
            self.read_chunks()?;
        } else {
            self.read_body(length)?;
        }
        if !(200..300).contains(&status) {
            let body = String::from_utf8_lossy(&self.body);
            return Err(format!("HTTP {status}: {body:.400}").into());
        }
        Ok(events)
    }

    fn read_chunks(&mut self) -> Result<()> {
        loop {
            self.read_line()?;
            let size = str::from_utf8(&self.line)?.split(';').next().unwrap_or("");
            let size = usize::from_str_radix(size.trim(), 16)?;
            self.read_body(size)?;
            self.read_line()?;
            if size == 0 {
                return Ok(());
            }
        }
    }
}

/// Finds the one answer in an event stream that has each message on a single line.
fn check_events(stream: &[u8], checker: &mut Checker) -> Result<u64> {
    let mut answer = None;
    for line in str::from_utf8(stream)?.lines() {
        let data = line.strip_prefix("data:").unwrap_or("").trim();
        if !data.is_empty()
            && let Some(id) = checker.check(data.as_bytes())?
            && answer.replace(id).is_some()
        {
            return Err("two answers to one request".into());
        }
    }
    Ok(answer.ok_or("no answer in the event stream")?)
}
