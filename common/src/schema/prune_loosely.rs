//! Cuts an answer down to the fields that a schema names, whether or not it fits that schema.

use super::{Id, Schemas, Subschema, Types};
use serde_json::Value;

impl Schemas {
    /// Keeps a field that any branch declares. An object that no branch gives fields, or that one
    /// branch leaves free-form, is kept whole.
    pub fn prune_loosely(&self, id: Id, value: &mut Value) {
        self.prune_among(&self.branches_of(vec![id]), value);
    }

    fn branches_of(&self, mut ids: Vec<Id>) -> Vec<&Subschema> {
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().flat_map(|id| self.closure(id, Subschema::in_place)).collect()
    }

    fn prune_among(&self, nodes: &[&Subschema], value: &mut Value) {
        match value {
            Value::Array(items) => {
                let of_items =
                    nodes.iter().flat_map(|node| node.prefix_items.iter().chain(&node.items));
                let of_items = self.branches_of(of_items.copied().collect());
                // A list in place of one object must not bring the fields that were left out.
                let nodes = if of_items.is_empty() { nodes } else { &of_items };
                for item in items {
                    self.prune_among(nodes, item);
                }
            }
            Value::Object(entries) if !nodes.is_empty() => {
                let is_free_form = nodes.iter().all(|node| !node.declares_fields())
                    || nodes.iter().any(|node| self.has_a_free_form_branch(node));
                entries.retain(|name, entry| {
                    let ids: Vec<Id> = nodes
                        .iter()
                        .flat_map(|node| node.property(name).chain(node.unevaluated_properties))
                        .filter(|&id| self.node(id).types != Types::NONE)
                        .collect();
                    let is_declared =
                        !ids.is_empty() || nodes.iter().any(|node| node.required.contains(name));
                    if entry.is_array() || entry.is_object() {
                        self.prune_among(&self.branches_of(ids), entry);
                    }
                    is_declared || is_free_form
                });
            }
            _ => {}
        }
    }

    /// Whether `node` is nothing but a choice, and one of its branches is any object at all.
    fn has_a_free_form_branch(&self, node: &Subschema) -> bool {
        let is_free_form = |&branch: &Id| {
            let says_more = |part: &&Subschema| part.declares_fields() || !part.required.is_empty();
            self.node(branch).reach.meets(Types::OBJECT)
                && !self.closure(branch, Subschema::in_place).iter().any(says_more)
        };
        !node.declares_fields() && node.any_of.iter().chain(&node.one_of).any(is_free_form)
    }
}
