//! What all of a server's connections share.

use super::Edition;
use crate::call::Announcer;
use crate::gate::Timekeeper;
use crate::signer::Signer;
use crate::util::lock;
use std::sync::{Arc, Mutex};

pub struct Endpoint {
    current: Mutex<Arc<Edition>>,
    pub announcer: Announcer,
    /// Signs what travels through a client.
    pub signer: Signer,
    /// Times the calls of every edition.
    pub timekeeper: Arc<Timekeeper>,
    /// Set where callers have tokens of their own.
    #[cfg(feature = "oauth")]
    pub resource_server: Option<Arc<crate::oauth::ResourceServer>>,
    /// Those that count for a caller, and not only for one connection.
    #[cfg(feature = "http")]
    pub(super) calls_in_flight: crate::call::Shares,
    #[cfg(feature = "tasks")]
    pub(super) tasks: super::Tasks,
}

impl Endpoint {
    pub fn new(
        first: Edition,
        announcer: Announcer,
        signer: Signer,
        timekeeper: Arc<Timekeeper>,
        #[cfg(feature = "oauth")] resource_server: Option<Arc<crate::oauth::ResourceServer>>,
        #[cfg(feature = "tasks")] tasks: super::Tasks,
    ) -> Self {
        let current = Mutex::new(Arc::new(first));
        Self {
            current,
            announcer,
            signer,
            timekeeper,
            #[cfg(feature = "oauth")]
            resource_server,
            #[cfg(feature = "http")]
            calls_in_flight: Default::default(),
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
