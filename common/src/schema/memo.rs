//! Spares a walk from repeating itself where several paths lead to one subschema.
//!
//! Thirty levels of `allOf: [$ref: Next, $ref: Next]` have a billion paths, all with the same
//! value. A walk starts to remember only when [`Budget::allows_a_memo`](super::Budget) says so.

use serde_json::Value;
use std::collections::BTreeMap;

/// For each subschema, the last value that it was applied to, and what came of that.
pub struct Memo<Key, Outcome>(Option<BTreeMap<Key, (Value, Outcome)>>);

impl<Key: Ord, Outcome> Memo<Key, Outcome> {
    pub fn new() -> Self {
        Self(None)
    }

    pub fn recall(&self, key: &Key, value: &Value) -> Option<&Outcome> {
        let (last, outcome) = self.0.as_ref()?.get(key)?;
        (last == value).then_some(outcome)
    }

    pub fn remember(&mut self, key: Key, value: Value, outcome: Outcome) {
        self.0.get_or_insert_default().insert(key, (value, outcome));
    }
}
