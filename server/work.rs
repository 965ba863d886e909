//! How long work reports progress and learns that nobody waits for it.

use toolcharter_runtime::Context;

/// The call was cancelled, or timed out.
#[derive(Debug)]
pub struct Cancelled;

pub trait Watcher: Sync {
    fn check(&self) -> Result<(), Cancelled>;
    fn report(&self, files_read: usize, files_to_read: usize);
}

impl Watcher for Context {
    fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    fn report(&self, files_read: usize, files_to_read: usize) {
        self.progress(files_read as f64, Some(files_to_read as f64), Some("Reading files"));
    }
}
