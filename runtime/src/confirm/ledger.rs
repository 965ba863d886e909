//! The questions that were put through a host and not yet answered. Each is redeemed once.

use super::VALIDITY;
use crate::gate::Denial;
use crate::util::lock;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

pub enum Ledger {
    Local {
        most: usize,
        issued: Mutex<HashMap<String, Instant>>,
    },
    #[cfg(feature = "redis")]
    Shared(Box<super::shared_ledger::SharedLedger>),
}

impl Ledger {
    #[cfg_attr(not(feature = "redis"), allow(unused_variables))]
    pub fn new(redis_url: Option<String>, server: &str, most: usize) -> Result<Self, &'static str> {
        match redis_url {
            None => Ok(Self::Local { most, issued: Mutex::default() }),
            #[cfg(feature = "redis")]
            Some(url) => super::shared_ledger::SharedLedger::new(&url, server, most)
                .map(|shared| Self::Shared(Box::new(shared))),
            #[cfg(not(feature = "redis"))]
            Some(_) => {
                Err("this server was built without the `redis` feature of toolcharter-runtime")
            }
        }
    }

    /// Fails while the ledger cannot be reached.
    pub async fn check(&self) -> Result<(), Denial> {
        self.redeem("").await.map(drop)
    }

    pub async fn issue(&self, entry: &str) -> Result<(), Denial> {
        match self {
            Self::Local { most, issued } => {
                let mut issued = lock(issued);
                if issued.len() >= *most {
                    issued.retain(|_, at| at.elapsed() < VALIDITY);
                }
                if issued.len() >= *most {
                    return Err(Denial::limited("waiting_confirmations", *most));
                }
                issued.insert(entry.into(), Instant::now());
                Ok(())
            }
            #[cfg(feature = "redis")]
            Self::Shared(shared) => shared.issue(entry).await,
        }
    }

    /// Whether the entry was there, and still valid. Afterwards it is not.
    pub async fn redeem(&self, entry: &str) -> Result<bool, Denial> {
        match self {
            Self::Local { issued, .. } => {
                Ok(lock(issued).remove(entry).is_some_and(|at| at.elapsed() < VALIDITY))
            }
            #[cfg(feature = "redis")]
            Self::Shared(shared) => shared.redeem(entry).await,
        }
    }
}
