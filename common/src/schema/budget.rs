//! Bounds a walk, so that no schema and no value can exhaust the stack or stall the server.

use serde_json::Value;

pub struct Budget {
    steps: u32,
    depth: u32,
}

impl Budget {
    const STEPS: u32 = 30_000_000;
    const DEPTH: u32 = 640;

    pub fn new() -> Self {
        Self { steps: Self::STEPS, depth: 0 }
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

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Pays for copying `value`.
    pub fn charge(&mut self, value: &Value) {
        self.steps = self.steps.saturating_sub(weight(value).saturating_mul(8));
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
