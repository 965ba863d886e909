//! What a description's schema says of a value, wherever `$ref` and `allOf` have put it.

use super::Reason;
use super::document::{Document, reference_in};
use crate::tree::Node;
use std::collections::HashSet;

/// Keywords that hold no single schema, and that some descriptions still put in another file.
const PULLED_IN: [&str; 6] = ["properties", "required", "enum", "allOf", "anyOf", "oneOf"];

/// Replaces those keywords' references with what they lead to.
pub fn pull_in(document: &Document, schema: &mut Node) -> Result<(), Reason> {
    for keyword in PULLED_IN {
        if schema.get(keyword).and_then(reference_in).is_some() {
            schema.set(keyword, document.get(schema, keyword)?);
        }
    }
    Ok(())
}

/// The other branch of a choice between one schema and null.
pub fn optional_branch(schema: &Node) -> Option<&Node> {
    ["anyOf", "oneOf"].into_iter().find_map(|keyword| match schema.items_at(keyword) {
        [one, null] | [null, one] if null.str_at("type") == Some("null") => Some(one),
        _ => None,
    })
}

/// A schema, and those that it is made of.
pub struct Shape<'a> {
    document: &'a Document,
    pub parts: Vec<Node>,
    /// Whether every reference could be followed.
    pub is_known: bool,
}

impl<'a> Shape<'a> {
    /// The parts that all hold for a value that is not null.
    pub fn of(document: &'a Document, schema: &Node) -> Self {
        Self::gather(document, schema, false)
    }

    /// With every branch of `anyOf` and `oneOf` too.
    pub fn with_branches(document: &'a Document, schema: &Node) -> Self {
        Self::gather(document, schema, true)
    }

    fn gather(document: &'a Document, schema: &Node, with_branches: bool) -> Self {
        let mut shape = Self { document, parts: vec![schema.clone()], is_known: true };
        let (mut seen, mut next) = (HashSet::new(), 0);
        while let Some(part) = shape.parts.get_mut(next) {
            next += 1;
            shape.is_known &= pull_in(document, part).is_ok();
            let part = part.clone();
            match reference_in(&part).map(|reference| document.follow(reference)) {
                Some(Ok(target)) if seen.insert(target.address.clone()) => {
                    shape.parts.push(target.node);
                }
                Some(Err(_)) => shape.is_known = false,
                _ => {}
            }
            shape.parts.extend_from_slice(part.items_at("allOf"));
            if with_branches {
                shape.parts.extend_from_slice(part.items_at("anyOf"));
                shape.parts.extend_from_slice(part.items_at("oneOf"));
            } else {
                shape.parts.extend(optional_branch(&part).cloned());
            }
        }
        shape
    }

    /// The outermost value of a keyword.
    pub fn get(&self, keyword: &str) -> Option<&Node> {
        self.parts.iter().find_map(|part| part.get(keyword))
    }

    pub fn str_at(&self, keyword: &str) -> Option<&str> {
        self.get(keyword)?.as_str()
    }

    /// The types that the parts name or imply, null aside.
    pub fn types(&self) -> HashSet<&str> {
        let mut types = HashSet::new();
        for part in &self.parts {
            match part.get("type") {
                Some(named) => types.extend(named.one_or_many().iter().filter_map(Node::as_str)),
                None if part.has_any(&["properties", "additionalProperties"]) => {
                    types.insert("object");
                }
                None if part.has("items") => drop(types.insert("array")),
                None if part.has_any(&["enum", "const", "format"]) => drop(types.insert("string")),
                None => {}
            }
        }
        types.remove("null");
        types
    }

    pub fn is_only(&self, name: &str) -> bool {
        self.types() == HashSet::from([name])
    }

    pub fn may_be(&self, name: &str) -> bool {
        let types = self.types();
        types.is_empty() || types.contains(name)
    }

    /// The only value that it allows.
    pub fn constant(&self) -> Option<&Node> {
        let listed = || self.get("enum").map(Node::items).filter(|all| all.len() == 1)?.first();
        self.get("const").or_else(listed)
    }

    /// Whether it stands for bytes, which JSON cannot hold.
    pub fn is_binary(&self) -> bool {
        self.str_at("type") == Some("file")
            || matches!(self.str_at("format"), Some("binary" | "file"))
            || self.str_at("contentEncoding") == Some("binary")
    }

    pub fn items(&self) -> Shape<'a> {
        Self::with_branches(self.document, self.get("items").unwrap_or(&Node::map([])))
    }

    /// The fields as one map. Where several parts declare one, `joint` holds their schemas.
    pub fn fields_joined_by(&self, joint: &str) -> Node {
        let mut all = Node::map([]);
        for (name, schema) in self.parts.iter().flat_map(|part| part.entries_at("properties")) {
            let known = all.get(name).map_or(&[][..], Node::items);
            if !known.iter().any(|each| each.to_json() == schema.to_json()) {
                all.set(name, Node::list(known.iter().chain([schema]).cloned()));
            }
        }
        for (_, schemas) in all.entries_mut() {
            *schemas = match schemas.items() {
                [one] => one.clone(),
                _ => Node::map([(joint, schemas.clone())]),
            };
        }
        all
    }

    pub fn fields(&self) -> Node {
        self.fields_joined_by("allOf")
    }

    pub fn required(&self) -> HashSet<String> {
        let names = self.parts.iter().flat_map(|part| part.items_at("required"));
        names.filter_map(Node::as_text).map(|name| name.to_string()).collect()
    }

    /// The fields that only answers hold.
    pub fn read_only_fields(&self) -> HashSet<String> {
        let is_read_only = |schema: &Node| {
            Self::of(self.document, schema).get("readOnly").and_then(Node::as_bool) == Some(true)
        };
        let fields = self.parts.iter().flat_map(|part| part.entries_at("properties"));
        fields
            .filter(|(_, schema)| is_read_only(schema))
            .map(|(name, _)| name.to_string())
            .collect()
    }
}
