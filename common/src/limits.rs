//! The bounds of a running server.

use serde::{Deserialize, Serialize};

/// How deep a message may nest.
pub const MESSAGE_DEPTH: usize = 128;

/// The values of `limits` in `server.yaml`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub message_bytes: usize,
    pub result_bytes: usize,
    pub calls_in_flight: usize,
    pub call_seconds: usize,
    /// Zero turns the limit off.
    pub calls_per_second: usize,
    pub waiting_confirmations: usize,
    pub http_sessions: usize,
    pub page_size: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 16 << 20,
            result_bytes: 4 << 20,
            calls_in_flight: 256,
            call_seconds: 120,
            calls_per_second: 1000,
            waiting_confirmations: 1000,
            http_sessions: 10_000,
            // Some hosts read only the first page.
            page_size: 500,
        }
    }
}
