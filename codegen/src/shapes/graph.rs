//! What follows from how the types refer to each other.

use super::{Named, Shapes, Ty, TypeForm, Undeclared};
use std::collections::HashSet;

pub fn settle(shapes: &mut Shapes) {
    let inputs = shapes.methods.iter().filter_map(|method| method.input).collect();
    for index in reachable(&shapes.types, inputs, Ty::anywhere) {
        shapes.types[index].in_input = true;
    }
    let is_union = |index: &usize| matches!(shapes.types[*index].form, TypeForm::Union(_));
    let unions = (0..shapes.types.len()).filter(is_union).collect();
    for index in reachable(&shapes.types, unions, Ty::anywhere) {
        shapes.types[index].in_union = true;
    }
    box_cycles(&mut shapes.types);
}

/// A type that holds itself, other than in a list or map, would have no size.
fn box_cycles(types: &mut [Named]) {
    let leads_back = |owner: usize, member: &Ty| {
        member
            .inline()
            .is_some_and(|held| reachable(types, vec![held], Ty::inline).contains(&owner))
    };
    let members = types.iter().enumerate().map(|(owner, named)| {
        named.form.members().into_iter().map(|member| leads_back(owner, member)).collect::<Vec<_>>()
    });
    let cyclic: Vec<_> = members.collect();
    for (named, cyclic) in types.iter_mut().zip(cyclic) {
        let members: Vec<&mut Ty> = match &mut named.form {
            TypeForm::Struct { fields, .. } => {
                fields.iter_mut().map(|field| &mut field.ty).collect()
            }
            TypeForm::Union(variants) => variants.iter_mut().map(|(_, ty)| ty).collect(),
            TypeForm::Alias(_) | TypeForm::Choice(_) => continue,
        };
        members
            .into_iter()
            .zip(cyclic)
            .filter(|(_, cyclic)| *cyclic)
            .for_each(|(member, _)| member.put_in_box());
    }
}

fn reachable(
    types: &[Named],
    mut pending: Vec<usize>,
    held: fn(&Ty) -> Option<usize>,
) -> HashSet<usize> {
    let mut seen = HashSet::new();
    while let Some(index) = pending.pop() {
        if seen.insert(index) {
            let form = &types[index].form;
            pending.extend(form.members().into_iter().filter_map(held));
            if let TypeForm::Struct { rest: Undeclared::Declared(rest), .. } = form {
                pending.extend(held(&Ty::Map(Box::new(rest.clone()))));
            }
        }
    }
    seen
}

impl TypeForm {
    pub(super) fn members(&self) -> Vec<&Ty> {
        match self {
            Self::Struct { fields, .. } => fields.iter().map(|field| &field.ty).collect(),
            Self::Union(variants) => variants.iter().map(|(_, ty)| ty).collect(),
            Self::Alias(ty) => vec![ty],
            Self::Choice(_) => Vec::new(),
        }
    }
}

impl Ty {
    /// The named type that this holds by value.
    fn inline(&self) -> Option<usize> {
        match self {
            Self::Named(index) => Some(*index),
            Self::Nullable(inner) => inner.inline(),
            _ => None,
        }
    }

    /// The named type that this holds in any way.
    pub(super) fn anywhere(&self) -> Option<usize> {
        match self {
            Self::Named(index) | Self::Boxed(index) => Some(*index),
            Self::Nullable(inner) | Self::List(inner) | Self::Map(inner) => inner.anywhere(),
            _ => None,
        }
    }

    fn put_in_box(&mut self) {
        match self {
            Self::Named(index) => *self = Self::Boxed(*index),
            Self::Nullable(inner) => inner.put_in_box(),
            _ => {}
        }
    }
}
