//! The types that a translation meets, once for each use, and their final names.

use super::shared::rename;
use crate::shapes::names::Namer;
use crate::tree::Node;
use std::collections::HashMap;

/// One type in one use.
pub struct Variant {
    /// The name that all uses of the type share.
    pub name: String,
    /// What this use adds to the name, where it needs a type of its own.
    pub suffix: &'static str,
    pub schema: Node,
    /// Whether this use changed the schema.
    pub is_altered: bool,
    /// The variants that refer to this one.
    pub users: Vec<usize>,
}

/// What a schema calls a variant until all are known. No description can hold this name.
pub fn provisional_name(index: usize) -> String {
    format!("\0{index}")
}

/// Makes one type of the variants that came out alike, and gives `users` the final names.
pub fn merge<'a>(
    mut variants: Vec<Variant>,
    mut namer: Namer,
    users: impl Iterator<Item = &'a mut Node>,
) -> Vec<(String, Node)> {
    let mut pending: Vec<_> = (0..variants.len()).filter(|&at| variants[at].is_altered).collect();
    while let Some(altered) = pending.pop() {
        for user in std::mem::take(&mut variants[altered].users) {
            if !std::mem::replace(&mut variants[user].is_altered, true) {
                pending.push(user);
            }
        }
    }
    let mut order: Vec<_> = variants.into_iter().enumerate().collect();
    order.sort_by_key(|(_, variant)| variant.is_altered);
    let (mut names, mut types) = (HashMap::new(), Node::map([]));
    for (index, Variant { mut name, suffix, schema, is_altered, .. }) in order {
        if is_altered && types.has(&name) {
            let is_snake = name.contains('_') || !name.contains(char::is_uppercase);
            let suffix =
                if is_snake { format!("_{}", suffix.to_lowercase()) } else { suffix.into() };
            name = namer.claim(name + &suffix);
        }
        if !types.has(&name) {
            types.set(&name, schema);
        }
        names.insert(provisional_name(index), name);
    }
    users.for_each(|schema| rename(schema, &names));
    types.entries_mut().iter_mut().for_each(|(_, schema)| rename(schema, &names));
    types.entries().iter().map(|(name, schema)| (name.to_string(), schema.clone())).collect()
}
