//! The bounds of a running server.

use serde::{Deserialize, Serialize};

/// How deep a message may nest.
pub const MESSAGE_DEPTH: usize = 128;
/// The memory that a message may take once it is parsed, unless `message_bytes` is raised.
pub const PARSED_MESSAGE_BYTES: usize = 48 << 20;

/// What a token is taken to be, wherever tokens are estimated.
pub const BYTES_A_TOKEN: usize = 4;

/// The values of `limits` in `server.yaml`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub message_bytes: usize,
    pub result_bytes: usize,
    /// Zero turns the limit off.
    pub result_tokens: usize,
    pub calls_in_flight: usize,
    pub call_seconds: usize,
    /// Zero turns the limit off.
    pub calls_per_second: usize,
    pub waiting_confirmations: usize,
    pub http_sessions: usize,
    pub page_size: usize,
    pub tasks: usize,
    pub task_kept_seconds: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 16 << 20,
            result_bytes: 4 << 20,
            result_tokens: 0,
            calls_in_flight: 256,
            call_seconds: 120,
            calls_per_second: 1000,
            waiting_confirmations: 1000,
            http_sessions: 10_000,
            // Some hosts read only the first page.
            page_size: 500,
            tasks: 1000,
            task_kept_seconds: 3600,
        }
    }
}

/// The values of `limits` on one tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolLimits {
    pub call_seconds: Option<usize>,
    /// It holds beside the server's.
    pub calls_per_second: Option<usize>,
    pub result_bytes: Option<usize>,
    pub result_tokens: Option<usize>,
}

impl ToolLimits {
    /// Each with its key.
    pub fn named(&self) -> [(&'static str, Option<usize>); 4] {
        [
            ("call_seconds", self.call_seconds),
            ("calls_per_second", self.calls_per_second),
            ("result_bytes", self.result_bytes),
            ("result_tokens", self.result_tokens),
        ]
    }
}

impl Limits {
    /// Those that one call of a tool has.
    #[must_use]
    pub fn with(self, own: ToolLimits) -> Self {
        Self {
            call_seconds: own.call_seconds.unwrap_or(self.call_seconds),
            result_bytes: own.result_bytes.unwrap_or(self.result_bytes),
            result_tokens: own.result_tokens.unwrap_or(self.result_tokens),
            ..self
        }
    }

    /// The memory that one message may take once it is parsed. It grows with `message_bytes`.
    pub fn parsed_message_bytes(&self) -> usize {
        self.message_bytes.saturating_mul(3).max(PARSED_MESSAGE_BYTES)
    }

    /// The same for an API's answer. It is higher, since an answer is never copied.
    pub fn parsed_answer_bytes(&self) -> usize {
        self.message_bytes.saturating_mul(8).max(128 << 20)
    }
}
