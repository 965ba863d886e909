//! `pseudonym`: what stands for a person in the audit log.

use super::{Outcome, terminal};
use crate::server::Blueprint;
use clap::ArgMatches;
use std::process::ExitCode;

pub fn print(blueprint: &Blueprint, matches: &ArgMatches) -> Outcome {
    let subject: &String = matches.get_one("SUBJECT").ok_or("name a subject")?;
    terminal::print(&blueprint.pseudonyms()?.of_name(subject));
    Ok(ExitCode::SUCCESS)
}
