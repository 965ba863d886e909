//! Zip and tar files that hold no time of day, so that the same binary gives the same bytes.

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;

/// A file, or a folder if its path ends in a slash.
pub struct Entry<'a> {
    pub path: String,
    pub bytes: Cow<'a, [u8]>,
    pub mode: u32,
    /// The id of its user, and of its group.
    pub owner: u64,
}

impl<'a> Entry<'a> {
    pub fn file(path: impl Into<String>, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), mode: 0o644, owner: 0 }
    }

    pub fn text(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self::file(path, text.into().into_bytes())
    }

    pub fn folder(path: &str) -> Self {
        Self::text(format!("{path}/"), "").executable()
    }

    pub fn executable(self) -> Self {
        Self { mode: 0o755, ..self }
    }
}

pub fn zip(entries: &[Entry]) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        zip.start_file(&entry.path, options.unix_permissions(entry.mode))?;
        zip.write_all(&entry.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn tar(entries: &[Entry]) -> io::Result<Vec<u8>> {
    /// 1980, the earliest time that a zip can state. Some tools take 0 for a missing time.
    const TIME: u64 = 315_532_800;
    let mut tar = tar::Builder::new(Vec::new());
    for entry in entries {
        let mut header = tar::Header::new_gnu();
        if entry.path.ends_with('/') {
            header.set_entry_type(tar::EntryType::Directory);
        } else {
            header.set_entry_type(tar::EntryType::Regular);
        }
        header.set_size(entry.bytes.len() as u64);
        header.set_mode(entry.mode);
        header.set_uid(entry.owner);
        header.set_gid(entry.owner);
        header.set_mtime(TIME);
        tar.append_data(&mut header, &entry.path, &*entry.bytes)?;
    }
    tar.into_inner()
}

pub fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(bytes)?;
    gzip.finish()
}

/// In hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    toolcharter_common::text::hex(&Sha256::digest(bytes))
}
