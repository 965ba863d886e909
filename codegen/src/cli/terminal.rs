//! Output that survives a closed pipe, where `println!` panics.

use crate::analysis::Analysis;
use crate::report::human;
use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use toolcharter_common::text::one_line;

/// Writes to stdout. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Prints one line, whatever the names in it hold.
pub fn say(line: &str) -> io::Result<()> {
    print(&format!("{}\n", one_line(line)))
}

/// Shows findings on stderr, for a command whose output is something else.
pub fn note_findings(analysis: &Analysis) {
    note(&render_findings(analysis));
}

/// Findings as they are to be shown on stderr.
pub fn render_findings(analysis: &Analysis) -> String {
    human::render(analysis, human::Style { color: takes_color(&io::stderr()), all: false })
}

/// Writes a line to stderr.
pub fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn takes_color(stream: &impl IsTerminal) -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_capable = stream.is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
    !is_set("NO_COLOR") && (is_capable || is_set("CLICOLOR_FORCE"))
}
