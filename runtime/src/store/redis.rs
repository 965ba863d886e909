//! Entries in Redis, where every replica sees them.
//!
//! A sorted set holds the keys by their expiry, on Redis's own clock, and a hash holds the values.
//! Each operation is one script, which Redis runs atomically.

use super::link::{Link, OnFailure};
use super::{Backend, Entry, Key, Stored};
use crate::call::VALIDITY;
use redis::Cmd;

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

pub struct Redis {
    link: Link,
    expiries: String,
    values: String,
}

impl Redis {
    /// `space` sets these entries apart from the server's others.
    pub fn new(url: &str, server: &str, space: &str) -> Result<Self, String> {
        Ok(Self {
            link: Link::new(url)?,
            expiries: format!("toolcharter:{server}:{space}confirmations"),
            values: format!("toolcharter:{server}:{space}values:v1"),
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
}

impl Backend for Redis {
    fn insert<'a>(&'a self, key: &'a Key, value: &'a [u8]) -> Stored<'a, ()> {
        self.link.run(self.command(INSERT, Some(key), value), OnFailure::GiveUp)
    }

    fn contains<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        self.link.run(self.command(CONTAINS, Some(key), b""), OnFailure::Retry)
    }

    fn get<'a>(&'a self, key: &'a Key) -> Stored<'a, Option<Vec<u8>>> {
        self.link.run(self.command(GET, Some(key), b""), OnFailure::Retry)
    }

    fn take<'a>(&'a self, key: &'a Key) -> Stored<'a, bool> {
        self.link.run(self.command(TAKE, Some(key), b""), OnFailure::Retry)
    }

    fn rename<'a>(&'a self, from: &'a Key, to: &'a Key) -> Stored<'a, bool> {
        self.link.run(self.command(RENAME, Some(from), to.to_string().as_bytes()), OnFailure::Retry)
    }

    fn list(&self) -> Stored<'_, Vec<Entry>> {
        Box::pin(async move {
            let listed: Vec<(String, usize)> =
                self.link.run(self.command(LIST, None, b""), OnFailure::Retry).await?;
            let entry =
                |(name, bytes): (String, usize)| Some(Entry { key: Key::parse(&name)?, bytes });
            Ok(listed.into_iter().filter_map(entry).collect())
        })
    }
}
