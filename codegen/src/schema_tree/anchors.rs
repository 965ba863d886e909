//! Finds a document's `$anchor`s with one walk, however many references name them.

use super::walk;
use crate::tree::Node;
use std::cell::RefCell;
use std::collections::HashMap;

/// The documents that have been searched, by the address of their root's entries.
#[derive(Clone, Default)]
pub struct Anchors(RefCell<HashMap<usize, Searched>>);

#[derive(Clone)]
struct Searched {
    /// Shares the root's entries, so that they are neither changed in place nor freed, and their
    /// address keeps its meaning.
    _root: Node,
    /// The JSON pointer of each anchor.
    pointers: HashMap<String, String>,
}

impl Anchors {
    /// Of two subschemas with one anchor, the last counts.
    pub fn find<'a>(&self, root: &'a Node, anchor: &str) -> Option<&'a Node> {
        let mut documents = self.0.borrow_mut();
        let searched = documents.entry(root.entries().as_ptr().addr()).or_insert_with(|| {
            let mut pointers = HashMap::new();
            walk(root, &mut |node, place| {
                if let Some(name) = node.str_at("$anchor") {
                    pointers.insert(name.to_owned(), place.pointer());
                }
            });
            Searched { _root: root.clone(), pointers }
        });
        root.pointer(searched.pointers.get(anchor)?)
    }
}
