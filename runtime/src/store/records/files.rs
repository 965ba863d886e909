//! Records as files that only the user can read.
//!
//! A file starts with a line that holds its expiry, in milliseconds since 1970. It appears whole,
//! by a rename, so reading needs no lock. Whoever changes the folder holds the lock on one file.

use super::{Name, Records};
use crate::platform::{create_private_file, create_private_folder, state_folder};
use crate::store::Stored;
use crate::store::folder::if_found;
use crate::util::{lock, unix_milliseconds};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// It ends with the version of the files' format.
const FOLDER: &str = "toolcharter-records-1";
const LOCK_FILE: &str = "lock";
const DRAFT_FILE: &str = "draft";
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60);

pub struct Files {
    /// Or why there is none. A server that never uses it must start all the same.
    folder: Result<PathBuf, String>,
    last_sweep: Mutex<Option<Instant>>,
}

impl Files {
    pub fn of_server(server: &str) -> Self {
        Self::at(state_folder(server).map(|own| own.join(FOLDER)).map_err(|why| why.to_string()))
    }

    pub(super) fn at(folder: Result<PathBuf, String>) -> Self {
        Self { folder, last_sweep: Mutex::default() }
    }

    /// Runs `action` on the record's path, off the async threads, since it may wait for the disk.
    fn at_path<T: Send + 'static>(
        &self,
        name: &Name,
        action: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Stored<'static, T> {
        let (folder, name, sweeps) = (self.folder.clone(), name.0.clone(), self.is_sweep_due());
        Box::pin(async move {
            let folder = folder.map_err(io::Error::other)?;
            let work = tokio::task::spawn_blocking(move || {
                if sweeps {
                    // What cannot be removed does no harm, since it counts as gone.
                    let _ = sweep(&folder);
                }
                action(&folder.join(name))
            });
            Ok(work.await.map_err(io::Error::other)??)
        })
    }

    fn is_sweep_due(&self) -> bool {
        let mut last = lock(&self.last_sweep);
        let is_due = last.is_none_or(|last| last.elapsed() >= BETWEEN_SWEEPS);
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}

/// The file of a record that is there and has not expired, after its first line.
fn open(path: &Path) -> io::Result<Option<BufReader<File>>> {
    let Some(mut file) = if_found(File::open(path))?.map(BufReader::new) else { return Ok(None) };
    let mut line = Vec::new();
    file.read_until(b'\n', &mut line)?;
    let expiry = str::from_utf8(&line).ok().and_then(|line| line.trim_end().parse::<u64>().ok());
    Ok(expiry.filter(|expiry| *expiry > unix_milliseconds()).map(|_| file))
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let Some(mut file) = open(path)? else { return Ok(None) };
    let mut value = Vec::new();
    file.read_to_end(&mut value)?;
    Ok(Some(value))
}

/// Holds the lock on the folder of `path` until it is dropped.
struct Changing<'a> {
    path: &'a Path,
    _lock: File,
}

impl<'a> Changing<'a> {
    fn begin(path: &'a Path) -> io::Result<Self> {
        create_private_folder(path.parent().unwrap_or(path))?;
        let lock = File::create(path.with_file_name(LOCK_FILE))?;
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }

    /// It is on the disk afterwards, also if the power fails.
    fn write(&self, value: &[u8], lifetime: Duration) -> io::Result<()> {
        let draft = self.path.with_file_name(DRAFT_FILE);
        if_found(fs::remove_file(&draft))?;
        let mut file = create_private_file(&draft)?;
        writeln!(file, "{}", u128::from(unix_milliseconds()) + lifetime.as_millis())?;
        file.write_all(value)?;
        file.sync_all()?;
        fs::rename(draft, self.path)?;
        // Windows cannot open a folder, and commits a rename by itself.
        File::open(self.path.parent().unwrap_or(self.path)).map_or(Ok(()), |own| own.sync_all())
    }
}

fn sweep(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if !path.ends_with(LOCK_FILE) && open(&path)?.is_none() {
            let _changing = Changing::begin(&path)?;
            // Another process may have set it anew.
            if open(&path)?.is_none() {
                if_found(fs::remove_file(&path))?;
            }
        }
    }
    Ok(())
}

impl Records for Files {
    fn get<'a>(&'a self, name: &'a Name) -> Stored<'a, Option<Vec<u8>>> {
        self.at_path(name, read)
    }

    fn set<'a>(&'a self, name: &'a Name, value: Vec<u8>, lifetime: Duration) -> Stored<'a, ()> {
        self.at_path(name, move |path| Changing::begin(path)?.write(&value, lifetime))
    }

    fn settle<'a>(
        &'a self,
        name: &'a Name,
        value: Vec<u8>,
        lifetime: Duration,
    ) -> Stored<'a, Vec<u8>> {
        self.at_path(name, move |path| {
            let changing = Changing::begin(path)?;
            match read(path)? {
                Some(first) => Ok(first),
                None => changing.write(&value, lifetime).map(|()| value),
            }
        })
    }

    fn take<'a>(&'a self, name: &'a Name) -> Stored<'a, Option<Vec<u8>>> {
        self.at_path(name, |path| {
            let _changing = Changing::begin(path)?;
            let value = read(path)?;
            if_found(fs::remove_file(path))?;
            Ok(value)
        })
    }
}
