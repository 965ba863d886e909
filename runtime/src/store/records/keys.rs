//! Records as keys in Redis, which expire on its own clock.

use super::{Name, Records};
use crate::store::Stored;
use crate::store::link::{Link, OnFailure};
use std::time::Duration;

const SETTLE: &str = "
    redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2])
    return redis.call('GET', KEYS[1])
";
const TAKE: &str = "
    local value = redis.call('GET', KEYS[1])
    redis.call('DEL', KEYS[1])
    return value
";

pub struct Keys {
    link: Link,
    prefix: String,
}

impl Keys {
    pub fn new(link: Link, server: &str) -> Self {
        Self { link, prefix: format!("toolcharter:{server}:records:v1:") }
    }

    fn key(&self, name: &Name) -> String {
        format!("{}{}", self.prefix, name.0)
    }
}

fn milliseconds(lifetime: Duration) -> u64 {
    lifetime.as_millis().try_into().unwrap_or(u64::MAX)
}

impl Records for Keys {
    fn get<'a>(&'a self, name: &'a Name) -> Stored<'a, Option<Vec<u8>>> {
        self.link.run(redis::Cmd::get(self.key(name)), OnFailure::Retry)
    }

    fn set<'a>(&'a self, name: &'a Name, value: Vec<u8>, lifetime: Duration) -> Stored<'a, ()> {
        let command = redis::Cmd::pset_ex(self.key(name), value, milliseconds(lifetime));
        self.link.run(command, OnFailure::Retry)
    }

    fn settle<'a>(
        &'a self,
        name: &'a Name,
        value: Vec<u8>,
        lifetime: Duration,
    ) -> Stored<'a, Vec<u8>> {
        let mut command = redis::cmd("EVAL");
        command.arg(SETTLE).arg(1).arg(self.key(name)).arg(value).arg(milliseconds(lifetime));
        self.link.run(command, OnFailure::Retry)
    }

    fn take<'a>(&'a self, name: &'a Name) -> Stored<'a, Option<Vec<u8>>> {
        let mut command = redis::cmd("EVAL");
        command.arg(TAKE).arg(1).arg(self.key(name));
        self.link.run(command, OnFailure::Retry)
    }
}
