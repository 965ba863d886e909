//! A generated server's command line.

mod approve;
mod arguments;
mod call;
mod examples;
mod install;
mod serve;
mod terminal;

use crate::builder::{Plan, StartError};
use crate::log;
use crate::server::{Core, Server};
use crate::support::Dispatch;
use crate::testing::Client;
use serde_json::Value;
use std::pin::Pin;
use std::process::ExitCode;
use std::sync::Arc;
use tokio::runtime::Runtime;
use toolcharter_common::manifest::Manifest;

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

fn run(mut plan: Plan, start: Start) -> Outcome {
    let manifest = plan.parse_manifest()?;
    let matches = arguments::command(&manifest, plan.version).get_matches();
    let (command, matches) = matches.subcommand().unwrap_or(("", &matches));
    arguments::apply(matches, &manifest, &mut plan.options);
    match command {
        "approve" => return approve::run(&manifest, matches.get_one("id")),
        "install" | "uninstall" => {
            return install::run(&manifest, &plan.options, matches, command == "install");
        }
        "completions" => return arguments::print_completions(&manifest, plan.version, matches),
        _ => log::hide_panic_messages(),
    }
    let runtime = crate::threads::runtime()?;
    let launcher = Launcher { plan, manifest, start, runtime: &runtime };
    let outcome = match command {
        "" => serve::run(launcher, matches),
        "call" => {
            launcher.launch().and_then(|server| runtime.block_on(call::run(&server, matches)))
        }
        _ => launcher.launch().map(|server| runtime.block_on(examples::run(&server))),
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

/// A client whose person is at the terminal, if anyone is.
fn shell_client(server: &Server) -> Client {
    let ask: fn(&str) -> bool = |notice| terminal::ask_yes_or_no(notice) == Some(true);
    Client::for_person(server, terminal::is_attended().then_some(ask))
}
