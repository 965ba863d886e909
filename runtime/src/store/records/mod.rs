//! Values with a lifetime of their own, which outlast the process. Unlike a waiting write, none is
//! dropped to make room, so whoever adds them must bound them.

mod files;
#[cfg(feature = "redis")]
mod keys;

use super::{REDIS_URL, Stored};
use crate::util::{StartError, variable};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use std::time::Duration;
use toolcharter_common::text::hex;

/// Every method is atomic.
pub trait Records: Send + Sync {
    fn get<'a>(&'a self, name: &'a Name) -> Stored<'a, Option<Vec<u8>>>;
    fn set<'a>(&'a self, name: &'a Name, value: Vec<u8>, lifetime: Duration) -> Stored<'a, ()>;
    /// Sets a record unless it is there, and gives the value that stands: the first one's.
    fn settle<'a>(
        &'a self,
        name: &'a Name,
        value: Vec<u8>,
        lifetime: Duration,
    ) -> Stored<'a, Vec<u8>>;
    /// Gives the value to one caller only.
    fn take<'a>(&'a self, name: &'a Name) -> Stored<'a, Option<Vec<u8>>>;
}

/// A digest, so that a caller's text never reaches a path, and the store does not hold the secret
/// that finds a record.
pub struct Name(String);

impl Name {
    pub fn of(parts: &impl Serialize) -> Self {
        Self(hex(&Sha256::digest(serde_json::to_vec(parts).unwrap_or_default())))
    }
}

/// In Redis where the server has one, and otherwise in its state folder. Nothing is touched yet.
pub fn open(server: &str) -> Result<Arc<dyn Records>, StartError> {
    match variable(REDIS_URL) {
        #[cfg(feature = "redis")]
        Some(url) => Ok(Arc::new(keys::Keys::new(super::link::Link::new(&url)?, server))),
        #[cfg(not(feature = "redis"))]
        Some(_) => Err(super::NO_REDIS.into()),
        None => Ok(Arc::new(files::Files::of_server(server))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::threads::runtime;

    const LONG: Duration = Duration::from_secs(60);

    fn keeps_the_contract(records: impl Records + 'static) {
        let records = Arc::new(records);
        runtime().unwrap().block_on(async {
            let (name, brief) = (Name::of(&"kept"), Name::of(&"brief"));
            assert_eq!(records.get(&name).await.unwrap(), None);
            assert_eq!(records.take(&name).await.unwrap(), None);

            let racers = (0..8).map(|racer| {
                let records = records.clone();
                tokio::spawn(
                    async move { records.settle(&Name::of(&"kept"), vec![racer], LONG).await },
                )
            });
            for racer in Vec::from_iter(racers) {
                let stands = racer.await.unwrap().unwrap();
                assert_eq!(records.get(&name).await.unwrap(), Some(stands));
            }

            records.set(&name, b"two\nlines".into(), LONG).await.unwrap();
            assert_eq!(records.take(&name).await.unwrap().unwrap(), b"two\nlines");
            assert_eq!(records.get(&name).await.unwrap(), None);

            records.set(&brief, b"old".into(), Duration::from_millis(1)).await.unwrap();
            tokio::time::sleep(Duration::from_millis(10)).await;
            assert_eq!(records.get(&brief).await.unwrap(), None);
            assert_eq!(records.settle(&brief, b"new".into(), LONG).await.unwrap(), b"new");
        });
    }

    #[test]
    fn files_keep_the_contract() {
        let parent = tempfile::tempdir().unwrap();
        keeps_the_contract(files::Files::at(Ok(parent.path().join("not yet there"))));
    }

    #[cfg(feature = "redis")]
    #[test]
    #[ignore = "needs a Redis server at TOOLCHARTER_REDIS_URL"]
    fn redis_keeps_the_contract() {
        let link = crate::store::link::Link::new(&variable(REDIS_URL).unwrap()).unwrap();
        keeps_the_contract(keys::Keys::new(link, "contract-test"));
    }
}
