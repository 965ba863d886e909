//! Which of the runtime's engines a server must link.

use proc_macro2::TokenStream;
use quote::quote;
use toolcharter_common::manifest::{Confirm, Content, Manifest};

pub fn needed_by(manifest: &Manifest) -> TokenStream {
    let patterns = may_have_patterns(manifest).then(|| quote!(.with_patterns()));
    let templates = has_templates(manifest).then(|| quote!(.with_templates()));
    quote!(rt::support::Engines::NONE #patterns #templates)
}

/// Looks at the text, since a `$ref` can make a schema of anything. A false yes costs only bytes.
fn may_have_patterns(manifest: &Manifest) -> bool {
    let inputs = manifest.tools.iter().map(|tool| &tool.input);
    let outputs = manifest.tools.iter().filter_map(|tool| Some(&tool.output.as_ref()?.schema));
    let of_resources = manifest.resources.iter().filter_map(|each| Some(&each.output.as_ref()?.0));
    let mut schemas = inputs.chain(outputs).chain(of_resources).chain(manifest.types.values());
    schemas.any(|schema| schema.get().contains("\"pattern"))
}

/// API bindings do not count: the feature `api` links the engine itself.
fn has_templates(manifest: &Manifest) -> bool {
    manifest.tools.iter().any(|tool| matches!(tool.confirm, Confirm::Question(_)))
        || manifest.prompts.iter().any(|prompt| prompt.messages.is_some())
        || manifest.resources.iter().any(|each| matches!(each.content, Content::Template(_)))
}
