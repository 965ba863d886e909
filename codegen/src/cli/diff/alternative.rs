//! A schema as a union of plain conjunctions, in which two ways to say one thing read the same.

use crate::schema_tree::{View, strip_prose};
use crate::tree::Node;
use serde_json::Value;
use std::collections::BTreeSet;
use toolcharter_common::schema::{Types, integer_format};

const MOST_ALTERNATIVES: usize = 256;

/// Schemas whose own keywords all hold. Their references and unions are already followed.
#[derive(Clone, Default)]
pub struct Alternative<'a>(Vec<View<'a>>);

/// The ways to satisfy all of `schemas`; `None` where there are too many. `oneOf` counts as `anyOf`.
pub fn alternatives<'a>(schemas: &[View<'a>]) -> Option<Vec<Alternative<'a>>> {
    let as_options = |view: &View<'a>| vec![*view];
    let mut unfinished = vec![(Alternative::default(), schemas.iter().map(as_options).collect())];
    let mut finished = Vec::new();
    while let Some((mut chosen, mut choices)) = unfinished.pop() {
        let choices: &mut Vec<Vec<View>> = &mut choices;
        while let Some(options) = choices.pop_if(|options| options.len() == 1) {
            chosen.include(options[0], choices);
        }
        match choices.pop() {
            None => finished.push(chosen),
            Some(options) => unfinished.extend(options.iter().rev().map(|option| {
                (chosen.clone(), [choices.clone(), vec![as_options(option)]].concat())
            })),
        }
        if finished.len() + unfinished.len() > MOST_ALTERNATIVES {
            return None;
        }
    }
    Some(finished)
}

/// One end of a range, as if it were the lower one: a greater bound is a tighter one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Bound {
    pub value: f64,
    pub is_exclusive: bool,
}

impl<'a> Alternative<'a> {
    fn include(&mut self, view: View<'a>, choices: &mut Vec<Vec<View<'a>>>) {
        if self.0.iter().any(|known| known.identity() == view.identity()) {
            return;
        }
        self.0.push(view);
        let unions = ["anyOf", "oneOf"].into_iter().filter(|keyword| view.node.has(keyword));
        choices.extend(unions.map(|keyword| view.list(keyword).collect()));
        choices.extend(view.target().into_iter().chain(view.list("allOf")).map(|part| vec![part]));
    }

    pub fn all(&self, keyword: &str) -> Vec<View<'a>> {
        self.0.iter().filter_map(|part| part.get(keyword)).collect()
    }

    pub fn numbers(&self, keyword: &str) -> impl Iterator<Item = f64> + use<'a> {
        self.all(keyword).into_iter().filter_map(|number| number.node.as_f64())
    }

    fn declared_types(&self) -> Types {
        self.0.iter().fold(Types::ALL, |types, part| types & part.own_types())
    }

    pub fn types(&self) -> Types {
        let values = self.values(Types::ALL);
        values.map_or(self.declared_types(), |values| values.iter().map(Types::of).collect())
    }

    /// The values of `types` that `enum` and `const` leave; `None` without either.
    pub fn values(&self, types: Types) -> Option<Vec<Value>> {
        let lists = self.0.iter().filter_map(|part| part.own_choices());
        let lists = lists.map(|list| list.iter().map(plain_value).collect::<Vec<_>>());
        let mut values = lists.reduce(|mut kept, next| {
            kept.retain(|value| next.contains(value));
            kept
        })?;
        values.retain(|value| Types::of(value).meets(types & self.declared_types()));
        Some(values)
    }

    /// The tightest of `inclusive` and `exclusive`. `sign` is -1 for an upper bound.
    pub fn bound(&self, inclusive: &str, exclusive: &str, sign: f64, of: Types) -> Option<Bound> {
        let is_whole = of != Types::NUMBER || !self.types().meets(Types::FRACTION);
        let bound = |value: f64, is_exclusive: bool| match (sign * value, is_exclusive) {
            (value, true) if is_whole => Bound { value: value.floor() + 1.0, is_exclusive: false },
            (value, false) if is_whole => Bound { value: value.ceil(), is_exclusive },
            (value, _) => Bound { value, is_exclusive },
        };
        let mut bounds: Vec<_> = self.numbers(inclusive).map(|value| bound(value, false)).collect();
        bounds.extend(self.numbers(exclusive).map(|value| bound(value, true)));
        if of == Types::NUMBER {
            let formats = self.all("format").into_iter();
            let ranges = formats.filter_map(|format| integer_format(format.node.as_str()?));
            let end = |(least, most)| if sign > 0.0 { least } else { most };
            bounds.extend(ranges.filter_map(end).map(|end| bound(end as f64, false)));
        } else if sign > 0.0 {
            bounds.retain(|bound| bound.value > 0.0);
        }
        bounds.into_iter().reduce(|one, other| if other > one { other } else { one })
    }

    pub fn property_names(&self) -> Vec<&'a str> {
        let mut seen = BTreeSet::new();
        let all = self.0.iter().flat_map(|part| part.own_properties());
        all.map(|(name, _)| &**name).filter(|name| seen.insert(*name)).collect()
    }

    pub fn property(&self, name: &str) -> Vec<View<'a>> {
        self.all("properties").into_iter().filter_map(|all| all.get(name)).collect()
    }

    pub fn required(&self) -> BTreeSet<&'a str> {
        self.0.iter().flat_map(|part| part.own_required()).collect()
    }

    /// The schemas of the properties that have none of their own.
    pub fn other_properties(&self) -> Vec<View<'a>> {
        let additional = self.all("additionalProperties");
        if additional.is_empty() { self.all("unevaluatedProperties") } else { additional }
    }

    pub fn tuple_length(&self) -> usize {
        self.0.iter().map(|part| tuple(*part).len()).max().unwrap_or(0)
    }

    pub fn item(&self, index: usize) -> Vec<View<'a>> {
        let of_part = |part: &View<'a>| {
            let is_draft_7 = part.node.get("items").is_some_and(Node::is_list);
            let rest = || part.get(if is_draft_7 { "additionalItems" } else { "items" });
            tuple(*part).get(index).map(|node| part.with(node)).or_else(rest)
        };
        self.0.iter().filter_map(of_part).collect()
    }

    /// What each part says with `keywords`, and with all that they refer to, as comparable text.
    pub fn fingerprints(&self, keywords: &[&str]) -> BTreeSet<String> {
        let is_vacuous = |part: &View| {
            part.node.bool_at(keywords[0]) == Some(false) && keywords == ["uniqueItems"]
        };
        let parts = self.0.iter().filter(|part| part.node.has_any(keywords) && !is_vacuous(part));
        parts.map(|part| fingerprint(*part, |keyword| keywords.contains(&keyword))).collect()
    }
}

fn tuple<'a>(schema: View<'a>) -> &'a [Node] {
    schema.node.get("prefixItems").or(schema.node.get("items")).map_or(&[], Node::items)
}

/// `1.0` and `1` are one value.
fn plain_value(node: &Node) -> Value {
    match node.as_f64() {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        _ => node.to_value(),
    }
}

pub fn fingerprint(schema: View, keep: impl Fn(&str) -> bool) -> String {
    let mut own = schema.node.clone();
    own.retain(|keyword, _| keep(keyword));
    let reached = schema.with(&own).closure(|view| view.references().into_iter());
    let texts = reached.iter().map(|view| {
        let mut node = view.node.clone();
        strip_prose(&mut node);
        node.to_value().to_string()
    });
    texts.collect()
}
