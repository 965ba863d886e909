//! Moves bytes. A transport knows no method.

#[cfg(feature = "http")]
pub mod http;
pub mod stdio;
