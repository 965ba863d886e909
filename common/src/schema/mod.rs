//! JSON Schema 2020-12: validation, and the edits that a schema directs.
//!
//! `$ref` takes `#/pointer`, `#anchor` or the name of a shared type. `format` is an annotation,
//! except for the integer widths in [`integer_format`], and as [`Formats`] says.

mod blanks;
mod budget;
mod closure;
mod compile;
mod complete;
mod convert;
mod format;
mod mask;
mod memo;
mod node;
mod number;
mod one_pass;
mod pattern;
mod position;
mod problem;
mod prune;
mod prune_loosely;
mod structure;
mod types;
mod validate;

pub use closure::closure;
pub use compile::{Document, TypeSource};
pub use complete::Numbers;
pub use format::{Format, Formats};
pub use mask::MASK;
pub use number::{compare, equal, integer_format, survives_parsing};
pub use one_pass::Fitting;
pub use pattern::Pattern;
pub use position::Position;
pub use problem::Problem;
pub use structure::{Holds, holds, pointer_step};
pub use types::Types;

use budget::{Budget, weight};
use memo::Memo;
use node::{Count, Subschema, property_among};
use serde_json::Value;
use std::collections::HashMap;

/// A compiled schema within its [`Schemas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(usize);

/// Compiled schemas that may refer to each other.
#[derive(Default)]
pub struct Schemas {
    nodes: Vec<Subschema>,
    shared: HashMap<String, Id>,
    engine: pattern::Engine,
    formats: Formats,
}

impl Schemas {
    /// For schemas without patterns, so that no regex engine is linked. Any would match nothing.
    pub fn without_patterns() -> Self {
        let (nodes, shared, formats) = Default::default();
        Self { nodes, shared, formats, engine: pattern::Engine::ABSENT }
    }

    /// Schemas in which a pattern matches nothing unless it is [plain](Pattern::is_plain).
    pub fn with_plain_patterns() -> Self {
        Self { engine: pattern::Engine::PLAIN, ..Self::without_patterns() }
    }

    /// Sets what `format` means in the schemas that are added from now on.
    pub fn set_formats(&mut self, formats: Formats) {
        if std::mem::replace(&mut self.formats, formats) != formats {
            // The shared types were compiled with the former meaning.
            self.shared.clear();
        }
    }

    /// Converts what hosts commonly garble, validates, and applies defaults.
    pub fn admit(&self, id: Id, value: &mut Value, numbers: Numbers) -> Result<(), Vec<Problem>> {
        if !self.accepts(id, value) {
            self.convert_arguments(id, value);
            let problems = self.problems(id, value);
            if !problems.is_empty() {
                return Err(problems);
            }
        }
        if self.formats == Formats::NeverBlank {
            self.drop_blank_formats(id, value);
        }
        self.complete(id, value, numbers)
    }

    /// Whether the schema, or a branch of it, names the property.
    pub fn declares(&self, id: Id, property: &str) -> bool {
        self.closure(id, Subschema::in_place)
            .iter()
            .any(|node| node.properties.contains_key(property))
    }

    /// The types that a valid value could have.
    pub fn types(&self, id: Id) -> Types {
        self.node(id).reach
    }

    fn node(&self, id: Id) -> &Subschema {
        &self.nodes[id.0]
    }

    /// The branches that allow the type of `value`.
    fn of_its_type(&self, branches: &[Id], value: &Value) -> Vec<Id> {
        branches.iter().copied().filter(|id| self.node(*id).reach.meets(Types::of(value))).collect()
    }

    /// `id` and all that applies to the same value, through `step`.
    fn closure<'a, I>(&'a self, id: Id, step: impl Fn(&'a Subschema) -> I) -> Vec<&'a Subschema>
    where
        I: Iterator<Item = Id>,
    {
        let ids = closure(id, |id| id.0, |id| step(self.node(id)));
        ids.into_iter().map(|id| self.node(id)).collect()
    }
}
