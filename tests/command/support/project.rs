//! A scratch folder in which the command runs.

use super::toolcharter;
use serde_json::Value;
use std::collections::BTreeMap;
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

pub const TOOL: &str = "\
name: list_notes
title: List notes
description: Lists the notes, newest first.
use_cases: [review]
permissions: [read]
effect: read
";

pub const TOOL_FILE: &str = "spec/tools/list.yaml";

pub struct Project(pub tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the project `demo`, as `new` makes it.
    pub fn with_demo() -> Self {
        let project = Self::empty();
        project.expect(0, "new demo");
        project
    }

    /// With a clean spec in `spec/`.
    pub fn with_spec() -> Self {
        let project = Self::empty();
        project.write("spec/server.yaml", SERVER);
        project.write(TOOL_FILE, TOOL);
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Every file with its contents.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(&self.0).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| (file.path().into(), fs::read(file.path()).unwrap())).collect()
    }

    /// Asserts the exit status of a command line without quotes, and returns all that it printed.
    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str) -> String {
        let run = self.run(&arguments.split(' ').collect::<Vec<_>>());
        let printed = run.stdout + &run.stderr;
        assert_eq!(run.status, status, "{arguments}: {printed}");
        printed
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = toolcharter();
        command.current_dir(self.0.path()).args(arguments);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap();
        Run { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    /// Asserts the exit status, and that one of the two streams holds `text`.
    #[track_caller]
    pub fn gives(self, status: i32, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(self.status == status && all.contains(text), "exit {}:\n{all}", self.status);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    /// Each finding of `--format json`, as its rule and subject.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
        let line = |each: &Value| text(&each["rule"]) + " " + &text(&each["subject"]);
        self.json().as_array().unwrap().iter().map(line).collect()
    }
}
