//! The audit log: a line of JSON for each call, and one more before a write runs. Keyed digests
//! stand for the caller and the arguments.

use crate::log::{self, Level};
use crate::platform::append_to_private_file;
use crate::signer::{Signer, Sorted};
use crate::util::{lock, random_token};
use serde::Serialize;
use serde_json::Value;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

/// Of a line's fields.
const VERSION: u32 = 1;
/// Hex digits: 128 bits.
const DIGEST_LENGTH: usize = 32;

pub struct AuditLog {
    path: PathBuf,
    /// A pipe or a device stays open. A file is opened for each line, so that it can be rotated.
    kept_open: Option<File>,
    /// Whether the last line was cut short, as by a full disk. It is locked while one is written.
    is_torn: Mutex<bool>,
    pub pseudonyms: Pseudonyms,
    /// Tells this process's calls from those of others that write to the same file.
    process: String,
}

/// Stand for callers, for those who have the key.
pub struct Pseudonyms(pub Signer);

/// Who gave a write its yes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Approver {
    Host,
    Page,
    Terminal,
    /// Nobody: an exception in the spec covers the tool.
    Waived,
}

/// What the lines of one call have in common.
pub struct Entry {
    log: Arc<AuditLog>,
    about: About,
    call: String,
    arguments: String,
    pub approved_by: OnceLock<Approver>,
}

#[derive(Serialize)]
pub struct About {
    pub kind: &'static str,
    /// The name of the definition, whatever its kind.
    pub tool: String,
    /// `None` for a name that the spec lacks.
    pub effect: Option<&'static str>,
    pub caller: String,
}

#[derive(Serialize)]
struct Line<'a> {
    time: String,
    #[serde(flatten)]
    about: &'a About,
    outcome: &'a str,
    code: Option<&'a str>,
    approved_by: Option<Approver>,
    arguments: &'a str,
    ms: u64,
    call: &'a str,
    version: u32,
}

impl Pseudonyms {
    /// `name` is a token's subject, or the name that an embedding app gives.
    pub fn of_name(&self, name: &str) -> String {
        self.digest(&("caller", name))
    }

    pub fn digest(&self, value: &impl Serialize) -> String {
        self.0.digest(&("audit", value))[..DIGEST_LENGTH].into()
    }
}

impl AuditLog {
    pub fn open(path: &Path, pseudonyms: Pseudonyms) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let file = append_to_private_file(&path)?;
        let kept_open = (!file.metadata()?.is_file()).then_some(file);
        let process = random_token()?[..12].into();
        Ok(Self { path, kept_open, is_torn: Mutex::new(false), pseudonyms, process })
    }

    /// `call` is its number within the process.
    pub fn entry(self: &Arc<Self>, about: About, call: u64, arguments: &Value) -> Entry {
        Entry {
            log: self.clone(),
            about,
            call: format!("{}-{call}", self.process),
            arguments: self.pseudonyms.digest(&("arguments", Sorted(arguments))),
            approved_by: OnceLock::new(),
        }
    }

    /// Gives the file, unless it is one that is kept open.
    fn append(&self, line: &str) -> io::Result<Option<File>> {
        let mut is_torn = lock(&self.is_torn);
        let mut opened = None;
        let mut file = match &self.kept_open {
            Some(kept) => kept,
            None => opened.insert(append_to_private_file(&self.path)?),
        };
        // In one write, so that the lines of several processes do not mix.
        let text = format!("{}{line}\n", if *is_torn { "\n" } else { "" });
        *is_torn = file.write(text.as_bytes())? < text.len();
        if *is_torn { Err(ErrorKind::StorageFull.into()) } else { Ok(opened) }
    }
}

impl Entry {
    fn line(&self, outcome: &str, code: Option<&str>, elapsed: Duration) -> String {
        let line = Line {
            time: humantime::format_rfc3339_millis(SystemTime::now().max(SystemTime::UNIX_EPOCH))
                .to_string(),
            about: &self.about,
            outcome,
            code,
            approved_by: self.approved_by.get().copied(),
            arguments: &self.arguments,
            ms: elapsed.as_millis() as u64,
            call: &self.call,
            version: VERSION,
        };
        serde_json::to_string(&line).unwrap_or_default()
    }

    /// The line before a write. Once this has succeeded, it is on the disk.
    pub async fn write_start(&self, elapsed: Duration) -> io::Result<()> {
        let (log, line) = (self.log.clone(), self.line("started", None, elapsed));
        let write = move || log.append(&line)?.map_or(Ok(()), |file| file.sync_data());
        tokio::task::spawn_blocking(write).await?.inspect_err(report)
    }

    /// The call is over, so a failure can only be logged.
    pub fn write_end(&self, outcome: &str, code: Option<&str>, elapsed: Duration) {
        if let Err(error) = self.log.append(&self.line(outcome, code, elapsed)) {
            report(&error);
        }
    }
}

fn report(error: &io::Error) {
    log::write(Level::Error, format_args!("event=audit_log_failed kind={:?}", error.kind()));
}
