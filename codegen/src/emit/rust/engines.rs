//! Which of the runtime's engines a server must link.

use super::syntax;
use super::tokens::ident;
use crate::model::Spec;
use crate::shapes::{Shapes, Target};
use proc_macro2::TokenStream;
use quote::quote;
use serde_json::{Map, Value};
use std::collections::HashSet;
use toolcharter_common::manifest::{Confirm, Content, Manifest};
use toolcharter_common::schema::Pattern;

pub fn needed_by(manifest: &Manifest, has_own_types: bool) -> TokenStream {
    let patterns = match &patterns(manifest)[..] {
        [] => quote!(),
        all if all.iter().all(|source| Pattern::is_plain(source)) => quote!(.with_plain_patterns()),
        _ => quote!(.with_patterns()),
    };
    let templates = has_templates(manifest).then(|| quote!(.with_templates()));
    let own_types = has_own_types.then(|| quote!(.with_own_types(OWN_TYPES)));
    quote!(rt::support::Engines::NONE #patterns #templates #own_types)
}

/// The constant with the inputs that are among the types `holding_own`, if any is.
pub fn own_types(
    spec: &Spec,
    shapes: &Shapes,
    holding_own: &HashSet<usize>,
) -> Option<TokenStream> {
    let inputs = shapes.methods.iter().filter_map(|method| {
        let Target::Tool(tool) = &method.target else { return None };
        let input = method.input.filter(|input| holding_own.contains(input))?;
        let input = ident(&shapes.types[input].name);
        Some(quote!((#tool, rt::support::try_reading::<#input>)))
    });
    let inputs: Vec<_> = inputs.collect();
    let formats = spec.server.rust.formats.iter().map(|(name, path)| {
        let (name, ty) = (&**name, syntax::own(path));
        quote!((#name, rt::support::try_reading::<#ty>))
    });
    (!inputs.is_empty()).then(|| {
        quote! {
            /// The types that may refuse what their schemas allow.
            const OWN_TYPES: rt::support::OwnTypes =
                rt::support::OwnTypes { inputs: &[#(#inputs),*], formats: &[#(#formats),*] };
        }
    })
}

/// Looks everywhere, since a `$ref` can make a schema of anything. One too many costs only bytes.
fn patterns(manifest: &Manifest) -> Vec<String> {
    let inputs = manifest.tools.iter().map(|tool| &tool.input);
    let outputs = manifest.tools.iter().filter_map(|tool| Some(&tool.output.as_ref()?.schema));
    let of_resources = manifest.resources.iter().filter_map(|each| Some(&each.output.as_ref()?.0));
    let schemas = inputs.chain(outputs).chain(of_resources).chain(manifest.types.values());
    let likely = schemas.map(|schema| schema.get()).filter(|text| text.contains("\"pattern"));
    let mut pending: Vec<Value> =
        likely.filter_map(|text| serde_json::from_str(text).ok()).collect();
    let mut found = Vec::new();
    while let Some(value) = pending.pop() {
        found.extend(value["pattern"].as_str().map(str::to_owned));
        found.extend(
            value["patternProperties"].as_object().into_iter().flat_map(Map::keys).cloned(),
        );
        match value {
            Value::Object(entries) => pending.extend(entries.into_values()),
            Value::Array(items) => pending.extend(items),
            _ => {}
        }
    }
    found
}

/// API bindings do not count: the feature `api` links the engine itself.
fn has_templates(manifest: &Manifest) -> bool {
    manifest.tools.iter().any(|tool| matches!(tool.confirm, Confirm::Question(_)))
        || manifest.prompts.iter().any(|prompt| prompt.messages.is_some())
        || manifest.resources.iter().any(|each| matches!(each.content, Content::Template(_)))
}
