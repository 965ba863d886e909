//! A generated server's command line.

mod approve;
mod arguments;
mod call;
mod examples;
mod install;
mod launch;
#[cfg(feature = "api-oauth")]
mod login;
mod pseudonym;
mod serve;
mod shell;
mod subcommands;
mod terminal;

use crate::call::Fault;
use crate::log;
use crate::server::{Blueprint, Reloader};
use crate::sources::handler::Dispatch;
use crate::util::StartError;
use clap::ArgMatches;
use launch::Launcher;
use serde_json::Value;
use std::ffi::OsString;
use std::pin::Pin;
use std::process::ExitCode;
use tokio::runtime::{Handle, Runtime};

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

/// What a command leaves to do.
enum Next {
    Exit(ExitCode),
    /// Work that blocks, and so must run outside the async runtime.
    Block(Box<dyn FnOnce() -> std::io::Result<()> + Send>),
}

pub fn main(blueprint: Result<Blueprint, StartError>, program: Program) -> ExitCode {
    let run = || {
        let command = Command::parse(blueprint?, program);
        if let Some(outcome) = command.run_without_a_runtime() {
            return outcome;
        }
        let runtime = crate::platform::threads::runtime()?;
        let outcome = run_on(&runtime, command);
        // A handler that never returns must not keep the process alive.
        runtime.shutdown_background();
        outcome
    };
    exit_code(run())
}

fn run_on(runtime: &Runtime, command: Command) -> Outcome {
    if !may_block_on(runtime) {
        return Ok(ExitCode::from(2));
    }
    match runtime.block_on(command.run())? {
        Next::Exit(code) => return Ok(code),
        Next::Block(work) => work()?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Says what to do where it may not. tokio tells that only by a panic: a thread that knows a
/// runtime, as under `spawn_blocking`, may still block.
fn may_block_on(runtime: &Runtime) -> bool {
    if Handle::try_current().is_err() {
        return true;
    }
    std::panic::set_hook(Box::new(|_| {
        terminal::note(
            "error: `spec::run` starts an async runtime, and this thread is in one already\n\
             help: write `spec::run_async(...).await`, or remove `#[tokio::main]`",
        );
    }));
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| runtime.block_on(async {}))).is_ok()
}

pub async fn main_async(
    blueprint: Result<Blueprint, StartError>,
    program: Program<'_>,
) -> ExitCode {
    let run = async {
        let command = Command::parse(blueprint?, program);
        if let Some(outcome) = command.run_without_a_runtime() {
            return outcome;
        }
        let runtime = Handle::try_current()
            .map_err(|_| "`spec::run_async` needs a tokio runtime; without one, use `spec::run`")?;
        match command.run().await? {
            Next::Exit(code) => return Ok(code),
            Next::Block(work) => runtime.spawn_blocking(work).await??,
        }
        Ok(ExitCode::SUCCESS)
    };
    exit_code(run.await)
}

fn exit_code(outcome: Outcome) -> ExitCode {
    crate::telemetry::flush();
    log::flush();
    outcome.unwrap_or_else(|error| {
        terminal::note(&Fault::of_error(&*error).report());
        ExitCode::from(2)
    })
}

/// A command line, parsed.
struct Command<'a> {
    /// Empty for serving.
    name: String,
    matches: ArgMatches,
    launcher: Launcher<'a>,
}

impl<'a> Command<'a> {
    fn parse(mut blueprint: Blueprint, program: Program<'a>) -> Self {
        let Program { arguments, make_handlers, watch } = program;
        let mut matches = arguments::command(&blueprint.manifest, &blueprint.version)
            .bin_name(blueprint.command())
            .no_binary_name(true)
            .get_matches_from(arguments);
        let (name, matches) = matches.remove_subcommand().unwrap_or((String::new(), matches));
        arguments::apply(&matches, &blueprint.manifest, &mut blueprint.choices);
        Self { name, matches, launcher: Launcher { blueprint, make_handlers, watch } }
    }

    /// `None` for a command that needs the async runtime.
    fn run_without_a_runtime(&self) -> Option<Outcome> {
        let (blueprint, matches) = (&self.launcher.blueprint, &self.matches);
        match &*self.name {
            "install" => Some(install::install(blueprint, matches)),
            "uninstall" => Some(install::uninstall(&blueprint.manifest, matches)),
            "pseudonym" => Some(pseudonym::print(blueprint, matches)),
            "completions" => Some(arguments::print_completions(blueprint, matches)),
            _ => None,
        }
    }

    async fn run(self) -> Result<Next, StartError> {
        let Self { name, matches, launcher } = self;
        log::hide_panic_messages();
        let code = match &*name {
            "approve" => approve::run(&launcher.blueprint.manifest, matches.get_one("id")).await?,
            "call" => call::run(&launcher.launch().await?, &matches).await?,
            #[cfg(feature = "api-oauth")]
            "login" => login::login(&launcher.blueprint, matches.get_one("port").copied()).await?,
            #[cfg(feature = "api-oauth")]
            "logout" => login::logout(&launcher.blueprint).await?,
            "test" => examples::run(launcher, matches.get_flag("deny-skipped")).await?,
            _ => return serve::run(launcher, &matches).await,
        };
        Ok(Next::Exit(code))
    }
}
