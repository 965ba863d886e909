//! Lists the files that git does not ignore, without reading them.

use super::ignore_rules::IgnoreRules;
use super::{Root, Skip};
use crate::work::{Cancelled, Watcher};
use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use walkdir::{DirEntry, WalkDir};

/// Never the user's own code, whether or not an ignore file says so.
const FOREIGN_FOLDERS: &[&str] =
    &[".git", ".hg", ".jj", ".svn", ".tox", ".venv", "__pycache__", "node_modules"];

/// What changes when a file does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    size: u64,
    changed: Duration,
}

impl Stamp {
    fn of(about: &Metadata) -> Self {
        // Unlike the modification time, this one cannot be set back.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            Duration::new(about.ctime().max(0) as u64, about.ctime_nsec() as u32)
        };
        #[cfg(not(unix))]
        let changed = about
            .modified()
            .ok()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .unwrap_or_default();
        Self { size: about.len(), changed }
    }

    /// Whether any edit after `now` gives another stamp. One within the same tick of the file
    /// system's clock would not.
    pub fn is_settled(&self, now: SystemTime) -> bool {
        let tick = Duration::from_millis(if self.changed.subsec_nanos() == 0 { 2000 } else { 50 });
        now.duration_since(UNIX_EPOCH).is_ok_and(|now| now.abs_diff(self.changed) > tick)
    }
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<(String, Stamp)>,
    pub skipped: Vec<(String, Skip)>,
}

pub fn walk(root: &Root, watcher: &dyn Watcher) -> Result<Listing, Cancelled> {
    let mut rules = IgnoreRules::above(root.path());
    let entries = WalkDir::new(root.path()).into_iter().filter_entry(|entry| {
        let is_wanted = entry.depth() == 0 || !is_left_out(entry, &rules);
        if is_wanted && entry.file_type().is_dir() {
            rules.enter(entry.path(), entry.depth());
        }
        is_wanted
    });
    let mut listing = Listing::default();
    for entry in entries {
        watcher.check()?;
        let Ok(entry) = entry else {
            listing.skipped.push((String::new(), Skip::Unreadable));
            continue;
        };
        if entry.file_type().is_dir() {
            continue;
        }
        let relative = entry.path().strip_prefix(root.path()).unwrap_or(entry.path());
        let path = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        match entry.metadata() {
            Ok(about) if about.is_symlink() => listing.skipped.push((path, Skip::Link)),
            Ok(about) if about.is_file() && relative.to_str().is_some() => {
                listing.files.push((path, Stamp::of(&about)))
            }
            _ => listing.skipped.push((path, Skip::Unreadable)),
        }
    }
    listing.files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(listing)
}

fn is_left_out(entry: &DirEntry, rules: &IgnoreRules) -> bool {
    FOREIGN_FOLDERS.iter().any(|name| entry.file_name() == *name)
        || rules.ignores(entry.path(), entry.depth(), entry.file_type().is_dir())
}
