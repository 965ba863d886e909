//! Reading and rewriting the JSON Schemas of a spec.

pub mod keywords;
mod portable;
pub mod publish;
mod view;
mod walk;

pub use view::{SharedTypes, View};
pub use walk::{Place, for_each_child_mut, walk};
