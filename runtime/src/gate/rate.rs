//! The limit on calls a second.

use super::Denial;
use crate::util::lock;
use std::sync::Mutex;
use std::time::Instant;

/// A token bucket that holds one second's worth.
pub struct Rate {
    per_second: usize,
    bucket: Mutex<(f64, Instant)>,
}

impl Rate {
    pub fn new(per_second: usize) -> Self {
        Self { per_second, bucket: Mutex::new((per_second as f64, Instant::now())) }
    }

    pub fn admit(&self, now: Instant) -> Result<(), Denial> {
        if self.per_second == 0 {
            return Ok(());
        }
        let (mut bucket, capacity) = (lock(&self.bucket), self.per_second as f64);
        let tokens = (bucket.0 + now.saturating_duration_since(bucket.1).as_secs_f64() * capacity)
            .min(capacity);
        let admitted = tokens >= 1.0;
        *bucket = (tokens - f64::from(admitted), now.max(bucket.1));
        if admitted { Ok(()) } else { Err(Denial::limited("calls_per_second", self.per_second)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_one_seconds_worth_and_refills_evenly() {
        let (rate, start) = (Rate::new(10), Instant::now());
        let admitted = |after| {
            (0..50)
                .filter(|_| rate.admit(start + std::time::Duration::from_millis(after)).is_ok())
                .count()
        };
        assert_eq!([admitted(0), admitted(350), admitted(60_000)], [10, 3, 10]);
    }
}
