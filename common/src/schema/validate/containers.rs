//! The keywords for arrays and objects.

use super::{Evaluated, Validator};
use crate::schema::number::all_different;
use crate::schema::{Id, Problem, Schemas, Subschema, Types};
use crate::text::{nearest, series};
use serde_json::{Map, Value};

const MOST_FIELDS_SHOWN: usize = 12;

impl Validator<'_> {
    pub(super) fn check_array(
        &mut self,
        node: &Subschema,
        items: &[Value],
        evaluated: &mut Evaluated,
    ) -> bool {
        let mut valid = self.check_count(node.item_count, || items.len(), "item");
        if node.unique_items && !all_different(items) {
            valid = self.fail(|| "must not repeat an item".into());
        }
        for (index, item) in items.iter().enumerate() {
            let Some(id) = node.item(index).filter(|_| self.goes_on(valid)) else { break };
            evaluated.mark(index);
            valid &= self.check_member(id, item, |problem| problem.under_index(index));
        }
        if let Some((id, bounds)) = node.contains {
            let mut found = 0;
            for (index, item) in items.iter().enumerate() {
                if self.quietly(|this| this.check_member(id, item, |problem| problem)) {
                    evaluated.mark(index);
                    found += 1;
                }
            }
            valid &= self.check_count(bounds, || found, "`contains` item");
        }
        valid
    }

    pub(super) fn check_object(
        &mut self,
        id: Id,
        entries: &Map<String, Value>,
        evaluated: &mut Evaluated,
    ) -> bool {
        let (schemas, node) = (self.schemas, self.schemas.node(id));
        let mut valid = self.check_count(node.property_count, || entries.len(), "field");
        for name in node.required.iter().filter(|name| !entries.contains_key(*name)) {
            valid = self.report(|| {
                let what = node.properties.get(name).and_then(|id| schemas.describe(*id));
                let what = what.map(|what| format!(" and must be {what}")).unwrap_or_default();
                Problem::new("", format!("is required{what}")).under_key(name)
            });
        }
        for (given, names) in
            node.dependent_required.iter().filter(|(k, _)| entries.contains_key(k))
        {
            for name in names.iter().filter(|name| !entries.contains_key(*name)) {
                let problem = || Problem::new("", format!("is required with `{given}`"));
                valid = self.report(|| problem().under_key(name));
            }
        }
        if node.properties.is_empty()
            && node.pattern_properties.is_empty()
            && node.additional_properties.is_none()
            && node.property_names.is_none()
        {
            return valid;
        }
        for (position, (name, value)) in entries.iter().enumerate() {
            if !self.goes_on(valid) {
                break;
            }
            for property in node.property(name) {
                evaluated.mark(position);
                valid &= self.check_property(id, property, name, value);
            }
            if let Some(names) = node.property_names {
                valid &= self.check_member(names, &name.as_str().into(), |problem| {
                    Problem::new("", format!("has a name that {}", problem.demand)).under_key(name)
                });
            }
        }
        valid
    }

    fn check_property(&mut self, owner: Id, id: Id, name: &str, value: &Value) -> bool {
        let schemas = self.schemas;
        if schemas.node(id).types == Types::NONE {
            return self.report(|| Problem::new("", schemas.unknown(owner, name)).under_key(name));
        }
        self.check_member(id, value, |problem| problem.under_key(name))
    }

    pub(super) fn check_unevaluated(
        &mut self,
        id: Id,
        value: &Value,
        evaluated: &mut Evaluated,
    ) -> bool {
        let node = self.schemas.node(id);
        let mut valid = true;
        if let (Value::Object(entries), Some(rest)) = (value, node.unevaluated_properties) {
            for (position, (name, value)) in entries.iter().enumerate() {
                if self.goes_on(valid) && evaluated.mark(position) {
                    valid &= self.check_property(id, rest, name, value);
                }
            }
        }
        if let (Value::Array(items), Some(rest)) = (value, node.unevaluated_items) {
            for (index, item) in items.iter().enumerate() {
                if self.goes_on(valid) && evaluated.mark(index) {
                    valid &= self.check_member(rest, item, |problem| problem.under_index(index));
                }
            }
        }
        valid
    }
}

impl Schemas {
    /// What to say of a field that `owner` does not take.
    fn unknown(&self, owner: Id, name: &str) -> String {
        let nodes = self.closure(owner, Subschema::in_place);
        let declared = nodes.iter().flat_map(|node| node.properties.keys());
        let mut known: Vec<_> = declared.map(String::as_str).collect();
        known.sort_unstable();
        known.dedup();
        if known.contains(&name) {
            return "does not go with the other fields".into();
        }
        if let Some(near) = nearest(name, known.iter().copied()) {
            return format!("is not a known field (did you mean `{near}`?)");
        }
        if known.is_empty() || known.len() > MOST_FIELDS_SHOWN {
            return "is not a known field".into();
        }
        let known: Vec<_> = known.iter().map(|name| format!("`{name}`")).collect();
        format!("is not a known field (known: {})", series(&known, "and"))
    }
}
