//! Bounds a walk, so that no schema and no value can exhaust the stack or stall the server.

use super::Subschema;
use crate::json_cost::JsonCost;
use crate::limits::PARSED_MESSAGE_BYTES;
use serde_json::Value;

pub struct Budget {
    steps: u32,
    depth: u32,
    /// How much more may be copied and compared for memos, in values.
    memo_credit: usize,
    /// How much more memory the JSON inside strings may take once it is parsed.
    parse_credit: usize,
}

impl Budget {
    const STEPS: u32 = 30_000_000;
    const DEPTH: u32 = 640;
    /// An ordinary walk ends sooner than this, and pays nothing for memos.
    const STEPS_WITHOUT_MEMO: u32 = 200_000;
    const MEMO_CREDIT: usize = 100_000;

    pub fn new() -> Self {
        Self {
            steps: Self::STEPS,
            depth: 0,
            memo_credit: Self::MEMO_CREDIT,
            parse_credit: PARSED_MESSAGE_BYTES,
        }
    }

    /// Takes a step down, or reports that the budget is spent.
    pub fn enter(&mut self) -> bool {
        if self.depth == Self::DEPTH {
            self.steps = 0;
        }
        if self.is_spent() {
            return false;
        }
        self.steps -= 1;
        self.depth += 1;
        true
    }

    /// Pays for parsing the JSON inside a string, which no limit on its message has counted.
    pub fn may_parse(&mut self, json: &str) -> bool {
        let left = self.parse_credit.checked_sub(JsonCost::of(json.as_bytes()).memory);
        self.parse_credit = left.unwrap_or(0);
        left.is_some()
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Pays for copying `value`.
    pub fn charge(&mut self, value: &Value) {
        self.steps = self.steps.saturating_sub(weight(value).saturating_mul(8));
    }

    /// Whether to look up and remember what `node` makes of `value`. The credit keeps a walk that
    /// is long only because its value is large from copying all of it.
    #[inline]
    pub fn allows_a_memo(&mut self, node: &Subschema, value: &Value) -> bool {
        self.steps < Self::STEPS - Self::STEPS_WITHOUT_MEMO
            && self.memo_credit > 0
            && self.pay_for_a_memo(node, value)
    }

    fn pay_for_a_memo(&mut self, node: &Subschema, value: &Value) -> bool {
        if node.in_place().chain(node.not).chain(node.condition).next().is_none() {
            return false;
        }
        self.memo_credit = self.memo_credit.saturating_sub(cost_of_a_copy(value));
        self.memo_credit > 0
    }

    pub fn is_spent(&self) -> bool {
        self.steps == 0
    }
}

/// The number of values in `value`.
pub fn weight(value: &Value) -> u32 {
    1 + match value {
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(entries) => entries.values().map(weight).sum(),
        _ => 0,
    }
}

/// The number of values in `value`, with 64 bytes of text counting as one more.
fn cost_of_a_copy(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 64,
        Value::Array(items) => items.iter().map(cost_of_a_copy).sum(),
        Value::Object(entries) => {
            entries.iter().map(|(key, entry)| key.len() / 64 + cost_of_a_copy(entry)).sum()
        }
        _ => 0,
    }
}
