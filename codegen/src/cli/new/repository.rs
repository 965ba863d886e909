//! Starts a git repository for a new project, as `cargo new` does.

use std::path::Path;
use std::process::{Command, Stdio};

/// Returns a note if git is there and fails. The project is complete without a repository.
pub fn start(dir: &Path) -> Option<String> {
    if is_in_a_repository(dir) {
        return None;
    }
    let output = git(dir).args(["init", "--quiet"]).output().ok()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let reason = said.lines().next().unwrap_or("git failed");
    (!output.status.success()).then(|| format!("note: no git repository was started: {reason}"))
}

/// A folder that the repository around it ignores is not part of that one.
fn is_in_a_repository(dir: &Path) -> bool {
    let Ok(dir) = dir.canonicalize() else { return false };
    let holds = |folder: &Path, name| folder.join(name).exists();
    match dir.ancestors().find(|folder| holds(folder, ".git") || holds(folder, ".hg")) {
        None => false,
        Some(root) if root == dir => true,
        Some(_) => {
            let ignored = git(&dir).args(["check-ignore", "--quiet", "Cargo.toml"]).output();
            !ignored.is_ok_and(|output| output.status.success())
        }
    }
}

fn git(dir: &Path) -> Command {
    let mut git = Command::new("git");
    // Within a hook, these name the repository that runs it.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.current_dir(dir).stdin(Stdio::null());
    git
}
