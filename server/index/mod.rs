//! The index, kept in memory and brought up to date by every call.

pub mod definitions;
mod document;
mod graph;
mod imports;
pub mod terms;

pub use document::Document;

use crate::files::{self, Root, Skip, Stamp};
use crate::git::History;
use crate::work::{Cancelled, Watcher};
use graph::Graph;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ScopedJoinHandle};
use std::time::SystemTime;
use terms::Splitter;

const FILES_A_REPORT: usize = 128;
const MOST_THREADS: usize = 8;

struct Entry {
    /// `None` for a file so fresh that it must be read again.
    stamp: Option<Stamp>,
    content: Result<Arc<Document>, Skip>,
}

#[derive(Default)]
pub struct Index {
    entries: FxHashMap<String, Entry>,
    /// Sorted by path.
    pub documents: Vec<Arc<Document>>,
    pub skipped: Vec<(String, Skip)>,
    pub graph: Graph,
    pub history: History,
}

impl Index {
    /// Reads the files that have changed, and with `with_git` the history if `HEAD` has moved.
    pub fn refresh(
        &mut self,
        root: &Root,
        with_git: bool,
        watcher: &dyn Watcher,
    ) -> Result<(), Cancelled> {
        let mut history = std::mem::take(&mut self.history);
        let outcome = thread::scope(|scope| {
            let git = with_git.then(|| scope.spawn(|| history.refresh(root, watcher)));
            self.refresh_files(root, watcher).and(git.map_or(Ok(()), finish))
        });
        self.history = history;
        outcome
    }

    fn refresh_files(&mut self, root: &Root, watcher: &dyn Watcher) -> Result<(), Cancelled> {
        let began = SystemTime::now();
        let listing = files::walk(root, watcher)?;
        let is_current = |path: &str, stamp| {
            self.entries.get(path).is_some_and(|entry| entry.stamp == Some(stamp))
        };
        let stale: Vec<_> =
            listing.files.iter().filter(|(path, stamp)| !is_current(path, *stamp)).collect();
        // What was read before a cancellation is kept, so a huge folder gets done over several calls.
        self.entries.extend(read_all(root, &stale, began, watcher));
        watcher.check()?;

        if self.entries.len() > listing.files.len() {
            self.entries.retain(|path, _| {
                listing.files.binary_search_by(|(listed, _)| listed.cmp(path)).is_ok()
            });
        }
        self.skipped = listing.skipped;
        let mut documents = Vec::with_capacity(listing.files.len());
        for (path, _) in listing.files {
            match &self.entries[&path].content {
                Ok(document) => documents.push(document.clone()),
                Err(reason) => self.skipped.push((path, *reason)),
            }
        }
        if !documents.iter().map(Arc::as_ptr).eq(self.documents.iter().map(Arc::as_ptr)) {
            self.graph = Graph::new(&documents);
            self.documents = documents;
        }
        Ok(())
    }

    pub fn document(&self, path: &str) -> Option<&Document> {
        self.entries.get(path)?.content.as_deref().ok()
    }
}

fn finish<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn read_all(
    root: &Root,
    files: &[&(String, Stamp)],
    began: SystemTime,
    watcher: &dyn Watcher,
) -> Vec<(String, Entry)> {
    let next = AtomicUsize::new(0);
    let read_some = || {
        let (mut splitter, mut entries) = (Splitter::default(), Vec::new());
        while watcher.check().is_ok() {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let Some((path, stamp)) = files.get(position) else { break };
            if position.is_multiple_of(FILES_A_REPORT) {
                watcher.report(position, files.len());
            }
            let content =
                root.read(path).map(|text| Arc::new(Document::new(path, &text, &mut splitter)));
            // A failure to read may pass without the file changing.
            let lasts = stamp.is_settled(began) && !matches!(content, Err(Skip::Unreadable));
            entries.push((path.clone(), Entry { stamp: lasts.then_some(*stamp), content }));
        }
        entries
    };
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = if files.len() < FILES_A_REPORT { 1 } else { cores().min(MOST_THREADS) };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(read_some)).collect();
        read_some().into_iter().chain(others.into_iter().flat_map(finish)).collect()
    })
}
