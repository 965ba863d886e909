//! Entries as files that only the user can read, where every process of that user sees them.
//!
//! A file is named for its key, and its modification time is its clock. Linking, renaming and
//! removing a file are atomic, so no lock is needed.

use super::{Backend, Entry, Key, Stored};
use crate::call::VALIDITY;
use crate::platform::{create_private_file, create_private_folder, state_folder};
use crate::util::random_token;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The file that holds [`Folder::secret`].
const SECRET_FILE: &str = "key";
const SECRET_BYTES: usize = 64;

/// The folder, or why there is none. A server that never uses it must start all the same.
#[derive(Clone)]
pub struct Folder(Result<PathBuf, String>);

impl Folder {
    pub fn of_server(server: &str) -> Self {
        Self::named(server, "confirmations")
    }

    pub fn named(server: &str, name: &str) -> Self {
        let folder = state_folder(server).map(|folder| folder.join(name));
        Self(folder.map_err(|error| error.to_string()))
    }

    #[cfg(test)]
    pub fn at(path: &Path) -> Self {
        Self(Ok(path.into()))
    }

    fn root(&self) -> io::Result<&Path> {
        self.0.as_deref().map_err(|reason| io::Error::other(reason.clone()))
    }

    fn path(&self, key: &Key) -> io::Result<PathBuf> {
        Ok(self.root()?.join(key.to_string()))
    }

    pub fn has_secret(&self) -> bool {
        self.root().is_ok_and(|root| root.join(SECRET_FILE).exists())
    }

    /// A random secret that the folder's processes share. The first to ask makes it.
    pub fn secret(&self) -> io::Result<Vec<u8>> {
        let path = self.root()?.join(SECRET_FILE);
        match if_found(fs::read(&path))? {
            Some(secret) if secret.len() >= SECRET_BYTES => return Ok(secret),
            // A crash or a full disk has cut it short.
            Some(_) => fs::remove_file(&path)?,
            None => {}
        }
        self.create(&path, (random_token()? + &random_token()?).as_bytes())?;
        fs::read(path)
    }

    /// Writes a file that appears whole, unless it exists.
    fn create(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        create_private_folder(self.root()?)?;
        let draft = self.root()?.join(format!("{}.draft", random_token()?));
        let written = create_private_file(&draft)?.write_all(contents);
        let linked = written.and_then(|()| fs::hard_link(&draft, path));
        fs::remove_file(&draft)?;
        match linked {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
            other => other,
        }
    }

    /// The path of an entry that is there and has not expired.
    fn live_path(&self, key: &Key) -> io::Result<Option<PathBuf>> {
        let path = self.path(key)?;
        let is_live = if_found(fs::metadata(&path))?.is_some_and(|metadata| is_fresh(&metadata));
        Ok(is_live.then_some(path))
    }

    /// Removes what has expired on the way, drafts that a crash left behind too.
    fn entries(&self) -> io::Result<Vec<Entry>> {
        let Some(files) = if_found(fs::read_dir(self.root()?))? else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        for file in files {
            let file = file?;
            let name = file.file_name().to_string_lossy().into_owned();
            let Some(metadata) = if_found(file.metadata())? else { continue };
            if name != SECRET_FILE && !is_fresh(&metadata) {
                // What cannot be removed does no harm, since it counts as gone.
                let _ = fs::remove_file(file.path());
            } else if let Some(key) = Key::parse(&name) {
                entries.push((metadata.modified()?, Entry { key, bytes: metadata.len() as usize }));
            }
        }
        entries.sort_by_key(|(modified, _)| *modified);
        Ok(entries.into_iter().map(|(_, entry)| entry).collect())
    }
}

/// A time far in the future is not fresh either: the clock was set back since.
fn is_fresh(metadata: &Metadata) -> bool {
    let age = |modified: SystemTime| modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
    metadata.modified().is_ok_and(|modified| age(modified) < VALIDITY)
}

/// `None` where the file is not there, as when another process was quicker.
pub(super) fn if_found<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

impl Backend for Folder {
    fn insert<'a>(&'a self, key: &'a Key, value: &'a [u8]) -> Stored<'a, ()> {
        Box::pin(async move {
            let path = self.path(key)?;
            if if_found(fs::metadata(&path))?.is_some_and(|metadata| !is_fresh(&metadata)) {
                if_found(fs::remove_file(&path))?;
            }
            Ok(self.create(&path, value)?)
        })
    }

    fn contains<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        Box::pin(async move { Ok(self.live_path(key)?.is_some()) })
    }

    fn get<'a>(&'a self, key: &'a Key) -> Stored<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            let Some(path) = self.live_path(key)? else { return Ok(None) };
            Ok(if_found(fs::read(path))?)
        })
    }

    fn take<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        Box::pin(async move {
            let Some(path) = self.live_path(key)? else { return Ok(false) };
            Ok(if_found(fs::remove_file(path))?.is_some())
        })
    }

    fn rename<'a>(&'a self, from: &'a Key, to: &'a Key) -> Stored<'a, bool> {
        Box::pin(async move {
            let Some(from) = self.live_path(from)? else { return Ok(false) };
            let to = self.path(to)?;
            let renamed = File::options()
                .write(true)
                .open(&from)
                .and_then(|file| file.set_modified(SystemTime::now()))
                .and_then(|()| fs::rename(&from, to));
            Ok(if_found(renamed)?.is_some())
        })
    }

    fn list(&self) -> Stored<'_, Vec<Entry>> {
        Box::pin(async move { Ok(self.entries()?) })
    }
}
