//! Moves bytes, and finds out who is calling. A transport knows no method.

#[cfg(feature = "http")]
pub mod http;
pub mod stdio;

use crate::gate::Timekeeper;
use crate::log::{self, Level};
use crate::util::unless;
use std::io;
use std::pin::pin;
use std::time::Duration;

/// How long the calls whose time was ended have to be answered.
const LAST_ANSWERS: Duration = Duration::from_secs(1);

/// Waits for `finished` while the process is stopping. After `grace`, or at a second signal, it ends
/// the time of the calls that still run, so that each is answered and logged with what is known.
async fn finish_or_expire(
    timekeeper: &Timekeeper,
    grace: Duration,
    finished: impl Future,
) -> io::Result<()> {
    let second_signal = crate::platform::termination()?;
    // Told now, since a host may kill the process before any later line is written.
    if let writes @ 1.. = timekeeper.running_writes() {
        log::write(Level::Warn, format_args!("event=stopping writes_under_way={writes}"));
    }
    let mut finished = pin!(finished);
    let in_time = unless(second_signal, tokio::time::timeout(grace, &mut finished)).await;
    if !matches!(in_time, Some(Ok(_))) {
        timekeeper.expire_all();
        let _ = tokio::time::timeout(LAST_ANSWERS, finished).await;
    }
    Ok(())
}
