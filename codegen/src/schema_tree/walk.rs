//! Visits the subschemas of one document, without following references.

use crate::finding::Span;
use crate::tree::Node;
use toolcharter_common::schema::{Holds, holds, pointer_step};

/// Where a subschema stands.
pub struct Place<'a> {
    parent: Option<&'a Place<'a>>,
    /// The keyword that holds it; empty at the root.
    pub keyword: &'a str,
    step: Step<'a>,
    /// Its key, or else itself.
    pub span: Span,
}

enum Step<'a> {
    None,
    Index(usize),
    Key(&'a str),
}

impl Place<'_> {
    pub fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    /// The name of the property that this is the schema of.
    pub fn property(&self) -> Option<&str> {
        match self.step {
            Step::Key(name) if self.keyword == "properties" => Some(name),
            _ => None,
        }
    }

    /// This place and those around it, up to but without the root.
    pub fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.parent).filter(|place| !place.is_root())
    }

    /// The names of the properties that lead here.
    pub fn properties(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.ancestry().filter_map(Place::property).collect();
        names.reverse();
        names
    }

    pub fn dotted(&self) -> String {
        self.properties().join(".")
    }

    pub fn pointer(&self) -> String {
        let Some(parent) = self.parent else { return String::new() };
        let keyword = format!("{}/{}", parent.pointer(), self.keyword);
        match self.step {
            Step::None => keyword,
            Step::Index(index) => format!("{keyword}/{index}"),
            Step::Key(key) => format!("{keyword}/{}", pointer_step(key)),
        }
    }
}

/// Visits `schema` and then all that it holds.
pub fn walk<'a>(schema: &'a Node, visit: &mut impl FnMut(&'a Node, &Place)) {
    descend(
        schema,
        &Place { parent: None, keyword: "", step: Step::None, span: schema.span },
        visit,
    );
}

fn descend<'a>(schema: &'a Node, place: &Place, visit: &mut impl FnMut(&'a Node, &Place)) {
    visit(schema, place);
    for (keyword, value) in schema.entries() {
        if value.as_str().is_some() {
            continue;
        }
        let mut enter = |child: &'a Node, step, span| {
            descend(child, &Place { parent: Some(place), keyword, step, span }, visit);
        };
        match holds(keyword) {
            Some(Holds::One) => enter(value, Step::None, keyword.span),
            Some(Holds::List) => {
                for (index, item) in value.items().iter().enumerate() {
                    enter(item, Step::Index(index), item.span);
                }
            }
            Some(Holds::Map) => {
                for (key, entry) in value.entries() {
                    enter(entry, Step::Key(key), key.span);
                }
            }
            None => {}
        }
    }
}

/// Visits the subschemas that `schema` holds directly, each with its keyword.
pub fn for_each_child_mut(schema: &mut Node, mut visit: impl FnMut(&str, &mut Node)) {
    for (keyword, value) in schema.entries_mut() {
        match holds(keyword) {
            Some(Holds::One) => visit(keyword, value),
            Some(Holds::List) => value.items_mut().iter_mut().for_each(|item| visit(keyword, item)),
            Some(Holds::Map) => {
                value.entries_mut().iter_mut().for_each(|(_, entry)| visit(keyword, entry))
            }
            None => {}
        }
    }
}

/// The subschemas that `schema` holds directly, in the order of [`for_each_child_mut`].
pub fn children(schema: &Node) -> Vec<(&str, &Node)> {
    let mut all = Vec::new();
    for (keyword, value) in schema.entries() {
        let keyword = &**keyword;
        match holds(keyword) {
            Some(Holds::One) => all.push((keyword, value)),
            Some(Holds::List) => all.extend(value.items().iter().map(|item| (keyword, item))),
            Some(Holds::Map) => all.extend(value.entries().iter().map(|(_, node)| (keyword, node))),
            None => {}
        }
    }
    all
}
