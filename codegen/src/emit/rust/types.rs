//! Structs, enums and aliases.

use super::defaults::{default_value, literal};
use super::derives::Derives;
use super::syntax;
use super::tokens::{doc, ident};
use crate::model::Spec;
use crate::model::rust::SERDE_DERIVES;
use crate::shapes::{Field, Named, Presence, Shapes, Ty, TypeForm, Undeclared};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use std::collections::HashSet;
use syn::punctuated::Punctuated;
use syn::{Fields, FieldsNamed, Item, ItemStruct, Type};

pub fn rust_type(shapes: &Shapes, ty: &Ty) -> Type {
    let plain = |steps| syntax::path(steps, None);
    let holding = |steps, inner| syntax::path(steps, Some(rust_type(shapes, inner)));
    match ty {
        Ty::Any => plain(&["rt", "serde_json", "Value"]),
        Ty::Null => syntax::unit(),
        Ty::Bool => plain(&["bool"]),
        Ty::Signed => plain(&["i64"]),
        Ty::Unsigned => plain(&["u64"]),
        Ty::Float => plain(&["f64"]),
        Ty::String => plain(&["String"]),
        Ty::Secret => plain(&["rt", "Secret"]),
        Ty::Named(index) => syntax::path(&[&shapes.types[*index].name], None),
        Ty::Own(path) => syntax::own(path),
        Ty::List(item) => holding(&["Vec"], item),
        Ty::Nullable(value) => holding(&["Option"], value),
        Ty::Boxed(index) => holding(&["Box"], &Ty::Named(*index)),
        Ty::Map(value) => holding(&["rt", "Map"], value),
    }
}

/// `ty` with a `String` for each `Secret`.
fn without_secrets(ty: &Ty) -> Ty {
    match ty {
        Ty::Secret => Ty::String,
        Ty::List(item) => Ty::List(Box::new(without_secrets(item))),
        Ty::Map(value) => Ty::Map(Box::new(without_secrets(value))),
        Ty::Nullable(value) => Ty::Nullable(Box::new(without_secrets(value))),
        other => other.clone(),
    }
}

pub struct TypeWriter<'a> {
    shapes: &'a Shapes,
    derives: Derives<'a>,
    /// The types that hold one of the author's own.
    pub holding_own: HashSet<usize>,
}

impl<'a> TypeWriter<'a> {
    pub fn new(spec: &'a Spec, shapes: &'a Shapes) -> Self {
        let rust = &spec.server.rust;
        let has_none = rust.formats.is_empty() && rust.types.is_empty();
        let holding_own = if has_none { HashSet::new() } else { shapes.holding_own_types() };
        Self { shapes, derives: Derives::new(&rust.derives, shapes), holding_own }
    }

    pub fn items(&self, index: usize) -> syn::Result<Vec<Item>> {
        let shapes = self.shapes;
        let named = &shapes.types[index];
        let (name, docs) = (ident(&named.name), || doc(named.doc.as_deref()));
        let items = match &named.form {
            TypeForm::Struct { fields, rest } => return self.structure(index, fields, rest),
            TypeForm::Choice(variants) => self.choice(index, variants),
            TypeForm::Union(variants) => {
                let (names, docs) = (variants.iter().map(|(name, _)| ident(name)), docs());
                let types = variants.iter().map(|(_, ty)| {
                    let (stand_in, ty) = (self.stand_in(ty, false), rust_type(shapes, ty));
                    quote!(#stand_in #ty)
                });
                let derive =
                    self.derives.attribute(index, &["Clone", "Debug", "PartialEq"], &SERDE_DERIVES);
                vec![quote! {
                    #docs
                    #derive
                    #[serde(crate = "rt::serde", untagged)]
                    pub enum #name { #(#names(#types)),* }
                }]
            }
            TypeForm::Alias(ty) => {
                let (ty, docs) = (rust_type(shapes, ty), docs());
                vec![quote! { #docs pub type #name = #ty; }]
            }
        };
        items.into_iter().map(syn::parse2).collect()
    }

    fn choice(&self, index: usize, variants: &[(String, String)]) -> Vec<TokenStream> {
        const OF_STD: [&str; 6] = ["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash"];
        let named = &self.shapes.types[index];
        let (name, docs) = (ident(&named.name), doc(named.doc.as_deref()));
        let (names, wires): (Vec<_>, Vec<_>) =
            variants.iter().map(|(name, wire)| (ident(name), wire)).unzip();
        let strings = quote!(#name { #(#names = #wires),* });
        if !self.derives.has_other_crates() {
            let derive = self.derives.attribute(index, &OF_STD, &[]);
            return vec![
                quote! { #docs #derive pub enum #name { #(#names),* } },
                quote! { rt::string_enum!(#strings); },
            ];
        }
        // Other derives learn the strings from serde's attributes, which take one of serde's derives.
        let derive = self.derives.attribute(index, &OF_STD, &["Serialize"]);
        vec![
            quote! {
                #docs #derive
                #[serde(crate = "rt::serde")]
                pub enum #name { #(#[serde(rename = #wires)] #names),* }
            },
            quote! { rt::string_enum!(#strings, without Serialize); },
        ]
    }

    /// schemars knows neither `Secret` nor `Nullable`, so it is told a type with the same JSON.
    fn stand_in(&self, ty: &Ty, is_optional: bool) -> Option<syn::Attribute> {
        if !self.derives.has_schemars() {
            return None;
        }
        let plain = match (without_secrets(ty), ty) {
            (plain, Ty::Nullable(_)) if is_optional => plain,
            (plain, _) if plain == *ty => return None,
            (plain, _) if is_optional => Ty::Nullable(Box::new(plain)),
            (plain, _) => plain,
        };
        let plain = rust_type(self.shapes, &plain).to_token_stream().to_string().replace(' ', "");
        Some(syntax::options_for("schemars", quote!(with = #plain)))
    }

    fn structure(
        &self,
        index: usize,
        fields: &[Field],
        rest: &Undeclared,
    ) -> syn::Result<Vec<Item>> {
        let named = &self.shapes.types[index];
        let (name, docs) = (ident(&named.name), doc(named.doc.as_deref()));
        let mut functions = Vec::new();
        let mut members: Punctuated<_, _> =
            fields.iter().map(|each| self.field(named, each, &mut functions)).collect();
        if let Some(ty) = named.kept_fields() {
            let mut own = String::from("extra");
            while fields.iter().any(|field| field.name == own) {
                own.push('_');
            }
            let map = Ty::Map(Box::new(ty.clone()));
            let doc = "The fields that the schema does not name.";
            let ty = rust_type(self.shapes, &map);
            let mut member = syntax::field(ident(&own), ty, Some(doc), Some(quote!(flatten)));
            member.attrs.extend(self.stand_in(&map, false));
            members.push(member);
        }
        let strict = (*rest == Undeclared::Refused).then(|| quote!(, deny_unknown_fields));
        let is_default = fields.iter().all(|field| matches!(field.presence, Presence::Optional));
        let mut of_std = vec!["Clone", "Debug", "PartialEq"];
        of_std.extend(is_default.then_some("Default"));
        let derive = self.derives.attribute(index, &of_std, &SERDE_DERIVES);
        let mut structure: ItemStruct = syn::parse2(quote! {
            #docs
            #derive
            #[serde(crate = "rt::serde" #strict)]
            pub struct #name {}
        })?;
        structure.fields =
            Fields::Named(FieldsNamed { brace_token: <_>::default(), named: members });
        let mut items = vec![Item::Struct(structure)];
        if !functions.is_empty() {
            items.push(syn::parse2(quote! { impl #name { #(#functions)* } })?);
        }
        Ok(items)
    }

    fn field(&self, owner: &Named, field: &Field, functions: &mut Vec<TokenStream>) -> syn::Field {
        let shapes = self.shapes;
        let (wire, mut ty) = (&field.wire, rust_type(shapes, &field.ty));
        let mut options = Vec::from_iter((field.name != *wire).then(|| quote!(rename = #wire)));
        match (&field.presence, &field.ty) {
            (Presence::Required, Ty::Nullable(_)) if owner.in_union => {
                options.push(quote!(deserialize_with = "rt::support::required"));
            }
            // A string that is a tag has an enum, which takes no other.
            (Presence::Required, Ty::Bool | Ty::Signed | Ty::Unsigned) if owner.in_union => {
                if let Some(tag) =
                    field.constant.as_ref().and_then(|tag| literal(shapes, &field.ty, tag))
                {
                    let function = format_ident!("tag_{}", field.name);
                    let path = format!("{}::{function}", owner.name);
                    options.push(quote!(deserialize_with = #path));
                    functions.push(quote! {
                        fn #function<'de, D: rt::serde::Deserializer<'de>>(
                            from: D,
                        ) -> Result<#ty, D::Error> {
                            match rt::Deserialize::deserialize(from)? {
                                #tag => Ok(#tag),
                                _ => Err(rt::serde::de::Error::custom("another variant")),
                            }
                        }
                    });
                }
            }
            (Presence::Required, _) => {}
            (Presence::Optional, Ty::Nullable(value)) => {
                options.push(quote!(default, skip_serializing_if = "rt::Nullable::is_absent"));
                ty = syntax::path(&["rt", "Nullable"], Some(rust_type(shapes, value)));
            }
            (Presence::Optional, plain) => {
                options.push(quote!(default, skip_serializing_if = "Option::is_none"));
                // Otherwise serde would read `null` as absent.
                if owner.in_union || matches!(plain, Ty::Any | Ty::Null) {
                    options.push(quote!(deserialize_with = "rt::support::present"));
                }
                ty = syntax::path(&["Option"], Some(ty));
            }
            (Presence::Defaulted(value), _)
                if value.is_null() && matches!(field.ty, Ty::Nullable(_) | Ty::Any) =>
            {
                options.push(quote!(default));
            }
            // The author's type may refuse the default, and serde's function for one cannot fail. The
            // gate adds it to the arguments anyway.
            (Presence::Defaulted(value), ty)
                if ty.holds_an_own_type(&self.holding_own)
                    && !(value.is_list()
                        && value.items().is_empty()
                        && matches!(ty, Ty::List(_))) => {}
            (Presence::Defaulted(value), _) => {
                let function = format_ident!("default_{}", field.name);
                let (path, body) = (
                    format!("{}::{function}", owner.name),
                    default_value(shapes, &field.ty, value),
                );
                options.push(quote!(default = #path));
                functions.push(quote! { fn #function() -> #ty { #body } });
            }
        }
        let options = options.into_iter().reduce(|all, next| quote!(#all, #next));
        let mut member = syntax::field(ident(&field.name), ty, field.doc.as_deref(), options);
        member.attrs.extend(self.stand_in(&field.ty, matches!(field.presence, Presence::Optional)));
        member
    }
}
