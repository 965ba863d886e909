//! Where the types of `rust.formats` and `rust.types` take the place of generated ones.

use super::conjunction::Conjunction;
use super::mapper::{TypeKey, shape_of};
use crate::model::Spec;
use crate::model::rust::RustPath;
use std::collections::HashMap;
use std::rc::Rc;
use toolcharter_common::schema::{Format, Types, integer_format};

#[derive(Default)]
pub struct OwnTypes {
    formats: HashMap<Rc<str>, Rc<RustPath>>,
    /// By the identity of the shared type's schema.
    shared: HashMap<usize, Shared>,
}

struct Shared {
    path: Rc<RustPath>,
    types: Types,
    shape: TypeKey,
}

impl OwnTypes {
    pub fn of(spec: &Spec) -> Self {
        let rust = &spec.server.rust;
        let formats =
            rust.formats.iter().map(|(name, path)| (name.value.clone(), path.clone().into()));
        let shared = rust.types.iter().filter_map(|(name, path)| {
            let view = spec.view(spec.types.get(name)?);
            let all = Conjunction::of(&[view]);
            let types = all.types() - Types::NULL;
            Some((
                view.identity(),
                Shared { path: path.clone().into(), types, shape: shape_of(&all, types) },
            ))
        });
        Self { formats: formats.collect(), shared: shared.collect() }
    }

    pub fn replaces(&self, schema: usize) -> bool {
        self.shared.contains_key(&schema)
    }

    /// The author's type for the values of `types`, which are not `null`. A schema that adds fields
    /// to a shared type, or requires more of them, gets a generated type as before.
    pub fn shared(&self, all: &Conjunction, types: Types) -> Option<&Rc<RustPath>> {
        if self.shared.is_empty() {
            return None;
        }
        let all = all.narrowed(types);
        let mut reached = all.parts.iter().filter_map(|part| self.shared.get(&part.identity()));
        let is_the_same =
            |shared: &&Shared| shared.types == types && shared.shape == shape_of(&all, types);
        reached.find(is_the_same).map(|shared| &shared.path)
    }

    /// The author's type for the values of one JSON type.
    pub fn of_kind(&self, all: &Conjunction, kind: Types) -> Option<&Rc<RustPath>> {
        self.shared(all, kind).or_else(|| self.by_format(all, kind))
    }

    fn by_format(&self, all: &Conjunction, kind: Types) -> Option<&Rc<RustPath>> {
        if self.formats.is_empty() {
            return None;
        }
        let narrowed = all.narrowed(kind);
        // Listed values stay an enum or a tag, and a secret stays a `Secret`.
        let is_plain = !narrowed.parts.iter().any(|part| {
            part.own_choices().is_some() || part.node.bool_at("writeOnly") == Some(true)
        });
        let names = narrowed.parts.iter().filter_map(|part| part.node.str_at("format"));
        let mut names = names.filter(|name| is_plain && described_by(name).meets(kind));
        names.find_map(|name| self.formats.get(name))
    }
}

/// The JSON types that a format says something about.
fn described_by(format: &str) -> Types {
    if Format::named(format).is_some() {
        Types::STRING
    } else if integer_format(format).is_some() || matches!(format, "float" | "double") {
        Types::NUMBER
    } else {
        [Types::STRING, Types::NUMBER].into_iter().collect()
    }
}
