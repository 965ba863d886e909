//! Stops a server on stdio without losing the answer to a write that has begun.

use super::output::LineWriter;
use crate::call::Call;
use crate::protocol::Connection;
use crate::transport::finish_or_expire;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;

/// How long writes have to end. It is shorter than on HTTP, since a host waits for this to exit.
const GRACE: Duration = Duration::from_secs(10);
/// How long the client has to read the last answers.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

/// Cancels the reads, and waits for the writes and their answers.
pub async fn finish_writes(connection: Arc<Connection>, output: Arc<LineWriter>) -> io::Result<()> {
    let timekeeper = connection.endpoint.timekeeper.clone();
    timekeeper.close();
    let (flushed, all_flushed) = oneshot::channel();
    // A thread of its own, since it blocks for good if the client has stopped reading.
    std::thread::Builder::new().spawn(move || {
        connection.close_but_for_writes();
        loop {
            let is_idle = connection.is_idle();
            output.release();
            if is_idle {
                return flushed.send(());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    })?;
    finish_or_expire(&timekeeper, GRACE, timekeeper.until_finished(Call::is_writing)).await?;
    let _ = tokio::time::timeout(FLUSH_TIMEOUT, all_flushed).await;
    Ok(())
}
