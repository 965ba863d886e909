//! Which of std's traits each generated type can derive, given all that it holds.

use super::{Named, Presence, Shapes, Ty, TypeForm};
use std::collections::HashSet;

impl Shapes {
    /// The indices of the types that cannot derive `name`, which is a trait of std.
    pub fn lacking(&self, name: &str) -> HashSet<usize> {
        if name == "Default" {
            return self.spreading(lacks_a_default);
        }
        self.spreading(|named, lacking| named.held().iter().any(|ty| lacks(ty, name, lacking)))
    }

    /// The indices of the types that hold one of the author's own, at any depth.
    pub fn holding_own_types(&self) -> HashSet<usize> {
        self.spreading(|named, holding| named.held().iter().any(|ty| ty.holds_an_own_type(holding)))
    }

    /// The least set of types that `joins` adds no more to.
    fn spreading(&self, joins: impl Fn(&Named, &HashSet<usize>) -> bool) -> HashSet<usize> {
        let mut holders = vec![Vec::new(); self.types.len()];
        for (index, named) in self.types.iter().enumerate() {
            for held in named.held().iter().filter_map(Ty::anywhere) {
                holders[held].push(index);
            }
        }
        let mut found = HashSet::new();
        let mut pending: Vec<_> = (0..self.types.len()).collect();
        while let Some(index) = pending.pop() {
            if !found.contains(&index) && joins(&self.types[index], &found) {
                found.insert(index);
                pending.extend(&holders[index]);
            }
        }
        found
    }
}

impl Named {
    /// The types of its members, with the map of its undeclared fields.
    fn held(&self) -> Vec<Ty> {
        let rest = self.kept_fields().map(|ty| Ty::Map(Box::new(ty.clone())));
        self.form.members().into_iter().cloned().chain(rest).collect()
    }
}

impl Ty {
    /// `holding` is what [`Shapes::holding_own_types`] gives.
    pub fn holds_an_own_type(&self, holding: &HashSet<usize>) -> bool {
        match self {
            Self::Own(_) => true,
            Self::Named(index) | Self::Boxed(index) => holding.contains(index),
            Self::List(inner) | Self::Map(inner) | Self::Nullable(inner) => {
                inner.holds_an_own_type(holding)
            }
            _ => false,
        }
    }
}

/// The author's own types are taken to compare and hash, and not to be `Copy`.
fn lacks(ty: &Ty, name: &str, lacking: &HashSet<usize>) -> bool {
    let is_copy = name == "Copy";
    match ty {
        Ty::Null | Ty::Bool | Ty::Signed | Ty::Unsigned => false,
        Ty::Float => matches!(name, "Eq" | "Ord" | "Hash"),
        Ty::Own(path) if matches!(path.name(), "f32" | "f64") => lacks(&Ty::Float, name, lacking),
        Ty::String | Ty::Secret | Ty::Own(_) => is_copy,
        Ty::Any => is_copy || matches!(name, "PartialOrd" | "Ord"),
        Ty::List(inner) | Ty::Map(inner) => is_copy || lacks(inner, name, lacking),
        Ty::Nullable(inner) => lacks(inner, name, lacking),
        Ty::Boxed(index) => is_copy || lacking.contains(index),
        Ty::Named(index) => lacking.contains(index),
    }
}

fn lacks_a_default(named: &Named, lacking: &HashSet<usize>) -> bool {
    let has_none = |ty: &Ty| match ty {
        Ty::Secret | Ty::Own(_) | Ty::Boxed(_) => true,
        Ty::Named(index) => lacking.contains(index),
        _ => false,
    };
    match &named.form {
        TypeForm::Choice(_) | TypeForm::Union(_) => true,
        TypeForm::Alias(ty) => has_none(ty),
        TypeForm::Struct { fields, .. } => fields.iter().any(|field| match field.presence {
            Presence::Optional => false,
            Presence::Required => has_none(&field.ty),
            // A derived default would differ from the schema's.
            Presence::Defaulted(_) => true,
        }),
    }
}
