//! Hides the secret parts of a value.

use super::{Id, Schemas, Subschema, property_among};
use serde_json::Value;

/// What stands for a secret.
pub const MASK: &str = "********";

impl Schemas {
    /// Masks whatever any branch of the schema marks `writeOnly`, and returns what it took out.
    pub fn mask(&self, id: Id, value: &mut Value) -> Vec<Value> {
        let mut secrets = Vec::new();
        self.mask_under(&[id], value, &mut secrets);
        secrets
    }

    fn mask_under(&self, ids: &[Id], value: &mut Value, secrets: &mut Vec<Value>) {
        let nodes: Vec<&Subschema> =
            ids.iter().flat_map(|&id| self.closure(id, Subschema::in_place)).collect();
        if nodes.iter().any(|node| node.secret) {
            return secrets.push(std::mem::replace(value, MASK.into()));
        }
        let mut descend = |mut ids: Vec<Id>, member: &mut Value| {
            ids.sort_unstable_by_key(|id| id.0);
            ids.dedup();
            if !ids.is_empty() {
                self.mask_under(&ids, member, secrets);
            }
        };
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let governing = |node: &&Subschema| node.item(index).or(node.unevaluated_items);
                    descend(nodes.iter().filter_map(governing).collect(), item);
                }
            }
            Value::Object(entries) => {
                for (name, entry) in entries {
                    descend(property_among(&nodes, name), entry);
                }
            }
            _ => {}
        }
    }
}
