//! From an object's schemas to a struct or a map.

use super::conjunction::{Conjunction, Union};
use super::mapper::{Hint, Mapper};
use super::names::{Case, convert, distinct};
use super::{Field, Presence, Ty, TypeForm, Undeclared};
use crate::schema_tree::View;
use std::collections::HashMap;
use toolcharter_common::schema::Types;

/// Each field's name, with the schemas that govern it.
type Declared<'a> = Vec<(&'a str, Vec<View<'a>>)>;

fn declared<'a>(all: &Conjunction<'a>) -> Declared<'a> {
    let mut fields: Declared = Vec::new();
    let mut positions = HashMap::new();
    let described = all.parts.iter().flat_map(|part| part.own_properties());
    let described = described.map(|(name, view)| (&**name, Some(view)));
    let required = all.parts.iter().flat_map(|part| part.own_required()).map(|name| (name, None));
    for (name, view) in described.chain(required) {
        let position = *positions.entry(name).or_insert(fields.len());
        if position == fields.len() {
            fields.push((name, Vec::new()));
        }
        fields[position].1.extend(view);
    }
    fields
}

/// Whether `view`, or a branch of it, lets in fields beyond `known`.
fn adds_fields(view: View, known: &Declared) -> bool {
    view.closure(View::in_place).into_iter().any(|part| {
        let allows =
            |keyword| part.node.get(keyword).is_some_and(|rest| rest.as_bool() != Some(false));
        part.own_properties().any(|(name, _)| !known.iter().any(|(own, _)| *own == &**name))
            || ["patternProperties", "additionalProperties", "unevaluatedProperties"]
                .into_iter()
                .any(allows)
    })
}

/// A union whose branches only constrain the object's own fields needs no enum.
pub fn shapes_the_object(all: &Conjunction, union: &Union) -> bool {
    let known = declared(all);
    union.branches.iter().any(|&branch| adds_fields(branch, &known))
}

impl Mapper {
    pub fn map_object(&mut self, all: &Conjunction, hint: Hint) -> Ty {
        let declared = declared(all);
        if declared.is_empty() && !hint.closed && !refuses_the_rest(all, &declared, false) {
            return self.container(all, Types::OBJECT, |mapper| {
                Ty::Map(Box::new(mapper.map_rest(all, hint.name).unwrap_or(Ty::Any)))
            });
        }
        self.named(all, Types::OBJECT, hint, |mapper, name| {
            let required: Vec<_> = all.parts.iter().flat_map(|part| part.own_required()).collect();
            let names =
                distinct(&declared.iter().map(|(wire, _)| *wire).collect::<Vec<_>>(), Case::Snake);
            let field = |((wire, views), own): (&(&str, Vec<View>), String)| {
                let schemas = Conjunction::of(views);
                let hint = format!("{name}{}", convert(wire, Case::Pascal));
                let ty =
                    if views.is_empty() { Ty::Any } else { mapper.map(views, Hint::named(&hint)) };
                // The default of one part may break another's demands; then it is no default.
                let default = schemas
                    .find("default")
                    .filter(|d| schemas.types().meets(Types::of(&d.to_value())))
                    .filter(|d| {
                        d.as_str().zip(schemas.strings()).is_none_or(|(d, all)| all.contains(&d))
                    });
                let presence = match default {
                    _ if required.contains(wire) => Presence::Required,
                    Some(default) => Presence::Defaulted(default.clone()),
                    None => Presence::Optional,
                };
                let constant = schemas.parts.iter().find_map(|part| match part.own_choices()? {
                    [only] => Some(only.clone()),
                    _ => None,
                });
                let (wire, doc) = ((*wire).into(), schemas.description());
                Field { name: own, wire, doc, ty, presence, constant }
            };
            let fields = declared.iter().zip(names).map(field).collect();
            let rest = if refuses_the_rest(all, &declared, hint.closed) {
                Undeclared::Refused
            } else {
                mapper.map_rest(all, name).map_or(Undeclared::Tolerated, Undeclared::Declared)
            };
            TypeForm::Struct { fields, rest }
        })
    }

    /// The type of the undeclared fields, where the schema speaks of them.
    fn map_rest(&mut self, all: &Conjunction, name: &str) -> Option<Ty> {
        let patterns = |part: &View<'_>| part.node.entries_at("patternProperties").len();
        let hint = format!("{name}Value");
        let uniform = all.parts.iter().find_map(|part| {
            let rest = part.get("additionalProperties")?;
            match part.node.entries_at("patternProperties") {
                [] => Some(rest),
                [(_, only)] if rest.node.as_bool() == Some(false) => Some(part.with(only)),
                _ => None,
            }
        });
        match uniform {
            Some(rest) => Some(self.map(&[rest], Hint::named(&hint))),
            None => all.parts.iter().any(|part| patterns(part) > 0).then_some(Ty::Any),
        }
    }
}

fn refuses_the_rest(all: &Conjunction, declared: &Declared, closed: bool) -> bool {
    all.parts.iter().any(|part| {
        part.node.bool_at("additionalProperties") == Some(false)
            && !part.node.has("patternProperties")
            || part.node.bool_at("unevaluatedProperties") == Some(false)
                && !adds_fields(*part, declared)
    }) || closed && !all.parts.iter().any(|part| adds_fields(*part, declared))
}
