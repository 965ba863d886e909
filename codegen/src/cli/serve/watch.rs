//! `--watch`: hands each saved state of a spec to the running server.
//!
//! It compares the whole folder at short intervals. The system's change events would be lost for a
//! file that is saved by renaming, for a folder that is replaced, and on many mounted file systems.

use super::{Servable, prepare};
use crate::cli::terminal::note;
use crate::source::{Kind, is_hidden};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use toolcharter_common::text::one_line;
use toolcharter_runtime::support::served::Reloader;
use walkdir::WalkDir;

/// The folder must also stay unchanged for this long before it is read, since a save may take
/// several steps.
const INTERVAL: Duration = Duration::from_millis(100);
/// A large spec is looked at less often, so that looking takes this small a share of the time.
const PAUSE_PER_LOOK: u32 = 50;
/// As much as the main thread has, where the spec was first read.
const STACK_BYTES: usize = 8 << 20;

/// The state of every file in a spec, by its path within it. A resource may be any of them.
#[derive(Clone, PartialEq)]
pub struct Snapshot(BTreeMap<PathBuf, FileState>);

/// The default stands for what cannot be looked at, such as a broken link.
#[derive(Clone, Copy, Default, PartialEq)]
struct FileState {
    bytes: u64,
    modified: Option<SystemTime>,
    /// The inode's number and time of change, which differ even for a copy that keeps its dates.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl FileState {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            bytes: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl Snapshot {
    pub fn of(folder: &Path) -> Self {
        let mut files = BTreeMap::new();
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| !is_hidden(entry.path())) {
            let (path, metadata) = match entry {
                Ok(entry) => (entry.path().to_owned(), entry.metadata().ok()),
                Err(error) => (error.path().unwrap_or(folder).to_owned(), None),
            };
            if !metadata.as_ref().is_some_and(Metadata::is_dir) {
                let within = path.strip_prefix(folder).unwrap_or(&path);
                files.insert(
                    within.into(),
                    metadata.as_ref().map(FileState::of).unwrap_or_default(),
                );
            }
        }
        Self(files)
    }

    /// A file of definitions that has been emptied since `earlier`, as a save does first.
    fn emptied_since(&self, earlier: &Self) -> Option<&Path> {
        let is_emptied = |(path, state): &(&PathBuf, &FileState)| {
            let defines = Kind::of(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/")).is_some();
            let is_empty = state.bytes == 0 && state.modified.is_some();
            defines && is_empty && earlier.0.get(*path).is_some_and(|was| was.bytes > 0)
        };
        self.0.iter().find(is_emptied).map(|(path, _)| path.as_path())
    }
}

pub struct Watcher {
    folder: PathBuf,
    reloader: Reloader,
    /// The files of the spec that is being served.
    served: Snapshot,
    /// The warnings of that spec, which have been printed.
    warnings: Vec<String>,
    /// Why the files are not being served, as it was printed.
    problem: Option<String>,
}

impl Watcher {
    pub fn new(
        folder: PathBuf,
        served: Snapshot,
        warnings: Vec<String>,
        reloader: Reloader,
    ) -> Self {
        Self { folder, reloader, served, warnings, problem: None }
    }

    /// Watches on a thread of its own, for as long as the process runs.
    pub fn start(self) -> io::Result<()> {
        let thread = std::thread::Builder::new().name("watch".into()).stack_size(STACK_BYTES);
        thread.spawn(move || self.watch())?;
        Ok(())
    }

    fn watch(mut self) {
        let mut last_read = self.served.clone();
        let mut last_seen = self.served.clone();
        let mut pause = INTERVAL;
        loop {
            std::thread::sleep(pause);
            let began = Instant::now();
            let now = Snapshot::of(&self.folder);
            pause = INTERVAL.max(began.elapsed() * PAUSE_PER_LOOK);
            if now != last_seen {
                last_seen = now;
                pause = INTERVAL;
            } else if now != last_read {
                let prepared = self.prepare(&now);
                // What changed while it was being read is neither served nor reported.
                if Snapshot::of(&self.folder) == now {
                    let outcome = prepared.and_then(|servable| self.serve(servable, &now));
                    self.report(outcome);
                    last_read = now;
                }
            }
        }
    }

    fn prepare(&self, files: &Snapshot) -> Result<Servable, String> {
        match files.emptied_since(&self.served) {
            Some(path) => Err(format!(
                "error: {} is empty\n  = help: to remove its definitions, delete the file",
                one_line(&self.folder.join(path).to_string_lossy())
            )),
            None => prepare(&self.folder),
        }
    }

    fn serve(&mut self, servable: Servable, files: &Snapshot) -> Result<(), String> {
        let Servable { manifest, version, warnings } = servable;
        self.reloader.reload(manifest, version).map_err(|error| {
            let text = error.to_string();
            let lines: Vec<_> =
                text.lines().map(|line| format!("error: {}", one_line(line))).collect();
            lines.join("\n")
        })?;
        for warning in warnings.iter().filter(|warning| !self.warnings.contains(warning)) {
            note(warning);
        }
        self.warnings = warnings;
        self.served = files.clone();
        Ok(())
    }

    /// Says what is new: another problem, or the end of one.
    fn report(&mut self, outcome: Result<(), String>) {
        let problem = outcome.err();
        match &problem {
            _ if problem == self.problem => {}
            Some(problem) => note(&format!("{problem}\nThe last good spec is still being served.")),
            None => note("The spec is good again, and is being served."),
        }
        self.problem = problem;
    }
}
