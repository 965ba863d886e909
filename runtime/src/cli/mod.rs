//! A generated server's command line.

mod approve;
mod arguments;
mod calls;
mod install;
mod terminal;

pub use terminal::ask_yes_or_no;

use crate::builder::{Plan, StartError};
use crate::log;
use crate::server::{Core, Server};
use crate::support::Dispatch;
use crate::transport::{STACK_BYTES, stdio};
use clap::ArgMatches;
use serde_json::Value;
use std::io::{self, IsTerminal};
use std::pin::Pin;
use std::process::ExitCode;
use std::sync::Arc;
use tokio::runtime::Runtime;
use toolcharter_common::manifest::{Manifest, Transport};

/// Makes the handlers from the settings.
pub type Start<'a> = Box<
    dyn FnOnce(Value) -> Pin<Box<dyn Future<Output = Result<Box<dyn Dispatch>, StartError>> + 'a>>
        + 'a,
>;

/// Success, a refusal or a failed example (1), or why the command could not run (2).
type Outcome = Result<ExitCode, StartError>;

pub fn main(plan: Plan, start: Start) -> ExitCode {
    let outcome = run(plan, start);
    log::flush();
    outcome.unwrap_or_else(|error| {
        error.to_string().lines().for_each(|line| terminal::note(&format!("error: {line}")));
        ExitCode::from(2)
    })
}

pub fn runtime() -> io::Result<Runtime> {
    // Two at least, so that one handler that blocks leaves a worker for the others.
    let workers = std::thread::available_parallelism().map_or(2, usize::from).max(2);
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(workers)
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()
}

fn run(mut plan: Plan, start: Start) -> Outcome {
    let manifest = plan.parse_manifest()?;
    let matches = arguments::command(&manifest, plan.version).get_matches();
    let (command, matches) = matches.subcommand().unwrap_or(("", &matches));
    arguments::apply(matches, &manifest, &mut plan.options);
    match command {
        "approve" => return approve::run(&manifest, &plan.options, matches.get_one("id")),
        "install" | "uninstall" => {
            return install::run(&manifest, &plan.options, matches, command == "install");
        }
        "completions" => return arguments::print_completions(&manifest, plan.version, matches),
        _ => log::hide_panic_messages(),
    }
    let runtime = runtime()?;
    let launcher = Launcher { plan, manifest, start, runtime: &runtime };
    let outcome = match command {
        "" => serve(launcher, matches),
        "call" => {
            launcher.launch().and_then(|server| runtime.block_on(calls::call(&server, matches)))
        }
        _ => launcher.launch().map(|server| runtime.block_on(calls::test(&server))),
    };
    // A handler that never returns must not keep the process alive.
    runtime.shutdown_background();
    outcome
}

struct Launcher<'a, 'r> {
    plan: Plan,
    manifest: Manifest,
    start: Start<'a>,
    runtime: &'r Runtime,
}

impl Launcher<'_, '_> {
    fn launch(self) -> Result<Server, StartError> {
        let prepared = self.plan.prepare(self.manifest)?;
        let handlers = self.runtime.block_on((self.start)(prepared.settings.all.clone()))?;
        Ok(Server(Arc::new(Core::new(prepared, handlers)?)))
    }
}

fn serve(launcher: Launcher, matches: &ArgMatches) -> Outcome {
    let (manifest, runtime) = (&launcher.manifest, launcher.runtime);
    let chosen = [Transport::Http, Transport::Sse]
        .into_iter()
        .find(|transport| matches.get_flag(transport.key()));
    let transport = chosen.unwrap_or(Transport::Stdio);
    if !manifest.transports.contains(&transport) {
        let declared: Vec<_> =
            manifest.transports.iter().map(|transport| transport.key()).collect();
        return Err(format!(
            "this server does not serve {}; its `transports` are: {}",
            transport.key(),
            declared.join(", ")
        )
        .into());
    }
    #[cfg(feature = "http")]
    if transport != Transport::Stdio {
        use crate::transport::http::{Options, listen};
        let options = arguments::list(matches, "allow-host")
            .into_iter()
            .flatten()
            .fold(Options::new(), Options::allow_host);
        let options = arguments::list(matches, "allow-origin")
            .into_iter()
            .flatten()
            .fold(options, Options::allow_origin);
        let host = matches.get_one::<String>("host").map_or("127.0.0.1", String::as_str);
        let listening =
            listen::prepare(host, matches.get_one("port").copied().unwrap_or(8080), options)?;
        runtime.block_on(listen::serve(launcher.launch()?.0, transport, listening))?;
        return Ok(ExitCode::SUCCESS);
    }
    let by_hand = io::stdin().is_terminal().then(|| {
        let name = &manifest.name;
        format!(
            "{name} is waiting for an MCP host to send JSON-RPC on stdin. Ctrl-C stops it.\n\
             `{name} install HOST` adds it to a host, `{name} call TOOL` tries a tool, \
             and `{name} --help` lists the rest."
        )
    });
    // Taken before the author's code runs, since that may print too.
    let streams = crate::platform::take_stdio()?;
    let server = launcher.launch()?;
    by_hand.inspect(|notice| terminal::note(notice));
    stdio::serve(server.0, streams, runtime.handle().clone())?;
    Ok(ExitCode::SUCCESS)
}
