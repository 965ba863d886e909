//! `call`: one call from the shell.

use super::{Outcome, shell_client, terminal};
use crate::author::content::{Block, Content};
use crate::server::Server;
use clap::ArgMatches;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

const QUOTING: &str = r#"write them in single quotes, as in '{"name": "value"}'"#;

pub async fn run(server: &Server, matches: &ArgMatches) -> Outcome {
    let json = match matches.get_one::<String>("json").map_or("{}", String::as_str) {
        "-" => io::read_to_string(io::stdin())?,
        json => json.into(),
    };
    let arguments = serde_json::from_str(json.trim_start_matches('\u{feff}'))
        .map_err(|error| format!("the arguments are not JSON: {error}\n{QUOTING}"))?;
    let outcome = shell_client(server)
        .call(matches.get_one::<String>("tool").map_or("", String::as_str), arguments)
        .await;
    crate::log::flush();
    terminal::print(&match &outcome {
        Ok(reply) if reply.output().is_object() && io::stdout().is_terminal() => {
            format!("{:#}", reply.output())
        }
        Ok(reply) => reply.content().iter().map(describe).collect::<Vec<_>>().join("\n"),
        Err(refused) => refused.text().into(),
    });
    Ok(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn describe(content: &Content) -> String {
    match &content.0 {
        Block::Text(text) => text.clone(),
        Block::Image { mime_type, .. } | Block::Audio { mime_type, .. } => format!("[{mime_type}]"),
        Block::Link { uri, name } => format!("{name}: {uri}"),
        Block::Embedded { uri, content } => {
            content.as_text().map_or_else(|| format!("[{uri}]"), str::to_owned)
        }
    }
}
