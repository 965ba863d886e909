//! The kinds of load, and what is measured under each.

use crate::rpc::{self, Checker, Request};
use crate::transport::Link;
use crate::{Options, Result, greet, process};
use serde_json::{Value, json};
use std::thread;
use std::time::{Duration, Instant};

const HTTP_CONNECTIONS: usize = 16;
const CROWD: usize = 1000;
/// How long the polite caller waits after each answer.
const POLITE_PAUSE: Duration = Duration::from_millis(1);
/// Requests in flight must fit in a pipe, or both ends could block on a write.
const PIPE_BUDGET: usize = 32 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Sequential,
    Pipelined,
    List,
    Confirmed,
    Crowded,
}

impl Phase {
    pub fn parse(name: &str) -> Result<Self> {
        let all = [Self::Sequential, Self::Pipelined, Self::List, Self::Confirmed, Self::Crowded];
        all.into_iter().find(|phase| phase.name() == name).ok_or_else(|| "no such phase".into())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sequential => "sequential",
            Self::Pipelined => "pipelined",
            Self::List => "list",
            Self::Confirmed => "confirmed",
            Self::Crowded => "crowded",
        }
    }
}

/// A server that has started, and the connections to it.
pub struct Run<'a> {
    options: &'a Options,
    pid: Option<u32>,
    links: Vec<Link>,
    call: Request,
    checker: Checker,
    /// Requests in flight on each link.
    window: usize,
}

impl<'a> Run<'a> {
    /// Also warms the server up, with the call if that is what will be measured.
    pub fn new(options: &'a Options, link: Link, pid: Option<u32>) -> Result<Self> {
        let call = Request::call(options.protocol, &options.tool, &options.args);
        let window = match options.url {
            Some(_) => 1,
            None => (PIPE_BUDGET / call.wire_len()).clamp(1, options.in_flight),
        };
        let checker = Checker::new(&options.expect);
        let mut run = Self { options, pid, links: vec![link], call, checker, window };
        if !matches!(options.phases[..], [Phase::Confirmed] | [Phase::List]) {
            run.keep_busy(options.phase / 2)?;
        }
        Ok(run)
    }

    pub fn measure(&mut self, phase: Phase) -> Result<Value> {
        let (options, pid) = (self.options, self.pid);
        match phase {
            Phase::Sequential => {
                let Self { links, call, checker, .. } = self;
                one_at_a_time(options, pid, Duration::ZERO, || {
                    round_trip(&mut links[0], call, checker)
                })
            }
            Phase::Confirmed => one_at_a_time(options, pid, Duration::ZERO, || self.confirm()),
            Phase::Pipelined => {
                self.connect(HTTP_CONNECTIONS)?;
                let mut report = timed(pid, || self.keep_busy(options.phase))?;
                report["in_flight"] = json!(self.window * self.links.len());
                Ok(report)
            }
            Phase::List => {
                let (list, bounds) =
                    (Request::list(options.protocol), (options.phase, options.max_requests));
                let mut checker = Checker::new(rpc::IN_A_LIST);
                let mut report =
                    timed(pid, || pipeline(&mut self.links[..1], 1, &list, &mut checker, bounds))?;
                report["answer_bytes"] = json!(checker.answer_len());
                Ok(report)
            }
            Phase::Crowded => self.crowd(),
        }
    }

    fn connect(&mut self, connections: usize) -> Result<()> {
        while let Some(url) = self.options.url.as_ref().filter(|_| self.links.len() < connections) {
            self.links.push(greet(Link::http(url, self.options)?, self.options.protocol)?);
        }
        Ok(())
    }

    fn keep_busy(&mut self, length: Duration) -> Result<u64> {
        let bounds = (length, self.options.max_requests);
        pipeline(&mut self.links, self.window, &self.call, &mut self.checker, bounds)
    }

    fn confirm(&mut self) -> Result<()> {
        let (options, link) = (self.options, &mut self.links[0]);
        let mut asked = Checker::new("\"requestState\"");
        let call = |question| Request::with_forms(&options.tool, &options.args, question);
        round_trip(link, &call(None), &mut asked)?;
        round_trip(link, &call(Some(&asked.last_result()?)), &mut self.checker)
    }

    /// The figures are the crowd's, but for the percentiles.
    fn crowd(&mut self) -> Result<Value> {
        let (options, pid) = (self.options, self.pid);
        let url = options.url.as_ref().ok_or("a crowd needs --url")?;
        self.connect(CROWD)?;
        self.keep_busy(options.phase / 4)?;
        thread::scope(|scope| {
            let polite = scope.spawn(|| {
                let mut link = greet(Link::http(url, options)?, options.protocol)?;
                let call = Request::call(options.protocol, &options.tool, &options.args);
                let mut checker = Checker::new(&options.expect);
                one_at_a_time(options, None, POLITE_PAUSE, || {
                    round_trip(&mut link, &call, &mut checker)
                })
            });
            let mut report = timed(pid, || self.keep_busy(options.phase))?;
            let polite = polite.join().map_err(|_| "the polite caller panicked")??;
            for key in ["p50_us", "p99_us"] {
                report[key] = polite[key].clone();
            }
            report["polite_requests"] = polite["requests"].clone();
            Ok(report)
        })
    }
}

/// Sends one request and waits for its checked answer.
pub fn round_trip(link: &mut Link, request: &Request, checker: &mut Checker) -> Result<()> {
    link.queue(request)?;
    link.flush()?;
    link.receive(checker)
}

/// Repeats `exchange` for one phase, and adds the percentiles of its latency to the report.
fn one_at_a_time(
    options: &Options,
    pid: Option<u32>,
    pause: Duration,
    mut exchange: impl FnMut() -> Result<()>,
) -> Result<Value> {
    let mut latencies = Vec::new();
    let mut report = timed(pid, || {
        let began = Instant::now();
        while began.elapsed() < options.phase && (latencies.len() as u64) < options.max_requests {
            let sent = Instant::now();
            exchange()?;
            latencies.push(sent.elapsed());
            thread::sleep(pause);
        }
        Ok(latencies.len() as u64)
    })?;
    for (key, percent) in [("p50_us", 50), ("p99_us", 99)] {
        report[key] = json!(percentile(&mut latencies, percent).map(|s| round(s * 1e6)));
    }
    Ok(report)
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

pub fn round(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Nearest-rank percentile in seconds, or `None` without samples.
pub fn percentile(samples: &mut [Duration], percent: usize) -> Option<f64> {
    samples.sort_unstable();
    let rank = (samples.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(samples[rank].as_secs_f64())
}
