//! Moves bytes. A transport knows no method.

#[cfg(feature = "http")]
pub mod http;
mod lines;
pub mod stdio;

/// Handlers recurse over what clients send; untouched stack costs nothing.
pub const STACK_BYTES: usize = 8 << 20;
