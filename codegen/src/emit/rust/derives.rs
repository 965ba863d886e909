//! The `#[derive]` of each type: what it always has, and what `rust.derive` adds.

use super::syntax;
use crate::model::rust::{RustPath, SERDE_DERIVES, STD_DERIVES};
use crate::shapes::Shapes;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::{HashMap, HashSet};

pub struct Derives<'a> {
    /// Each trait of std that the author asks for, with the types that cannot have it.
    of_std: HashMap<&'a str, HashSet<usize>>,
    of_other_crates: Vec<&'a RustPath>,
}

impl<'a> Derives<'a> {
    pub fn new(asked: &'a [RustPath], shapes: &Shapes) -> Self {
        let mut derives = Self { of_std: HashMap::new(), of_other_crates: Vec::new() };
        for path in asked {
            let is_among = |names: &[&str], crates: &[&str]| {
                names.contains(&path.name())
                    && (path.steps.len() == 1 || crates.contains(&&*path.steps[0]))
            };
            if is_among(&STD_DERIVES, &["std", "core"]) {
                let supertraits: &[&str] =
                    if path.name() == "Ord" { &["Eq", "PartialOrd"] } else { &[] };
                for &name in supertraits.iter().chain(&[path.name()]) {
                    derives.of_std.entry(name).or_insert_with(|| shapes.lacking(name));
                }
            } else if !is_among(
                &SERDE_DERIVES,
                &["serde", "serde_derive", "toolcharter_runtime", "rt"],
            ) && !derives.of_other_crates.contains(&path)
            {
                derives.of_other_crates.push(path);
            }
        }
        derives
    }

    /// Whether some derive may read serde's attributes to learn a type's JSON.
    pub fn has_other_crates(&self) -> bool {
        !self.of_other_crates.is_empty()
    }

    pub fn has_schemars(&self) -> bool {
        self.of_other_crates.iter().any(|path| path.name() == "JsonSchema")
    }

    /// For the type at `index`, which has the traits `of_std` and `of_serde` in any case.
    pub fn attribute(&self, index: usize, of_std: &[&str], of_serde: &[&str]) -> TokenStream {
        let is_added =
            |name: &str| self.of_std.get(name).is_some_and(|lacking| !lacking.contains(&index));
        // A derive of another crate, such as `derive_more::Debug`, takes the place of std's.
        let is_replaced = |name: &str| self.of_other_crates.iter().any(|path| path.name() == name);
        let of_std = STD_DERIVES
            .into_iter()
            .filter(|name| (of_std.contains(name) || is_added(name)) && !is_replaced(name))
            .map(|name| format_ident!("{name}"));
        let of_serde = of_serde.iter().map(|name| format_ident!("{name}"));
        let others = self.of_other_crates.iter().map(|path| syntax::own(path));
        quote!(#[derive(#(#of_std),* #(, rt::#of_serde)* #(, #others)*)])
    }
}
