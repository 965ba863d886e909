//! From schemas to Rust types. A type holds everything that its schema accepts; the gate, not the
//! type, enforces the rest.

use super::conjunction::{Conjunction, Union};
use super::names::{Case, Namer, convert, distinct};
use super::own::OwnTypes;
use super::{Named, Ty, TypeForm, Untyped};
use crate::schema_tree::View;
use std::collections::HashMap;
use std::rc::Rc;
use toolcharter_common::schema::Types;

/// Past these, a schema is left untyped: unions of unions multiply.
const DEEPEST: usize = 60;
const MOST_TYPES_A_SCHEMA: usize = 2000;

const KINDS: [Types; 5] =
    [Types::BOOLEAN, Types::NUMBER, Types::STRING, Types::ARRAY, Types::OBJECT];

/// What a named type is made from: the names of its JSON types, and the schemas that shape them.
pub type TypeKey = (Vec<&'static str>, Vec<usize>);

#[derive(Default)]
pub struct Mapper {
    pub types: Vec<Named>,
    pub untyped: Vec<Untyped>,
    pub namer: Namer,
    pub own: OwnTypes,
    /// The definition being mapped, and the start of its local types' names.
    subject: (Rc<str>, String),
    made: HashMap<TypeKey, usize>,
    /// Names set aside for the shared types.
    reserved: HashMap<TypeKey, (String, Option<String>)>,
    /// The lists and maps that are being mapped, since the last named type.
    containers: Vec<TypeKey>,
    depth: usize,
    types_before: usize,
}

/// What to call a type that has no name of its own.
#[derive(Clone, Copy)]
pub struct Hint<'a> {
    pub name: &'a str,
    /// The root of an input refuses undeclared fields.
    pub closed: bool,
}

impl<'a> Hint<'a> {
    pub fn named(name: &'a str) -> Self {
        Self { name, closed: false }
    }
}

pub fn shape_of(all: &Conjunction, types: Types) -> TypeKey {
    let kinds = KINDS.into_iter().filter(|kind| types.meets(*kind));
    let shaping = kinds.flat_map(|kind| all.narrowed(kind).key(kind));
    ((types - Types::NULL).names(), shaping.collect())
}

impl Mapper {
    pub fn start(&mut self, subject: &Rc<str>, prefix: &str) {
        self.subject = (subject.clone(), prefix.into());
        self.types_before = self.types.len();
    }

    /// The shape, and the author's types among the variants of a value of several JSON types.
    fn key_of(&self, all: &Conjunction, types: Types) -> TypeKey {
        let mut key = shape_of(all, types);
        let kinds: Vec<_> = KINDS.into_iter().filter(|kind| types.meets(*kind)).collect();
        if kinds.len() > 1 {
            let own = kinds.iter().filter_map(|&kind| self.own.of_kind(all, kind & types));
            key.1.extend(own.map(|path| Rc::as_ptr(path).addr()));
        }
        key
    }

    /// Sets `name` aside for the type of a shared schema.
    pub fn reserve(&mut self, view: View, name: &str) {
        let all = Conjunction::of(&[view]);
        let (types, key) = (all.types(), self.key_of(&all, all.types()));
        let is_alias = view.node.has("$ref")
            && view
                .target()
                .is_some_and(|target| self.key_of(&Conjunction::of(&[target]), types) == key);
        if !key.1.is_empty() && !is_alias && !self.own.replaces(view.identity()) {
            self.reserved.entry(key).or_insert((name.into(), all.description()));
        }
    }

    pub fn map(&mut self, views: &[View], hint: Hint) -> Ty {
        let all = Conjunction::of(views);
        let types = all.types();
        if let Some(path) = self.own.shared(&all, types - Types::NULL) {
            let own = Ty::Own(path.clone());
            let is_nullable = types.meets(Types::NULL) && types != Types::ALL;
            return if is_nullable { Ty::Nullable(Box::new(own)) } else { own };
        }
        if types == Types::ALL || types == Types::NONE {
            let has_members =
                all.parts.iter().any(|part| part.node.has_any(&["properties", "items"]));
            return if has_members { self.give_up(&all, "add a `type`") } else { Ty::Any };
        }
        if self.depth > DEEPEST || self.types.len() - self.types_before > MOST_TYPES_A_SCHEMA {
            return self.give_up(&all, "use fewer levels, or fewer nested unions");
        }
        // A local definition lends its name, as a shared one does.
        let local = all.narrowed(types - Types::NULL).parts.into_iter().find_map(|part| {
            part.node.str_at("$ref").filter(|target| target.starts_with('#'))?;
            Some(format!("{}{}", self.subject.1, convert(part.target_name()?, Case::Pascal)))
        });
        let hint = local.as_deref().filter(|_| !hint.closed).map_or(hint, Hint::named);
        self.depth += 1;
        let kinds: Vec<_> = KINDS.into_iter().filter(|kind| types.meets(*kind)).collect();
        let ty = match kinds[..] {
            [] => Ty::Null,
            [kind] => self.map_kind(&all, kind & types, hint),
            _ => self.map_mixed(&all, types, &kinds, hint),
        };
        self.depth -= 1;
        if types.meets(Types::NULL) && !matches!(ty, Ty::Null | Ty::Any) {
            Ty::Nullable(Box::new(ty))
        } else {
            ty
        }
    }

    pub fn give_up(&mut self, all: &Conjunction, help: &'static str) -> Ty {
        let span = all.parts[0].node.span;
        if self.untyped.last().is_none_or(|last| last.span != span) {
            self.untyped.push(Untyped { subject: self.subject.0.clone(), span, help });
        }
        Ty::Any
    }

    /// The named type for `types` of `all`. `form` runs only the first time, and may lead back here.
    pub fn named(
        &mut self,
        all: &Conjunction,
        types: Types,
        hint: Hint,
        form: impl FnOnce(&mut Self, &str) -> TypeForm,
    ) -> Ty {
        let mut key = self.key_of(all, types);
        if !self.reserved.contains_key(&key)
            && (hint.closed || key.1.is_empty() && types == Types::OBJECT)
        {
            key.1.extend([0, self.types.len()]);
        }
        if let Some(&index) = self.made.get(&key) {
            return Ty::Named(index);
        }
        let reserved = self.reserved.get(&key).cloned();
        let (name, doc) = reserved
            .unwrap_or_else(|| (self.namer.claim_type(hint.name.into()), all.description()));
        let index = self.push(name.clone(), doc, TypeForm::Alias(Ty::Any));
        self.made.insert(key, index);
        let outer = std::mem::take(&mut self.containers);
        self.types[index].form = form(self, &name);
        self.containers = outer;
        Ty::Named(index)
    }

    /// A list or a map. Having no name, it cannot hold itself.
    pub fn container(
        &mut self,
        all: &Conjunction,
        kind: Types,
        ty: impl FnOnce(&mut Self) -> Ty,
    ) -> Ty {
        let key = self.key_of(all, kind);
        if self.containers.contains(&key) {
            return self.give_up(all, "give it an object with fields to recur through");
        }
        self.containers.push(key);
        let ty = ty(self);
        self.containers.pop();
        ty
    }

    pub fn push(&mut self, name: String, doc: Option<String>, form: TypeForm) -> usize {
        self.types.push(Named { name, doc, form, in_input: false, in_union: false });
        self.types.len() - 1
    }

    fn map_kind(&mut self, all: &Conjunction, kind: Types, hint: Hint) -> Ty {
        if let Some(path) = self.own.of_kind(all, kind) {
            return Ty::Own(path.clone());
        }
        let all = &all.narrowed(kind);
        match kind {
            Types::BOOLEAN => Ty::Bool,
            Types::INTEGER if all.is_unsigned() => Ty::Unsigned,
            Types::INTEGER => Ty::Signed,
            Types::STRING => self.map_string(all, hint),
            Types::ARRAY | Types::OBJECT => {
                let shaping = |union: &Union| {
                    kind == Types::ARRAY || super::objects::shapes_the_object(all, union)
                };
                match all.unions(kind).into_iter().find(shaping) {
                    Some(union) => self.map_branches(all, kind, &union, hint),
                    None if kind == Types::ARRAY => {
                        self.container(all, kind, |mapper| mapper.map_array(all, hint))
                    }
                    None => self.map_object(all, hint),
                }
            }
            _ => Ty::Float,
        }
    }

    fn map_string(&mut self, all: &Conjunction, hint: Hint) -> Ty {
        match all.strings().filter(|strings| !strings.is_empty()) {
            Some(strings) => self.named(all, Types::STRING, hint, |_, _| {
                let names = distinct(&strings, Case::Pascal).into_iter();
                TypeForm::Choice(
                    names.zip(strings.iter().map(|string| (*string).to_owned())).collect(),
                )
            }),
            None if all.find("writeOnly").and_then(|flag| flag.as_bool()) == Some(true) => {
                Ty::Secret
            }
            None => Ty::String,
        }
    }

    fn map_array(&mut self, all: &Conjunction, hint: Hint) -> Ty {
        let items: Vec<_> = all.parts.iter().filter_map(|part| part.get("items")).collect();
        let item = if all.find("prefixItems").is_some() {
            self.give_up(all, "use an object in place of a tuple")
        } else if items.is_empty() {
            Ty::Any
        } else {
            self.map(&items, Hint::named(&format!("{}Item", hint.name)))
        };
        Ty::List(Box::new(item))
    }

    /// A value that may be of several JSON types.
    fn map_mixed(&mut self, all: &Conjunction, types: Types, kinds: &[Types], hint: Hint) -> Ty {
        let label = |kind: Types| convert((kind & types).names()[0], Case::Pascal);
        let variants = |mapper: &mut Self, name: &str| {
            let variant = |&kind: &Types| {
                let own = format!("{name}{}", label(kind));
                (label(kind), mapper.map_kind(all, kind & types, Hint::named(&own)))
            };
            TypeForm::Union(kinds.iter().map(variant).collect())
        };
        if !self.key_of(all, types).1.is_empty() {
            return self.named(all, types, hint, variants);
        }
        // Nothing but its types shapes it, so one name serves everywhere, whatever the bounds.
        let name = kinds.iter().map(|&kind| label(kind)).collect::<Vec<_>>().join("Or");
        let plain = Conjunction::default();
        self.named(&plain, types, Hint::named(&name), |_, _| {
            let of_kind = |kind: Types| match kind & types {
                Types::BOOLEAN => Ty::Bool,
                Types::INTEGER => Ty::Signed,
                Types::STRING => Ty::String,
                Types::ARRAY => Ty::List(Box::new(Ty::Any)),
                Types::OBJECT => Ty::Map(Box::new(Ty::Any)),
                _ => Ty::Float,
            };
            TypeForm::Union(kinds.iter().map(|&kind| (label(kind), of_kind(kind))).collect())
        })
    }

    /// A union of several objects, or of several arrays.
    fn map_branches(&mut self, all: &Conjunction, kind: Types, union: &Union, hint: Hint) -> Ty {
        if self.types.len() - self.types_before > MOST_TYPES_A_SCHEMA {
            return self.give_up(all, "use fewer unions side by side");
        }
        self.named(all, kind, hint, |mapper, name| {
            let mut namer = Namer::default();
            let variant = |(index, &branch): (usize, &View)| {
                let label = branch_label(branch)
                    .map_or(format!("Form{}", index + 1), |l| convert(l, Case::Pascal));
                let label = namer.claim(label);
                let own = format!("{name}{label}");
                (label, mapper.map_kind(&all.choosing(union, branch), kind, Hint::named(&own)))
            };
            TypeForm::Union(union.branches.iter().enumerate().map(variant).collect())
        })
    }
}

/// What tells a branch from its neighbours: its name, its tag, its title or what it requires.
fn branch_label(branch: View<'_>) -> Option<&str> {
    let tag = || {
        branch.properties().into_iter().find_map(|(_, property)| match property.own_choices()? {
            [only] => only.as_str(),
            _ => None,
        })
    };
    let title = || branch.node.str_at("title");
    branch.target_name().or_else(tag).or_else(title).or_else(|| branch.own_required().next())
}
