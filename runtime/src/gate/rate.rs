//! The stage that enforces the limit on calls a second.

use super::definition::Attempt;
use super::scope::InScope;
use crate::call::Denial;
use crate::util::lock;
use std::sync::Mutex;
use std::time::Instant;

/// A token bucket that holds one second's worth.
pub struct RateLimit {
    /// Zero turns the limit off.
    per_second: usize,
    bucket: Mutex<Bucket>,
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
        let full = Bucket { tokens: per_second as f64, filled_at: Instant::now() };
        Self { per_second, bucket: Mutex::new(full) }
    }

    pub fn admit<'a>(&self, in_scope: InScope<'a>, now: Instant) -> Result<WithinRate<'a>, Denial> {
        let attempt = in_scope.into_attempt();
        // The tool's own comes first, so that a flood of one tool does not use up the server's.
        for rate in [&attempt.definition.rate, self] {
            if rate.per_second > 0 && !rate.take_token(now) {
                return Err(Denial::limited("calls_per_second", rate.per_second));
            }
        }
        Ok(WithinRate(attempt))
    }

    fn take_token(&self, now: Instant) -> bool {
        let capacity = self.per_second as f64;
        let mut bucket = lock(&self.bucket);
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_burst_is_one_seconds_worth_and_refills_evenly() {
        let (rate, start) = (RateLimit::new(10), Instant::now());
        let admitted = |after| {
            (0..50).filter(|_| rate.take_token(start + Duration::from_millis(after))).count()
        };
        assert_eq!([admitted(0), admitted(350), admitted(60_000)], [10, 3, 10]);
    }
}
