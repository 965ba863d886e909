//! A valid value as it will be used: with its defaults, and with `9.0` as the integer `9`.

use super::number::whole;
use super::{Budget, Id, Memo, Problem, Schemas, Subschema, Types};
use serde_json::{Number, Value};
use std::collections::BTreeSet;

/// Where the numbers go next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numbers {
    /// On as JSON.
    Json,
    /// Into `i64`, `u64` and `f64`, which must hold them exactly.
    Rust,
}

impl Schemas {
    pub fn complete(
        &self,
        id: Id,
        value: &mut Value,
        numbers: Numbers,
    ) -> Result<(), Vec<Problem>> {
        let mut walk =
            Completion { schemas: self, numbers, budget: Budget::new(), memo: Memo::new() };
        let outcome = walk.value(id, value);
        let outcome = if walk.budget.is_spent() { Err(Problem::too_intricate()) } else { outcome };
        outcome.map_err(|problem| vec![problem])
    }

    fn default_of(&self, id: Id) -> Option<&Value> {
        let node = self.node(id);
        if node.default.is_some() || node.all_of.is_empty() {
            return node.default.as_ref();
        }
        let parts = self.closure(id, |node| node.all_of.iter().copied());
        parts.into_iter().find_map(|node| node.default.as_ref())
    }

    /// One part of an `allOf` may give a field a default that another part forbids.
    fn allows_field(&self, object: Id, name: &str, value: &Value) -> bool {
        self.node(object).all_of.is_empty() || {
            let parts = self.closure(object, |node| node.all_of.iter().copied());
            parts.iter().flat_map(|part| part.property(name)).all(|id| self.accepts(id, value))
        }
    }

    /// Whether a bound rules out negative integers, so that the generator chose `u64`.
    fn is_unsigned(&self, id: Id, number: &Value) -> bool {
        let at_least = |bound: &Option<Number>, floor: f64| {
            bound.as_ref().and_then(Number::as_f64).is_some_and(|bound| bound >= floor)
        };
        let parts = self.closure(id, Subschema::in_place);
        let mut parts = parts.iter().filter(|node| node.reach.meets(Types::of(number)));
        parts.any(|node| at_least(&node.minimum, 0.0) || at_least(&node.exclusive_minimum, -1.0))
    }
}

struct Completion<'a> {
    schemas: &'a Schemas,
    numbers: Numbers,
    budget: Budget,
    memo: Memo<Id, Value>,
}

/// One value's way through the parts of its schema.
struct Parts {
    outer: Id,
    applied: usize,
    /// The parts that were applied after the first [`Self::FEW`].
    later: Option<BTreeSet<Id>>,
}

impl Parts {
    /// A schema with more than this reaches its parts by many paths. Each default that is added
    /// changes the value, so no memo would spare those.
    const FEW: usize = 256;

    fn is_due(&mut self, part: Id) -> bool {
        self.applied += 1;
        self.applied <= Self::FEW || self.later.get_or_insert_default().insert(part)
    }
}

impl Completion<'_> {
    fn value(&mut self, id: Id, value: &mut Value) -> Result<(), Problem> {
        let mut parts = Parts { outer: id, applied: 0, later: None };
        if !self.budget.allows_a_memo(self.schemas.node(id), value) {
            self.part(&mut parts, id, value)?;
        } else if let Some(completed) = self.memo.recall(&id, value) {
            value.clone_from(completed);
        } else {
            let given = value.clone();
            self.part(&mut parts, id, value)?;
            self.memo.remember(id, given, value.clone());
        }
        Ok(())
    }

    /// Applies `id`, which is the outer schema or a part of it.
    fn part(&mut self, parts: &mut Parts, id: Id, value: &mut Value) -> Result<(), Problem> {
        match value {
            Value::Number(_) => self.number(id, value),
            Value::Array(_) | Value::Object(_) if parts.is_due(id) && self.budget.enter() => {
                let outcome = self.container(parts, id, value);
                self.budget.leave();
                outcome
            }
            _ => Ok(()),
        }
    }

    fn container(&mut self, parts: &mut Parts, id: Id, value: &mut Value) -> Result<(), Problem> {
        let (schemas, node) = (self.schemas, self.schemas.node(id));
        // Branches are chosen on what the caller sent, before any default could sway them.
        let chosen = [&node.any_of, &node.one_of].map(|branches| {
            branches.iter().copied().find(|&id| schemas.accepts_within(id, value, &mut self.budget))
        });
        if let Value::Array(items) = value {
            for (index, item) in items.iter_mut().enumerate() {
                let Some(id) = node.item(index) else { break };
                self.value(id, item).map_err(|problem| problem.under_index(index))?;
            }
        }
        if let Value::Object(entries) = value {
            for (name, &property) in &node.properties {
                if let Some(default) = schemas.default_of(property)
                    && !entries.contains_key(name)
                    && schemas.allows_field(parts.outer, name, default)
                {
                    self.budget.charge(default);
                    entries.insert(name.clone(), default.clone());
                }
            }
            for (name, entry) in entries {
                if entry.is_number() || entry.is_array() || entry.is_object() {
                    for id in node.property(name) {
                        self.value(id, entry).map_err(|problem| problem.under_key(name))?;
                    }
                }
            }
        }
        let mut inner = node.all_of.iter().copied().chain(chosen.into_iter().flatten());
        inner.try_for_each(|part| self.part(parts, part, value))
    }

    fn number(&self, id: Id, value: &mut Value) -> Result<(), Problem> {
        let reach = self.schemas.node(id).reach;
        let Some(number) = value.as_number() else { return Ok(()) };
        let exact = whole(number);
        let demand = if reach.meets(Types::FRACTION) {
            let loses = exact.is_some_and(|exact| exact as f64 as i128 != exact);
            (loses && reach != Types::ALL).then_some("must have at most 15 significant digits")
        } else if number.is_f64() && exact.is_none_or(|exact| exact.abs() > 1 << 53) {
            // The parser has rounded it already, so its digits cannot be trusted.
            return Err(Problem::new("", "must be an integer of at most 64 bits, written in full"));
        } else {
            let too_large = number.is_u64() && !number.is_i64();
            if number.is_f64() {
                *value = exact.map(|exact| exact as i64).into();
            }
            (too_large && !self.schemas.is_unsigned(id, value))
                .then_some("must be at most 9223372036854775807")
        };
        match demand {
            Some(demand) if self.numbers == Numbers::Rust => Err(Problem::new("", demand)),
            _ => Ok(()),
        }
    }
}
