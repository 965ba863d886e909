//! Talks to the person. A closed pipe is no reason to panic.

use std::io::{self, IsTerminal, Write};
use toolcharter_common::text::one_line;

/// Keeps lines and tabs, and spells out what a terminal would obey.
fn tame(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(one_line).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// To stdout: exact in a pipe, and tamed on a terminal.
pub fn print(text: &str) {
    let text = text.strip_suffix('\n').unwrap_or(text);
    let _ = if io::stdout().is_terminal() {
        writeln!(io::stdout(), "{}", tame(text))
    } else {
        writeln!(io::stdout(), "{text}")
    };
}

/// To stderr.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", tame(text));
}

/// Whether a person can both see a question and answer it.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && (io::stderr().is_terminal() || io::stdout().is_terminal())
}

/// `None` once the input has ended.
pub fn ask_yes_or_no(text: &str) -> Option<bool> {
    let mut screen: Box<dyn Write> =
        if io::stderr().is_terminal() { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    write!(screen, "\n{}\n\nApprove? [y/N] ", tame(text)).and_then(|()| screen.flush()).ok()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).ok().filter(|read| *read > 0)?;
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
