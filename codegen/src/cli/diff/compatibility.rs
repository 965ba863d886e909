//! How two schemas differ in the values that they allow. What cannot be shown harmless counts as harm.

use super::Impact;
use super::alternative::{Alternative, alternatives, fingerprint};
use crate::emit::markdown::code;
use crate::schema_tree::View;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use toolcharter_common::schema::Types;
use toolcharter_common::text::{excerpt, series};

const DEEPEST: usize = 150;
const MOST_STEPS: usize = 200_000;
const MOST_DIFFERENCES: usize = 200;

/// Which way values travel: an input must not lose any, and an output must not gain any.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Input,
    Output,
}

#[derive(Clone, PartialEq)]
pub struct Difference {
    pub impact: Impact,
    /// From the schemas that were compared, as in `filter.tags[]`.
    pub path: String,
    /// What follows the path in a sentence.
    pub message: String,
    /// What the schema has become, where the message does not say.
    pub evidence: String,
}

pub fn compare(flow: Flow, old: View, new: View) -> Vec<Difference> {
    let mut comparison = Comparison {
        flow,
        known: HashMap::new(),
        order: Vec::new(),
        assumed: HashSet::new(),
        depth: 0,
        steps: 0,
    };
    comparison.schemas(&[old], &[new])
}

type Pair = [Vec<usize>; 2];

struct Comparison {
    flow: Flow,
    /// `None` while a pair is being compared.
    known: HashMap<Pair, Option<Vec<Difference>>>,
    /// The keys of `known`, oldest first.
    order: Vec<Pair>,
    /// The pairs that recursion met again, and took to be equal.
    assumed: HashSet<Pair>,
    depth: usize,
    steps: usize,
}

impl Comparison {
    fn difference(&self, narrows: bool, message: String) -> Difference {
        let breaks = narrows == (self.flow == Flow::Input);
        at("", if breaks { Impact::Breaking } else { Impact::Changed }, message)
    }

    /// Compares two conjunctions. An empty one allows anything.
    fn schemas(&mut self, old: &[View], new: &[View]) -> Vec<Difference> {
        let pair = [old, new].map(|all| all.iter().map(|view| view.identity()).collect());
        match self.known.get(&pair) {
            _ if old.is_empty() && new.is_empty() => return Vec::new(),
            Some(Some(known)) => return known.clone(),
            Some(None) => {
                self.assumed.insert(pair);
                return Vec::new();
            }
            None => {}
        }
        self.known.insert(pair.clone(), None);
        self.order.push(pair.clone());
        let first_inner = self.order.len();
        (self.depth, self.steps) = (self.depth + 1, self.steps + 1);
        let is_within_reach = self.depth < DEEPEST && self.steps < MOST_STEPS;
        let unions = is_within_reach.then(|| alternatives(old).zip(alternatives(new))).flatten();
        let mut found = match unions {
            Some((old, new)) => self.unions(&old, &new),
            None => as_text(old, new),
        };
        self.depth -= 1;
        found.extend(default_change(old, new).filter(|_| self.flow == Flow::Input));
        found.sort_by_key(|difference| difference.impact);
        found.truncate(MOST_DIFFERENCES);
        if self.assumed.remove(&pair) && !found.is_empty() {
            // The inner results rest on an assumption that was wrong.
            for inner in self.order.drain(first_inner..) {
                self.known.remove(&inner);
            }
        }
        self.known.insert(pair, Some(found.clone()));
        found
    }

    fn unions(&mut self, old: &[Alternative], new: &[Alternative]) -> Vec<Difference> {
        let types = |all: &[Alternative]| all.iter().map(Alternative::types).collect::<Types>();
        let (before, after) = (types(old), types(new));
        let mut found = Vec::new();
        if before != after {
            let name = |types: Types| match types {
                Types::ALL => "anything".into(),
                Types::NONE => "forbidden".into(),
                _ => types.describe(),
            };
            let narrows = match self.flow {
                Flow::Input => before - after != Types::NONE,
                Flow::Output => after - before == Types::NONE,
            };
            let message = format!("is now {}, and was {}", name(after), name(before));
            found.push(self.difference(narrows, message));
        }
        use Types as T;
        for kind in [T::STRING, T::NUMBER, T::BOOLEAN, T::ARRAY, T::OBJECT] {
            if before.meets(kind) && after.meets(kind) {
                let [old, new] = [old, new].map(|all| {
                    all.iter().filter(|each| each.types().meets(kind)).collect::<Vec<_>>()
                });
                for difference in self.of_one_type(kind, &old, &new) {
                    if !found.contains(&difference) {
                        found.push(difference);
                    }
                }
            }
        }
        found
    }

    fn of_one_type(
        &mut self,
        kind: Types,
        old: &[&Alternative],
        new: &[&Alternative],
    ) -> Vec<Difference> {
        let listed = |all: &[&Alternative]| {
            let lists: Option<Vec<_>> = all.iter().map(|each| each.values(kind)).collect();
            let both = (kind == Types::BOOLEAN).then(|| vec![true.into(), false.into()]);
            lists.map(|lists| lists.concat()).or(both)
        };
        if let (Some(old), Some(new)) = (listed(old), listed(new)) {
            return self.values(&old, &new);
        }
        // Each alternative that must stay covered is held against its nearest counterpart.
        let is_input = self.flow == Flow::Input;
        let (covered, covering) = if is_input { (old, new) } else { (new, old) };
        let (mut found, mut matched) = (Vec::new(), HashSet::new());
        for one in covered {
            let mut nearest: Option<((usize, usize), usize, Vec<Difference>)> = None;
            for (index, other) in covering.iter().enumerate() {
                let (old, new) = if is_input { (one, other) } else { (other, one) };
                let differences = self.alternatives(kind, old, new);
                let breaking = differences.iter().filter(|d| d.impact == Impact::Breaking).count();
                let distance = (breaking, differences.len());
                if nearest.as_ref().is_none_or(|(least, ..)| distance < *least) {
                    nearest = Some((distance, index, differences));
                }
                if distance == (0, 0) {
                    break;
                }
            }
            if let Some((_, index, differences)) = nearest {
                matched.insert(index);
                found.extend(differences);
            }
        }
        if covering.len() > covered.len() && matched.len() < covering.len() {
            let message = if is_input { "has more alternatives" } else { "has fewer alternatives" };
            found.push(at("", Impact::Changed, message.into()));
        }
        found
    }

    fn values(&self, old: &[Value], new: &[Value]) -> Vec<Difference> {
        let sides = [(true, old, new, "can no longer be"), (false, new, old, "can now be")];
        let differences = sides.into_iter().filter_map(|(narrows, these, those, verb)| {
            let only: Vec<_> = these.iter().filter(|value| !those.contains(value)).collect();
            (!only.is_empty())
                .then(|| self.difference(narrows, format!("{verb} {}", listed(&only))))
        });
        differences.collect()
    }

    fn alternatives(
        &mut self,
        kind: Types,
        old: &Alternative,
        new: &Alternative,
    ) -> Vec<Difference> {
        let mut found = match (old.values(kind), new.values(kind)) {
            (Some(old), Some(new)) => return self.values(&old, &new),
            (None, Some(values)) => {
                let values = listed(&values.iter().collect::<Vec<_>>());
                vec![self.difference(true, format!("is now only {values}"))]
            }
            (Some(_), None) => vec![self.difference(false, "is no longer one of a list".into())],
            (None, None) => Vec::new(),
        };
        for change in super::keywords::changes(kind, old, new) {
            found.push(Difference {
                evidence: change.evidence,
                ..self.difference(change.narrows, change.message)
            });
        }
        if kind == Types::OBJECT {
            self.properties(old, new, &mut found);
        } else if kind == Types::ARRAY {
            let length = old.tuple_length().max(new.tuple_length());
            for index in 0..=length {
                let step = if index == length { "[]".into() } else { format!("[{index}]") };
                found.extend(under(&step, self.schemas(&old.item(index), &new.item(index))));
            }
        }
        found
    }

    fn properties(&mut self, old: &Alternative, new: &Alternative, found: &mut Vec<Difference>) {
        let (was_required, is_required) = (old.required(), new.required());
        let (old_others, new_others) = (old.other_properties(), new.other_properties());
        let is_map = |others: &[View]| others.iter().any(|other| !other.node.entries().is_empty());
        let mut names = [old.property_names(), new.property_names()].concat();
        names.extend(was_required.union(&is_required));
        let mut seen = HashSet::new();
        for name in names.into_iter().filter(|name| seen.insert(*name)) {
            let (before, after) = (old.property(name), new.property(name));
            let (was, is) = (was_required.contains(name), is_required.contains(name));
            match (before.is_empty(), after.is_empty()) {
                (false, true) if is_map(&new_others) => {
                    found.extend(under(name, self.schemas(&before, &new_others)));
                }
                (true, false) if is_map(&old_others) => {
                    found.extend(under(name, self.schemas(&old_others, &after)));
                }
                // Where the object is open, a removed argument passes, but has lost its effect.
                (false, true) => {
                    found.push(at(name, Impact::Breaking, "was removed".into()));
                    continue;
                }
                (true, false) if !was => {
                    found.push(match is && self.flow == Flow::Input {
                        true => at(name, Impact::Breaking, "is new, and required".into()),
                        false => at(name, Impact::Added, "is new".into()),
                    });
                    continue;
                }
                _ => found.extend(under(name, self.schemas(&before, &after))),
            }
            if was != is {
                let message = if is { "is now required" } else { "is now optional" };
                found.extend(under(name, vec![self.difference(is, message.into())]));
            }
        }
        let is_closed = |all: &[View]| all.iter().any(|other| other.node.as_bool() == Some(false));
        match (is_closed(&old_others), is_closed(&new_others)) {
            (true, true) => {}
            (false, false) => found.extend(under("*", self.schemas(&old_others, &new_others))),
            (false, true) => found.push(self.difference(true, "allows no other fields now".into())),
            // A reader loses nothing by a field that it does not know.
            (true, false) => found.push(at("", Impact::Changed, "allows other fields now".into())),
        }
    }
}

fn at(path: &str, impact: Impact, message: String) -> Difference {
    Difference { impact, path: path.into(), message, evidence: String::new() }
}

fn under(step: &str, mut differences: Vec<Difference>) -> Vec<Difference> {
    for Difference { path, .. } in &mut differences {
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        *path = format!("{step}{dot}{path}");
    }
    differences
}

fn listed(values: &[&Value]) -> String {
    let shown = |value: &&Value| code(&excerpt(&value.to_string(), 60));
    let mut shown: Vec<_> = values.iter().take(8).map(shown).collect();
    shown.extend((values.len() > 8).then(|| format!("{} more", values.len() - 8)));
    series(&shown, "or")
}

fn default_change(old: &[View], new: &[View]) -> Option<Difference> {
    let default = |all: &[View]| all.iter().find_map(|view| Some(view.find("default")?.to_value()));
    let message = match (default(old), default(new)) {
        (old, new) if old == new => return None,
        // Text may be a credential.
        (_, Some(new @ (Value::Bool(_) | Value::Number(_)))) => format!("now defaults to `{new}`"),
        (_, Some(_)) => "has a new default".into(),
        (_, None) => "no longer has a default".into(),
    };
    Some(at("", Impact::Changed, message))
}

/// The comparison of last resort.
fn as_text(old: &[View], new: &[View]) -> Vec<Difference> {
    let text =
        |all: &[View]| all.iter().map(|view| fingerprint(*view, |_| true)).collect::<String>();
    let message = || "changed, and is too complex to show that nothing breaks".into();
    let difference = || Difference { evidence: text(new), ..at("", Impact::Breaking, message()) };
    (text(old) != text(new)).then(difference).into_iter().collect()
}
