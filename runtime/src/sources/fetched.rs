//! Data from another system, as a source hands it to the gate.

use crate::call::{Content, Denial};
use crate::exact_json::ExactJson;
use serde_json::Value;

#[derive(Default)]
pub struct Fetched {
    pub(crate) json: ExactJson,
    /// What the answer had that is no data, such as an image.
    pub(crate) beside: Vec<Content>,
    pub(crate) page: Option<Page>,
    /// Sentences that name what the caller does not get.
    pub(crate) left_out: Vec<String>,
}

/// The data is one page of a list.
pub struct Page {
    /// The fields that lead to the list, if a cursor can resume within it.
    pub items: Option<Vec<String>>,
    pub next_cursor: Option<String>,
    /// The cursor that resumes after this many of the page's items.
    pub cursor_after: Box<dyn Fn(usize) -> Result<String, Denial> + Send>,
}

impl From<ExactJson> for Fetched {
    fn from(json: ExactJson) -> Self {
        Self { json, ..Self::default() }
    }
}

impl From<Value> for Fetched {
    fn from(value: Value) -> Self {
        ExactJson::from(value).into()
    }
}
