//! Small helpers that several layers use.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::pin::{Pin, pin};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use toolcharter_common::schema::equal;
use toolcharter_common::text::hex;

pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Why a server could not start. Any error converts to it with `?`.
pub type StartError = Box<dyn std::error::Error + Send + Sync>;

/// Locks, also after a panic: one call's failure must not take the server with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, unless `stop` is ready first.
pub async fn unless<T>(stop: impl Future, work: impl Future<Output = T>) -> Option<T> {
    let mut stop = pin!(stop);
    let mut work = pin!(work);
    std::future::poll_fn(|cx| match stop.as_mut().poll(cx) {
        Poll::Ready(_) => Poll::Ready(None),
        Poll::Pending => work.as_mut().poll(cx).map(Some),
    })
    .await
}

/// 128 bits that nobody can guess, in hex.
pub fn random_token() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(hex(&bytes))
}

pub fn unix_milliseconds() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

/// A variable of the environment, where empty is as good as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The bytes after a UTF-8 byte order mark, which Windows programs put before JSON.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Reads an optional field without taking `null` for its absence.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// A string as it is, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// An object includes a subset of its fields, and a list a subset of its items, in order.
pub fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, part)| actual.get(key).is_some_and(|own| includes(own, part))),
        (Value::Array(actual), Value::Array(expected)) if !expected.is_empty() => {
            let mut rest = actual.iter();
            expected.iter().all(|part| rest.any(|own| includes(own, part)))
        }
        _ => equal(actual, expected),
    }
}

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub fn without_port(authority: &str) -> &str {
    match authority.rsplit_once(':') {
        Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => host,
        _ => authority,
    }
}

pub fn is_loopback(authority: &str) -> bool {
    LOOPBACK.iter().any(|name| without_port(authority).eq_ignore_ascii_case(name))
}
