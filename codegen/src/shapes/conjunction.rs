//! The schemas that one value must fit all of, asked what they mean for each JSON type.

use crate::schema_tree::View;
use crate::tree::Node;
use toolcharter_common::schema::{Types, integer_format};

/// Bounds the questions that descend into branches.
const DEEPEST_UNION: usize = 6;

#[derive(Clone, Default)]
pub struct Conjunction<'a> {
    pub parts: Vec<View<'a>>,
    /// The unions that have been narrowed to one branch, which is now among the parts.
    settled: Vec<usize>,
}

/// An `anyOf` or `oneOf`, with the branches that allow the type in question.
pub struct Union<'a> {
    identity: usize,
    pub branches: Vec<View<'a>>,
}

impl<'a> Conjunction<'a> {
    pub fn of(views: &[View<'a>]) -> Self {
        let mut all = Self::default();
        views.iter().for_each(|view| all.add(*view));
        all
    }

    fn add(&mut self, view: View<'a>) {
        if self.parts.is_empty() {
            self.parts = view.parts();
            return;
        }
        for part in view.parts() {
            if !self.parts.iter().any(|known| known.identity() == part.identity()) {
                self.parts.push(part);
            }
        }
    }

    pub fn types(&self) -> Types {
        // What a part reaches by `$ref` and `allOf` is among the parts, so only unions need a descent.
        let of_part = |part: &View| match part.node.has_any(&["anyOf", "oneOf"]) {
            true => part.types(),
            false => part.own_types_and_choices(),
        };
        self.parts.iter().fold(Types::ALL, |all, part| all & of_part(part))
    }

    pub fn find(&self, keyword: &str) -> Option<&'a Node> {
        self.parts.iter().find_map(|part| part.node.get(keyword))
    }

    pub fn description(&self) -> Option<String> {
        self.find("description")?.as_str().map(str::to_owned)
    }

    /// The unions that are not settled yet.
    pub fn unions(&self, kind: Types) -> Vec<Union<'a>> {
        let lists =
            self.parts.iter().flat_map(|part| ["anyOf", "oneOf"].map(|keyword| (part, keyword)));
        let unions = lists.filter_map(|(part, keyword)| {
            let identity = part.get(keyword)?.identity();
            let branches = part.list(keyword).filter(|branch| branch.types().meets(kind));
            (!self.settled.contains(&identity))
                .then(|| Union { identity, branches: branches.collect() })
        });
        unions.collect()
    }

    pub fn choosing(&self, union: &Union, branch: View<'a>) -> Self {
        let mut narrowed = self.clone();
        narrowed.settled.push(union.identity);
        narrowed.add(branch);
        narrowed
    }

    /// Settles every union in which only one branch allows `kind`.
    pub fn narrowed(&self, kind: Types) -> Self {
        let mut narrowed = self.clone();
        while let Some(union) =
            narrowed.unions(kind).into_iter().find(|union| union.branches.len() == 1)
        {
            narrowed = narrowed.choosing(&union, union.branches[0]);
        }
        narrowed
    }

    /// Identifies what shapes the values of `kind`: equal keys get the same Rust type.
    pub fn key(&self, kind: Types) -> Vec<usize> {
        let keywords: &[&str] = match kind {
            Types::OBJECT => &[
                "properties",
                "required",
                "additionalProperties",
                "unevaluatedProperties",
                "patternProperties",
            ],
            Types::ARRAY => &["items", "prefixItems"],
            Types::STRING if self.strings().is_some() => &["enum", "const"],
            _ => return Vec::new(),
        };
        let shaping = self
            .parts
            .iter()
            .filter(|part| part.node.has_any(keywords))
            .map(|part| part.identity());
        let mut key: Vec<_> =
            shaping.chain(self.unions(kind).iter().map(|union| union.identity)).collect();
        key.sort_unstable();
        key
    }

    /// The only strings that are allowed, if they are listed.
    pub fn strings(&self) -> Option<Vec<&'a str>> {
        self.strings_within(DEEPEST_UNION)
    }

    fn strings_within(&self, depth: usize) -> Option<Vec<&'a str>> {
        let listed = self.parts.iter().filter_map(|part| part.own_choices());
        let listed =
            listed.map(|choices| choices.iter().filter_map(Node::as_str).collect::<Vec<_>>());
        let unions = self.unions(Types::STRING);
        let of_unions = unions.iter().filter_map(|union| {
            let each = union
                .branches
                .iter()
                .map(|&branch| Self::of(&[branch]).strings_within(depth.checked_sub(1)?));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        });
        let mut strings = listed
            .chain(of_unions)
            .reduce(|all, more| all.into_iter().filter(|s| more.contains(s)).collect())?;
        let mut seen = std::collections::HashSet::new();
        strings.retain(|string| seen.insert(*string));
        Some(strings)
    }

    /// Whether a bound rules out negative integers.
    pub fn is_unsigned(&self) -> bool {
        self.is_unsigned_within(DEEPEST_UNION)
    }

    fn is_unsigned_within(&self, depth: usize) -> bool {
        let bounded = |part: &View| {
            let at_least = |keyword, floor| {
                part.node.get(keyword).and_then(Node::as_f64).is_some_and(|n| n >= floor)
            };
            let format = part.node.str_at("format").and_then(integer_format);
            at_least("minimum", 0.0)
                || at_least("exclusiveMinimum", -1.0)
                || format.is_some_and(|f| f.0 == Some(0))
        };
        let all_branches = |union: &Union<'a>| {
            depth > 0
                && union
                    .branches
                    .iter()
                    .all(|&branch| Self::of(&[branch]).is_unsigned_within(depth - 1))
        };
        self.parts.iter().any(bounded) || self.unions(Types::INTEGER).iter().any(all_branches)
    }
}
