//! Git's ignore rules, for a walk that goes depth first.
//!
//! The `ignore` crate matches the patterns. Its own walk is not used, because it opens an ignore
//! file wherever that links to, and waits forever on a pipe.

use super::{LARGEST_FILE, content};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub struct IgnoreRules {
    /// From the outermost folder that counts, down to the one that the walk is in.
    folders: Vec<FolderRules>,
    /// How many of `folders` lie above the root.
    above_root: usize,
    /// Whether the root is in a repository. If not, its rules also cover the repositories below it.
    in_repository: bool,
    /// The user's `core.excludesFile`. It is often a link, and is no part of any project.
    global: Gitignore,
}

struct FolderRules {
    gitignore: Gitignore,
    /// The repository's `info/exclude`. `None` unless the folder is the top of a repository.
    exclude: Option<Gitignore>,
}

impl IgnoreRules {
    /// The rules that hold above `root`. The walk must [enter](Self::enter) `root` itself.
    pub fn above(root: &Path) -> Self {
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        let outermost = top.unwrap_or(root);
        let parents = root.ancestors().skip(1).take_while(|folder| folder.starts_with(outermost));
        let mut folders: Vec<_> = parents.map(FolderRules::read).collect();
        folders.reverse();
        let (global, _invalid_patterns) = GitignoreBuilder::new(outermost).build_global();
        Self { above_root: folders.len(), folders, in_repository: top.is_some(), global }
    }

    /// Takes in the rules of a folder that lies `depth` levels below the root.
    pub fn enter(&mut self, folder: &Path, depth: usize) {
        self.folders.truncate(self.above_root + depth);
        self.folders.push(FolderRules::read(folder));
    }

    /// Whether git ignores an entry that lies `depth` levels below the root.
    pub fn ignores(&self, path: &Path, depth: usize, is_folder: bool) -> bool {
        let mut folders = &self.folders[..self.above_root + depth];
        if self.in_repository {
            let innermost_top = folders.iter().rposition(|folder| folder.exclude.is_some());
            folders = &folders[innermost_top.unwrap_or(0)..];
        }
        // In git's order of precedence: the first file with a matching pattern decides.
        let gitignores = folders.iter().rev().map(|folder| &folder.gitignore);
        let excludes = folders.iter().rev().filter_map(|folder| folder.exclude.as_ref());
        for rules in gitignores.chain(excludes).chain([&self.global]) {
            match rules.matched(path, is_folder) {
                Match::Ignore(_) => return true,
                Match::Whitelist(_) => return false,
                Match::None => {}
            }
        }
        false
    }
}

impl FolderRules {
    fn read(folder: &Path) -> Self {
        let is_top = folder.join(".git").exists();
        Self {
            gitignore: compile(folder, read_plain_file(&folder.join(".gitignore"))),
            exclude: is_top.then(|| compile(folder, read_exclude_file(folder))),
        }
    }
}

fn compile(folder: &Path, patterns: Option<String>) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in patterns.unwrap_or_default().lines() {
        // As in git, an invalid pattern matches nothing, and the other lines still count.
        let _invalid = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// In a submodule or a worktree, `.git` is a file that says where the repository's data is.
fn read_exclude_file(top: &Path) -> Option<String> {
    let mut data = top.join(".git");
    if let Some(pointer) = read_plain_file(&data) {
        data = top.join(pointer.strip_prefix("gitdir: ")?.trim_end());
    }
    if let Some(shared_by_worktrees) = read_plain_file(&data.join("commondir")) {
        data.push(shared_by_worktrees.trim_end());
    }
    read_plain_file(&data.join("info/exclude"))
}

/// The text of a regular file. `None` for a link, a pipe, a device and a huge file.
fn read_plain_file(path: &Path) -> Option<String> {
    let about = path.symlink_metadata().ok()?;
    if !about.is_file() || about.len() > LARGEST_FILE {
        return None;
    }
    let mut bytes = Vec::new();
    open_unless_link(path).ok()?.take(LARGEST_FILE).read_to_end(&mut bytes).ok()?;
    Some(content::to_text(&bytes))
}

/// Also safe against a link or a pipe that has replaced the file since it was checked.
#[cfg(unix)]
fn open_unless_link(path: &Path) -> io::Result<File> {
    Ok(rustix::fs::open(path, super::root::WITHOUT_LINKS, rustix::fs::Mode::empty())?.into())
}

#[cfg(not(unix))]
fn open_unless_link(path: &Path) -> io::Result<File> {
    File::open(path)
}
