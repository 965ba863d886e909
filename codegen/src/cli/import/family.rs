//! Discriminators: the children that may stand where a description names their parent.

use super::document::{Address, Document, Target, reference_in};
use super::shape::Shape;
use crate::tree::Node;
use std::collections::{HashMap, HashSet};

const NAMED_SCHEMAS: [&str; 2] = ["/components/schemas", "/definitions"];

/// A parent's descendants, and the field that tells them apart.
pub struct Family {
    pub field: String,
    /// Each with the values of that field which stand for it.
    pub members: Vec<(Target, Vec<Node>)>,
}

pub struct Families<'a> {
    document: &'a Document,
    /// The maps of schemas that `children` covers.
    searched: HashSet<Address>,
    /// The named schemas that extend each schema, with their names.
    children: HashMap<Address, Vec<(Target, String)>>,
}

/// Swagger gives only the field's name.
pub fn field_of(discriminator: &Node) -> Option<&str> {
    discriminator.as_str().or(discriminator.str_at("propertyName"))
}

/// A target, or what it leads to if it only says which file holds the schema.
pub fn unaliased(document: &Document, target: Target) -> Target {
    let alias = reference_in(&target.node).filter(|_| target.node.entries().len() == 1);
    let further = alias.and_then(|reference| document.follow(reference).ok());
    further.filter(|further| further.address.file != target.address.file).unwrap_or(target)
}

/// Each schema of a discriminator's `mapping`, with its values.
pub fn mapping(document: &Document, discriminator: &Node) -> Vec<(Target, Vec<Node>)> {
    let mut members: Vec<(Target, Vec<Node>)> = Vec::new();
    for (value, schema) in discriminator.entries_at("mapping") {
        let named = |name| document.at(&Address::in_root(NAMED_SCHEMAS[0]).child(name));
        let Some(target) = schema.as_str().and_then(named).or_else(|| document.follow(schema).ok())
        else {
            continue;
        };
        let (target, value) = (unaliased(document, target), Node::from(&**value));
        match members.iter_mut().find(|(known, _)| known.address == target.address) {
            Some((_, values)) => values.push(value),
            None => members.push((target, vec![value])),
        }
    }
    members
}

/// Says in `branch` which values of `field` choose it, unless its schema says so already.
pub fn label(document: &Document, branch: &mut Node, member: &Node, field: &str, values: &[Node]) {
    let fields = Shape::of(document, member).fields();
    let own = Shape::of(document, fields.get(field).unwrap_or(&Node::map([])));
    if !values.is_empty() && own.constant().is_none() && own.may_be("string") {
        let choice = Node::map([("enum", Node::list(values.iter().cloned()))]);
        branch.set("properties", Node::map([(field, choice)]));
    }
}

impl<'a> Families<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, searched: HashSet::new(), children: HashMap::new() }
    }

    /// `None` unless a discriminator applies to `parent`, and some schema extends it.
    pub fn of(&mut self, parent: &Target) -> Option<Family> {
        let shape = Shape::of(self.document, &parent.node);
        let discriminator = shape.get("discriminator")?;
        let field = field_of(discriminator)?.to_owned();
        let beside = parent.address.pointer.rsplit_once('/').map(|(outer, _)| outer.to_owned());
        let beside = beside.map(|pointer| Address { file: parent.address.file, pointer });
        for container in NAMED_SCHEMAS.map(Address::in_root).into_iter().chain(beside) {
            self.search(container);
        }
        let mapped = mapping(self.document, discriminator);
        let mut members = Vec::new();
        let mut seen = HashSet::from([parent.address.clone()]);
        // A mapping may name children in files that nothing else leads to.
        let is_union = parent.node.has_any(&["anyOf", "oneOf"]);
        for (target, values) in mapped.iter().filter(|_| parent.node.has("discriminator")) {
            let extends = self.parents(&target.node).contains(&parent.address);
            if (extends || !is_union) && seen.insert(target.address.clone()) {
                members.push((target.clone(), values.clone()));
            }
        }
        let mut pending: Vec<_> = members.iter().map(|(each, _)| each.address.clone()).collect();
        pending.push(parent.address.clone());
        while let Some(address) = pending.pop() {
            for (child, name) in self.children.get(&address).into_iter().flatten() {
                if !seen.insert(child.address.clone()) {
                    continue;
                }
                let own = ["x-discriminator-value", "x-ms-discriminator-value"];
                let own = own.into_iter().find_map(|key| child.node.str_at(key)).unwrap_or(name);
                let listed = mapped.iter().find(|(each, _)| each.address == child.address);
                members.push((child.clone(), listed.map_or(vec![own.into()], |(_, v)| v.clone())));
                pending.push(child.address.clone());
            }
        }
        (!members.is_empty()).then_some(Family { field, members })
    }

    fn search(&mut self, container: Address) {
        if !self.searched.insert(container.clone()) {
            return;
        }
        let all = self.document.at(&container).and_then(|at| self.document.resolve(&at.node).ok());
        for (name, _) in all.unwrap_or_default().entries() {
            let Some(child) = self.document.at(&container.child(name)) else { continue };
            let child = unaliased(self.document, child);
            for parent in self.parents(&child.node) {
                self.children.entry(parent).or_default().push((child.clone(), name.to_string()));
            }
        }
    }

    fn parents(&self, schema: &Node) -> Vec<Address> {
        let extending = schema.has("properties").then_some(schema);
        let references = schema.items_at("allOf").iter().chain(extending).filter_map(reference_in);
        let targets = references.filter_map(|reference| self.document.follow(reference).ok());
        targets.map(|target| unaliased(self.document, target).address).collect()
    }
}
