//! A description with its references, which may lead to other files. A file is read when first needed.

use super::Reason;
use super::files::Files;
use super::wording::{self, identifier};
use crate::shapes::names::{Case, convert};
use crate::tree::Node;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use toolcharter_common::schema::{holds, pointer_step};
use toolcharter_common::uri_template::decode;

/// How many references one look-up may pass.
const LONGEST_CHAIN: usize = 32;
const CIRCULAR: &str = "one of its references leads back to itself";

pub struct Document {
    pub root: Node,
    files: RefCell<Files>,
    /// For each file that was searched, the pointer to each `$id` and `#anchor`.
    identifiers: RefCell<HashMap<u32, HashMap<String, String>>>,
}

/// Where a node stands.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Address {
    pub file: u32,
    pub pointer: String,
}

impl Address {
    pub fn in_root(pointer: &str) -> Self {
        Self { file: 0, pointer: pointer.into() }
    }

    pub fn child(&self, key: &str) -> Self {
        Self { file: self.file, pointer: format!("{}/{}", self.pointer, pointer_step(key)) }
    }
}

#[derive(Clone)]
pub struct Target {
    pub address: Address,
    pub node: Node,
}

/// The `$ref` of a node. A field that is named `$ref` has a map there.
pub fn reference_in(node: &Node) -> Option<&Node> {
    node.get("$ref").filter(|reference| reference.as_str().is_some())
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, String> {
        let files = Files::starting_with(path)?;
        Ok(Self { root: files.root(0)?, files: files.into(), identifiers: RefCell::default() })
    }

    /// A schema that stands alone.
    pub fn of_one(root: &Node) -> Self {
        let files = Files::of_one(root.clone()).into();
        Self { root: root.clone(), files, identifiers: RefCell::default() }
    }

    pub fn files_elsewhere(&self) -> Vec<String> {
        self.files.borrow().elsewhere().collect()
    }

    /// Where a reference leads. Its span tells which file holds it.
    pub fn follow(&self, reference: &Node) -> Result<Target, Reason> {
        self.follow_within(reference, &mut { LONGEST_CHAIN })
    }

    pub fn at(&self, address: &Address) -> Option<Target> {
        self.descend(address, &mut { LONGEST_CHAIN }).ok()?
    }

    /// What `node` stands for, if it is a reference. Its own summary and description win.
    pub fn resolve(&self, node: &Node) -> Result<Node, Reason> {
        let (mut resolved, mut budget) = (node.clone(), LONGEST_CHAIN);
        while let Some(reference) = reference_in(&resolved) {
            resolved = self.follow_within(reference, &mut budget)?.node;
        }
        for key in ["summary", "description"].into_iter().filter(|_| node.has("$ref")) {
            if let Some(text) = node.get(key) {
                resolved.set(key, text.clone());
            }
        }
        Ok(resolved)
    }

    /// The value of `key`, behind any reference; null without one.
    pub fn get(&self, node: &Node, key: &str) -> Result<Node, Reason> {
        node.get(key).map_or(Ok(Node::default()), |value| self.resolve(value))
    }

    /// As [`wording::text_at`], for a text that may stand in another file.
    pub fn text_at(&self, node: &Node, key: &str) -> Option<String> {
        wording::text_at(&Node::map([(key, self.get(node, key).ok()?)]), key)
    }

    fn follow_within(&self, reference: &Node, budget: &mut usize) -> Result<Target, Reason> {
        *budget = budget.checked_sub(1).ok_or(CIRCULAR)?;
        let (text, holder) = (reference.as_str().unwrap_or(""), reference.span.file);
        let (resource, fragment) = text.split_once('#').unwrap_or((text, ""));
        let decoded = |text: &str| decode(text).unwrap_or_else(|| text.into());
        let by_id = || [holder, 0].into_iter().find_map(|file| self.identified(file, resource));
        let mut address = if resource.is_empty() {
            Address { file: holder, pointer: String::new() }
        } else if let Some(address) = by_id() {
            address
        } else if resource.starts_with("//") || resource.split('/').next().is_some_and(is_scheme) {
            return Err(format!("`{resource}` is a URL, and an import fetches nothing"));
        } else {
            let file = self.files.borrow_mut().open(holder, &decoded(resource))?;
            Address { file, pointer: String::new() }
        };
        let missing = || format!("the description has nothing at `{text}`");
        match decoded(fragment) {
            pointer if pointer.is_empty() || pointer.starts_with('/') => {
                address.pointer += &pointer;
            }
            anchor => {
                address =
                    self.identified(address.file, &format!("#{anchor}")).ok_or_else(missing)?;
            }
        }
        self.descend(&address, budget)?.ok_or_else(missing)
    }

    /// A pointer may pass through a reference, as where `schemas` is a file of its own.
    fn descend(&self, address: &Address, budget: &mut usize) -> Result<Option<Target>, Reason> {
        let node = self.files.borrow().root(address.file)?;
        let mut at = Target { address: Address { file: address.file, pointer: "".into() }, node };
        for step in address.pointer.split('/').skip(1) {
            let step = format!("/{step}");
            at.node = loop {
                match (at.node.pointer(&step), reference_in(&at.node)) {
                    (Some(child), _) => break child.clone(),
                    (None, Some(reference)) => at = self.follow_within(reference, budget)?,
                    (None, None) => return Ok(None),
                }
            };
            at.address.pointer += &step;
        }
        Ok(Some(at))
    }

    fn identified(&self, file: u32, identifier: &str) -> Option<Address> {
        let mut all = self.identifiers.borrow_mut();
        let known = all.entry(file).or_insert_with(|| {
            let (mut known, root) = (HashMap::new(), self.files.borrow().root(file));
            collect_identifiers(&root.unwrap_or_default(), &mut String::new(), &mut known);
            known
        });
        Some(Address { file, pointer: known.get(identifier)?.clone() })
    }

    /// A name for the type at `address`. `root_name` is that of the whole first file.
    pub fn name_of(&self, address: &Address, root_name: &str) -> String {
        let steps: Vec<&str> = address.pointer.split('/').skip(1).collect();
        match steps[..] {
            [.., "schemas" | "definitions" | "$defs", name] => return identifier(name, "_-."),
            [name] if address.file != 0 && name != "schema" => return identifier(name, "_-."),
            _ => {}
        }
        let is_telling = |step: &&&str| {
            step.starts_with(char::is_alphabetic) && holds(step).is_none() && **step != "schema"
        };
        let word = steps.iter().rev().find(is_telling);
        if address.file == 0 {
            return identifier(&convert(word.unwrap_or(&root_name), Case::Pascal), "_");
        }
        let files = self.files.borrow();
        let stems = files.path(address.file).ancestors().filter_map(Path::file_stem);
        let stem = stems
            .map(|stem| stem.to_string_lossy())
            .find(|stem| !matches!(stem.trim_start_matches('_'), "index" | "schema"));
        identifier(&format!("{} {}", stem.unwrap_or_default(), word.unwrap_or(&"")), "_-")
    }
}

/// Whether the first segment of a reference makes it absolute.
fn is_scheme(segment: &str) -> bool {
    segment.contains(':')
}

fn collect_identifiers(node: &Node, pointer: &mut String, known: &mut HashMap<String, String>) {
    let anchor = node.str_at("$anchor").map(|anchor| format!("#{anchor}"));
    let ids = ["$id", "$self"].into_iter().filter_map(|key| node.str_at(key)).map(str::to_owned);
    for identifier in ids.chain(anchor) {
        known.entry(identifier).or_insert_with(|| pointer.clone());
    }
    let fields = node.entries().iter().map(|(key, child)| (pointer_step(key).to_string(), child));
    let items = node.items().iter().enumerate().map(|(index, child)| (index.to_string(), child));
    let length = pointer.len();
    for (step, child) in fields.chain(items) {
        pointer.extend(["/", &step]);
        collect_identifiers(child, pointer, known);
        pointer.truncate(length);
    }
}
