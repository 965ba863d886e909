//! JSON Schema 2020-12: validation, and the edits that a schema directs.
//!
//! `$ref` takes `#/pointer`, `#anchor` or the name of a shared type. `format` is an annotation,
//! except for the integer widths in [`integer_format`].

mod compile;
mod complete;
mod convert;
mod mask;
mod number;
mod pattern;
mod problem;
mod prune;
mod types;
mod validate;

pub use compile::{Document, TypeSource};
pub use complete::Numbers;
pub use number::{compare, equal, integer_format};
pub use pattern::Pattern;
pub use problem::Problem;
pub use types::Types;

use serde_json::{Number, Value};
use std::collections::{BTreeMap, HashMap};

/// How a keyword holds subschemas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    One,
    List,
    Map,
}

/// How `keyword` holds subschemas, if it does.
pub fn holds(keyword: &str) -> Option<Holds> {
    match keyword {
        "items"
        | "contains"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "unevaluatedItems"
        | "propertyNames"
        | "not"
        | "if"
        | "then"
        | "else" => Some(Holds::One),
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => Some(Holds::List),
        "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions" => {
            Some(Holds::Map)
        }
        _ => None,
    }
}

/// One step of a JSON pointer.
pub fn pointer_step(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// A compiled schema within its [`Schemas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(usize);

/// Compiled schemas that may refer to each other.
#[derive(Default)]
pub struct Schemas {
    nodes: Vec<Node>,
    shared: HashMap<String, Id>,
    engine: pattern::Engine,
}

impl Schemas {
    /// For schemas without patterns, so that no regex engine is linked. Any would match nothing.
    pub fn without_patterns() -> Self {
        Self { nodes: Vec::new(), shared: HashMap::new(), engine: pattern::Engine::ABSENT }
    }

    /// Converts what hosts commonly garble, validates, and applies defaults.
    pub fn admit(&self, id: Id, value: &mut Value, numbers: Numbers) -> Result<(), Vec<Problem>> {
        if !self.accepts(id, value) {
            self.convert(id, value);
            let problems = self.problems(id, value);
            if !problems.is_empty() {
                return Err(problems);
            }
        }
        self.complete(id, value, numbers)
    }

    /// Whether the schema, or a branch of it, names the property.
    pub fn declares(&self, id: Id, property: &str) -> bool {
        self.closure(id, Node::in_place).iter().any(|node| node.properties.contains_key(property))
    }

    fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }

    /// `id` and all that applies to the same value, through `step`.
    fn closure<'a, I>(&'a self, id: Id, step: impl Fn(&'a Node) -> I) -> Vec<&'a Node>
    where
        I: Iterator<Item = Id>,
    {
        let mut ids = vec![id];
        let mut next = 0;
        while let Some(&current) = ids.get(next) {
            for found in step(self.node(current)) {
                if !ids.contains(&found) {
                    ids.push(found);
                }
            }
            next += 1;
        }
        ids.into_iter().map(|id| self.node(id)).collect()
    }
}

#[derive(Default)]
struct Node {
    /// What `type` allows; nothing for the schema `false`.
    types: Types,
    /// What the whole schema could allow, with its references and branches.
    reach: Types,
    allowed: Option<Vec<Value>>,
    default: Option<Value>,
    secret: bool,

    minimum: Option<Number>,
    maximum: Option<Number>,
    exclusive_minimum: Option<Number>,
    exclusive_maximum: Option<Number>,
    multiple_of: Option<Number>,

    length: Count,
    pattern: Option<Pattern>,

    item_count: Count,
    unique_items: bool,
    prefix_items: Vec<Id>,
    items: Option<Id>,
    contains: Option<(Id, Count)>,
    unevaluated_items: Option<Id>,

    property_count: Count,
    required: Vec<String>,
    dependent_required: Vec<(String, Vec<String>)>,
    properties: BTreeMap<String, Id>,
    pattern_properties: Vec<(Pattern, Id)>,
    additional_properties: Option<Id>,
    unevaluated_properties: Option<Id>,
    property_names: Option<Id>,
    dependent_schemas: Vec<(String, Id)>,

    /// `allOf`, and the target of `$ref`.
    all_of: Vec<Id>,
    any_of: Vec<Id>,
    one_of: Vec<Id>,
    not: Option<Id>,
    condition: Option<Id>,
    then: Option<Id>,
    otherwise: Option<Id>,
}

impl Node {
    /// The schemas of this node that govern the property `name`.
    fn property<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Id> + 'a {
        let named = self.properties.get(name).copied();
        let patterns = self.pattern_properties.iter();
        let matching = patterns.filter(move |(pattern, _)| pattern.matches(name));
        let mut declared = named.into_iter().chain(matching.map(|(_, id)| *id)).peekable();
        let additional = self.additional_properties.filter(|_| declared.peek().is_none());
        declared.chain(additional)
    }

    fn item(&self, index: usize) -> Option<Id> {
        self.prefix_items.get(index).copied().or(self.items)
    }

    /// Every subschema that may apply to the same value.
    fn in_place(&self) -> impl Iterator<Item = Id> + '_ {
        let branches = self.all_of.iter().chain(&self.any_of).chain(&self.one_of);
        let dependents = self.dependent_schemas.iter().map(|(_, id)| id);
        branches.chain(dependents).chain(&self.then).chain(&self.otherwise).copied()
    }
}

/// Bounds on a number of characters, items or properties.
#[derive(Clone, Copy, Default)]
struct Count {
    least: Option<u64>,
    most: Option<u64>,
}

/// Bounds a walk, so that no schema and no value can exhaust the stack or stall the server.
struct Budget {
    steps: u32,
    depth: u32,
}

impl Budget {
    const STEPS: u32 = 30_000_000;
    const DEPTH: u32 = 640;

    fn new() -> Self {
        Self { steps: Self::STEPS, depth: 0 }
    }

    /// Takes a step down, or reports that the budget is spent.
    fn enter(&mut self) -> bool {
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

    fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Pays for copying `value`.
    fn charge(&mut self, value: &Value) {
        self.steps = self.steps.saturating_sub(weight(value).saturating_mul(8));
    }

    fn is_spent(&self) -> bool {
        self.steps == 0
    }
}

/// The number of values in `value`.
fn weight(value: &Value) -> u32 {
    1 + match value {
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(entries) => entries.values().map(weight).sum(),
        _ => 0,
    }
}
