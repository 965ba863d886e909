//! What all of a server's connections share.

use super::Edition;
use crate::call::{Announcer, Principal};
use crate::gate::Timekeeper;
use crate::signer::Signer;
use crate::util::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub struct Endpoint {
    current: Mutex<Arc<Edition>>,
    pub announcer: Announcer,
    /// Signs what travels through a client.
    pub signer: Signer,
    /// Times the calls of every edition.
    pub timekeeper: Arc<Timekeeper>,
    pub(super) lone_calls: LoneCalls,
    #[cfg(feature = "tasks")]
    pub(super) tasks: super::Tasks,
}

impl Endpoint {
    pub fn new(
        first: Edition,
        announcer: Announcer,
        signer: Signer,
        timekeeper: Arc<Timekeeper>,
        #[cfg(feature = "tasks")] tasks: super::Tasks,
    ) -> Self {
        let current = Mutex::new(Arc::new(first));
        Self {
            current,
            announcer,
            signer,
            timekeeper,
            lone_calls: LoneCalls::default(),
            #[cfg(feature = "tasks")]
            tasks,
        }
    }

    /// The last thing that a process does, once its calls have had their time.
    pub async fn close(&self) {
        #[cfg(feature = "tasks")]
        self.tasks.close(&self.edition()).await;
    }

    /// The edition for a request that arrives now.
    pub fn edition(&self) -> Arc<Edition> {
        lock(&self.current).clone()
    }

    pub fn replace_edition(&self, next: Edition) {
        *lock(&self.current) = Arc::new(next);
    }
}

/// How many calls each principal has in flight outside any session.
#[derive(Default)]
pub struct LoneCalls(Mutex<HashMap<Principal, usize>>);

impl LoneCalls {
    /// Counts one more, unless there are `most` already.
    pub fn enter(&self, principal: &Principal, most: usize) -> bool {
        let mut counts = lock(&self.0);
        let count = counts.entry(principal.clone()).or_default();
        let has_room = *count < most;
        if has_room {
            *count += 1;
        }
        has_room
    }

    pub fn leave(&self, principal: &Principal) {
        let mut counts = lock(&self.0);
        match counts.get_mut(principal) {
            Some(count @ 2..) => *count -= 1,
            _ => {
                counts.remove(principal);
            }
        }
    }
}
