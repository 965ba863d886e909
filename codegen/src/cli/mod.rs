//! The `toolcharter` command, and all that only it needs. A build script compiles none of this.

mod bundle;
pub(crate) mod diff;
mod explain;
mod features;
mod files;
mod generate;
mod import;
pub(crate) mod input;
mod insert;
pub(crate) mod lint;
mod new;
mod origin;
mod remote;
mod scaffold;
mod serve;
mod terminal;
mod waivers;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// An exit status of 0 or 1, or why the command could not run, which exits with 2.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// Builds Model Context Protocol servers from YAML, and lints those that were built any other way
#[derive(Parser)]
#[command(
    name = "toolcharter",
    version,
    after_help = "Exit status: 0 clean, 1 errors found, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Each command's help is the doc comment of its arguments' type.
#[derive(Subcommand)]
enum Command {
    New(new::NewArgs),
    Import(import::command::ImportArgs),
    Serve(serve::ServeArgs),
    Scaffold(scaffold::ScaffoldArgs),
    Lint(lint::LintArgs),
    Explain(explain::ExplainArgs),
    Generate(generate::GenerateArgs),
    Diff(diff::command::DiffArgs),
    Bundle(bundle::BundleArgs),
    /// Print the script that completes this command in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let outcome = serve::packaged::run().unwrap_or_else(|| run(Cli::parse().command));
    outcome.unwrap_or_else(|error| {
        terminal::note(&format!("error: {error}"));
        ExitCode::from(2)
    })
}

fn run(command: Command) -> Outcome {
    match command {
        Command::New(args) => new::run(args),
        Command::Import(args) => import::command::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Scaffold(args) => scaffold::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Diff(args) => diff::command::run(args),
        Command::Bundle(args) => bundle::run(args),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "toolcharter", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

fn status(found_errors: bool) -> Outcome {
    Ok(ExitCode::from(u8::from(found_errors)))
}
