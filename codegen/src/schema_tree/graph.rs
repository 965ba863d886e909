//! Finds the cycles and the longest chains among subschemas, looking at each subschema once.

use super::View;
use std::collections::HashMap;

/// The subschemas that one leads to.
pub type Successors = for<'a> fn(View<'a>) -> Vec<View<'a>>;

/// Explores what it is asked about with Tarjan's algorithm, and keeps the results.
pub struct Graph {
    successors: Successors,
    /// By the identity of each subschema that has been explored.
    groups: HashMap<usize, Group>,
}

/// The subschemas that all lead to each other; most are alone in their group.
#[derive(Clone, Copy)]
pub struct Group {
    pub id: usize,
    /// Whether its members lead back to themselves.
    pub is_cycle: bool,
    /// The most steps that lead on from it to other groups.
    pub longest_chain: usize,
}

/// A subschema whose group is not known yet.
struct Visit<'a> {
    identity: usize,
    successors: Vec<View<'a>>,
    explored: usize,
    /// The position of the earliest open visit that it is known to lead to.
    earliest: usize,
}

impl Graph {
    pub fn new(successors: Successors) -> Self {
        Self { successors, groups: HashMap::new() }
    }

    pub fn group_of(&mut self, view: View) -> Group {
        if !self.groups.contains_key(&view.identity()) {
            self.explore(view);
        }
        self.groups[&view.identity()]
    }

    /// A loop and not recursion, since a chain may be longer than the stack is deep.
    fn explore(&mut self, start: View) {
        let mut open: Vec<Visit> = Vec::new();
        let mut positions = HashMap::new();
        // The positions in `open` of the visits that lead from `start` to the current one.
        let mut path = Vec::new();
        let mut entering = Some(start);
        loop {
            if let Some(view) = entering.take() {
                let (identity, position) = (view.identity(), open.len());
                let successors = (self.successors)(view);
                open.push(Visit { identity, successors, explored: 0, earliest: position });
                positions.insert(identity, position);
                path.push(position);
            }
            let Some(&position) = path.last() else { return };
            let visit = &mut open[position];
            if let Some(&next) = visit.successors.get(visit.explored) {
                visit.explored += 1;
                if self.groups.contains_key(&next.identity()) {
                    continue;
                }
                match positions.get(&next.identity()) {
                    Some(&earlier) => visit.earliest = visit.earliest.min(earlier),
                    None => entering = Some(next),
                }
                continue;
            }
            let earliest = visit.earliest;
            path.pop();
            if earliest == position {
                self.close(&open.split_off(position));
            } else if let Some(&parent) = path.last() {
                open[parent].earliest = open[parent].earliest.min(earliest);
            }
        }
    }

    fn close(&mut self, members: &[Visit]) {
        let mut group = Group { id: self.groups.len(), is_cycle: false, longest_chain: 0 };
        for next in members.iter().flat_map(|member| &member.successors) {
            // Every successor outside this group has been closed before it.
            match self.groups.get(&next.identity()) {
                Some(other) => {
                    group.longest_chain = group.longest_chain.max(other.longest_chain + 1)
                }
                None => group.is_cycle = true,
            }
        }
        self.groups.extend(members.iter().map(|member| (member.identity, group)));
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::schema_tree::SharedTypes;
    use crate::tree::{Node, Text};
    use std::cell::Cell;

    /// The type `n` refers to each of `links[n]`.
    fn linked(links: &[Vec<usize>]) -> SharedTypes {
        let mut types = SharedTypes::default();
        for (name, targets) in links.iter().enumerate() {
            let references =
                targets.iter().map(|target| Node::map([("$ref", target.to_string().into())]));
            let name = Text { value: name.to_string().into(), ..Text::default() };
            types.insert(name, Node::map([("anyOf", Node::list(references))]));
        }
        types
    }

    #[test]
    fn groups_agree_with_a_plain_search() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut targets = || (0..rng.usize(..3)).map(|_| rng.usize(..10)).collect();
            let types = linked(&(0..10).map(|_| targets()).collect::<Vec<_>>());
            let views: Vec<_> = types.iter().map(|(_, node)| View::new(node, &types)).collect();
            let leads = |from: View, to: View| {
                let mut reached = from
                    .references()
                    .into_iter()
                    .flat_map(|next| next.closure(|view| view.references().into_iter()));
                reached.any(|view| view.identity() == to.identity())
            };
            let mut graph = Graph::new(|view| view.references());
            for (index, &one) in views.iter().enumerate() {
                assert_eq!(graph.group_of(one).is_cycle, leads(one, one), "seed {seed}");
                for &other in &views[..index] {
                    let together = graph.group_of(one).id == graph.group_of(other).id;
                    assert_eq!(together, leads(one, other) && leads(other, one), "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn each_link_of_a_chain_is_looked_at_once() {
        thread_local!(static LOOKS: Cell<usize> = const { Cell::new(0) });
        let types = linked(&(1..=20_000).map(|next| vec![next]).collect::<Vec<_>>());
        let mut graph = Graph::new(|view| {
            LOOKS.set(LOOKS.get() + 1);
            view.references()
        });
        let chains =
            types.iter().map(|(_, node)| graph.group_of(View::new(node, &types)).longest_chain);
        assert!(chains.eq((0..20_000).rev()));
        assert_eq!(LOOKS.get(), 20_000);
    }
}
