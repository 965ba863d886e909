//! What a schema is used for, and how that changes it.

use super::shape::optional_branch;
use crate::schema_tree::keywords::ANNOTATIONS;
use crate::tree::Node;
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    /// By another server's tool, which keeps it as it is.
    Listed,
    Answer,
    Request,
    /// In a JSON merge patch (RFC 7396), where null clears a field.
    Patch,
}

impl Use {
    pub fn is_sent(self) -> bool {
        matches!(self, Self::Request | Self::Patch)
    }

    /// The use of the subschemas under `keyword`. A patch replaces a list whole.
    pub fn under(self, keyword: &str) -> Self {
        let is_of_a_list = matches!(keyword, "items" | "prefixItems" | "contains");
        if self == Self::Patch && is_of_a_list { Self::Request } else { self }
    }

    pub fn suffix(self) -> &'static str {
        if self == Self::Patch { "Patch" } else { "Input" }
    }
}

/// Takes `fields` out of an object's schema. Returns whether it had any.
pub fn leave_out(schema: &mut Node, fields: &HashSet<String>) -> bool {
    let size =
        |schema: &Node| schema.entries_at("properties").len() + schema.items_at("required").len();
    let before = size(schema);
    if let Some(properties) = schema.get_mut("properties") {
        properties.retain(|name, _| !fields.contains(&**name));
    }
    let is_kept = |name: &&Node| name.as_str().is_none_or(|name| !fields.contains(name));
    match schema.items_at("required").iter().filter(is_kept).cloned().collect::<Vec<_>>() {
        kept if kept.is_empty() => drop(schema.remove("required")),
        kept => schema.set("required", Node::list(kept)),
    }
    size(schema) < before
}

/// Lets null clear each optional member of an object. Returns whether it has any.
pub fn make_members_clearable(schema: &mut Node) -> bool {
    let required = schema.get("required").cloned().unwrap_or_default();
    let mut has_any = false;
    for (name, field) in schema.get_mut("properties").map_or(&mut [][..], Node::entries_mut) {
        if !required.items().iter().any(|known| known.as_str() == Some(name)) {
            make_clearable(field);
            has_any = true;
        }
    }
    if let Some(others) = schema.get_mut("additionalProperties").filter(|others| others.is_map()) {
        make_clearable(others);
        has_any = true;
    }
    has_any
}

/// Adds null as a branch: in a list of types, it would not be published.
pub fn make_clearable(schema: &mut Node) {
    let mut value = schema.clone();
    value.retain(|keyword, _| !ANNOTATIONS.contains(&&**keyword));
    if value.entries().is_empty() || value.entries().len() == 1 && optional_branch(&value).is_some()
    {
        return;
    }
    let is_null = |name: &Node| name.as_str() == Some("null");
    match value.items_at("type") {
        [one, null] | [null, one] if is_null(null) => value.set("type", one.clone()),
        _ => {}
    }
    schema.retain(|keyword, _| ANNOTATIONS.contains(&&**keyword));
    schema.set("anyOf", Node::list([value, Node::map([("type", "null".into())])]));
}
