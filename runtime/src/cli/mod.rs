//! A generated server's command line.

mod approve;
mod arguments;
mod call;
mod examples;
mod install;
mod serve;
mod shell;
mod terminal;

use crate::log;
use crate::server::{Blueprint, Reloader, Server};
use crate::sources::handler::Dispatch;
use crate::util::StartError;
use clap::ArgMatches;
use serde_json::Value;
use std::ffi::OsString;
use std::pin::Pin;
use std::process::ExitCode;
use tokio::runtime::Runtime;

/// The author's own start-up code, which makes the handlers from the settings.
pub type MakeHandlers<'a> = Box<dyn FnOnce(Value) -> HandlersFuture<'a> + 'a>;
type HandlersFuture<'a> = Pin<Box<dyn Future<Output = Result<Box<dyn Dispatch>, StartError>> + 'a>>;

/// Starts to watch a spec, and hands each new state of it to the reloader.
pub type Watch = Box<dyn FnOnce(Reloader) -> std::io::Result<()>>;

/// What the program around a server brings to its command line.
pub struct Program<'a> {
    /// Without the program's own name.
    pub arguments: Vec<OsString>,
    pub make_handlers: MakeHandlers<'a>,
    pub watch: Option<Watch>,
}

/// Success, a refusal or a failed example (1), or why the command could not run (2).
type Outcome = Result<ExitCode, StartError>;

pub fn main(blueprint: Result<Blueprint, StartError>, program: Program) -> ExitCode {
    let outcome = blueprint.and_then(|blueprint| run(blueprint, program));
    log::flush();
    outcome.unwrap_or_else(|error| {
        for line in error.to_string().lines() {
            terminal::note(&format!("error: {line}"));
        }
        ExitCode::from(2)
    })
}

fn run(mut blueprint: Blueprint, program: Program) -> Outcome {
    let Program { arguments, make_handlers, watch } = program;
    let manifest = blueprint.manifest.clone();
    let matches = arguments::command(&manifest, &blueprint.version)
        .bin_name(blueprint.command())
        .no_binary_name(true)
        .get_matches_from(arguments);
    let (command, matches) = matches.subcommand().unwrap_or(("", &matches));
    arguments::apply(matches, &manifest, &mut blueprint.choices);
    match command {
        "install" => return install::install(&blueprint, matches),
        "uninstall" => return install::uninstall(&manifest, matches),
        "completions" => {
            return arguments::print_completions(&blueprint, matches);
        }
        _ => {}
    }
    log::hide_panic_messages();
    let runtime = crate::platform::threads::runtime()?;
    let outcome = run_async(
        command,
        matches,
        Launcher { blueprint, make_handlers, watch, runtime: &runtime },
    );
    // A handler that never returns must not keep the process alive.
    runtime.shutdown_background();
    outcome
}

/// The commands that need the async runtime.
fn run_async(command: &str, matches: &ArgMatches, launcher: Launcher) -> Outcome {
    let runtime = launcher.runtime;
    match command {
        "approve" => {
            runtime.block_on(approve::run(&launcher.blueprint.manifest, matches.get_one("id")))
        }
        "call" => runtime.block_on(call::run(&launcher.launch()?, matches)),
        "test" => Ok(runtime.block_on(examples::run(&launcher.launch()?))),
        _ => serve::run(launcher, matches),
    }
}

/// Starts the server once a command needs it, so that the others work without its settings.
struct Launcher<'a, 'r> {
    blueprint: Blueprint,
    make_handlers: MakeHandlers<'a>,
    watch: Option<Watch>,
    runtime: &'r Runtime,
}

impl Launcher<'_, '_> {
    fn launch(self) -> Result<Server, StartError> {
        Launcher { watch: None, ..self }.launch_and_watch()
    }

    fn launch_and_watch(self) -> Result<Server, StartError> {
        let settings = self.blueprint.resolve_settings()?;
        let handlers = self.runtime.block_on((self.make_handlers)(settings.all.clone()))?;
        let (server, reloader) = self.blueprint.assemble(settings, handlers)?;
        if let Some(watch) = self.watch {
            watch(reloader)?;
        }
        Ok(server)
    }
}
