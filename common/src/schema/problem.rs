//! What is wrong with a value, and where.

use crate::text::excerpt;
use std::fmt;

/// One wrong field. It never quotes the value, which may be a secret.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Such as `filter.tags[2]`; empty for the value as a whole.
    pub path: String,
    /// Such as "must be a string".
    pub demand: String,
}

impl Problem {
    pub fn new(path: impl Into<String>, demand: impl Into<String>) -> Self {
        Self { path: path.into(), demand: demand.into() }
    }

    pub(super) fn too_intricate() -> Self {
        Self::new("", "must be smaller or less deeply nested to be checked")
    }

    /// The same problem, seen from the object that holds it under `key`.
    pub fn under_key(self, key: &str) -> Self {
        self.under(excerpt(key, 80))
    }

    /// The same problem, seen from the array that holds it at `index`.
    pub fn under_index(self, index: usize) -> Self {
        self.under(format!("[{index}]"))
    }

    fn under(mut self, step: String) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        self.path = format!("{step}{dot}{}", self.path);
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(f, "the value {}", self.demand),
            path => write!(f, "`{path}` {}", self.demand),
        }
    }
}
