//! HTTP by hand, so that a test can send what no client library would.

use super::{NEW, PATIENCE, Process, request, schema};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

/// Starts a server on a free port. Returns it, and its address.
pub fn listen(mut command: Command) -> (Process, String) {
    let mut process =
        Process(command.args(["--port", "0"]).stderr(Stdio::piped()).spawn().unwrap());
    // `serve` prints the spec's warnings first.
    let log = BufReader::with_capacity(1, process.0.stderr.as_mut().unwrap());
    let mut lines = log.lines().map(Result::unwrap).inspect(|line| println!("{line}"));
    let line = lines.find(|line| line.contains("http://")).expect("it did not listen");
    let address = line.split('/').nth(2).unwrap().replace("0.0.0.0", "127.0.0.1");
    (process, address)
}

pub struct Connection(pub BufReader<TcpStream>);

pub struct Head {
    pub status: u16,
    pub lines: Vec<String>,
}

impl Head {
    pub fn header(&self, name: &str) -> Option<&str> {
        find_header(&self.lines, name)
    }
}

pub fn find_header<'a>(lines: &'a [String], name: &str) -> Option<&'a str> {
    lines
        .iter()
        .filter_map(|line| line.split_once(": "))
        .find(|(own, _)| own.eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

/// The lines up to the first empty one.
pub fn read_head(from: &mut impl BufRead) -> Vec<String> {
    from.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}

pub fn read_body(from: &mut impl Read, head: &[String]) -> String {
    let length = find_header(head, "content-length").map_or(0, |length| length.parse().unwrap());
    std::io::read_to_string(from.take(length)).unwrap()
}

impl Connection {
    pub fn open(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).unwrap();
        Self(BufReader::new(stream))
    }

    /// Later headers replace the usual ones.
    pub fn send(&mut self, line: &str, headers: &[(&str, &str)], body: &str) -> &mut Self {
        let (host, length) =
            (self.0.get_ref().peer_addr().unwrap().to_string(), body.len().to_string());
        let usual = [
            ("Host", &*host),
            ("Content-Type", "application/json"),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Length", &length),
        ];
        let all: std::collections::BTreeMap<_, _> = usual.iter().chain(headers).copied().collect();
        let head: String = all
            .iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        self.0
            .get_mut()
            .write_all(format!("{line} HTTP/1.1\r\n{head}\r\n{body}").as_bytes())
            .unwrap();
        self
    }

    /// Sends a request of 2026-07-28, from a client that can show forms.
    pub fn post(&mut self, method: &str, params: Value, headers: &[(&str, &str)]) -> &mut Self {
        let name = params["name"].as_str().or(params["uri"].as_str()).unwrap_or("").to_owned();
        let mirrors = [("MCP-Protocol-Version", NEW), ("Mcp-Method", method), ("Mcp-Name", &name)];
        self.send(
            "POST /mcp",
            &[&mirrors, headers].concat(),
            &request(NEW, &super::forms(), 1, method, params).to_string(),
        )
    }

    /// Whether anything has arrived that is not read yet.
    pub fn has_data(&mut self) -> bool {
        self.0.get_ref().set_nonblocking(true).unwrap();
        let has_data = self.0.fill_buf().is_ok();
        self.0.get_ref().set_nonblocking(false).unwrap();
        has_data
    }

    pub fn head(&mut self) -> Head {
        let lines = read_head(&mut self.0);
        Head { status: lines[0][9..12].parse().unwrap(), lines }
    }

    pub fn response(&mut self) -> (Head, String) {
        let head = self.head();
        let body = read_body(&mut self.0, &head.lines);
        (head, body)
    }

    /// The status and the answer to a request for `method`.
    pub fn answer(&mut self, revision: &str, method: &str) -> (u16, Value) {
        let (head, body) = self.response();
        let answer = serde_json::from_str(&body).unwrap_or_default();
        schema::check(revision, method, &answer);
        (head.status, answer)
    }

    /// The data of the stream's next event.
    pub fn data(&mut self) -> String {
        (&mut self.0)
            .lines()
            .find_map(|line| line.unwrap().strip_prefix("data: ").map(str::to_owned))
            .unwrap()
    }

    pub fn event(&mut self, revision: &str, method: &str) -> Value {
        let message = serde_json::from_str(&self.data()).unwrap();
        schema::check(revision, method, &message);
        message
    }
}
