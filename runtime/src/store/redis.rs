//! Entries in Redis, where every replica sees them.
//!
//! A sorted set holds the keys by their expiry, on Redis's own clock, and a hash holds the values.
//! Each operation is one script, which Redis runs atomically.

use super::{Backend, Entry, Key, StoreError, Stored};
use crate::call::VALIDITY;
use crate::util::lock;
use redis::aio::MultiplexedConnection;
use redis::{Cmd, FromRedisValue, RedisResult};
use std::sync::Mutex;
use std::time::Duration;
use tokio::time::timeout;

/// For one attempt, connecting included.
const TIMEOUT: Duration = Duration::from_millis(1500);

/// Runs before each script: names the arguments, and drops what has expired.
const PRELUDE: &str = "
    local expiries, values, validity, key, value_or_new_key = KEYS[1], KEYS[2], ARGV[1], ARGV[2], ARGV[3]
    local time = redis.call('TIME')
    local now = time[1] + time[2] / 1e6
    local function remove(name)
        redis.call('HDEL', values, name)
        return redis.call('ZREM', expiries, name)
    end
    local function add(name, value)
        redis.call('ZADD', expiries, now + validity, name)
        redis.call('HSET', values, name, value)
        redis.call('EXPIRE', expiries, validity)
        redis.call('EXPIRE', values, validity)
    end
    local function get(name)
        return redis.call('ZSCORE', expiries, name) and (redis.call('HGET', values, name) or '')
    end
    for _, name in ipairs(redis.call('ZRANGEBYSCORE', expiries, 0, now)) do remove(name) end
";
const INSERT: &str = "if not get(key) then add(key, value_or_new_key) end";
const CONTAINS: &str = "return get(key) and 1 or 0";
const GET: &str = "return get(key)";
const TAKE: &str = "return remove(key)";
const RENAME: &str = "
    local value = get(key)
    if not value then return 0 end
    remove(key)
    add(value_or_new_key, value)
    return 1
";
const LIST: &str = "
    local entries = {}
    for index, name in ipairs(redis.call('ZRANGE', expiries, 0, -1)) do
        entries[index] = {name, redis.call('HSTRLEN', values, name)}
    end
    return entries
";

/// Whether a command that got no answer may be sent again. The first may still arrive.
#[derive(Clone, Copy, PartialEq)]
enum OnFailure {
    /// At worst an entry is then found missing, and a write is refused.
    Retry,
    /// A late insert could bring back an entry that has been used since.
    GiveUp,
}

pub struct Redis {
    client: redis::Client,
    connection: Mutex<Option<MultiplexedConnection>>,
    expiries: String,
    values: String,
}

impl Redis {
    pub fn new(url: &str, server: &str) -> Result<Self, &'static str> {
        // The library's own error could quote the password in the URL.
        let client = redis::Client::open(url)
            .map_err(|_| "this is not an address such as redis://host:6379")?;
        Ok(Self {
            client,
            connection: Mutex::default(),
            expiries: format!("toolcharter:{server}:confirmations"),
            values: format!("toolcharter:{server}:values:v1"),
        })
    }

    fn command(&self, script: &str, key: Option<&Key>, value_or_new_key: &[u8]) -> Cmd {
        let mut command = redis::cmd("EVAL");
        command.arg(format!("{PRELUDE}{script}")).arg(2).arg(&self.expiries).arg(&self.values);
        command
            .arg(VALIDITY.as_secs())
            .arg(key.map(Key::to_string).unwrap_or_default())
            .arg(value_or_new_key);
        command
    }

    /// A kept connection may have been closed or cut off since, so it gets one retry on a new one.
    fn run<T: FromRedisValue + Send>(&self, command: Cmd, on_failure: OnFailure) -> Stored<'_, T> {
        Box::pin(async move {
            let kept = lock(&self.connection).clone();
            if let Some(mut connection) = kept {
                let attempt = timeout(TIMEOUT, command.query_async(&mut connection)).await;
                if let Ok(Ok(reply)) = attempt {
                    return Ok(reply);
                }
                *lock(&self.connection) = None;
                if on_failure == OnFailure::GiveUp {
                    return Err(StoreError::RedisUnreachable);
                }
            }
            match timeout(TIMEOUT, self.send_on_a_new_connection(&command)).await {
                Ok(Ok(reply)) => Ok(reply),
                Ok(Err(_)) | Err(_) => Err(StoreError::RedisUnreachable),
            }
        })
    }

    async fn send_on_a_new_connection<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        // `run` keeps the time, for the whole attempt.
        let config = redis::AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None);
        let mut connection =
            self.client.get_multiplexed_async_connection_with_config(&config).await?;
        let reply = command.query_async(&mut connection).await?;
        *lock(&self.connection) = Some(connection);
        Ok(reply)
    }
}

impl Backend for Redis {
    fn insert<'a>(&'a self, key: &'a Key, value: &'a [u8]) -> Stored<'a, ()> {
        self.run(self.command(INSERT, Some(key), value), OnFailure::GiveUp)
    }

    fn contains<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        self.run(self.command(CONTAINS, Some(key), b""), OnFailure::Retry)
    }

    fn get<'a>(&'a self, key: &'a Key) -> Stored<'a, Option<Vec<u8>>> {
        self.run(self.command(GET, Some(key), b""), OnFailure::Retry)
    }

    fn take<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        self.run(self.command(TAKE, Some(key), b""), OnFailure::Retry)
    }

    fn rename<'a>(&'a self, from: &'a Key, to: &'a Key) -> Stored<'a, bool> {
        self.run(self.command(RENAME, Some(from), to.to_string().as_bytes()), OnFailure::Retry)
    }

    fn list(&self) -> Stored<'_, Vec<Entry>> {
        Box::pin(async move {
            let listed: Vec<(String, usize)> =
                self.run(self.command(LIST, None, b""), OnFailure::Retry).await?;
            let entry =
                |(name, bytes): (String, usize)| Some(Entry { key: Key::parse(&name)?, bytes });
            Ok(listed.into_iter().filter_map(entry).collect())
        })
    }
}
