//! What outlives a call: entries that expire, each of which can be taken only once.
//!
//! [`Store`] holds the rules on how much is kept. A [`Backend`] only keeps it: in memory, in the
//! state folder where other processes see it, or in Redis where replicas do.

mod folder;
mod key;
#[cfg(feature = "redis")]
mod link;
mod memory;
#[cfg(feature = "_records")]
pub mod records;
#[cfg(feature = "redis")]
mod redis;
#[cfg(test)]
mod tests;

pub use folder::Folder;
pub use key::{Key, Status};
pub use memory::Memory;

use crate::call::Denial;
use crate::log::{self, Level};
use crate::signer::{Signer, shared_key};
use crate::util::{BoxFuture, variable};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use toolcharter_common::codes::BuiltIn;

pub const REDIS_URL: &str = "TOOLCHARTER_REDIS_URL";
#[cfg(not(feature = "redis"))]
const NO_REDIS: &str = "TOOLCHARTER_REDIS_URL: this server was built without the `redis` feature of toolcharter-runtime";

/// The most bytes that a store's unanswered entries take.
pub const MOST_BYTES: usize = 64 << 20;

/// A key that outlasts the process: the one that replicas share, or else the state folder's.
pub fn lasting_signer(server: &str) -> std::io::Result<Signer> {
    let of_folder = || Folder::of_server(server).secret();
    Ok(Signer::new(&shared_key().map_or_else(of_folder, |key| Ok(key.into_bytes()))?))
}

pub type Stored<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

/// Keeps each entry for [`VALIDITY`](crate::call::VALIDITY). Every method is atomic, so of several
/// processes that take or rename one entry, exactly one succeeds.
pub trait Backend: Send + Sync {
    /// Does nothing if the key is taken.
    fn insert<'a>(&'a self, key: &'a Key, value: &'a [u8]) -> Stored<'a, ()>;
    fn contains<'a>(&'a self, key: &'a Key) -> Stored<'a, bool>;
    fn get<'a>(&'a self, key: &'a Key) -> Stored<'a, Option<Vec<u8>>>;
    /// Removes an entry. Returns whether it was there.
    fn take<'a>(&'a self, key: &'a Key) -> Stored<'a, bool>;
    /// Moves an entry and restarts its time; the keys may be equal. Returns whether it was there.
    fn rename<'a>(&'a self, from: &'a Key, to: &'a Key) -> Stored<'a, bool>;
    /// Every entry, oldest first.
    fn list(&self) -> Stored<'_, Vec<Entry>>;
}

pub struct Entry {
    pub key: Key,
    pub bytes: usize,
}

#[derive(Debug)]
pub enum StoreError {
    Folder(std::io::Error),
    #[cfg(feature = "redis")]
    RedisUnreachable,
    /// One entry alone is past [`MOST_BYTES`].
    TooLarge,
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Folder(error)
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(error) => error.fmt(f),
            #[cfg(feature = "redis")]
            Self::RedisUnreachable => f.write_str("Redis does not answer"),
            Self::TooLarge => f.write_str("the entry is too large"),
        }
    }
}

impl std::error::Error for StoreError {}

#[cfg(feature = "_records")]
impl StoreError {
    /// Where it cannot be said that nothing was changed, as after an earlier step or of a task.
    pub fn of_a_lookup(self) -> Denial {
        Denial::internal(format_args!("event=store_failed"))
            .with(format!("It cannot use its store ({self}). Try again later."))
    }
}

impl From<StoreError> for Denial {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Folder(error) => {
                let kind = error.kind();
                Self::internal(format_args!("event=confirmation_store_failed kind={kind:?}")).with(
                    format!(
                        "It cannot use its state folder ({kind}), \
                         so it changed nothing."
                    ),
                )
            }
            #[cfg(feature = "redis")]
            StoreError::RedisUnreachable => Self::internal(format_args!("event=redis_unreachable"))
                .with("Its store (Redis) is down, so it changed nothing."),
            StoreError::TooLarge => Self::built_in(BuiltIn::NotPermitted).with(format!(
                "The writes that wait for a yes may take {MOST_BYTES} bytes in all, and this one \
                 is larger. Nothing was changed."
            )),
        }
    }
}

/// A backend with limits that no caller can use up for the others. Clones share it.
#[derive(Clone)]
pub struct Store {
    backend: Arc<dyn Backend>,
    most_entries: usize,
    most_bytes: usize,
}

impl Store {
    pub fn new(backend: impl Backend + 'static, most_entries: usize) -> Self {
        Self { backend: Arc::new(backend), most_entries, most_bytes: MOST_BYTES }
    }

    /// `None` where the server has no Redis.
    #[cfg_attr(not(feature = "redis"), expect(unused_variables))]
    pub fn in_redis(
        server: &str,
        space: &str,
        most_entries: usize,
    ) -> Result<Option<Self>, String> {
        let Some(url) = variable(REDIS_URL) else { return Ok(None) };
        #[cfg(feature = "redis")]
        return Ok(Some(Self::new(redis::Redis::new(&url, server, space)?, most_entries)));
        #[cfg(not(feature = "redis"))]
        Err(NO_REDIS.into())
    }

    pub fn most_entries(&self) -> usize {
        self.most_entries
    }

    /// Adds an entry. Past a limit, the owner who holds the most loses their oldest.
    pub async fn put(&self, key: &Key, value: &[u8]) -> Result<(), StoreError> {
        if value.len() > self.most_bytes {
            return Err(StoreError::TooLarge);
        }
        // Room is made afterwards, so that puts at the same time need no lock to end within limits.
        self.backend.insert(key, value).await?;
        let mut entries = self.unanswered().await?;
        while let Some(index) = self.next_to_evict(&entries, key) {
            self.backend.take(&entries.remove(index).key).await?;
            log::write(Level::Info, format_args!("event=waiting_write_evicted"));
        }
        Ok(())
    }

    pub async fn contains(&self, key: &Key) -> Result<bool, StoreError> {
        self.backend.contains(key).await
    }

    pub async fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, StoreError> {
        self.backend.get(key).await
    }

    /// Removes an entry. Returns whether it was there, which is true for one caller only.
    pub async fn take(&self, key: &Key) -> Result<bool, StoreError> {
        self.backend.take(key).await
    }

    /// Moves an entry and restarts its time. Returns whether it was there.
    pub async fn rename(&self, from: &Key, to: &Key) -> Result<bool, StoreError> {
        self.backend.rename(from, to).await
    }

    /// Restarts an entry's time. Returns whether it was there.
    pub async fn refresh(&self, key: &Key) -> Result<bool, StoreError> {
        self.backend.rename(key, key).await
    }

    /// The entries that count towards the limits, oldest first. Approved ones are exempt, since
    /// only a person can add them.
    pub async fn unanswered(&self) -> Result<Vec<Entry>, StoreError> {
        let mut entries = self.backend.list().await?;
        entries.retain(|entry| matches!(entry.key.status, Status::Asked | Status::Waiting));
        Ok(entries)
    }

    /// The index of the entry that has to go, if a limit is passed. It is never `newcomer`.
    fn next_to_evict(&self, entries: &[Entry], newcomer: &Key) -> Option<usize> {
        let total_bytes: usize = entries.iter().map(|entry| entry.bytes).sum();
        let is_too_large = total_bytes > self.most_bytes;
        if !is_too_large && entries.len() <= self.most_entries {
            return None;
        }
        let mut held_by_owner: HashMap<&str, usize> = HashMap::new();
        for entry in entries {
            *held_by_owner.entry(&entry.key.owner).or_default() +=
                if is_too_large { entry.bytes } else { 1 };
        }
        // Where bytes are short, small entries go last: evicting them would free next to nothing.
        let frees_enough =
            |entry: &Entry| !is_too_large || entry.bytes >= total_bytes / entries.len();
        let candidates = entries.iter().enumerate().filter(|(_, entry)| entry.key != *newcomer);
        let chosen = candidates.max_by_key(|(index, entry)| {
            (held_by_owner[&*entry.key.owner], frees_enough(entry), std::cmp::Reverse(*index))
        });
        chosen.map(|(index, _)| index)
    }
}
