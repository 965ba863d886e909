//! Turns what a source's schemas refer to into shared types.

use super::{Remark, dialect, wording};
use crate::finding::Findings;
use crate::load;
use crate::model::Spec;
use crate::schema_tree::{for_each_child_mut, walk};
use crate::shapes::names::{Case, Namer, convert};
use crate::tree::Node;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use toolcharter_common::schema::holds;
use toolcharter_common::uri_template::decode;

/// The node that a reference within `document` leads to.
pub fn follow<'a>(document: &'a Node, reference: &str) -> Option<&'a Node> {
    let fragment = reference.strip_prefix('#')?;
    let fragment = decode(fragment).unwrap_or_else(|| fragment.into());
    document.pointer(&fragment).or_else(|| {
        let mut anchored = None;
        walk(document, &mut |node, _| {
            if node.str_at("$anchor") == Some(&fragment) || node.str_at("$id") == Some(reference) {
                anchored = Some(node);
            }
        });
        anchored
    })
}

/// Translates the schemas of one document, and collects the ones that they refer to.
pub struct Translator<'a> {
    document: &'a Node,
    /// What the whole document is called, where a schema refers to it.
    root_name: &'a str,
    /// Whether the schemas describe an API's bodies, which serve both directions.
    of_an_api: bool,
    names: HashMap<*const Node, String>,
    namer: Namer,
    pending: Vec<(String, &'a Node)>,
    pub notes: Vec<Remark>,
}

impl<'a> Translator<'a> {
    pub fn new(document: &'a Node, root_name: &'a str, of_an_api: bool) -> Self {
        Self {
            document,
            root_name,
            of_an_api,
            names: HashMap::new(),
            namer: Namer::default(),
            pending: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// `schema` as the loader takes it. What had to go is noted under `subject`.
    pub fn translate(&mut self, schema: &Node, subject: &str) -> Node {
        let (mut schema, mut dropped) = (schema.clone(), Findings::default());
        self.descend(&mut schema);
        let schema = load::subschemas::checked(&schema, &mut dropped);
        let notes = dropped.list.iter().map(|each| format!("left out: {}", each.message));
        self.notes.extend(notes.map(|text| Remark::new(subject, text)));
        schema
    }

    fn descend(&mut self, schema: &mut Node) {
        dialect::translate(schema);
        if self.of_an_api {
            // The API applies its own; one applied here would be sent, and overwrite a value.
            schema.remove("default");
            relax_one_way_fields(schema);
        }
        if let Some(name) = schema.str_at("$ref").and_then(|reference| self.share(reference)) {
            schema.set("$ref", name);
        }
        for_each_child_mut(schema, |_, child| self.descend(child));
    }

    /// `None` leaves the reference as it is, for the loader to report.
    fn share(&mut self, reference: &str) -> Option<String> {
        let target = follow(self.document, reference)?;
        let name = self.names.entry(target).or_insert_with(|| {
            let name = self.namer.claim(name_of(reference, self.root_name));
            self.pending.push((name.clone(), target));
            name
        });
        Some(name.clone())
    }

    /// The types that the translated schemas lead to.
    pub fn finish(mut self, notes: &mut Vec<Remark>) -> Vec<(String, Node)> {
        let mut types = Vec::new();
        while let Some((name, schema)) = self.pending.pop() {
            let schema = self.translate(schema, &name);
            types.push((name, schema));
        }
        notes.append(&mut self.notes);
        types
    }
}

fn name_of(reference: &str, root_name: &str) -> String {
    let reference = decode(reference).unwrap_or_else(|| reference.into());
    let steps: Vec<&str> = reference.trim_start_matches('#').split('/').collect();
    if let [.., "schemas" | "definitions" | "$defs", name] = steps[..] {
        return wording::identifier(name, "_-.");
    }
    let is_telling = |step: &&&str| {
        step.starts_with(char::is_alphabetic) && holds(step).is_none() && **step != "schema"
    };
    let word = steps.iter().rev().find(is_telling).unwrap_or(&root_name);
    wording::identifier(&convert(word, Case::Pascal), "_")
}

/// A field that only requests or only answers hold cannot be required of both.
fn relax_one_way_fields(schema: &mut Node) {
    let is_one_way = |name: &Node| {
        let field = schema.get("properties").and_then(|all| all.get(name.as_str()?));
        field.is_some_and(|field| {
            ["readOnly", "writeOnly"].iter().any(|key| field.bool_at(key) == Some(true))
        })
    };
    let required = schema.items_at("required");
    let kept: Vec<_> = required.iter().filter(|name| !is_one_way(name)).cloned().collect();
    if kept.len() < required.len() {
        schema.set("required", Node::list(kept));
    }
}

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
        let mut reached = BTreeSet::new();
        let mut pending: Vec<_> =
            SCHEMA_KEYS.iter().filter_map(|key| definition.get(key)).collect();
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
const SCHEMA_KEYS: [&str; 3] = ["input", "output", "schema"];

pub fn schemas_mut(definition: &mut Node) -> impl Iterator<Item = &mut Node> {
    let entries = definition.entries_mut().iter_mut();
    entries.filter(|(key, _)| SCHEMA_KEYS.contains(&&**key)).map(|(_, schema)| schema)
}

fn rename(schema: &mut Node, names: &HashMap<String, String>) {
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
