//! A subschema together with what its references mean.

use super::anchors::Anchors;
use super::walk;
use crate::tree::{Node, Text};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;
use toolcharter_common::schema::{Types, closure};
use toolcharter_common::uri_template::decode;

/// The definitions under `types/`, in order.
#[derive(Clone, Default)]
pub struct SharedTypes {
    all: Vec<(Text, Node)>,
    by_name: HashMap<Rc<str>, usize>,
    anchors: Anchors,
}

impl SharedTypes {
    /// The first of two types with one name wins.
    pub fn insert(&mut self, name: Text, schema: Node) {
        self.by_name.entry(name.value.clone()).or_insert(self.all.len());
        self.all.push((name, schema));
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.by_name.get(name).map(|&index| &self.all[index].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Node)> {
        self.all.iter().map(|(name, schema)| (name, schema))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Text, &mut Node)> {
        self.all.iter_mut().map(|(name, schema)| (&*name, schema))
    }
}

pub struct NestedField<'a> {
    pub name: Text,
    pub path: String,
    /// The name of the type that declares it as one of its own fields.
    pub owner: Option<&'a str>,
    pub view: View<'a>,
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub node: &'a Node,
    /// What `#` refers to.
    root: &'a Node,
    types: &'a SharedTypes,
}

impl<'a> View<'a> {
    pub fn new(root: &'a Node, types: &'a SharedTypes) -> Self {
        Self { node: root, root, types }
    }

    /// Tells subschemas apart, also two that read the same.
    pub fn identity(self) -> usize {
        std::ptr::from_ref(self.node).addr()
    }

    /// Another subschema of the same document.
    pub fn with(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub fn get(self, keyword: &str) -> Option<Self> {
        self.node.get(keyword).map(|node| self.with(node))
    }

    pub fn list(self, keyword: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.node.items_at(keyword).iter().map(move |node| self.with(node))
    }

    /// Where `$ref` leads.
    pub fn target(self) -> Option<Self> {
        let reference = self.node.str_at("$ref")?;
        let Some(fragment) = reference.strip_prefix('#') else {
            return self.types.get(reference).map(|root| Self::new(root, self.types));
        };
        let fragment = decode(fragment)?;
        let found =
            self.root.pointer(&fragment).or_else(|| self.types.anchors.find(self.root, &fragment));
        found.filter(|node| node.is_map() || node.as_bool().is_some()).map(|node| self.with(node))
    }

    /// The name that `$ref` gives its target.
    pub fn target_name(self) -> Option<&'a str> {
        self.node.str_at("$ref")?.rsplit(['/', '#']).next()
    }

    /// This and all that `step` leads to from it, each once.
    pub fn closure<I: Iterator<Item = Self>>(self, step: impl Fn(Self) -> I) -> Vec<Self> {
        closure(self, Self::identity, step)
    }

    /// The schemas that a value must fit all of: this one, its target and its `allOf`.
    pub fn parts(self) -> Vec<Self> {
        self.closure(|view| view.target().into_iter().chain(view.list("allOf")))
    }

    /// The subschemas that apply, or may apply, to the same value as this one.
    pub fn in_place(self) -> impl Iterator<Item = Self> + use<'a> {
        let nodes = self.node.entries().iter().flat_map(|(keyword, value)| match &**keyword {
            "allOf" | "anyOf" | "oneOf" | "if" | "then" | "else" => {
                value.one_or_many().iter().collect()
            }
            "dependentSchemas" => value.entries().iter().map(|(_, schema)| schema).collect(),
            _ => Vec::new(),
        });
        self.target().into_iter().chain(nodes.map(move |node| self.with(node)))
    }

    /// The value of `keyword` in the first part that has it.
    pub fn find(self, keyword: &str) -> Option<&'a Node> {
        let own = self.node.get(keyword);
        if own.is_some() || !self.node.has_any(&["$ref", "allOf"]) {
            return own;
        }
        self.parts().into_iter().find_map(|part| part.node.get(keyword))
    }

    pub fn description(self) -> Option<&'a str> {
        self.find("description")?.as_str()
    }

    pub fn own_properties(self) -> impl Iterator<Item = (&'a Text, Self)> + use<'a> {
        self.node.entries_at("properties").iter().map(move |(name, node)| (name, self.with(node)))
    }

    /// The properties of every part and branch, each name once.
    pub fn properties(self) -> Vec<(&'a Text, Self)> {
        let mut seen = HashSet::new();
        let all = self.closure(Self::in_place).into_iter().flat_map(Self::own_properties);
        all.filter(|&(name, _)| seen.insert(&*name.value)).collect()
    }

    pub fn own_required(self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.node.items_at("required").iter().filter_map(Node::as_str)
    }

    pub fn required(self) -> Vec<&'a str> {
        self.parts().into_iter().flat_map(Self::own_required).collect()
    }

    /// The values of `const` or `enum`.
    pub fn own_choices(self) -> Option<&'a [Node]> {
        let constant = self.node.get("const").map(std::slice::from_ref);
        constant.or(self.node.get("enum").map(Node::items))
    }

    /// What `type` allows.
    pub fn own_types(self) -> Types {
        match self.node.get("type") {
            _ if self.node.as_bool() == Some(false) => Types::NONE,
            Some(names) => {
                names.one_or_many().iter().filter_map(|n| Types::named(n.as_str()?)).collect()
            }
            None => Types::ALL,
        }
    }

    /// What `type`, `enum` and `const` allow.
    pub fn own_types_and_choices(self) -> Types {
        let Some(choices) = self.own_choices() else { return self.own_types() };
        self.own_types() & choices.iter().map(|choice| Types::of(&choice.to_value())).collect()
    }

    /// The types that a valid value could have.
    pub fn types(self) -> Types {
        self.types_given(&mut BTreeMap::new(), true)
    }

    /// As [`Self::types`], but by `type` alone, without `enum` and `const`.
    pub fn declared_types(self) -> Types {
        self.types_given(&mut BTreeMap::new(), false)
    }

    fn types_given(self, known: &mut BTreeMap<usize, Types>, by_choices: bool) -> Types {
        let mut types = if by_choices { self.own_types_and_choices() } else { self.own_types() };
        if !self.node.has_any(&["$ref", "allOf", "anyOf", "oneOf"]) {
            return types;
        }
        if let Some(types) = known.get(&self.identity()) {
            return *types;
        }
        // A cycle, or a chain that would exhaust the stack, narrows nothing.
        if known.len() > 500 {
            return types;
        }
        known.insert(self.identity(), Types::ALL);
        for part in self.target().into_iter().chain(self.list("allOf")) {
            types = types & part.types_given(known, by_choices);
        }
        for keyword in ["anyOf", "oneOf"].into_iter().filter(|keyword| self.node.has(keyword)) {
            types = types
                & self.list(keyword).map(|branch| branch.types_given(known, by_choices)).collect();
        }
        known.insert(self.identity(), types);
        types
    }

    /// Every field at any depth, through references, with its dotted path. A shared type's fields
    /// come once, under the first path that reaches it.
    pub fn fields(self) -> Vec<NestedField<'a>> {
        let mut fields = Vec::new();
        let mut documents = vec![(String::new(), self, None)];
        let mut reached = HashSet::new();
        let mut next = 0;
        while let Some((prefix, document, type_name)) = documents.get(next).cloned() {
            walk(document.node, &mut |node, place| {
                let is_definition =
                    |place: &super::Place| matches!(place.keyword, "$defs" | "definitions");
                let view = document.with(node);
                let is_new = |target: &Self| {
                    target.identity() != self.identity() && !reached.contains(&target.identity())
                };
                let (name, target) = (place.property(), view.target().filter(is_new));
                if name.is_none() && target.is_none() || place.ancestry().any(is_definition) {
                    return;
                }
                let mut steps = place.properties();
                if !prefix.is_empty() {
                    steps.insert(0, &prefix);
                }
                let path = steps.join(".");
                if let Some(target) = target {
                    reached.insert(target.identity());
                    documents.push((path.clone(), target, view.target_name()));
                }
                if let Some(name) = name {
                    fields.push(NestedField {
                        name: Text { value: name.into(), span: place.span },
                        path,
                        owner: type_name.filter(|_| place.properties().len() == 1),
                        view,
                    });
                }
            });
            next += 1;
        }
        fields
    }

    /// The targets of the references anywhere in this subschema.
    pub fn references(self) -> Vec<Self> {
        let mut targets = Vec::new();
        walk(self.node, &mut |node, _| targets.extend(self.with(node).target()));
        targets
    }
}
