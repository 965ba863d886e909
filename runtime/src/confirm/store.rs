//! Writes that wait for a yes outside the host, as files that `approve` can see.
//!
//! A file is named for a keyed digest of the call, and its age is its clock. Renaming approves it,
//! and removing redeems it: both are atomic, so of several processes exactly one wins.

use super::{Notice, Signer, VALIDITY};
use crate::platform::{create_private_file, create_private_folder, state_folder};
use crate::util::random_token;
use serde_json::Value;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const WAITING: &str = "waiting";
const APPROVED: &str = "approved";

#[derive(Clone)]
pub struct Store {
    server: String,
    most: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Waiting,
    Approved,
    /// Denied, used, expired, or never asked.
    Gone,
}

fn is_fresh(path: &Path) -> bool {
    let age = |modified: SystemTime| modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
    fs::metadata(path)
        .and_then(|metadata| metadata.modified())
        .is_ok_and(|modified| age(modified) < VALIDITY)
}

/// Whether the file was there to act on.
fn found(outcome: io::Result<()>) -> io::Result<bool> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        other => other.map(|()| true),
    }
}

impl Store {
    pub fn new(server: &str, most: usize) -> Self {
        Self { server: server.into(), most }
    }

    /// Enough of an id for a person to type.
    pub fn short(id: &str) -> &str {
        id.get(..8).unwrap_or(id)
    }

    fn folder(&self) -> io::Result<PathBuf> {
        Ok(state_folder(&self.server)?.join("confirmations"))
    }

    fn path(&self, id: &str, state: &str) -> io::Result<PathBuf> {
        Ok(self.folder()?.join(format!("{id}.{state}")))
    }

    /// Writes a file that appears whole, unless it exists.
    fn create(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let draft = self.path(&random_token()?, "draft")?;
        let written = create_private_file(&draft)?
            .write_all(contents)
            .and_then(|()| fs::hard_link(&draft, path));
        fs::remove_file(&draft)?;
        written.or_else(
            |error| if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(error) },
        )
    }

    /// The id of a call. It is keyed, so it tells the model that sees it nothing of any secret.
    pub fn identify(&self, covered: &Value) -> io::Result<String> {
        create_private_folder(&self.folder()?)?;
        let key = self.folder()?.join("key");
        if !key.exists() {
            self.create(&key, (random_token()? + &random_token()?).as_bytes())?;
        }
        Ok(Signer::new(&fs::read(key)?).digest(covered))
    }

    /// The ids that wait, oldest first. What has expired is removed on the way.
    fn sweep(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(self.folder()?) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut waiting = Vec::new();
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            match name.split_once('.') {
                Some(_) if !is_fresh(&entry.path()) => drop(fs::remove_file(entry.path())),
                Some((id, WAITING)) => {
                    waiting.push((entry.metadata().and_then(|m| m.modified()).ok(), id.to_owned()))
                }
                _ => {}
            }
        }
        waiting.sort();
        Ok(waiting.into_iter().map(|(_, id)| id).collect())
    }

    /// Records that a call waits. `false` where too many do.
    pub fn ask(&self, id: &str, notice: &Notice) -> io::Result<bool> {
        if self.standing(id) != Standing::Gone {
            return Ok(true);
        }
        let has_room = self.sweep()?.len() < self.most;
        if has_room {
            self.create(&self.path(id, WAITING)?, &serde_json::to_vec(notice)?)?;
        }
        Ok(has_room)
    }

    pub fn waiting(&self) -> io::Result<Vec<(String, Notice)>> {
        Ok(self
            .sweep()?
            .into_iter()
            .filter_map(|id| self.notice(&id).map(|notice| (id, notice)))
            .collect())
    }

    pub fn notice(&self, id: &str) -> Option<Notice> {
        let path = self.path(id, WAITING).ok().filter(|path| is_fresh(path))?;
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    pub fn standing(&self, id: &str) -> Standing {
        let states = [(WAITING, Standing::Waiting), (APPROVED, Standing::Approved)];
        let current = states
            .into_iter()
            .find(|(state, _)| self.path(id, state).is_ok_and(|path| is_fresh(&path)));
        current.map_or(Standing::Gone, |(_, standing)| standing)
    }

    /// Records the person's answer. `false` where the call no longer waits.
    pub fn decide(&self, id: &str, yes: bool) -> io::Result<bool> {
        let waiting = self.path(id, WAITING)?;
        if !yes || !is_fresh(&waiting) {
            return Ok(found(fs::remove_file(waiting))? && !yes);
        }
        // The ten minutes start again with the yes.
        let restarted = fs::File::options()
            .write(true)
            .open(&waiting)
            .and_then(|file| file.set_modified(SystemTime::now()));
        found(restarted.and_then(|()| fs::rename(&waiting, self.path(id, APPROVED)?)))
    }

    /// Whether a yes was there. Afterwards it is not.
    pub fn redeem(&self, id: &str) -> io::Result<bool> {
        let approved = self.path(id, APPROVED)?;
        let was_fresh = is_fresh(&approved);
        Ok(was_fresh && found(fs::remove_file(approved))?)
    }
}
