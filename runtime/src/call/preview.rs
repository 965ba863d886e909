//! What a write is about to hit, as the person is shown it.

use serde::{Deserialize, Serialize};

/// One further line of a question, such as "Used by: ada". Its text may be anybody's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub label: String,
    /// One, or the items of a list.
    pub values: Vec<String>,
}

/// How many writes one yes means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteCount {
    pub most: usize,
    /// `false` where the answer to one write decides whether another is made.
    pub is_exact: bool,
}
