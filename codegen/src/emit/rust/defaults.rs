//! A schema's values as Rust expressions.

use super::tokens::ident;
use super::types::rust_type;
use crate::shapes::{Shapes, Ty, TypeForm};
use crate::tree::{Data, Node};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

pub fn default_value(shapes: &Shapes, ty: &Ty, value: &Node) -> TokenStream {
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

pub fn literal(shapes: &Shapes, ty: &Ty, value: &Node) -> Option<TokenStream> {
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
