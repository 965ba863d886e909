//! The ledger in Redis, for replicas: one sorted set of entries by their expiry, on Redis's clock.

use super::VALIDITY;
use crate::gate::Denial;
use crate::log::{self, Level};
use crate::util::lock;
use redis::aio::MultiplexedConnection;
use std::sync::Mutex;
use std::time::Duration;
use toolcharter_common::codes::BuiltIn;

const PATIENCE: Duration = Duration::from_secs(3);

const EXPIRE: &str =
    "local now = tonumber(redis.call('TIME')[1]) redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now) ";
const ISSUE: &str = "if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end \
    redis.call('ZADD', KEYS[1], now + ARGV[3], ARGV[1]) return redis.call('EXPIRE', KEYS[1], ARGV[3])";
const REDEEM: &str = "return redis.call('ZREM', KEYS[1], ARGV[1])";

pub struct SharedLedger {
    client: redis::Client,
    connection: Mutex<Option<MultiplexedConnection>>,
    key: String,
    most: usize,
}

impl SharedLedger {
    pub fn new(url: &str, server: &str, most: usize) -> Result<Self, &'static str> {
        // The error could quote the password in the URL.
        let client = redis::Client::open(url)
            .map_err(|_| "this is not an address such as redis://host:6379")?;
        Ok(Self {
            client,
            connection: Mutex::default(),
            key: format!("toolcharter:{server}:confirmations"),
            most,
        })
    }

    pub async fn issue(&self, entry: &str) -> Result<(), Denial> {
        if self.run(ISSUE, entry).await? {
            Ok(())
        } else {
            Err(Denial::limited("waiting_confirmations", self.most))
        }
    }

    pub async fn redeem(&self, entry: &str) -> Result<bool, Denial> {
        self.run(REDEEM, entry).await
    }

    /// A kept connection may have died since, so a failure gets one more try on a new one. Trying
    /// again is safe: at worst a redeemed entry is found missing, and the write is refused.
    async fn run(&self, script: &str, entry: &str) -> Result<bool, Denial> {
        let mut command = redis::cmd("EVAL");
        command
            .arg(format!("{EXPIRE}{script}"))
            .arg(1)
            .arg(&self.key)
            .arg(entry)
            .arg(self.most)
            .arg(VALIDITY.as_secs());
        let attempts = async {
            let kept = lock(&self.connection).clone();
            if let Some(mut connection) = kept
                && let Ok(done) = command.query_async(&mut connection).await
            {
                return Ok(done);
            }
            let mut connection = self.client.get_multiplexed_async_connection().await?;
            *lock(&self.connection) = Some(connection.clone());
            command.query_async::<bool>(&mut connection).await
        };
        tokio::time::timeout(PATIENCE, attempts).await.ok().and_then(Result::ok).ok_or_else(|| {
            log::write(Level::Error, format_args!("event=redis_unreachable"));
            Denial::built_in(BuiltIn::InternalError)
                .with("Its store of confirmations (Redis) is down, so it changed nothing.")
        })
    }
}
