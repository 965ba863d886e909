//! The entries of a map, in their author's order.

use super::{Node, Text};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

/// Up to this many entries, a search is cheaper than an index.
const FEW: usize = 32;

#[derive(Debug, Default)]
pub struct Entries {
    list: Vec<(Text, Node)>,
    /// Made by the first look-up in a large map, such as a long `$defs`.
    positions: OnceCell<HashMap<Rc<str>, usize>>,
}

impl Entries {
    pub fn shared(list: Vec<(Text, Node)>) -> Rc<Self> {
        Rc::new(Self { list, positions: OnceCell::new() })
    }

    /// Of two equal keys, the first counts.
    pub fn position(&self, key: &str) -> Option<usize> {
        if self.list.len() <= FEW {
            return self.list.iter().position(|(known, _)| *known.value == *key);
        }
        let positions = self.positions.get_or_init(|| {
            let numbered = self.list.iter().enumerate().rev();
            numbered.map(|(position, (key, _))| (key.value.clone(), position)).collect()
        });
        positions.get(key).copied()
    }

    /// A plain loop for a small map: this is the hottest code of an unoptimised build script.
    pub fn find(&self, key: &str) -> Option<&(Text, Node)> {
        if self.list.len() > FEW {
            return self.list.get(self.position(key)?);
        }
        let mut rest = self.list.as_slice();
        while let [entry, later @ ..] = rest {
            if *entry.0.value == *key {
                return Some(entry);
            }
            rest = later;
        }
        None
    }

    pub fn value_mut(&mut self, position: usize) -> &mut Node {
        &mut self.list[position].1
    }

    pub fn push(&mut self, key: Text, value: Node) {
        if let Some(positions) = self.positions.get_mut() {
            positions.entry(key.value.clone()).or_insert(self.list.len());
        }
        self.list.push((key, value));
    }

    /// For any other change, which may move or rename a key.
    pub fn list_mut(&mut self) -> &mut Vec<(Text, Node)> {
        self.positions.take();
        &mut self.list
    }
}

impl Clone for Entries {
    /// A map is copied in order to be changed, so the copy starts without an index.
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), positions: OnceCell::new() }
    }
}

impl Deref for Entries {
    type Target = [(Text, Node)];
    fn deref(&self) -> &Self::Target {
        &self.list
    }
}
