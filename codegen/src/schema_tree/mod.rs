//! The JSON Schemas of a spec as trees with spans: reading them, and rewriting them for clients.
//! Validating a value is the job of `toolcharter_common::schema`.

pub mod added_fields;
mod anchors;
mod formats;
mod graph;
pub mod keywords;
mod loosen;
mod outline;
mod portable;
pub mod publish;
mod view;
mod walk;

pub use formats::{FormatUse, formats_in};
pub use graph::Graph;
#[cfg(feature = "cli")]
pub use loosen::restored;
pub use outline::outline;
pub use view::{SharedTypes, View};
pub use walk::{Place, for_each_child_mut, walk};

use crate::tree::Node;

/// Whether the schema's own `type` is `name`, or lists it.
pub fn names_type(schema: &Node, name: &str) -> bool {
    let names = schema.get("type").map_or(&[][..], Node::one_or_many);
    names.iter().any(|known| known.as_str() == Some(name))
}

/// Takes out, at every level, what only people and models read.
pub fn strip_prose(schema: &mut Node) {
    schema.retain(|key, _| !matches!(&**key, "title" | "description" | "examples" | "$comment"));
    for_each_child_mut(schema, |_, child| strip_prose(child));
}
