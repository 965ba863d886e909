//! What the tests of the command share.

mod compiled;
mod project;

pub use compiled::{Server, build, corpus, new_project, read_json, run};
pub use project::{Project, Run, TOOL, TOOL_FILE};

use serde_json::Value;
use std::process::Command;

pub fn toolcharter() -> Command {
    Command::new(env!("CARGO_BIN_EXE_toolcharter"))
}

/// A published tool whose one fault is its description's mood.
pub fn tool(name: &str) -> Value {
    serde_json::json!({
        "name": name,
        "description": format!("List the files of {name}"),
        "inputSchema": { "type": "object", "properties": {} },
    })
}

#[track_caller]
pub fn assert_holds(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no `{piece}` in:\n{text}");
    }
}
