//! A tool's schemas as clients get them: self-contained and, unless `publish: verbatim`, without
//! the forms that hosts are known to reject. Either way, they must not break a client's validator.

use super::loosen::loosen;
use super::portable::{
    add_missing_members, close, drop_null_from_optionals, flatten_all_of, publish_bounds,
};
use super::walk::{children, walk};
use super::{Graph, View, for_each_child_mut};
use crate::tree::{Node, Text};
use std::collections::{HashMap, HashSet};
use toolcharter_common::schema::{Types, holds, pointer_step};
use toolcharter_common::uri_template::encode;

const LARGEST_SCHEMA: usize = 1 << 20;
const DEEPEST_INLINING: usize = 100;

/// A tool's schemas as clients get them.
#[derive(Default)]
pub struct Published {
    pub input: Node,
    /// The size of `input` as JSON.
    pub input_bytes: usize,
    pub output: Option<Node>,
    /// The key that holds an output whose root is no object.
    pub wrapper: Option<&'static str>,
}

/// A schema passed the limit on its size or depth.
pub struct TooLarge;

/// Which reference targets lead back to themselves, kept from one tool to the next.
pub struct Cycles(Graph);

impl Default for Cycles {
    fn default() -> Self {
        Self(Graph::new(|view| view.references()))
    }
}

impl Cycles {
    fn includes(&mut self, target: View) -> bool {
        self.0.group_of(target).is_cycle
    }
}

/// The reference targets that go under `$defs`.
#[derive(Default)]
struct Kept<'a> {
    /// In the order in which they were met, each with its name there.
    all: Vec<(String, View<'a>)>,
    name_by_identity: HashMap<usize, String>,
    names: HashSet<String>,
}

impl<'a> Kept<'a> {
    /// The name of `target`, which is `hint` unless it has one or that is taken.
    fn name(&mut self, target: View<'a>, hint: &str) -> String {
        if let Some(name) = self.name_by_identity.get(&target.identity()) {
            return name.clone();
        }
        let mut name = if hint.is_empty() { "Root".to_owned() } else { hint.to_owned() };
        while self.names.contains(&name) {
            name.push('_');
        }
        self.insert(name.clone(), target);
        name
    }

    fn insert(&mut self, name: String, target: View<'a>) {
        self.names.insert(name.clone());
        self.name_by_identity.insert(target.identity(), name.clone());
        self.all.push((name, target));
    }
}

pub fn publish(
    input: View,
    output: Option<View>,
    verbatim: bool,
    cycles: &mut Cycles,
) -> Result<Published, TooLarge> {
    let wrapper = output.and_then(|output| match output.types() {
        Types::OBJECT => None,
        Types::ARRAY => Some("items"),
        _ => Some("value"),
    });
    let mut rewrite = |view, is_input, wrapper| {
        // Verbatim keeps its own `$defs` and pointers, unless wrapping moves the root.
        let mut keeps_pointers = verbatim && Option::is_none(&wrapper);
        loop {
            let kept = Kept::default();
            let rewriter = Rewriter { verbatim, is_input, cycles, kept, bytes: 0, depth: 0 };
            let exact = rewriter.root(view, wrapper, keeps_pointers)?;
            let mut schema = exact.clone();
            loosen(&mut schema, !is_input);
            let is_untouched = || is_input && schema.to_json() == exact.to_json();
            if !keeps_pointers || is_untouched() || resolves_everywhere(&exact, &schema) {
                return Ok(schema);
            }
            keeps_pointers = false;
        }
    };
    let input = rewrite(input, true, None)?;
    let output = output.map(|output| rewrite(output, false, wrapper)).transpose()?;
    Ok(Published { input_bytes: input.to_json().len(), input, output, wrapper })
}

/// Whether every validator finds the targets of a loosened schema's references. Each has its own
/// ways to fail on an `$id`, an anchor, an escape in a pointer, and a dialect that it does not know.
fn resolves_everywhere(exact: &Node, loosened: &Node) -> bool {
    let (mut places, mut references, mut has_addresses) = (HashSet::new(), Vec::new(), false);
    walk(exact, &mut |node, _| has_addresses |= node.has_any(&["$id", "$anchor"]));
    walk(loosened, &mut |node, place| {
        places.insert(format!("#{}", place.pointer()));
        references.extend(node.str_at("$ref"));
    });
    let is_found = |reference: &&str| {
        places.contains(*reference) && reference.chars().all(|c| is_plain(c) || "#/$".contains(c))
    };
    let dialect = exact.str_at("$schema").map(|uri| uri.trim_end_matches('#'));
    let is_read_alike = match dialect {
        None | Some("https://json-schema.org/draft/2020-12/schema") => true,
        // There, `$ref` hides the keywords beside it.
        Some("http://json-schema.org/draft-07/schema") => references.is_empty(),
        Some(_) => false,
    };
    !has_addresses && is_read_alike && references.iter().all(is_found)
}

/// Whether a character needs no escape in a reference.
fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.-".contains(character)
}

struct Rewriter<'a, 'c> {
    verbatim: bool,
    is_input: bool,
    cycles: &'c mut Cycles,
    kept: Kept<'a>,
    bytes: usize,
    depth: usize,
}

impl<'a> Rewriter<'a, '_> {
    fn root(
        mut self,
        view: View<'a>,
        wrapper: Option<&str>,
        keeps_pointers: bool,
    ) -> Result<Node, TooLarge> {
        let taken = if keeps_pointers { view.node.entries_at("$defs") } else { &[] };
        for (name, node) in taken {
            self.kept.insert(name.to_string(), view.with(node));
        }
        let mut schema = self.rewrite(view, keeps_pointers, true)?;
        if let Some(key) = wrapper {
            let required = Node::list([key.into()]);
            let wrapped = [("properties", Node::map([(key, schema)])), ("required", required)];
            schema = Node::map(wrapped).at(view.node.span);
        }
        if schema.str_at("type") != Some("object") {
            let rest = schema.entries().iter().filter(|(key, _)| &**key != "type");
            let rest = rest.map(|(key, value)| (&**key, value.clone()));
            schema =
                Node::map([("type", "object".into())].into_iter().chain(rest)).at(view.node.span);
        }
        // The protocol wants objects here, and the TypeScript client refuses the whole list otherwise.
        for (_, field) in schema.get_mut("properties").map_or(&mut [][..], Node::entries_mut) {
            if let Some(object) = boolean_as_object(field) {
                *field = object;
            }
        }
        if !self.verbatim {
            add_missing_members(&mut schema);
            if self.is_input {
                close(&mut schema, view);
            }
        }
        let mut definitions = schema.get("$defs").cloned().unwrap_or_else(|| Node::map([]));
        let mut next = taken.len();
        while let Some((name, target)) = self.kept.all.get(next).cloned() {
            definitions.set(&name, self.rewrite(target, false, false)?);
            next += 1;
        }
        if next > taken.len() {
            schema.set("$defs", definitions);
        }
        if schema.is_too_deep() { Err(TooLarge) } else { Ok(schema) }
    }

    fn rewrite(
        &mut self,
        view: View<'a>,
        keeps_pointers: bool,
        at_root: bool,
    ) -> Result<Node, TooLarge> {
        self.bytes += own_bytes(view.node);
        if self.bytes > LARGEST_SCHEMA || self.depth > DEEPEST_INLINING {
            return Err(TooLarge);
        }
        if let Some(object) = boolean_as_object(view.node).filter(|_| !self.verbatim) {
            return Ok(object);
        }
        let mut schema = view.node.clone();
        if !keeps_pointers {
            let scaffolding = ["$schema", "$id", "$anchor", "$comment", "$defs", "definitions"];
            schema.retain(|keyword, _| !scaffolding.contains(&&**keyword));
        }
        self.depth += 1;
        let is_kept = |keyword: &str| keeps_pointers || !matches!(keyword, "$defs" | "definitions");
        let originals = children(view.node).into_iter().filter(|(keyword, _)| is_kept(keyword));
        let mut originals = originals.map(|(_, child)| view.with(child));
        let mut outcome = Ok(());
        for_each_child_mut(&mut schema, |keyword, child| {
            let Some(original) = originals.next().filter(|_| outcome.is_ok()) else { return };
            let stays_boolean =
                keyword.starts_with("additional") || keyword.starts_with("unevaluated");
            if !(stays_boolean && child.as_bool().is_some()) {
                let rewritten =
                    self.rewrite(original, keeps_pointers, at_root && keyword == "allOf");
                outcome = rewritten.map(|rewritten| *child = rewritten);
            }
        });
        outcome?;
        let is_local = view.node.str_at("$ref").is_some_and(|target| target.starts_with('#'));
        if let Some(target) = view.target().filter(|_| !(keeps_pointers && is_local)) {
            if self.verbatim || !at_root && self.cycles.includes(target) {
                let hint = view.target_name().unwrap_or("");
                let name = self.kept.name(target, &hint.replace(|c| !is_plain(c), "_"));
                schema.set("$ref", format!("#/$defs/{}", encode(&pointer_step(&name))));
            } else {
                schema.remove("$ref");
                let inlined = self.rewrite(target, false, at_root)?;
                let others = schema.items_at("allOf").to_vec();
                schema.set("allOf", Node::list([inlined].into_iter().chain(others)));
            }
        }
        self.depth -= 1;
        if !self.verbatim {
            flatten_all_of(&mut schema);
            publish_bounds(&mut schema);
            add_missing_members(&mut schema);
            if self.is_input {
                drop_null_from_optionals(&mut schema);
            }
        }
        Ok(schema)
    }
}

fn boolean_as_object(schema: &Node) -> Option<Node> {
    let refusal = (!schema.as_bool()?).then(|| ("not", Node::map([])));
    Some(Node::map(refusal).at(schema.span))
}

/// Roughly what a schema adds to the JSON, without its subschemas.
fn own_bytes(schema: &Node) -> usize {
    let size = |(keyword, value): &(Text, Node)| match value.as_str() {
        Some(text) => keyword.len() + text.len() + 6,
        None if holds(keyword).is_none() => keyword.len() + value.to_json().len() + 4,
        None => {
            keyword.len()
                + 6
                + value.entries().iter().map(|(name, _)| name.len() + 4).sum::<usize>()
        }
    };
    2 + schema.entries().iter().map(size).sum::<usize>()
}
