//! Structs, enums and aliases.

use super::syntax;
use super::tokens::{doc, ident};
use crate::shapes::{Field, Named, Presence, Shapes, Ty, TypeForm, Undeclared};
use crate::tree::{Data, Node};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Fields, FieldsNamed, Item, ItemStruct, Type};

fn rust_type(shapes: &Shapes, ty: &Ty) -> Type {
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
        Ty::List(item) => holding(&["Vec"], item),
        Ty::Nullable(value) => holding(&["Option"], value),
        Ty::Boxed(index) => holding(&["Box"], &Ty::Named(*index)),
        Ty::Map(value) => holding(&["rt", "Map"], value),
    }
}

pub fn items(shapes: &Shapes, index: usize) -> syn::Result<Vec<Item>> {
    let named = &shapes.types[index];
    let (name, docs) = (ident(&named.name), || doc(named.doc.as_deref()));
    let items = match &named.form {
        TypeForm::Struct { fields, rest } => return structure(shapes, named, fields, rest),
        TypeForm::Choice(variants) => {
            let (names, wires): (Vec<_>, Vec<_>) =
                variants.iter().map(|(name, wire)| (ident(name), wire)).unzip();
            let docs = docs();
            vec![
                quote! {
                    #docs
                    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
                    pub enum #name { #(#names),* }
                },
                quote! { rt::string_enum!(#name { #(#names = #wires),* }); },
            ]
        }
        TypeForm::Union(variants) => {
            let (names, docs) = (variants.iter().map(|(name, _)| ident(name)), docs());
            let types = variants.iter().map(|(_, ty)| rust_type(shapes, ty));
            vec![quote! {
                #docs
                #[derive(Clone, Debug, PartialEq, rt::Serialize, rt::Deserialize)]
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

fn structure(
    shapes: &Shapes,
    named: &Named,
    fields: &[Field],
    rest: &Undeclared,
) -> syn::Result<Vec<Item>> {
    let (name, docs) = (ident(&named.name), doc(named.doc.as_deref()));
    let mut functions = Vec::new();
    let mut members: Punctuated<_, _> =
        fields.iter().map(|each| field(shapes, named, each, &mut functions)).collect();
    let kept = match rest {
        Undeclared::Declared(ty) => Some(ty),
        Undeclared::Tolerated if named.in_input => Some(&Ty::Any),
        Undeclared::Tolerated | Undeclared::Refused => None,
    };
    if let Some(ty) = kept {
        let mut own = String::from("extra");
        while fields.iter().any(|field| field.name == own) {
            own.push('_');
        }
        let ty = rust_type(shapes, &Ty::Map(Box::new(ty.clone())));
        let doc = "The fields that the schema does not name.";
        members.push(syntax::field(ident(&own), ty, Some(doc), Some(quote!(flatten))));
    }
    let strict = (*rest == Undeclared::Refused).then(|| quote!(, deny_unknown_fields));
    let is_default = fields.iter().all(|field| matches!(field.presence, Presence::Optional));
    let default = is_default.then(|| quote!(Default,));
    let mut structure: ItemStruct = syn::parse2(quote! {
        #docs
        #[derive(Clone, Debug, #default PartialEq, rt::Serialize, rt::Deserialize)]
        #[serde(crate = "rt::serde" #strict)]
        pub struct #name {}
    })?;
    structure.fields = Fields::Named(FieldsNamed { brace_token: <_>::default(), named: members });
    let mut items = vec![Item::Struct(structure)];
    if !functions.is_empty() {
        items.push(syn::parse2(quote! { impl #name { #(#functions)* } })?);
    }
    Ok(items)
}

fn field(
    shapes: &Shapes,
    owner: &Named,
    field: &Field,
    functions: &mut Vec<TokenStream>,
) -> syn::Field {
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
        (Presence::Defaulted(value), _) => {
            let function = format_ident!("default_{}", field.name);
            let (path, body) =
                (format!("{}::{function}", owner.name), default_value(shapes, &field.ty, value));
            options.push(quote!(default = #path));
            functions.push(quote! { fn #function() -> #ty { #body } });
        }
    }
    let options = options.into_iter().reduce(|all, next| quote!(#all, #next));
    syntax::field(ident(&field.name), ty, field.doc.as_deref(), options)
}

fn default_value(shapes: &Shapes, ty: &Ty, value: &Node) -> TokenStream {
    literal(shapes, ty, value).unwrap_or_else(|| {
        let json = with_whole_numbers(value).to_json();
        quote!(rt::support::default_from(#json))
    })
}

/// JSON Schema takes `2.0` for an integer, and serde does not.
fn with_whole_numbers(value: &Node) -> Node {
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 2_f64.powi(53);
    let mut value = value.as_f64().filter(is_exact).map_or(value.clone(), |n| (n as i64).into());
    value.items_mut().iter_mut().for_each(|item| *item = with_whole_numbers(item));
    value.entries_mut().iter_mut().for_each(|(_, entry)| *entry = with_whole_numbers(entry));
    value
}

fn literal(shapes: &Shapes, ty: &Ty, value: &Node) -> Option<TokenStream> {
    match (ty, &value.data) {
        (Ty::Bool, Data::Bool(flag)) => Some(quote!(#flag)),
        (Ty::String, Data::String(text)) => Some(&**text).map(|text| quote!(#text.into())),
        (Ty::Signed, Data::Number(n)) => {
            n.as_i64().map(|n| Literal::i64_unsuffixed(n).into_token_stream())
        }
        (Ty::Unsigned, Data::Number(n)) => {
            n.as_u64().map(|n| Literal::u64_unsuffixed(n).into_token_stream())
        }
        (Ty::Float, Data::Number(n)) => {
            n.as_f64().map(|n| Literal::f64_unsuffixed(n).into_token_stream())
        }
        (Ty::List(_), Data::List(items)) if items.is_empty() => Some(quote!(Vec::new())),
        (Ty::Nullable(inner), _) => {
            Some(default_value(shapes, inner, value)).map(|inner| quote!(Some(#inner)))
        }
        (Ty::Named(index), Data::String(text)) => match &shapes.types[*index].form {
            TypeForm::Choice(variants) => {
                variants.iter().find(|(_, wire)| **wire == **text).map(|(variant, _)| {
                    let (owner, variant) = (rust_type(shapes, ty), ident(variant));
                    quote!(#owner::#variant)
                })
            }
            _ => None,
        },
        _ => None,
    }
}
