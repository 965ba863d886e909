//! The `toolcharter` command.

mod bundle;
mod import;
mod new;
mod scaffold;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// An exit status of 0 or 1, or why the command could not run, which exits with 2.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(name = "toolcharter", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Import(import::Args),
    Scaffold(scaffold::Args),
    Bundle(bundle::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::New(args) => new::run(args),
        Command::Import(args) => import::run(args),
        Command::Scaffold(args) => scaffold::run(args),
        Command::Bundle(args) => bundle::run(args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
