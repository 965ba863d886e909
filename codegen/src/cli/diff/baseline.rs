//! The file of changes that somebody has reviewed.

use super::Change;
use crate::cli::files::{failure, replace};
use crate::lint::sensitive::masked;
use crate::source::encoding::decode;
use crate::source::read_bounded;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::HashSet;
use std::path::Path;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Baseline {
    version: u64,
    changes: Vec<Reviewed>,
}

/// All but the digest is for the reviewer to read.
#[derive(Serialize, Deserialize, PartialEq, Eq, Hash)]
struct Reviewed {
    kind: String,
    subject: String,
    message: String,
    /// Tells apart two changes that read the same, such as two edits of one statement.
    digest: String,
}

impl Reviewed {
    fn of(change: &Change) -> Self {
        let whole = json!([change.kind, change.subject, change.message, change.evidence]);
        let digest = Sha256::digest(whole.to_string());
        Self {
            kind: change.kind.into(),
            subject: masked(&change.subject),
            message: masked(&change.message),
            digest: toolcharter_common::text::hex(&digest[..16]),
        }
    }
}

/// The text of a baseline that holds those of `changes` that need a review.
pub fn text_of(changes: &[Change]) -> String {
    let graver = changes.iter().filter(|change| change.impact.needs_review());
    let baseline = Baseline { version: VERSION, changes: graver.map(Reviewed::of).collect() };
    serde_json::to_string_pretty(&baseline).unwrap_or_default() + "\n"
}

/// Replaces what the file holds. Any other file is left alone.
pub fn write(path: &Path, changes: &[Change]) -> Result<(), String> {
    if path.exists() {
        read(path)?;
    }
    replace(path, text_of(changes).as_bytes())
}

/// Marks each change as accepted or not. Returns how many of the file's own no longer occur.
pub fn apply(path: &Path, changes: &mut [Change]) -> Result<usize, String> {
    let reviewed = read(path)?;
    let mut occurring = HashSet::new();
    for change in changes.iter_mut().filter(|change| change.impact.needs_review()) {
        let entry = reviewed.get(&Reviewed::of(change));
        change.accepted = Some(entry.is_some());
        occurring.extend(entry);
    }
    Ok(reviewed.len() - occurring.len())
}

fn read(path: &Path) -> Result<HashSet<Reviewed>, String> {
    let bytes = read_bounded(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => {
            failure("read", path, "there is no such file; `--accept` makes it")
        }
        _ => failure("read", path, error),
    })?;
    let (text, _) =
        decode(&bytes).map_err(|unreadable| failure("read", path, unreadable.reason))?;
    if text.trim().is_empty() {
        return Ok(HashSet::new());
    }
    let no_baseline = |error| failure("read", path, format!("it is no baseline: {error}"));
    let whole: Value = serde_json::from_str(&text).map_err(no_baseline)?;
    if whole["version"].as_u64().is_some_and(|version| version > VERSION) {
        return Err(failure("read", path, "a later toolcharter wrote it; update this one"));
    }
    let baseline: Baseline = serde_json::from_str(&text).map_err(no_baseline)?;
    Ok(baseline.changes.into_iter().collect())
}
