//! What a schema says of one place in a value.

use super::{Id, Schemas, Subschema, Types};

/// The subschemas that may describe one place.
#[derive(Clone)]
pub struct Position<'a> {
    schemas: &'a Schemas,
    ids: Vec<Id>,
}

impl<'a> Position<'a> {
    pub fn root(schemas: &'a Schemas, id: Id) -> Self {
        Self { schemas, ids: vec![id] }
    }

    /// All types, where nothing describes it.
    pub fn types(&self) -> Types {
        if self.ids.is_empty() {
            return Types::ALL;
        }
        self.ids.iter().map(|&id| self.schemas.types(id)).collect()
    }

    pub fn field(&self, name: &str) -> Self {
        let ids = self.branches().flat_map(|node| node.property(name)).collect();
        Self { schemas: self.schemas, ids }
    }

    pub fn item(&self, index: usize) -> Self {
        let ids = self.branches().filter_map(|node| node.item(index)).collect();
        Self { schemas: self.schemas, ids }
    }

    pub fn field_names(&self) -> Vec<&'a str> {
        self.branches().flat_map(|node| node.properties.keys()).map(String::as_str).collect()
    }

    pub fn formats(&self) -> impl Iterator<Item = &'a str> {
        self.branches().filter_map(|node| node.format.as_deref())
    }

    pub(super) fn branches(&self) -> impl Iterator<Item = &'a Subschema> {
        self.ids.iter().flat_map(|&id| self.schemas.closure(id, Subschema::in_place))
    }
}
