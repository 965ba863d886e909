//! `call`: one call from the shell.

use super::{Outcome, shell, terminal};
use crate::call::{Block, Content, Denial};
use crate::exact_json::Scanned;
use crate::server::Server;
use crate::util::without_bom;
use clap::ArgMatches;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

const QUOTING: &str = r#"write them in single quotes, as in '{"name": "value"}'"#;

pub async fn run(server: &Server, matches: &ArgMatches) -> Outcome {
    let json = match matches.get_one::<String>("json").map_or("{}", String::as_str) {
        "-" => io::read_to_string(io::stdin())?,
        json => json.into(),
    };
    let arguments = serde_json::from_slice(without_bom(json.as_bytes()))
        .map_err(|error| format!("the arguments are not JSON: {error}\n{QUOTING}"))?;
    let tool = matches.get_one::<String>("tool").map_or("", String::as_str);
    let outcome = shell::call_tool(server, tool, arguments, None).await;
    crate::log::flush();
    terminal::print(&match &outcome {
        Ok(result) => {
            let mut blocks: Vec<String> = result.content.iter().map(describe).collect();
            if result.structure.is_object() && io::stdout().is_terminal() {
                let indented = Scanned::new(&blocks[0]).parse().map(|json| json.to_indented_text());
                blocks[0] = indented?;
            }
            blocks.join("\n")
        }
        Err(denial) => denial.text(&server.0.edition().manifest),
    });
    if let Some(fault) = outcome.as_ref().err().and_then(Denial::fault) {
        terminal::note(&fault.report());
    }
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
