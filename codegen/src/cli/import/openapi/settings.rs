//! Names the settings that an import may add, beside those that the spec has.

use crate::shapes::names::{Case, Namer, convert};
use crate::tree::Node;
use std::collections::HashMap;

pub struct Settings {
    /// The spec's, as they were written.
    known: Node,
    /// All that any tool may need.
    pub new: Node,
    pub names: Namer,
    by_purpose: HashMap<String, String>,
}

impl Settings {
    pub fn beside(known: Node) -> Self {
        let mut names = Namer::default();
        for (name, _) in known.entries() {
            names.claim(name.replace('-', "_"));
        }
        Self { known, new: Node::map([]), names, by_purpose: HashMap::new() }
    }

    /// The setting for `purpose`: the one of an earlier call or import, or else a new one.
    pub fn shared(&mut self, purpose: &str, names: &[&str], setting: Node) -> String {
        if let Some(name) = self.by_purpose.get(purpose) {
            return name.clone();
        }
        let mut known = self.known.entries().iter();
        let name = match known
            .find(|(_, each)| each.str_at("description") == setting.str_at("description"))
        {
            Some((name, _)) if !name.contains('-') => name.to_string(),
            _ => self.add(names, setting),
        };
        self.by_purpose.insert(purpose.into(), name.clone());
        name
    }

    /// Takes the first of `names` that is free.
    pub fn add(&mut self, names: &[&str], setting: Node) -> String {
        let mut names = names.iter().map(|name| convert(name, Case::Snake));
        let first = names.clone().next().unwrap_or_default();
        let free = names
            .find(|name| name.starts_with(char::is_alphabetic) && self.names.claim_if_free(name));
        let name = free.unwrap_or_else(|| self.names.claim(first));
        self.new.set(&name, setting);
        name
    }
}
