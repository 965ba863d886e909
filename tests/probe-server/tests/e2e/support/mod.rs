//! Starts the server, and talks to it as clients do.

pub mod authorization;
pub mod mock;
pub mod schema;
pub mod spec;
pub mod stdio;
pub mod terminal;
pub mod web;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

pub const REVISIONS: [&str; 5] =
    ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"];
pub const OLD: &str = REVISIONS[3];
pub const NEW: &str = REVISIONS[4];
pub const API_KEY: &str = "key-7f3a9c";
/// Only a hung test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(40);

/// A scratch home folder, on a machine without a desktop.
pub struct Home(pub tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_probe-server"), args)
    }

    /// The server that has the default limits.
    pub fn relay(&self, args: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_relay-server"), args)
    }

    /// The `toolcharter` command. Its `PATH` holds no Cargo.
    pub fn toolcharter(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_toolcharter-under-test"), args);
        command.env("PATH", self.path("no programs"));
        command
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: &str) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), contents).unwrap();
    }

    pub fn program(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .env_clear()
            .env("HOME", self.0.path())
            .env("PROBE_SERVER_API_KEY", API_KEY)
            .current_dir(self.0.path());
        command
    }

    /// The exit status, and stdout followed by stderr.
    pub fn run(&self, args: &[&str]) -> (i32, String) {
        output(self.command(args))
    }
}

pub fn output(mut command: Command) -> (i32, String) {
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// A process that ends with its test.
pub struct Process(pub Child);

impl Process {
    pub fn terminate(&self) {
        self.signal(Signal::TERM);
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    /// Reads the log up to the first line that holds `part`.
    pub fn wait_for_log(&mut self, part: &str) {
        let log = BufReader::with_capacity(1, self.0.stderr.take().unwrap());
        let (sender, found) = std::sync::mpsc::channel();
        let wanted = part.to_owned();
        std::thread::spawn(move || {
            let mut log = log;
            let is_found = (&mut log).lines().any(|line| line.unwrap().contains(&wanted));
            sender.send(is_found.then(|| log.into_inner()))
        });
        let log = found.recv_timeout(PATIENCE).ok().flatten();
        self.0.stderr = Some(log.unwrap_or_else(|| panic!("the log lacks {part:?}")));
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap()).code()
    }

    /// A figure in kB from `/proc`, such as `RssAnon`.
    pub fn memory(&self, key: &str) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        status
            .lines()
            .find_map(|line| line.strip_prefix(key))
            .unwrap()
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse()
            .unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Starts a Redis server. Returns it, and its URL.
pub fn redis(home: &Home) -> (Process, String) {
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = Command::new("redis-server");
    command.args(["--bind", "127.0.0.1", "--save", "", "--port", &address.port().to_string()]);
    command.current_dir(home.0.path()).stdout(std::process::Stdio::null());
    let server = Process(command.spawn().unwrap());
    eventually(|| std::net::TcpStream::connect(address).ok());
    (server, format!("redis://{address}"))
}

pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn request(
    revision: &str,
    capabilities: &Value,
    id: u64,
    method: &str,
    mut params: Value,
) -> Value {
    if revision == NEW {
        params["_meta"]["io.modelcontextprotocol/protocolVersion"] = revision.into();
        params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = capabilities.clone();
    }
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

pub fn initialize(revision: &str, capabilities: &Value) -> Value {
    let client = json!({ "name": "tests", "version": "1" });
    json!({ "protocolVersion": revision, "capabilities": capabilities, "clientInfo": client })
}

pub fn call(tool: &str, arguments: Value) -> Value {
    json!({ "name": tool, "arguments": arguments })
}

pub fn forms() -> Value {
    json!({ "elicitation": {} })
}

pub fn yes() -> Value {
    json!({ "action": "accept", "content": { "confirm": true } })
}

/// `params`, sent again with the answer to what `asked` asks.
pub fn retry(mut params: Value, asked: &Value, answer: Value) -> Value {
    params["requestState"] = asked["result"]["requestState"].clone();
    params["inputResponses"] = json!({ "confirm": answer });
    params
}

/// The text of a result, or the message of an error.
pub fn text(answer: &Value) -> &str {
    answer["result"]["content"][0]["text"]
        .as_str()
        .or(answer["error"]["message"].as_str())
        .unwrap_or_else(|| panic!("no text in {answer}"))
}

#[track_caller]
pub fn assert_starts(text: &str, start: &str) {
    assert!(text.starts_with(start), "{text:?} does not start with {start:?}");
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} lacks {part:?}");
}
