//! What a write is about to hit, as the person is shown it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use toolcharter_common::text::hex;

pub struct Preview {
    /// The tool's own question, where the source has filled it in.
    pub question: Option<String>,
    pub details: Vec<Detail>,
    pub writes: Option<WriteCount>,
    /// The answer of each step of the preview that ran, for the steps that follow it.
    #[cfg_attr(not(feature = "_steps"), expect(dead_code, reason = "only steps have answers"))]
    pub answers: Map<String, Value>,
    /// Of all that a yes covers. It has no key, so it stays in the process.
    pub digest: String,
}

impl Preview {
    /// `used` is a digest of the previewed values that the work will use, shown or not.
    pub fn new(
        question: Option<String>,
        details: Vec<Detail>,
        writes: Option<WriteCount>,
        used: &[u8],
    ) -> Self {
        let covered = serde_json::to_vec(&(&question, &details, &writes, used));
        let digest = hex(&Sha256::digest(covered.unwrap_or_default()));
        Self { question, details, writes, answers: Map::new(), digest }
    }
}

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
