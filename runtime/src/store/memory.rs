//! Entries that only this process sees.

use super::{Backend, Entry, Key, Stored};
use crate::call::VALIDITY;
use crate::util::lock;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Instant;

/// Oldest first.
#[derive(Default)]
pub struct Memory(Mutex<VecDeque<Kept>>);

struct Kept {
    key: Key,
    value: Vec<u8>,
    since: Instant,
}

impl Memory {
    /// Runs `action` on the entries that have not expired.
    fn with_entries<T: Send + 'static>(
        &self,
        action: impl FnOnce(&mut VecDeque<Kept>) -> T,
    ) -> Stored<'static, T> {
        let mut entries = lock(&self.0);
        while entries.front().is_some_and(|oldest| oldest.since.elapsed() >= VALIDITY) {
            entries.pop_front();
        }
        Box::pin(std::future::ready(Ok(action(&mut entries))))
    }
}

fn position(entries: &VecDeque<Kept>, key: &Key) -> Option<usize> {
    entries.iter().position(|entry| entry.key == *key)
}

fn remove(entries: &mut VecDeque<Kept>, key: &Key) -> Option<Kept> {
    entries.remove(position(entries, key)?)
}

impl Backend for Memory {
    fn insert<'a>(&'a self, key: &'a Key, value: &'a [u8]) -> Stored<'a, ()> {
        self.with_entries(|entries| {
            if position(entries, key).is_none() {
                let since = Instant::now();
                entries.push_back(Kept { key: key.clone(), value: value.into(), since });
            }
        })
    }

    fn contains<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        self.with_entries(|entries| position(entries, key).is_some())
    }

    fn get<'a>(&'a self, key: &'a Key) -> Stored<'a, Option<Vec<u8>>> {
        self.with_entries(|entries| Some(entries[position(entries, key)?].value.clone()))
    }

    fn take<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        self.with_entries(|entries| remove(entries, key).is_some())
    }

    fn rename<'a>(&'a self, from: &'a Key, to: &'a Key) -> Stored<'a, bool> {
        self.with_entries(|entries| {
            let Some(Kept { value, .. }) = remove(entries, from) else { return false };
            remove(entries, to);
            entries.push_back(Kept { key: to.clone(), value, since: Instant::now() });
            true
        })
    }

    fn list(&self) -> Stored<'_, Vec<Entry>> {
        let describe = |kept: &Kept| Entry { key: kept.key.clone(), bytes: kept.value.len() };
        self.with_entries(|entries| entries.iter().map(describe).collect())
    }
}
