//! A tool's schemas as clients get them: self-contained and, unless `publish: verbatim`, without
//! the forms that hosts are known to reject.

use super::keywords::ANNOTATIONS;
use super::{View, for_each_child_mut};
use crate::model::Published;
use crate::tree::Node;
use std::collections::HashMap;
use toolcharter_common::schema::{Types, integer_format, pointer_step};
use toolcharter_common::uri_template::encode;

const LARGEST_SCHEMA: usize = 1 << 20;
const DEEPEST_INLINING: usize = 100;

/// A schema passed the limit on its size or depth.
pub struct TooLarge;

/// Which reference targets lead back to themselves, kept from one tool to the next.
#[derive(Default)]
pub struct Cycles(HashMap<usize, bool>);

impl Cycles {
    fn includes(&mut self, target: View) -> bool {
        *self.0.entry(target.identity()).or_insert_with(|| {
            let mut seen = std::collections::HashSet::new();
            let mut pending = target.references();
            while let Some(next) = pending.pop() {
                if seen.insert(next.identity()) {
                    pending.extend(next.references());
                }
            }
            seen.contains(&target.identity())
        })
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
        let rewriter =
            Rewriter { verbatim, is_input, cycles, kept: Vec::new(), bytes: 0, depth: 0 };
        rewriter.root(view, wrapper)
    };
    let input = rewrite(input, true, None)?;
    let output = output.map(|output| rewrite(output, false, wrapper)).transpose()?;
    Ok(Published { input_bytes: input.to_json().len(), input, output, wrapper })
}

struct Rewriter<'a, 'c> {
    verbatim: bool,
    is_input: bool,
    cycles: &'c mut Cycles,
    /// The targets that go under `$defs`, with their names there.
    kept: Vec<(String, View<'a>)>,
    bytes: usize,
    depth: usize,
}

impl<'a> Rewriter<'a, '_> {
    fn root(mut self, view: View<'a>, wrapper: Option<&str>) -> Result<Node, TooLarge> {
        // Verbatim keeps its own `$defs` and pointers, unless wrapping moves the root.
        let keeps_pointers = self.verbatim && wrapper.is_none();
        let taken = if keeps_pointers { view.node.entries_at("$defs") } else { &[] };
        self.kept.extend(taken.iter().map(|(name, node)| (name.to_string(), view.with(node))));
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
        if !self.verbatim {
            add_missing_members(&mut schema);
            if self.is_input {
                close(&mut schema, view);
            }
        }
        let mut definitions = schema.get("$defs").cloned().unwrap_or_else(|| Node::map([]));
        let mut next = taken.len();
        while let Some((name, target)) = self.kept.get(next).cloned() {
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
        let mut schema = match view.node.as_bool() {
            Some(true) if !self.verbatim => return Ok(Node::map([]).at(view.node.span)),
            Some(false) if !self.verbatim => {
                return Ok(Node::map([("not", Node::map([]))]).at(view.node.span));
            }
            _ => view.node.clone(),
        };
        if !keeps_pointers {
            let scaffolding = ["$schema", "$id", "$anchor", "$comment", "$defs", "definitions"];
            schema.retain(|keyword, _| !scaffolding.contains(&&**keyword));
        }
        self.depth += 1;
        let mut originals = children(view, keeps_pointers).into_iter();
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
                let name = self.keep(target, view.target_name().unwrap_or(""));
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

    fn keep(&mut self, target: View<'a>, hint: &str) -> String {
        if let Some((name, _)) =
            self.kept.iter().find(|(_, kept)| kept.identity() == target.identity())
        {
            return name.clone();
        }
        let mut name = if hint.is_empty() { "Root".to_owned() } else { hint.to_owned() };
        while self.kept.iter().any(|(taken, _)| *taken == name) {
            name.push('_');
        }
        self.kept.push((name.clone(), target));
        name
    }
}

/// The direct subschemas, in the order of [`for_each_child_mut`].
fn children(view: View<'_>, with_definitions: bool) -> Vec<View<'_>> {
    use toolcharter_common::schema::{Holds, holds};
    let mut all = Vec::new();
    for (keyword, value) in view.node.entries() {
        match holds(keyword) {
            _ if !with_definitions && matches!(&**keyword, "$defs" | "definitions") => {}
            Some(Holds::One) => all.push(view.with(value)),
            Some(Holds::List) => all.extend(view.list(keyword)),
            Some(Holds::Map) => all.extend(value.entries().iter().map(|(_, node)| view.with(node))),
            None => {}
        }
    }
    all
}

/// Roughly what a schema adds to the JSON, without its subschemas.
fn own_bytes(schema: &Node) -> usize {
    let size = |(keyword, value): &(crate::tree::Text, Node)| match value.as_str() {
        Some(text) => keyword.len() + text.len() + 6,
        None if toolcharter_common::schema::holds(keyword).is_none() => {
            keyword.len() + value.to_json().len() + 4
        }
        None => {
            keyword.len()
                + 6
                + value.entries().iter().map(|(name, _)| name.len() + 4).sum::<usize>()
        }
    };
    2 + schema.entries().iter().map(size).sum::<usize>()
}

/// Merges into `schema` the parts of its `allOf` whose keywords mean the same there.
fn flatten_all_of(schema: &mut Node) {
    let Some(parts) = schema.remove("allOf") else { return };
    let apart: Vec<Node> =
        parts.items().iter().filter(|part| !merge(schema, part)).cloned().collect();
    if !apart.is_empty() {
        let merged_in = schema.items_at("allOf").to_vec();
        schema.set("allOf", Node::list(merged_in.into_iter().chain(apart)).at(parts.span));
    }
}

fn merge(into: &mut Node, part: &Node) -> bool {
    const LOOK_AT_SIBLINGS: [&str; 8] = [
        "additionalProperties",
        "unevaluatedProperties",
        "prefixItems",
        "unevaluatedItems",
        "contains",
        "if",
        "then",
        "else",
    ];
    let is_annotation = |keyword: &str| ANNOTATIONS.contains(&keyword) || keyword.starts_with("x-");
    let is_bare = into.entries().iter().all(|(key, _)| is_annotation(key) || &**key == "type");
    let agrees = |(keyword, value): &(crate::tree::Text, Node)| match into.get(keyword) {
        Some(own) if &**keyword == "properties" => {
            !value.entries().iter().any(|(name, _)| own.has(name))
        }
        Some(own) => {
            is_annotation(keyword) || &**keyword == "required" || own.to_json() == value.to_json()
        }
        None => true,
    };
    let independent =
        is_bare || !into.has_any(&LOOK_AT_SIBLINGS) && !part.has_any(&LOOK_AT_SIBLINGS);
    if !independent || !part.entries().iter().all(agrees) {
        return false;
    }
    for (keyword, value) in part.entries() {
        match (&**keyword, into.get_mut(keyword)) {
            ("properties", Some(own)) => {
                value.entries().iter().for_each(|(k, v)| own.set(k, v.clone()))
            }
            ("required", Some(own)) => {
                let is_new =
                    |name: &&Node| !own.items().iter().any(|known| known.as_str() == name.as_str());
                *own = Node::list(
                    own.items().iter().chain(value.items().iter().filter(is_new)).cloned(),
                )
                .at(own.span);
            }
            (_, Some(_)) => {}
            (_, None) => into.set(keyword, value.clone()),
        }
    }
    true
}

/// Replaces a numeric `format` with the bounds that it stands for.
fn publish_bounds(schema: &mut Node) {
    let Some(format) = schema.str_at("format") else { return };
    let floating = matches!(format, "float" | "double").then_some((None, None));
    let Some((least, most)) = integer_format(format).or(floating) else { return };
    schema.remove("format");
    let own = |schema: &Node, keyword| schema.get(keyword).and_then(Node::as_f64);
    if let Some(least) =
        least.filter(|&least| own(schema, "minimum").is_none_or(|own| own < least as f64))
    {
        schema.set("minimum", least);
    }
    if let Some(most) =
        most.filter(|&most| own(schema, "maximum").is_none_or(|own| own > most as f64))
    {
        schema.set("maximum", most);
    }
}

fn add_missing_members(schema: &mut Node) {
    let names = schema.get("type").map_or(&[][..], Node::one_or_many);
    let is = |name| names.iter().any(|known| known.as_str() == Some(name));
    let (array, object) = (is("array"), is("object"));
    if array && !schema.has_any(&["items", "unevaluatedItems"]) {
        schema.set("items", Node::map([]));
    }
    if object && !schema.has("properties") {
        schema.set("properties", Node::map([]));
    }
}

/// Publishes one type for an optional field. The server goes on accepting `null`.
fn drop_null_from_optionals(schema: &mut Node) {
    let required = schema.get("required").cloned().unwrap_or_default();
    let Some(properties) = schema.get_mut("properties") else { return };
    for (name, property) in properties.entries_mut() {
        if required.items().iter().any(|known| known.as_str() == Some(name)) {
            continue;
        }
        let defaults_to_null = property.get("default").is_some_and(Node::is_null);
        let is_null = |branch: &Node| branch.as_str().or(branch.str_at("type")) == Some("null");
        let other = |keyword| match property.items_at(keyword) {
            [one, null] | [null, one] if is_null(null) && !is_null(one) => Some(one.clone()),
            _ => None,
        };
        let mut single = property.clone();
        if let Some(one) = other("type") {
            single.set("type", one);
        } else if let Some(one) = other("anyOf").filter(|_| defaults_to_null) {
            single.remove("anyOf");
            if !merge(&mut single, &one) {
                continue;
            }
        } else {
            continue;
        }
        single.retain(|keyword, value| !(&**keyword == "default" && value.is_null()));
        for keyword in ["enum", "examples"] {
            if let Some(values) = single.get_mut(keyword) {
                *values = Node::list(values.items().iter().filter(|v| !v.is_null()).cloned())
                    .at(values.span);
            }
        }
        *property = single;
    }
}

/// Says that an input takes no undeclared arguments.
fn close(schema: &mut Node, original: View) {
    let opening = ["additionalProperties", "unevaluatedProperties"];
    if schema.has_any(&opening) {
        return;
    }
    let at_root = |(name, _): &(&crate::tree::Text, View)| {
        schema.get("properties").is_some_and(|all| all.has(name))
    };
    let branches = original.closure(View::in_place);
    let all_at_root = original.properties().iter().all(at_root)
        && !branches[1..]
            .iter()
            .any(|view| view.node.has_any(&opening) || view.node.has("patternProperties"));
    schema.set(opening[usize::from(!all_at_root)], false);
}
