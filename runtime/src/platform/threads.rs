//! The threads that handlers run on.

use std::io;
use tokio::runtime::Runtime;

/// Handlers recurse over what clients send; untouched stack costs nothing.
pub const STACK_BYTES: usize = 8 << 20;

pub fn runtime() -> io::Result<Runtime> {
    // Two at least, so that one handler that blocks leaves a worker for the others.
    let workers = std::thread::available_parallelism().map_or(2, usize::from).max(2);
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(workers)
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()
}
