//! The handler trait, its dispatch, and each handler's problem codes.

use super::syntax::{self, AsyncMethods};
use super::tokens::{doc, ident};
use crate::model::Spec;
use crate::shapes::names::{Case, distinct};
use crate::shapes::{Codes, Method, Returns, Shapes, Target};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::HashSet;
use syn::{Item, ItemTrait, TraitItem, Type};

/// How to name things from where a signature stands.
pub trait Paths {
    fn runtime(&self, name: &str) -> Type;
    fn generated(&self, name: &str) -> Type;
}

struct InModule;

impl Paths for InModule {
    fn runtime(&self, name: &str) -> Type {
        syntax::path(&["rt", name], None)
    }

    fn generated(&self, name: &str) -> Type {
        syntax::path(&[name], None)
    }
}

/// A method's parameters after `&self`, and what it resolves to.
pub fn signature(
    shapes: &Shapes,
    method: &Method,
    paths: &dyn Paths,
) -> (Vec<(&'static str, Type)>, Type) {
    let generated = |index: usize| paths.generated(&shapes.types[index].name);
    let may_ask = !method.confirmed
        && !matches!(
            method.returns,
            Returns::Instances(_) | Returns::Completions | Returns::Details
        );
    let context = paths.runtime(if may_ask { "ReadContext" } else { "Context" });
    let mut parameters = vec![("cx", syntax::reference(context))];
    if method.confirmed {
        parameters.push(("confirmed", paths.runtime("Confirmed")));
    }
    parameters.extend(method.input.map(|input| ("input", generated(input))));
    let list = |item| syntax::path(&["Vec"], Some(item));
    let value = match method.returns {
        Returns::Structured(output) => generated(output),
        Returns::Content => list(paths.runtime("Content")),
        Returns::Details => paths.runtime("Details"),
        Returns::Resource => paths.runtime("ResourceContent"),
        Returns::Instances(variables) => list(generated(variables)),
        Returns::Messages => list(paths.runtime("Message")),
        Returns::Completions => {
            parameters.push(("input", paths.runtime("Completing")));
            list(syntax::path(&["String"], None))
        }
    };
    let codes = method.codes.as_ref().map(|codes| paths.generated(&codes.name));
    let refusal = syntax::with_arguments(paths.runtime("Refusal"), codes);
    (parameters, syntax::path(&["Result"], [value, refusal]))
}

pub fn declaration(shapes: &Shapes) -> syn::Result<Item> {
    let mut handlers: ItemTrait = syn::parse2(quote! {
        /// What the spec leaves to be written by hand. Implement each method as an `async fn`.
        pub trait Handlers: Send + Sync + 'static {}
    })?;
    let methods = AsyncMethods::new()?;
    for method in &shapes.methods {
        let (parameters, result) = signature(shapes, method, &InModule);
        let declared = methods.declare(ident(&method.name), &method.doc, parameters, result);
        handlers.items.push(TraitItem::Fn(declared));
    }
    Ok(Item::Trait(handlers))
}

pub fn dispatch(shapes: &Shapes) -> Vec<TokenStream> {
    let arms = shapes.methods.iter().map(arm);
    let (body, without_handlers) = match shapes.methods.is_empty() {
        true => (quote!(call.unhandled()), Some(quote! { impl Handlers for () {} })),
        false => (
            quote! {
                use rt::support::{Output, Target};
                match call.target() { #(#arms,)* _ => call.unhandled() }
            },
            None,
        ),
    };
    let mut items = Vec::from_iter(without_handlers);
    items.push(quote! { struct Dispatcher<H>(H); });
    items.push(quote! {
        impl<H: Handlers> rt::support::Dispatch for Dispatcher<H> {
            fn dispatch<'a>(&'a self, call: rt::support::Invocation<'a>) -> rt::support::Pending<'a> {
                #body
            }
        }
    });
    items
}

fn arm(method: &Method) -> TokenStream {
    let target = match &method.target {
        Target::Tool(name) => quote!(Tool(#name)),
        Target::Preview(name) => quote!(Preview(#name)),
        Target::Resource(name, _) => quote!(Resource(#name)),
        Target::Instances(name) => quote!(Instances(#name)),
        Target::Prompt(name) => quote!(Prompt(#name)),
        Target::VariableCompletion(name, variable) => quote!(VariableCompletion(#name, #variable)),
        Target::ArgumentCompletion(name, argument) => quote!(ArgumentCompletion(#name, #argument)),
    };
    let output = match method.returns {
        Returns::Structured(_) | Returns::Instances(_) => quote!(json),
        Returns::Completions => quote!(Completions),
        Returns::Content => quote!(Content),
        Returns::Details => quote!(Details),
        Returns::Resource => quote!(Resource),
        Returns::Messages => quote!(Messages),
    };
    // By path, since a handler may be called `clone` or `into`.
    let name = ident(&method.name);
    let call = match (
        method.confirmed,
        method.input.is_some() || matches!(method.returns, Returns::Completions),
    ) {
        (true, _) => {
            quote!(write(Output::#output, |cx, yes, input| H::#name(&self.0, cx, yes, input)))
        }
        (false, true) => quote!(read(Output::#output, |cx, input| H::#name(&self.0, cx, input))),
        (false, false) => {
            quote!(read(Output::#output, |cx, rt::support::NoInput {}| H::#name(&self.0, cx)))
        }
    };
    quote!(Target::#target => call.#call)
}

/// The enums of problem codes.
pub fn codes(spec: &Spec, shapes: &Shapes) -> Vec<TokenStream> {
    let mut all: Vec<_> =
        shapes.methods.iter().filter_map(|method| method.codes.as_ref()).collect();
    let mut seen = HashSet::new();
    all.retain(|codes| seen.insert(&codes.name));
    let items = all.into_iter().flat_map(|each| {
        let Codes { name, definition, codes } = &**each;
        let variants =
            distinct(&codes.iter().map(String::as_str).collect::<Vec<_>>(), Case::Pascal);
        let variants: Vec<_> = variants.iter().map(|variant| ident(variant)).collect();
        let messages = codes.iter().map(|code| doc(spec.message_of(code)));
        let (name, docs) =
            (ident(name), doc(Some(&format!("The problem codes of `{definition}`."))));
        [
            quote! {
                #docs
                #[derive(Clone, Copy, Debug, PartialEq, Eq)]
                pub enum #name { #(#messages #variants),* }
            },
            quote! { rt::problem_codes!(#name { #(#variants = #codes),* }); },
        ]
    });
    items.collect()
}

/// The method that gives the URI of a template's variables.
pub fn uri(shapes: &Shapes, method: &Method) -> Option<TokenStream> {
    let Target::Resource(_, Some(template)) = &method.target else { return None };
    let name = ident(&shapes.types[method.input?].name);
    Some(quote! {
        impl #name {
            /// The URI of this instance.
            pub fn uri(&self) -> String { rt::support::expand(#template, self) }
        }
    })
}
