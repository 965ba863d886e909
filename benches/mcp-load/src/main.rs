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
//!   --pid PID         process whose CPU time and memory to report
//!   --seconds S       length of each timed phase (default 2)
//!   --max-requests N  most requests in each phase (default 5000000)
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
//! 4. `pipelined`: `tools/call`, 64 in flight on stdio (fewer if 64 requests would
//!    not fit in a pipe), or one on each of 16 keep-alive connections on HTTP.
//! 5. `list`: `tools/list`, one at a time.
//!
//! Every answer must carry the id of a request in flight, no `error`, no
//! `isError: true` and the expected text, or the run fails with status 1.
//!
//! The driver loads the server from one thread. Where `driver_cpu_us` approaches
//! `1e6 / per_second`, the rate is a lower bound on the server's. CPU times have a
//! resolution of 10 ms per phase, and like `peak_rss_kib` they cover one process
//! only, so name the server itself and not a launcher that forks it.

mod process;
mod rpc;
mod transport;

use rpc::{Checker, Protocol, Request};
use serde_json::{Value, json};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};
use transport::{Endpoint, Link};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const STDIO_WINDOW: usize = 64;
const HTTP_CONNECTIONS: usize = 16;
/// Requests in flight must fit in a pipe, or both ends could block on a write.
const PIPE_BUDGET: usize = 32 * 1024;

struct Options {
    tool: String,
    args: Value,
    expect: String,
    protocol: Protocol,
    url: Option<Endpoint>,
    pid: Option<u32>,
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
            pid: None,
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
         [--protocol REV] [--url URL] [--pid PID] [--seconds S] [--max-requests N] \
         [--starts N] [--timeout S] [-- COMMAND...]"
    )
}

/// Sends one request and waits for its checked answer.
fn round_trip(link: &mut Link, request: &Request, checker: &mut Checker) -> Result<()> {
    link.queue(request)?;
    link.flush()?;
    link.receive(checker)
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
        Some(url) if options.command.is_empty() => {
            (Link::http(url, options.protocol)?, options.pid)
        }
        Some(url) => {
            if Link::http(url, options.protocol).is_ok() {
                return Err("something already listens at --url".into());
            }
            let (pid, _) = process::spawn(&options.command, false)?;
            // Ends when the server listens or exits, or else at --timeout.
            loop {
                if let Ok(link) = Link::http(url, options.protocol) {
                    break (link, Some(pid));
                }
                process::ensure_running()?;
                thread::sleep(Duration::from_micros(200));
            }
        }
    };
    Ok((greet(link, options.protocol)?, pid))
}

/// Keeps up to `window` requests in flight on each link until a bound is reached,
/// then collects the remaining answers. Returns how many were answered.
fn pipeline(
    links: &mut [Link],
    window: usize,
    request: &Request,
    checker: &mut Checker,
    (length, max_requests): (Duration, u64),
) -> Result<u64> {
    let began = Instant::now();
    let (mut sent, mut answered) = (0, 0);
    loop {
        let sending = sent == 0 || began.elapsed() < length;
        for link in links.iter_mut() {
            // Take what has arrived, but refill early so both ends work at once.
            for taken in 0..link.in_flight().min(window.div_ceil(2)) {
                if taken > 0 && !link.has_buffered() {
                    break;
                }
                link.receive(checker)?;
                answered += 1;
            }
            while sending && sent < max_requests && link.in_flight() < window {
                link.queue(request)?;
                sent += 1;
            }
            link.flush()?;
        }
        if answered == sent {
            return Ok(answered);
        }
    }
}

/// Runs a phase, which returns its request count, and reports its rate and CPU cost.
fn timed(pid: Option<u32>, phase: impl FnOnce() -> Result<u64>) -> Result<Value> {
    let cpu = || -> Result<_> {
        let server = pid.map(process::cpu_us).transpose()?;
        Ok((server, process::cpu_us(std::process::id())?))
    };
    let (server_before, driver_before) = cpu()?;
    let began = Instant::now();
    let requests = phase()?;
    let seconds = began.elapsed().as_secs_f64();
    let (server_after, driver_after) = cpu()?;
    let each = |(before, after): (f64, f64)| round((after - before) / requests as f64);
    Ok(json!({
        "requests": requests,
        "per_second": round(requests as f64 / seconds),
        "server_cpu_us": server_before.zip(server_after).map(each),
        "driver_cpu_us": each((driver_before, driver_after)),
    }))
}

fn round(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Nearest-rank percentile in seconds, or `None` without samples.
fn percentile(samples: &mut [Duration], percent: usize) -> Option<f64> {
    samples.sort_unstable();
    let rank = (samples.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(samples[rank].as_secs_f64())
}

fn measure(options: &Options) -> Result<Value> {
    let protocol = options.protocol;
    let call = Request::call(protocol, &options.tool, &options.args);
    let list = Request::list(protocol);
    let mut call_checker = Checker::new(&options.expect);
    let mut list_checker = Checker::new("\"inputSchema\"");
    let bounds = (options.phase, options.max_requests);

    let mut cold_starts = Vec::new();
    let (link, pid) = loop {
        let began = Instant::now();
        let (mut link, pid) = start(options)?;
        round_trip(&mut link, &list, &mut list_checker)?;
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

    let mut links = vec![link];
    let window = match options.url {
        Some(_) => 1,
        None => (PIPE_BUDGET / call.wire_len()).clamp(1, STDIO_WINDOW),
    };
    let warm_up = (options.phase / 2, options.max_requests);
    pipeline(&mut links, window, &call, &mut call_checker, warm_up)?;

    let mut latencies = Vec::new();
    let mut sequential = timed(pid, || {
        let began = Instant::now();
        for _ in 0..options.max_requests {
            let sent = Instant::now();
            round_trip(&mut links[0], &call, &mut call_checker)?;
            latencies.push(sent.elapsed());
            if sent - began >= options.phase {
                break;
            }
        }
        Ok(latencies.len() as u64)
    })?;
    for (key, percent) in [("p50_us", 50), ("p99_us", 99)] {
        sequential[key] = json!(percentile(&mut latencies, percent).map(|s| round(s * 1e6)));
    }

    if let Some(url) = &options.url {
        for _ in 1..HTTP_CONNECTIONS {
            links.push(greet(Link::http(url, protocol)?, protocol)?);
        }
    }
    let mut pipelined =
        timed(pid, || pipeline(&mut links, window, &call, &mut call_checker, bounds))?;
    pipelined["in_flight"] = json!(window * links.len());

    let mut listed = timed(pid, || pipeline(&mut links[..1], 1, &list, &mut list_checker, bounds))?;
    listed["answer_bytes"] = json!(list_checker.answer_len());

    Ok(json!({
        "transport": if options.url.is_some() { "http" } else { "stdio" },
        "protocol": protocol.name(),
        "cold_start_ms": percentile(&mut cold_starts, 50).map(|s| round(s * 1e3)),
        "sequential": sequential,
        "pipelined": pipelined,
        "list": listed,
        "peak_rss_kib": pid.map(process::peak_rss_kib).transpose()?,
    }))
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
