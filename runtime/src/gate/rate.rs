//! The stage that enforces the limit on calls a second.

use super::definition::Attempt;
use super::scope::InScope;
use crate::call::{Denial, Principal};
use crate::util::lock;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Token buckets that hold one second's worth.
pub struct RateLimit {
    /// Zero turns the limit off.
    per_second: usize,
    buckets: Mutex<Buckets>,
}

struct Buckets {
    /// For all callers without a name.
    common: Bucket,
    by_name: BTreeMap<String, Bucket>,
    swept_at: Instant,
}

struct Bucket {
    tokens: f64,
    filled_at: Instant,
}

/// An attempt that has been counted against the limit.
pub struct WithinRate<'a>(Attempt<'a>);

impl<'a> WithinRate<'a> {
    pub fn into_attempt(self) -> Attempt<'a> {
        self.0
    }
}

impl RateLimit {
    pub fn new(per_second: usize) -> Self {
        let now = Instant::now();
        let common = Bucket { tokens: per_second as f64, filled_at: now };
        let buckets = Buckets { common, by_name: BTreeMap::new(), swept_at: now };
        Self { per_second, buckets: Mutex::new(buckets) }
    }

    pub fn admit<'a>(
        &self,
        in_scope: InScope<'a>,
        caller: &Principal,
        now: Instant,
    ) -> Result<WithinRate<'a>, Denial> {
        let attempt = in_scope.into_attempt();
        // The tool's own comes first, so that a flood of one tool does not use up the server's.
        for rate in [&attempt.definition.rate, self] {
            if rate.per_second > 0 && !rate.take_token(caller.name(), now) {
                return Err(Denial::limited("calls_per_second", rate.per_second));
            }
        }
        Ok(WithinRate(attempt))
    }

    fn take_token(&self, caller: Option<&str>, now: Instant) -> bool {
        let capacity = self.per_second as f64;
        let mut buckets = lock(&self.buckets);
        let bucket = match caller {
            Some(name) => buckets.of(name, capacity, now),
            None => &mut buckets.common,
        };
        let refill = now.saturating_duration_since(bucket.filled_at).as_secs_f64() * capacity;
        bucket.tokens = capacity.min(bucket.tokens + refill);
        bucket.filled_at = bucket.filled_at.max(now);
        let has_token = bucket.tokens >= 1.0;
        if has_token {
            bucket.tokens -= 1.0;
        }
        has_token
    }
}

impl Buckets {
    fn of(&mut self, name: &str, capacity: f64, now: Instant) -> &mut Bucket {
        // After a second a bucket is full, and as good as a new one.
        let is_recent = |time| now.saturating_duration_since(time) < Duration::from_secs(1);
        if !is_recent(self.swept_at) {
            self.by_name.retain(|_, bucket| is_recent(bucket.filled_at));
            self.swept_at = now;
        }
        self.by_name.entry(name.into()).or_insert(Bucket { tokens: capacity, filled_at: now })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_callers_burst_is_one_seconds_worth_and_refills_evenly() {
        let (rate, start) = (RateLimit::new(10), Instant::now());
        let admitted = |caller, after| {
            let now = start + Duration::from_millis(after);
            (0..50).filter(|_| rate.take_token(caller, now)).count()
        };
        for (after, expected) in [(0, 10), (350, 3), (1200, 9), (60_000, 10)] {
            for caller in [None, Some("ada"), Some("bob")] {
                assert_eq!(admitted(caller, after), expected, "{caller:?} after {after} ms");
            }
        }
        admitted(Some("ada"), 120_000);
        assert_eq!(lock(&rate.buckets).by_name.len(), 1);
    }
}
