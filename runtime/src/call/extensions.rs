//! What an embedding app has attached to a request.

/// Empty on stdio and in the shell.
#[derive(Clone, Default)]
pub struct Extensions(#[cfg(feature = "http")] pub http::Extensions);
