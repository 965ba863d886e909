//! What `spec_version: 1` froze.

pub mod words;
