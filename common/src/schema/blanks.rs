//! Takes out the blanks that stand for an unset field with a format, where no format is checked.
//!
//! Where formats are checked, a blank is refused, and `convert` takes it out like any other.

use super::{Budget, Format, Id, Position, Schemas, Types};
use serde_json::Value;

/// What hosts send for an optional argument that is not set.
pub const BLANKS: &[&str] = &["", "null"];

impl Schemas {
    /// `value` is valid, and stays so.
    pub(super) fn drop_blank_formats(&self, id: Id, value: &mut Value) {
        if holds_a_blank(value) {
            let mut without = value.clone();
            self.drop_under(&Position::root(self, id), &mut without, &mut Budget::new());
            if self.accepts(id, &without) {
                *value = without;
            }
        }
    }

    fn drop_under(&self, position: &Position, value: &mut Value, budget: &mut Budget) {
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if holds_a_blank(item) {
                        self.drop_under(&position.item(index), item, budget);
                    }
                }
            }
            Value::Object(entries) => entries.retain(|name, entry| {
                if is_blank(entry) {
                    return !self.stands_for_unset(position, name, budget);
                }
                if holds_a_blank(entry) {
                    self.drop_under(&position.field(name), entry, budget);
                }
                true
            }),
            _ => {}
        }
    }

    /// Whether the field is optional, and has a format in every branch that declares it.
    fn stands_for_unset(&self, object: &Position, name: &str, budget: &mut Budget) -> bool {
        let mut declared =
            object.branches().filter_map(|node| node.properties.get(name)).peekable();
        declared.peek().is_some()
            && declared.all(|&id| self.demands_a_format(id, budget))
            && !object.branches().any(|node| node.required.iter().any(|known| known == name))
    }

    /// Whether every string that the schema allows is meant to have a format.
    fn demands_a_format(&self, id: Id, budget: &mut Budget) -> bool {
        if !budget.enter() {
            return false;
        }
        let node = self.node(id);
        let demands = node.format.as_deref().and_then(Format::named).is_some()
            || node.all_of.iter().any(|&part| self.demands_a_format(part, budget))
            || [&node.any_of, &node.one_of].into_iter().any(|branches| {
                let mut of_strings =
                    branches.iter().filter(|&&id| self.types(id).meets(Types::STRING));
                !branches.is_empty() && of_strings.all(|&id| self.demands_a_format(id, budget))
            });
        budget.leave();
        demands
    }
}

fn is_blank(value: &Value) -> bool {
    value.as_str().is_some_and(|text| BLANKS.contains(&text))
}

fn holds_a_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_a_blank),
        Value::Object(entries) => {
            entries.values().any(|entry| is_blank(entry) || holds_a_blank(entry))
        }
        _ => false,
    }
}
