//! What a loose output publishes: the names of its fields, and nothing that an answer could break.

use super::View;
use crate::tree::Node;
use std::collections::HashSet;
use toolcharter_common::schema::Types;
use toolcharter_common::text::unwrapped;

/// An outline takes as many levels of fields as fit, and then their descriptions if those fit too.
const BYTES: usize = 1000;
/// The first level is given up to this size, since it says the most.
const BYTES_OF_FIRST_LEVEL: usize = 2500;
const DEEPEST_LEVEL: usize = 4;
const LONGEST_DESCRIPTION: usize = 120;

pub fn outline(output: View) -> Node {
    let attempt = |levels, is_described, bytes| {
        Outliner { is_described, bytes_left: bytes }.outline(vec![output], levels)
    };
    let levels = (1..=DEEPEST_LEVEL).rev().find(|&levels| attempt(levels, false, BYTES).is_some());
    let outline = match levels {
        Some(levels) => attempt(levels, true, BYTES).or_else(|| attempt(levels, false, BYTES)),
        None => attempt(1, false, BYTES_OF_FIRST_LEVEL),
    };
    let outline = outline.unwrap_or(Node::map([]));
    let properties = match output.types() - Types::NULL {
        Types::ARRAY => Node::map([("items", outline)]),
        _ => outline.get("properties").cloned().unwrap_or(Node::map([])),
    };
    Node::map([("type", "object".into()), ("properties", properties)]).at(output.node.span)
}

struct Outliner {
    is_described: bool,
    bytes_left: usize,
}

impl Outliner {
    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes)?;
        Some(())
    }

    /// The outline of a value that may fit any of `schemas`. `None` where it is too large.
    fn outline(&mut self, schemas: Vec<View>, levels: usize) -> Option<Node> {
        let mut outline = Node::map([]);
        let description = schemas.iter().find_map(|schema| schema.description());
        if let Some(sentence) = description.filter(|_| self.is_described).and_then(first_sentence) {
            self.spend(sentence.len() + r#""description":"""#.len())?;
            outline.set("description", sentence);
        }
        if levels == 0 {
            return Some(outline);
        }
        let branches = branches_of(schemas);
        if let Some(properties) = self.properties(&branches, levels)? {
            outline.set("properties", properties);
            return Some(outline);
        }
        let items = branches_of(branches.iter().filter_map(|branch| branch.get("items")).collect());
        if let Some(properties) = self.properties(&items, levels)? {
            self.spend(r#""items":{}"#.len())?;
            outline.set("items", Node::map([("properties", properties)]));
        }
        Some(outline)
    }

    /// The inner `None` where the branches declare no fields.
    fn properties(&mut self, branches: &[View], levels: usize) -> Option<Option<Node>> {
        let mut properties = Node::map([]);
        for (name, _) in branches.iter().flat_map(|branch| branch.own_properties()) {
            if !properties.has(name) {
                self.spend(name.len() + r#""":{},"#.len())?;
                let of_name =
                    branches.iter().filter_map(|branch| branch.get("properties")?.get(name));
                properties.set(name, self.outline(of_name.collect(), levels - 1)?.at(name.span));
            }
        }
        if properties.entries().is_empty() {
            return Some(None);
        }
        self.spend(r#""properties":{}"#.len())?;
        Some(Some(properties))
    }
}

fn branches_of(schemas: Vec<View>) -> Vec<View> {
    let mut seen = HashSet::new();
    let all = schemas.into_iter().flat_map(|schema| schema.closure(View::in_place));
    all.filter(|branch| seen.insert(branch.identity())).collect()
}

fn first_sentence(description: &str) -> Option<String> {
    let text = unwrapped(description.split("\n\n").next()?);
    let sentence = text.split_inclusive(". ").next()?.trim_end();
    (sentence.len() <= LONGEST_DESCRIPTION).then(|| sentence.to_owned())
}
