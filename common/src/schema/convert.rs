//! Repairs of what hosts commonly garble, made only where nothing is lost: JSON sent as a string
//! where no string is allowed, and `null` sent for a field that is optional but not nullable.
//! Among arguments, `""` and `"null"` also stand for an optional field that is not set.

use super::blanks::BLANKS;
use super::{Budget, Id, Memo, Schemas, Types};
use serde_json::Value;

impl Schemas {
    pub fn convert(&self, id: Id, value: &mut Value) {
        self.convert_within(id, value, &mut Budget::new());
    }

    pub(super) fn convert_within(&self, id: Id, value: &mut Value, budget: &mut Budget) {
        Conversion { schemas: self, budget, memo: Memo::new(), blanks: &[] }.convert(id, value);
    }

    /// Blanks go only when nothing else helps, so that they never sway the choice of a branch.
    pub(super) fn convert_arguments(&self, id: Id, value: &mut Value) {
        let (budget, blanks) = (&mut Budget::new(), BLANKS);
        self.convert_within(id, value, budget);
        if !self.accepts(id, value) {
            Conversion { schemas: self, budget, memo: Memo::new(), blanks }.convert(id, value);
        }
    }
}

struct Conversion<'a> {
    schemas: &'a Schemas,
    budget: &'a mut Budget,
    memo: Memo<Id, Value>,
    /// The strings that stand for an unset field, where they are refused.
    blanks: &'a [&'a str],
}

impl Conversion<'_> {
    fn convert(&mut self, id: Id, value: &mut Value) {
        if !self.budget.allows_a_memo(self.schemas.node(id), value) {
            self.convert_anew(id, value);
        } else if let Some(converted) = self.memo.recall(&id, value) {
            value.clone_from(converted);
        } else {
            let given = value.clone();
            self.convert_anew(id, value);
            self.memo.remember(id, given, value.clone());
        }
    }

    fn convert_anew(&mut self, id: Id, value: &mut Value) {
        if !self.budget.enter() {
            return;
        }
        let node = self.schemas.node(id);
        if let Value::String(text) = value
            && !node.reach.meets(Types::STRING)
            && self.budget.may_parse(text)
            && let Some(parsed) = parse_without_loss(text)
            && (node.reach - Types::NULL).meets(Types::of(&parsed))
        {
            *value = parsed;
        }
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if let Some(id) = node.item(index) {
                        self.convert(id, item);
                    }
                }
            }
            Value::Object(entries) => entries.retain(|name, entry| {
                let refuses_null = |id: &Id| !self.schemas.accepts_within(*id, entry, self.budget);
                if entry.is_null()
                    && !node.required.contains(name)
                    && node.properties.get(name).is_some_and(refuses_null)
                {
                    return false;
                }
                if entry.as_str().is_some_and(|text| self.blanks.contains(&text))
                    && !node.required.contains(name)
                    && node.properties.contains_key(name)
                    && node
                        .property(name)
                        .any(|id| !self.schemas.accepts_within(id, entry, self.budget))
                {
                    return false;
                }
                node.property(name).for_each(|id| self.convert(id, entry));
                true
            }),
            _ => {}
        }
        for &part in &node.all_of {
            self.convert(part, value);
        }
        if let Some(condition) = node.condition {
            let met = self.schemas.accepts_within(condition, value, self.budget);
            if let Some(consequence) = if met { node.then } else { node.otherwise } {
                self.convert(consequence, value);
            }
        }
        for branches in [&node.any_of, &node.one_of] {
            self.convert_for_a_branch(branches, value);
        }
        self.budget.leave();
    }

    fn convert_for_a_branch(&mut self, branches: &[Id], value: &mut Value) {
        // Only the types that the value already has: a string stays one if any branch takes strings.
        let candidates = self.schemas.of_its_type(branches, value);
        if let [only] = candidates[..] {
            return self.convert(only, value);
        }
        if candidates.iter().any(|&id| self.schemas.accepts_within(id, value, self.budget)) {
            return;
        }
        for id in candidates {
            self.budget.charge(value);
            let mut attempt = value.clone();
            self.convert(id, &mut attempt);
            if self.schemas.accepts_within(id, &attempt, self.budget) {
                *value = attempt;
                return;
            }
        }
    }
}

/// Parses JSON, unless it holds a number with more digits than would survive.
fn parse_without_loss(text: &str) -> Option<Value> {
    let value = serde_json::from_str(text).ok()?;
    let (mut quoted, mut escaped) = (false, false);
    let mut numbers = text.split(|c: char| {
        quoted ^= c == '"' && !escaped;
        escaped = quoted && c == '\\' && !escaped;
        quoted || !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')
    });
    numbers.all(super::survives_parsing).then_some(value)
}
