//! Translates the schemas of one document, and turns what they refer to into shared types.

use super::direction::{Use, leave_out, make_members_clearable};
use super::document::{Address, Document, Target, reference_in};
use super::family::{self, Families, Family, unaliased};
use super::shape::{Shape, pull_in};
use super::variants::{self, Variant, provisional_name};
use super::{Reason, Remark, choices, dialect};
use crate::finding::Findings;
use crate::load;
use crate::schema_tree::for_each_child_mut;
use crate::shapes::names::Namer;
use crate::tree::Node;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// The key, with a reason, of a request's schema whose reference leads nowhere.
pub const UNRESOLVED: &str = "x-unresolved";
/// How many types deep a field that is `readOnly` in one part is taken out of the other parts.
const DEEPEST_COPY: u8 = 3;

pub struct Translator<'a> {
    document: &'a Document,
    /// What the whole document is called, where a schema refers to it.
    root_name: &'a str,
    families: Families<'a>,
    known_families: HashMap<Address, Option<Rc<Family>>>,
    /// The flag tells a parent with its descendants from the parent alone.
    names: HashMap<(Address, bool), String>,
    indices: HashMap<(String, Use), usize>,
    namer: Namer,
    variants: Vec<Variant>,
    pending: Vec<(usize, Target, bool, Use)>,
    /// The variant being translated, and whom notes are about.
    current: Option<usize>,
    subject: String,
    pub notes: Vec<Remark>,
}

/// Where a subschema stands.
#[derive(Clone)]
struct Position {
    usage: Use,
    /// The fields that other parts of the same object mark `readOnly`.
    read_only: Rc<HashSet<String>>,
    /// Whether it describes a named type's value itself.
    is_top: bool,
    /// Whether a reference here means a parent alone, without its descendants.
    is_exact: bool,
    copies: u8,
}

impl Position {
    fn new(usage: Use) -> Self {
        Self { usage, read_only: Rc::default(), is_top: false, is_exact: false, copies: 0 }
    }
}

impl<'a> Translator<'a> {
    pub fn new(document: &'a Document, root_name: &'a str) -> Self {
        let (known_families, names, indices, namer, variants, pending, subject, notes) =
            Default::default();
        Self {
            document,
            root_name,
            families: Families::new(document),
            known_families,
            names,
            indices,
            namer,
            variants,
            pending,
            current: None,
            subject,
            notes,
        }
    }

    /// `schema` as the loader takes it. What had to go is noted under `subject`.
    pub fn translate(&mut self, schema: &Node, usage: Use, subject: &str) -> Node {
        self.subject = subject.into();
        self.checked(schema.clone(), Position::new(usage))
    }

    /// A reference to a type of the import's own.
    pub fn define(&mut self, name: &str, schema: impl FnOnce() -> Node) -> Node {
        let index = *self.indices.entry((name.into(), Use::Listed)).or_insert_with(|| {
            let (name, schema) = (self.namer.claim(name.into()), schema());
            self.variants.push(Variant {
                name,
                suffix: "",
                schema,
                is_altered: false,
                users: vec![],
            });
            self.variants.len() - 1
        });
        Node::map([("$ref", provisional_name(index).into())])
    }

    /// The types that `users`, the translated schemas, lead to.
    pub fn finish<'u>(
        mut self,
        users: impl Iterator<Item = &'u mut Node>,
        notes: &mut Vec<Remark>,
    ) -> Vec<(String, Node)> {
        while let Some((index, target, with_descendants, usage)) = self.pending.pop() {
            (self.current, self.subject) = (Some(index), self.variants[index].name.clone());
            let mut schema = target.node.clone();
            self.variants[index].schema = match self.family(&target, usage) {
                Some(family) if with_descendants && !schema.has_any(&["anyOf", "oneOf"]) => {
                    self.union(&target, &family, usage)
                }
                family => {
                    // The branches extend this very schema, which would be circular.
                    if family.is_some() && !with_descendants {
                        schema.retain(|keyword, _| !matches!(&**keyword, "anyOf" | "oneOf"));
                    }
                    self.checked(schema, Position { is_top: true, ..Position::new(usage) })
                }
            };
        }
        notes.append(&mut self.notes);
        variants::merge(self.variants, self.namer, users)
    }

    fn checked(&mut self, mut schema: Node, at: Position) -> Node {
        let mut dropped = Findings::default();
        self.descend(&mut schema, at);
        let schema = load::subschemas::checked(&schema, &mut dropped);
        dropped.list.iter().for_each(|each| self.note(format!("left out: {}", each.message)));
        schema
    }

    fn note(&mut self, text: String) {
        self.notes.push(Remark::new(&self.subject, text));
    }

    fn mark_altered(&mut self, is_altered: bool) {
        if let Some(index) = self.current {
            self.variants[index].is_altered |= is_altered;
        }
    }

    fn descend(&mut self, schema: &mut Node, mut at: Position) {
        if let Err(reason) = self.adapt(schema, &mut at) {
            *schema = Node::map([]);
            self.mark_altered(at.usage.is_sent());
            return match at.usage.is_sent() {
                true => schema.set(UNRESOLVED, reason),
                false => self.note(format!("a part of the answer is left open: {reason}")),
            };
        }
        let parts = schema.items_at("allOf").iter();
        let extends = at.is_top
            || schema.has("properties")
            || parts.filter(|part| part.has_any(&["$ref", "properties", "allOf"])).count() > 1;
        let is_discriminated = schema.remove("discriminator").is_some();
        for_each_child_mut(schema, |keyword, child| {
            let inner = match keyword {
                "allOf" => Position { is_exact: extends || at.is_exact, ..at.clone() },
                "anyOf" | "oneOf" => Position { is_exact: is_discriminated, ..at.clone() },
                _ => Position { copies: at.copies, ..Position::new(at.usage.under(keyword)) },
            };
            self.descend(child, inner);
        });
        if at.usage == Use::Patch {
            let has_members = make_members_clearable(schema);
            self.mark_altered(has_members);
        }
    }

    /// Translates the keywords of one schema. It keeps `discriminator`, for the caller to remove.
    fn adapt(&mut self, schema: &mut Node, at: &mut Position) -> Result<(), Reason> {
        if at.usage == Use::Listed {
            dialect::translate(schema);
            // The loader reports a reference that leads nowhere.
            let _ = self.share_reference(schema, at);
            return Ok(());
        }
        pull_in(self.document, schema)?;
        match self.document.get(schema, "description") {
            Ok(text) if text.as_str().is_some() => schema.set("description", text),
            Ok(_) => {}
            Err(reason) => self.note(format!("left out: a description: {reason}")),
        }
        choices::narrow(self.document, schema);
        let discriminator = schema.get("discriminator").cloned();
        if let Some(discriminator) = &discriminator {
            self.label_branches(schema, discriminator);
        }
        if at.usage.is_sent() && schema.has_any(&["properties", "required", "allOf"]) {
            let own = Shape::of(self.document, schema).read_only_fields();
            Rc::make_mut(&mut at.read_only).extend(own);
        }
        dialect::translate(schema);
        // The API applies its own; one applied here would be sent, and overwrite a value.
        schema.remove("default");
        let had_any = leave_out(schema, &at.read_only);
        self.mark_altered(had_any);
        discriminator.into_iter().for_each(|kept| schema.set("discriminator", kept));
        self.share_reference(schema, at)
    }

    fn label_branches(&self, schema: &mut Node, discriminator: &Node) {
        let Some(field) = family::field_of(discriminator) else { return };
        let mapping = family::mapping(self.document, discriminator);
        for keyword in ["anyOf", "oneOf"] {
            for branch in schema.get_mut(keyword).map_or(&mut [][..], Node::items_mut) {
                let reference = reference_in(branch).filter(|_| !branch.has("properties"));
                let Some(Ok(target)) = reference.map(|to| self.document.follow(to)) else {
                    continue;
                };
                let address = unaliased(self.document, target).address;
                if let Some((member, values)) = mapping.iter().find(|(m, _)| m.address == address) {
                    family::label(self.document, branch, &member.node, field, values);
                }
            }
        }
    }

    fn share_reference(&mut self, schema: &mut Node, at: &mut Position) -> Result<(), Reason> {
        let Some(reference) = reference_in(schema) else { return Ok(()) };
        let named = self.document.follow(reference)?;
        let (address, target) = (named.address.clone(), unaliased(self.document, named));
        if at.copies < DEEPEST_COPY && self.holds_what_others_hide(&target, &at.read_only) {
            schema.remove("$ref");
            let parts = [target.node].into_iter().chain(schema.items_at("allOf").iter().cloned());
            schema.set("allOf", Node::list(parts));
            at.copies += 1;
            self.mark_altered(true);
            return Ok(());
        }
        let is_exact = at.is_exact || schema.has("properties");
        let with_descendants = !is_exact && self.family(&target, at.usage).is_some();
        schema.set("$ref", self.share(&address, target, with_descendants, at.usage));
        Ok(())
    }

    /// Whether the shared type would keep a field that is `readOnly` only here.
    fn holds_what_others_hide(&self, target: &Target, read_only: &HashSet<String>) -> bool {
        !read_only.is_empty() && {
            let shape = Shape::of(self.document, &target.node);
            let (own, fields, required) =
                (shape.read_only_fields(), shape.fields(), shape.required());
            read_only.difference(&own).any(|name| fields.has(name) || required.contains(name))
        }
    }

    fn family(&mut self, parent: &Target, usage: Use) -> Option<Rc<Family>> {
        if usage == Use::Listed {
            return None;
        }
        let known = self.known_families.entry(parent.address.clone());
        known.or_insert_with(|| self.families.of(parent).map(Rc::new)).clone()
    }

    /// The parent comes last, since a discriminator does not change which values are valid.
    fn union(&mut self, parent: &Target, family: &Family, usage: Use) -> Node {
        let itself = (parent.clone(), Vec::new());
        let branches = family.members.iter().chain([&itself]).map(|(member, values)| {
            let name = self.share(&member.address, member.clone(), false, usage);
            let mut branch = Node::map([("$ref", name.into())]);
            family::label(self.document, &mut branch, &member.node, &family.field, values);
            branch
        });
        Node::map([("anyOf", Node::list(branches))])
    }

    /// The provisional name of `target`. A new type is named after the address `named`.
    fn share(
        &mut self,
        named: &Address,
        target: Target,
        with_descendants: bool,
        usage: Use,
    ) -> String {
        let name =
            self.names.entry((target.address.clone(), with_descendants)).or_insert_with(|| {
                let name = self.document.name_of(named, self.root_name);
                let prefix = if name.starts_with(char::is_uppercase) { "Any" } else { "any_" };
                self.namer.claim(if with_descendants { format!("{prefix}{name}") } else { name })
            });
        let index = *self.indices.entry((name.clone(), usage)).or_insert_with(|| {
            self.pending.push((self.variants.len(), target, with_descendants, usage));
            let (name, suffix, schema) = (name.clone(), usage.suffix(), Node::default());
            self.variants.push(Variant { name, suffix, schema, is_altered: false, users: vec![] });
            self.variants.len() - 1
        });
        self.variants[index].users.extend(self.current);
        provisional_name(index)
    }
}
