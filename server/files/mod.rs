//! The files under the `path` setting. Nothing else in the server opens one.

mod content;
mod ignore_rules;
pub mod language;
mod root;
mod selection;
mod walk;

pub use root::{PathError, Root};
pub use selection::Selection;
pub use walk::{Stamp, walk};

/// The size above which a file is skipped.
pub const LARGEST_FILE: u64 = 1 << 20;

/// Why a file is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Binary,
    Huge,
    Unreadable,
    Secret,
    Link,
}

/// The folder of a `/`-separated path; empty at the root.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A path without its last extension, and that extension.
pub fn split_extension(path: &str) -> (&str, &str) {
    match file_name(path).rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => {
            (&path[..path.len() - extension.len() - 1], extension)
        }
        _ => (path, ""),
    }
}

/// What follows `folder` in `path`, if `path` is that folder or lies in it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
