//! Load driver for Model Context Protocol servers. Linux only: it reads `/proc`.
//!
//! ```text
//! mcp-load --tool NAME --expect TEXT [OPTIONS] -- COMMAND...            stdio
//! mcp-load --tool NAME --expect TEXT [OPTIONS] --url URL -- COMMAND...  HTTP, started here
//! mcp-load --tool NAME --expect TEXT [OPTIONS] --url URL [--pid PID]    HTTP, already running
//!
//!   --tool NAME       tool to call
//!   --args JSON       its arguments (default {})
//!   --expect TEXT     text that the raw JSON of every call's result must contain
//!   --protocol REV    2025-11-25 or 2026-07-28 (default)
//!   --url URL         Streamable HTTP endpoint; any host but loopback is refused
//!   --token TOKEN     bearer token for that endpoint
//!   --pid PID         process whose CPU time and memory to report
//!   --seconds S       length of each timed phase (default 2)
//!   --max-requests N  most requests in each phase (default 5000000)
//!   --in-flight N     most requests in flight on stdio (default 64)
//!   --phases A,B      some of sequential, pipelined, list, confirmed and crowded
//!                     (default: the first three)
//!   --starts N        cold starts to take the median of (default 7)
//!   --timeout S       fail if the whole run takes longer (default 120)
//! ```
//!
//! It prints one JSON object. The phases, in order:
//!
//! 1. `cold_start_ms`: from spawning the command to the first `tools/list` answer,
//!    with the `initialize` handshake where the revision has one.
//! 2. An untimed warm-up, half a phase long.
//! 3. `sequential`: `tools/call`, one at a time, with latency percentiles.
//! 4. `pipelined`: `tools/call`, many in flight on stdio (fewer if they would
//!    not fit in a pipe), or one on each of 16 keep-alive connections on HTTP.
//! 5. `list`: `tools/list`, one at a time.
//! 6. `confirmed`: `tools/call`, its question, and the call again with a yes, one at a time.
//! 7. `crowded`: one polite caller's latency, while 1,000 other connections are kept busy.
//!
//! Every answer must carry the id of a request in flight, no `error`, no
//! `isError: true` and the expected text, or the run fails with status 1.
//!
//! The driver loads the server from one thread. Where `driver_cpu_us` approaches
//! `1e6 / per_second`, the rate is a lower bound on the server's. CPU times have a
//! resolution of 10 ms per phase, and like `peak_rss_kib` they cover one process
//! only, so name the server itself and not a launcher that forks it.

mod phases;
mod process;
mod rpc;
mod transport;

use phases::{Phase, percentile, round, round_trip};
use rpc::{Checker, Protocol, Request};
use serde_json::{Value, json};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};
use transport::{Endpoint, Link};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

struct Options {
    tool: String,
    args: Value,
    expect: String,
    protocol: Protocol,
    url: Option<Endpoint>,
    token: Option<String>,
    pid: Option<u32>,
    phases: Vec<Phase>,
    in_flight: usize,
    phase: Duration,
    max_requests: u64,
    starts: usize,
    timeout: Duration,
    command: Vec<String>,
}

impl Options {
    fn parse(mut words: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self {
            tool: String::new(),
            args: json!({}),
            expect: String::new(),
            protocol: Protocol::Stateless,
            url: None,
            token: None,
            pid: None,
            phases: vec![Phase::Sequential, Phase::Pipelined, Phase::List],
            in_flight: 64,
            phase: Duration::from_secs(2),
            max_requests: 5_000_000,
            starts: 7,
            timeout: Duration::from_secs(120),
            command: Vec::new(),
        };
        while let Some(flag) = words.next().filter(|word| word != "--") {
            let value = words.next().ok_or_else(|| usage(&flag))?;
            options.set(&flag, value).map_err(|error| format!("{flag}: {error}"))?;
        }
        options.command = words.collect();
        if options.tool.is_empty() || !options.tool.bytes().all(|b| b.is_ascii_graphic()) {
            return Err(usage("--tool").into());
        }
        if options.expect.is_empty() {
            return Err(usage("--expect").into());
        }
        if options.command.is_empty() && options.url.is_none() {
            return Err(usage("a command or --url").into());
        }
        if options.starts == 0 || options.max_requests == 0 || options.phase.is_zero() {
            return Err("--starts, --max-requests and --seconds must be above zero".into());
        }
        Ok(options)
    }

    fn set(&mut self, flag: &str, value: String) -> Result<()> {
        match flag {
            "--tool" => self.tool = value,
            "--args" => self.args = serde_json::from_str(&value)?,
            "--expect" => self.expect = value,
            "--protocol" => self.protocol = Protocol::parse(&value)?,
            "--url" => self.url = Some(Endpoint::parse(&value)?),
            "--token" => self.token = Some(value),
            "--phases" => {
                self.phases = value.split(',').map(Phase::parse).collect::<Result<_>>()?
            }
            "--in-flight" => self.in_flight = value.parse::<std::num::NonZeroUsize>()?.get(),
            "--pid" => self.pid = Some(value.parse()?),
            "--seconds" => self.phase = Duration::try_from_secs_f64(value.parse()?)?,
            "--max-requests" => self.max_requests = value.parse()?,
            "--starts" => self.starts = value.parse()?,
            "--timeout" => self.timeout = Duration::try_from_secs_f64(value.parse()?)?,
            _ => return Err("unknown option".into()),
        }
        Ok(())
    }
}

fn usage(what: &str) -> String {
    format!(
        "missing or invalid: {what}\nusage: mcp-load --tool NAME --expect TEXT [--args JSON] \
         [--protocol REV] [--url URL] [--token TOKEN] [--pid PID] [--phases A,B] [--in-flight N] [--seconds S] [--max-requests N] \
         [--starts N] [--timeout S] [-- COMMAND...]"
    )
}

/// Performs the handshake, if the revision has one.
fn greet(mut link: Link, protocol: Protocol) -> Result<Link> {
    if protocol == Protocol::Handshake {
        let mut checker = Checker::new(protocol.name());
        round_trip(&mut link, &Request::initialize(protocol), &mut checker)?;
        link.notify("notifications/initialized")?;
    }
    Ok(link)
}

/// Starts the server, if there is a command, and connects to it.
fn start(options: &Options) -> Result<(Link, Option<u32>)> {
    let (link, pid) = match &options.url {
        None => {
            let (pid, pipes) = process::spawn(&options.command, true)?;
            let (input, output) = pipes.ok_or("the server has no pipes")?;
            (Link::stdio(input, output), Some(pid))
        }
        Some(url) if options.command.is_empty() => (Link::http(url, options)?, options.pid),
        Some(url) => {
            if Link::http(url, options).is_ok() {
                return Err("something already listens at --url".into());
            }
            let (pid, _) = process::spawn(&options.command, false)?;
            // Ends when the server listens or exits, or else at --timeout.
            loop {
                if let Ok(link) = Link::http(url, options) {
                    break (link, Some(pid));
                }
                process::ensure_running()?;
                thread::sleep(Duration::from_micros(200));
            }
        }
    };
    Ok((greet(link, options.protocol)?, pid))
}

fn measure(options: &Options) -> Result<Value> {
    let list = Request::list(options.protocol);
    let mut checker = Checker::new(rpc::IN_A_LIST);
    let mut cold_starts = Vec::new();
    let (link, pid) = loop {
        let began = Instant::now();
        let (mut link, pid) = start(options)?;
        round_trip(&mut link, &list, &mut checker)?;
        if options.command.is_empty() {
            break (link, pid);
        }
        cold_starts.push(began.elapsed());
        if cold_starts.len() == options.starts {
            break (link, pid);
        }
        drop(link);
        process::stop();
    };

    let mut report = json!({
        "transport": if options.url.is_some() { "http" } else { "stdio" },
        "protocol": options.protocol.name(),
        "cold_start_ms": percentile(&mut cold_starts, 50).map(|s| round(s * 1e3)),
        "idle_rss_kib": pid.map(process::peak_rss_kib).transpose()?,
    });
    let mut run = phases::Run::new(options, link, pid)?;
    for phase in &options.phases {
        report[phase.name()] = run.measure(*phase)?;
    }
    report["peak_rss_kib"] = json!(pid.map(process::peak_rss_kib).transpose()?);
    Ok(report)
}

/// Measures on a second thread, so that a silent server cannot hold the run forever.
fn run() -> Result<Value> {
    let options = Options::parse(std::env::args().skip(1))?;
    let timeout = options.timeout;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(measure(&options)));
    receiver
        .recv_timeout(timeout)
        .map_err(|error| format!("no result within --timeout: {error}"))?
}

fn main() -> ExitCode {
    let outcome = run();
    process::stop_for_good();
    match outcome {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("mcp-load: {error}");
            ExitCode::FAILURE
        }
    }
}
