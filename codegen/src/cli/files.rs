//! Writes the user's files so that a failure loses nothing.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub fn failure(verb: &str, path: &Path, error: impl std::fmt::Display) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, text: &str) -> Result<(), String> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::File::create_new(path)?.write_all(text.as_bytes()))
        .map_err(|error| failure("write", path, error))
}

/// Writes all of `bytes` or nothing, through any link, and keeps the file's permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || {
        let Ok(path) = path.canonicalize() else { return fs::write(path, bytes) };
        let permissions = fs::metadata(&path)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        draft.write_all(bytes)?;
        draft.as_file().set_permissions(permissions)?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|error| failure("write", path, error))
}
