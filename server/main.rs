//! `repo-context` finds the code that matters for a task, wholly on the user's machine.
//!
//! `spec/` says what it offers. `handlers` implements the trait generated from that, and the other
//! modules do the work.

mod distill;
mod failure;
mod files;
mod git;
mod handlers;
mod index;
mod rank;
mod start;
mod store;
mod tools;
mod work;

toolcharter_runtime::include_spec!();

fn main() -> std::process::ExitCode {
    spec::run(async |settings| handlers::Server::new(&settings))
}
