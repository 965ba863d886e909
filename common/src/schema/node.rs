//! One compiled subschema.

use super::{Format, Id, Pattern, Types};
use serde_json::{Number, Value};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Subschema {
    /// What `type` allows; nothing for the schema `false`.
    pub types: Types,
    /// What the whole schema could allow, with its references and branches.
    pub reach: Types,
    pub allowed: Option<Vec<Value>>,
    pub default: Option<Value>,
    pub secret: bool,

    pub minimum: Option<Number>,
    pub maximum: Option<Number>,
    pub exclusive_minimum: Option<Number>,
    pub exclusive_maximum: Option<Number>,
    pub multiple_of: Option<Number>,

    pub length: Count,
    pub pattern: Option<Pattern>,
    pub format: Option<Box<str>>,
    /// The format, if a string must fit it.
    pub checked_format: Option<Format>,

    pub item_count: Count,
    pub unique_items: bool,
    pub prefix_items: Vec<Id>,
    pub items: Option<Id>,
    pub contains: Option<(Id, Count)>,
    pub unevaluated_items: Option<Id>,

    pub property_count: Count,
    pub required: Vec<String>,
    pub dependent_required: Vec<(String, Vec<String>)>,
    pub properties: BTreeMap<String, Id>,
    pub pattern_properties: Vec<(Pattern, Id)>,
    pub additional_properties: Option<Id>,
    pub unevaluated_properties: Option<Id>,
    pub property_names: Option<Id>,
    pub dependent_schemas: Vec<(String, Id)>,

    /// `allOf`, and the target of `$ref`.
    pub all_of: Vec<Id>,
    pub any_of: Vec<Id>,
    pub one_of: Vec<Id>,
    pub not: Option<Id>,
    pub condition: Option<Id>,
    pub then: Option<Id>,
    pub otherwise: Option<Id>,
}

impl Subschema {
    /// The schemas of this node that govern the property `name`.
    pub fn property<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Id> + 'a {
        let named = self.properties.get(name).copied();
        let patterns = self.pattern_properties.iter();
        let matching = patterns.filter(move |(pattern, _)| pattern.matches(name));
        let mut matching = matching.map(|(_, id)| *id);
        let first = named.or_else(|| matching.next()).or(self.additional_properties);
        first.into_iter().chain(matching)
    }

    pub fn item(&self, index: usize) -> Option<Id> {
        self.prefix_items.get(index).copied().or(self.items)
    }

    /// Every subschema that may apply to the same value.
    pub fn in_place(&self) -> impl Iterator<Item = Id> + '_ {
        let branches = self.all_of.iter().chain(&self.any_of).chain(&self.one_of);
        let dependents = self.dependent_schemas.iter().map(|(_, id)| id);
        branches.chain(dependents).chain(&self.then).chain(&self.otherwise).copied()
    }
}

/// The schemas that govern the property `name` of a value to which all of `nodes` apply.
pub fn property_among(nodes: &[&Subschema], name: &str) -> Vec<Id> {
    let mut ids: Vec<_> = nodes.iter().flat_map(|node| node.property(name)).collect();
    if ids.is_empty() {
        ids.extend(nodes.iter().filter_map(|node| node.unevaluated_properties));
    }
    ids
}

/// Bounds on a number of characters, items or properties.
#[derive(Clone, Copy, Default)]
pub struct Count {
    pub least: Option<u64>,
    pub most: Option<u64>,
}
