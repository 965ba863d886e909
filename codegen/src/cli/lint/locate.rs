//! Points the findings of a running server at its source, since an annotation needs a file.

use crate::report::Entry;
use crate::source::read_bounded;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCE_ENDINGS: [&str; 16] = [
    "cjs", "cs", "go", "java", "js", "kt", "mjs", "mts", "php", "py", "rb", "rs", "sh", "swift",
    "ts", "tsx",
];
const PROJECT_FILES: [&str; 5] =
    ["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "README.md"];
/// A larger repository is searched in part.
const MOST_FILES: usize = 5000;

/// A finding moves to the first line that defines its subject's name, or else to the top of the
/// server's script, of `fallback` or of the project's main file. Returns false if none exists.
pub fn in_the_source(
    entries: &mut [&mut Entry],
    command: &[OsString],
    fallback: Option<&Path>,
) -> bool {
    let scripts: Vec<PathBuf> = command.iter().map(|word| within_here(Path::new(word))).collect();
    let scripts: Vec<_> = scripts.into_iter().filter(|path| is_source(path)).collect();
    let tracked = tracked_sources();
    // A script that git does not know is a build's output, which no review shows.
    let (known, built): (Vec<_>, Vec<_>) = scripts.iter().partition(|path| tracked.contains(path));
    let searched = known.iter().copied().chain(&tracked).chain(built.iter().copied());

    let mut places: HashMap<String, Option<(&Path, usize)>> =
        entries.iter().filter_map(|entry| Some((entry.subject.clone()?, None))).collect();
    for path in searched.take(MOST_FILES) {
        let bytes = read_bounded(path).unwrap_or_default();
        for (index, line) in String::from_utf8_lossy(&bytes).lines().enumerate() {
            for name in names_defined(line) {
                if let Some(place @ None) = places.get_mut(name) {
                    *place = Some((path, index + 1));
                }
            }
        }
    }

    let project_files = PROJECT_FILES.iter().map(Path::new);
    let mut tops = (known.iter().map(|path| &***path).chain(fallback))
        .chain(project_files)
        .chain(built.into_iter().chain(&tracked).map(|path| &**path));
    let Some(top) = tops.find(|path| path.is_file()) else { return false };
    for entry in entries {
        let place = entry.subject.as_ref().and_then(|subject| places[subject]);
        let (path, line) = place.unwrap_or((top, 1));
        (entry.file, entry.line, entry.column) =
            (path.to_string_lossy().replace('\\', "/"), line, 1);
        if let Some(subject) = entry.subject.as_ref().filter(|name| !entry.message.contains(*name))
        {
            entry.message = format!("`{subject}`: {}", entry.message);
        }
    }
    true
}

/// The texts in quotes, and a function's name, after which a tool is often named.
fn names_defined(line: &str) -> impl Iterator<Item = &str> {
    let quoted =
        ['"', '\'', '`'].into_iter().flat_map(|quote| line.split(quote).skip(1).step_by(2));
    let function = ["def ", "fn ", "func ", "function "]
        .into_iter()
        .filter_map(|keyword| Some(line.split_once(keyword)?.1.split_once('(')?.0));
    quoted.chain(function)
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|own| SOURCE_ENDINGS.iter().any(|ending| own == *ending))
        && path.is_file()
}

/// Relative to the current folder if it is below that, as a code host wants it.
fn within_here(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).or(path.strip_prefix(".")).unwrap_or(path).into()
}

/// Tests name every tool too, and so come last. Without git there are none.
fn tracked_sources() -> Vec<PathBuf> {
    let listed = Command::new("git").args(["ls-files", "-z"]).output();
    let listed = listed.map(|output| output.stdout).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let mut names: Vec<_> = listed.split('\0').filter(|name| is_source(Path::new(name))).collect();
    names.sort_by_key(|name| ["test", ".spec.", "example"].iter().any(|mark| name.contains(mark)));
    names.into_iter().map(PathBuf::from).collect()
}
