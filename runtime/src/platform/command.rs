//! This program, as a command for the person's own shell.

use super::folders::{STATE_HOME, state_home};
use super::{SYSTEM, System};
use std::path::PathBuf;
use std::sync::LazyLock;
use toolcharter_common::text::shell_word;

/// Read once: Linux gives another path after a build has replaced the file.
static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_exe().ok());

/// Starts this program with `arguments`, and with the state folder that it has now. A host's `PATH`
/// and variables are not the person's, so it relies on neither. `name` stands in for an unknown path.
pub fn own_command(name: &str, arguments: &[String]) -> String {
    let program = PROGRAM.as_ref().and_then(|path| path.to_str()).unwrap_or(name);
    let state = state_home(SYSTEM).ok().map(|state| state.components().collect::<PathBuf>());
    written_for(SYSTEM, state.as_ref().and_then(|state| state.to_str()), program, arguments)
}

/// For PowerShell on Windows, and otherwise for a POSIX shell.
fn written_for(system: System, state: Option<&str>, program: &str, arguments: &[String]) -> String {
    let words = std::iter::once(program).chain(arguments.iter().map(String::as_str));
    let words: Vec<String> = if system == System::Windows {
        let word = |text: &str| format!("'{}'", text.replace('\'', "''"));
        let variable = state.map(|state| format!("$env:{STATE_HOME}={};", word(state)));
        variable.into_iter().chain(["&".into()]).chain(words.map(word)).collect()
    } else {
        let variable = state.map(|state| format!("{STATE_HOME}={}", shell_word(state)));
        variable.into_iter().chain(words.map(shell_word)).collect()
    };
    words.join(" ")
}

#[test]
fn each_system_gets_its_shells_quotes() {
    let on = |system| written_for(system, Some("/o'b"), "/a b", &["serve".into()]);
    assert_eq!(on(System::MacOs), r"XDG_STATE_HOME='/o'\''b' '/a b' serve");
    assert_eq!(on(System::Windows), "$env:XDG_STATE_HOME='/o''b'; & '/a b' 'serve'");
}
