//! The shared types of a spec, and those that an import adds.

use crate::model::Spec;
use crate::schema_tree::{for_each_child_mut, walk};
use crate::shapes::names::Namer;
use crate::tree::Node;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The spec's types, and the new ones.
#[derive(Default)]
pub struct Library {
    existing: BTreeMap<String, Node>,
    pub new: BTreeMap<String, Node>,
}

impl Library {
    pub fn of(spec: &Spec) -> Self {
        let existing = spec.types.iter().map(|(name, node)| (name.to_string(), node.clone()));
        Self { existing: existing.collect(), new: BTreeMap::new() }
    }

    fn get(&self, name: &str) -> Option<&Node> {
        self.existing.get(name).or(self.new.get(name))
    }

    /// Takes in `types`, which `users` refer to. One that equals the type of its name is that
    /// type; one that differs gets a number.
    pub fn adopt<'a>(
        &mut self,
        types: Vec<(String, Node)>,
        users: impl Iterator<Item = &'a mut Node>,
    ) {
        let mut names: HashMap<String, String> =
            types.iter().map(|(name, _)| (name.clone(), name.clone())).collect();
        let mut namer = Namer::default();
        for (name, _) in &types {
            namer.claim(name.clone());
        }
        let renamed = |schema: &Node, names: &HashMap<String, String>| {
            let mut schema = schema.clone();
            rename(&mut schema, names);
            schema
        };
        // A new name changes the types that refer to it, which may then differ in turn.
        while let Some((name, _)) = types.iter().find(|(name, schema)| {
            self.get(&names[name]).is_some_and(|known| !is_same(known, &renamed(schema, &names)))
        }) {
            names.insert(name.clone(), namer.claim(name.clone()));
        }
        for (name, schema) in &types {
            if self.get(&names[name]).is_none() {
                self.new.insert(names[name].clone(), renamed(schema, &names));
            }
        }
        users.for_each(|schema| rename(schema, &names));
    }

    /// The new types that a tool's schemas lead to.
    pub fn reached_by(&self, definition: &Node) -> BTreeSet<&str> {
        self.reached_from(SCHEMA_KEYS.iter().filter_map(|key| definition.get(key)))
    }

    /// The new types that any of `schemas` leads to.
    pub fn reached_from<'a>(&self, schemas: impl IntoIterator<Item = &'a Node>) -> BTreeSet<&str> {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<&Node> = Vec::new();
        schemas.into_iter().for_each(|schema| pending.push(schema));
        while let Some(schema) = pending.pop() {
            walk(schema, &mut |node, _| {
                let target = node.str_at("$ref").and_then(|name| self.new.get_key_value(name));
                if let Some((name, target)) = target
                    && reached.insert(name.as_str())
                {
                    pending.push(target);
                }
            });
        }
        reached
    }
}

/// The keys under which a tool or a type holds a schema.
pub const SCHEMA_KEYS: [&str; 3] = ["input", "output", "schema"];

pub fn schemas_mut(definition: &mut Node) -> impl Iterator<Item = &mut Node> {
    let entries = definition.entries_mut().iter_mut();
    entries.filter(|(key, _)| SCHEMA_KEYS.contains(&&**key)).map(|(_, schema)| schema)
}

pub fn rename(schema: &mut Node, names: &HashMap<String, String>) {
    if let Some(name) = schema.str_at("$ref").and_then(|name| names.get(name)) {
        schema.set("$ref", name.as_str());
    }
    for_each_child_mut(schema, |_, child| rename(child, names));
}

/// Examples aside, since an earlier import may have dropped some.
fn is_same(one: &Node, other: &Node) -> bool {
    fn strip(schema: &mut Node) {
        schema.remove("examples");
        for_each_child_mut(schema, |_, child| strip(child));
    }
    let [one, other] = [one, other].map(|schema| {
        let mut schema = schema.clone();
        strip(&mut schema);
        schema.to_value()
    });
    one == other
}
