//! How much each caller holds of something that all of them need.

use super::Principal;
use crate::util::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Clones share the counts. A caller who holds nothing takes no room.
#[derive(Clone, Default)]
pub struct Shares(Arc<Mutex<HashMap<Principal, usize>>>);

/// Counts for its holder until it is dropped.
pub struct Share {
    shares: Shares,
    holder: Principal,
    amount: usize,
}

impl Shares {
    /// One more, unless `holder` has `most` already.
    pub fn take(&self, holder: &Principal, most: usize) -> Option<Share> {
        let mut held = lock(&self.0);
        let total = held.get(holder).unwrap_or(&0) + 1;
        (total <= most).then(|| {
            held.insert(holder.clone(), total);
            Share { shares: self.clone(), holder: holder.clone(), amount: 1 }
        })
    }

    /// An empty one, to [grow](Share::grow).
    pub fn open(&self, holder: &Principal) -> Share {
        Share { shares: self.clone(), holder: holder.clone(), amount: 0 }
    }

    pub fn held_by(&self, holder: &Principal) -> usize {
        lock(&self.0).get(holder).copied().unwrap_or(0)
    }

    /// Who holds the most, and how much.
    pub fn largest(&self) -> Option<(Principal, usize)> {
        let held = lock(&self.0);
        let (holder, amount) = held.iter().max_by_key(|(_, amount)| **amount)?;
        Some((holder.clone(), *amount))
    }
}

impl Share {
    /// Adds to it, and returns all that its holder has then.
    pub fn grow(&mut self, amount: usize) -> usize {
        self.amount += amount;
        let mut held = lock(&self.shares.0);
        let total = held.entry(self.holder.clone()).or_default();
        *total += amount;
        *total
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut held = lock(&self.shares.0);
        match held.get_mut(&self.holder) {
            Some(total) if *total > self.amount => *total -= self.amount,
            _ => {
                held.remove(&self.holder);
            }
        }
    }
}
