//! Cuts an API's answer down to what a schema declares.

use super::{Budget, Id, Schemas, Subschema, Types, property_among, weight};
use serde_json::Value;

impl Schemas {
    /// Removes undeclared fields. An object whose schema has no `properties` at all is free-form,
    /// and is kept whole.
    pub fn prune(&self, id: Id, value: &mut Value) {
        let mut budget = Budget::new();
        self.prune_under(vec![id], value, &mut budget);
        if budget.is_spent() {
            // Half-pruned would leak; this fails validation or says nothing.
            *value = Value::Null;
        }
    }

    fn prune_under(&self, mut ids: Vec<Id>, value: &mut Value, budget: &mut Budget) {
        if ids.is_empty() || !(value.is_array() || value.is_object()) || !budget.enter() {
            return;
        }
        let mut next = 0;
        while let Some(&id) = ids.get(next) {
            for part in self.applying(self.node(id), value, budget) {
                if !ids.contains(&part) {
                    ids.push(part);
                }
            }
            next += 1;
        }
        let nodes: Vec<&Subschema> = ids.iter().map(|&id| self.node(id)).collect();
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.prune_under(
                        nodes.iter().filter_map(|n| n.item(index)).collect(),
                        item,
                        budget,
                    );
                }
            }
            Value::Object(entries) => {
                let free_form = nodes.iter().all(|node| !node.declares_fields());
                entries.retain(|name, entry| {
                    let ids = property_among(&nodes, name);
                    let declared =
                        !ids.is_empty() || nodes.iter().any(|n| n.required.contains(name));
                    let forbidden = ids.iter().any(|&id| self.node(id).types == Types::NONE);
                    self.prune_under(ids, entry, budget);
                    (declared || free_form) && !forbidden
                });
            }
            _ => {}
        }
        budget.leave();
    }

    /// The subschemas of `node` that describe `value`.
    fn applying(&self, node: &Subschema, value: &Value, budget: &mut Budget) -> Vec<Id> {
        let mut parts = node.all_of.clone();
        parts.extend(self.best_branch(&node.any_of, value, budget));
        parts.extend(self.best_branch(&node.one_of, value, budget));
        if let Some(condition) = node.condition {
            let met = self.accepts_within(condition, value, budget);
            parts.extend(if met { node.then } else { node.otherwise });
        }
        let dependents =
            node.dependent_schemas.iter().filter(|(name, _)| value.get(name).is_some());
        parts.extend(dependents.map(|(_, id)| *id));
        parts
    }

    /// The branch that accepts the most of `value`.
    fn best_branch(&self, branches: &[Id], value: &Value, budget: &mut Budget) -> Option<Id> {
        let candidates = self.of_its_type(branches, value);
        if candidates.len() < 2 {
            return candidates.first().copied();
        }
        candidates.into_iter().rev().max_by_key(|&id| {
            budget.charge(value);
            let mut attempt = value.clone();
            self.prune_under(vec![id], &mut attempt, budget);
            self.convert_within(id, &mut attempt, budget);
            (self.accepts_within(id, &attempt, budget), weight(&attempt))
        })
    }
}

impl Subschema {
    pub(super) fn declares_fields(&self) -> bool {
        !self.properties.is_empty() || !self.pattern_properties.is_empty()
    }
}
