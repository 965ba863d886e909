//! The real `toolcharter` binary: `lint`, `generate`, `explain` and `diff`.

mod diff;
mod fix;
mod generate;
mod http;
mod lint;
#[cfg(unix)]
mod stdio;

use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const SERVER: &str = "\
spec_version: 1
name: notes
description: Keeps notes.
audience: People who take notes.
distribution: { install: cargo install notes, update: cargo install --force notes }
use_cases: { review: Read old notes. }
permissions: { read: Read notes. }
";

const TOOL: &str = "\
name: list_notes
title: List notes
description: Lists the notes, newest first.
use_cases: [review]
permissions: [read]
effect: read
";

const TOOL_FILE: &str = "spec/tools/list.yaml";

/// A folder with a clean spec, in which commands run.
struct Project(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("spec/server.yaml", SERVER);
        project.write(TOOL_FILE, TOOL);
        project
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toolcharter"));
        command.current_dir(self.0.path()).args(arguments);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap();
        Run { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    /// Asserts the exit status, and that one of the two streams holds `text`.
    #[track_caller]
    fn gives(self, status: i32, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(self.status == status && all.contains(text), "exit {}:\n{all}", self.status);
        self
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    /// Each finding of `--format json`, as its rule and subject.
    #[track_caller]
    fn findings(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
        let line = |each: &Value| text(&each["rule"]) + " " + &text(&each["subject"]);
        self.json().as_array().unwrap().iter().map(line).collect()
    }
}

/// A published tool whose one fault is its description's mood.
fn tool(name: &str) -> Value {
    serde_json::json!({
        "name": name,
        "description": format!("List the files of {name}"),
        "inputSchema": { "type": "object", "properties": {} },
    })
}
