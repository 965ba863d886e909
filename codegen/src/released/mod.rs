//! The judgements that `spec_version: 1` was released with. They decide what stops a build and what
//! users' types are called, so nothing here may learn anything; a test holds this folder's digest.
//!
//! Later code builds on these and overrides them from outside. A finding stops a build only where
//! the current rule and the released one both object, so the set of specs that stop can only shrink.

pub mod english;
pub mod names;
pub mod rules;
pub mod sensitive;
pub mod templates;
pub mod texts;
pub mod words;
