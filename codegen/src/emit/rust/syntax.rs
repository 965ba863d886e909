//! Types, fields and methods as syntax. They are most of a module, and parsing them from tokens would
//! be the slowest step of a build script.

use super::tokens::comment_lines;
use crate::model::rust::RustPath;
use proc_macro2::{Ident, Span, TokenStream};
use syn::{
    AngleBracketedGenericArguments, AssocType, AttrStyle, Attribute, Expr, ExprLit, Field, FnArg,
    GenericArgument, Lit, LitStr, MacroDelimiter, Meta, MetaList, MetaNameValue, Pat, PatIdent,
    PatType, Path, PathArguments, PathSegment, ReturnType, TraitItemFn, Type, TypeParamBound,
    TypePath, TypeReference, TypeTuple, Visibility,
};

fn word(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

pub fn unit() -> Type {
    Type::Tuple(TypeTuple { attrs: Vec::new(), paren_token: <_>::default(), elems: <_>::default() })
}

/// The type at `steps`, with its generic `arguments`.
pub fn path(steps: &[&str], arguments: impl IntoIterator<Item = Type>) -> Type {
    let mut path = Path { leading_colon: None, segments: <_>::default() };
    for step in steps {
        let raw = step.strip_prefix("r#").map(|name| Ident::new_raw(name, Span::call_site()));
        path.segments.push(PathSegment::from(raw.unwrap_or_else(|| word(step))));
    }
    with_arguments(Type::Path(TypePath { attrs: Vec::new(), qself: None, path }), arguments)
}

/// A path of the author's, which the loader has checked.
pub fn own(own: &RustPath) -> Type {
    let steps: Vec<_> = own.steps.iter().map(String::as_str).collect();
    path(&steps, own.arguments.iter().map(self::own))
}

/// `ty`, which is a path, with generic `arguments`.
pub fn with_arguments(mut ty: Type, arguments: impl IntoIterator<Item = Type>) -> Type {
    if let Type::Path(named) = &mut ty {
        for argument in arguments {
            add_argument(&mut named.path, GenericArgument::Type(argument));
        }
    }
    ty
}

fn add_argument(path: &mut Path, argument: GenericArgument) {
    let Some(last) = path.segments.last_mut() else { return };
    if let PathArguments::AngleBracketed(generics) = &mut last.arguments {
        return generics.args.push(argument);
    }
    let mut args = syn::punctuated::Punctuated::new();
    args.push(argument);
    let (lt_token, gt_token) = Default::default();
    let generics = AngleBracketedGenericArguments { colon2_token: None, lt_token, args, gt_token };
    last.arguments = PathArguments::AngleBracketed(generics);
}

pub fn reference(to: Type) -> Type {
    let (attrs, and_token, lifetime, mutability) = Default::default();
    Type::Reference(TypeReference { attrs, and_token, lifetime, mutability, elem: Box::new(to) })
}

/// Makes the methods of a trait that its implementors write as `async fn`.
pub struct AsyncMethods(TraitItemFn);

impl AsyncMethods {
    pub fn new() -> syn::Result<Self> {
        syn::parse2(quote::quote! { fn unnamed(&self) -> impl Future + Send; }).map(Self)
    }

    pub fn declare(
        &self,
        name: Ident,
        doc: &str,
        parameters: Vec<(&str, Type)>,
        output: Type,
    ) -> TraitItemFn {
        let mut method = self.0.clone();
        (method.attrs, method.sig.ident) = (doc_lines(doc), name);
        for (name, ty) in parameters {
            let (attrs, by_ref, mutability, subpat) = Default::default();
            let pat = Box::new(Pat::Ident(PatIdent {
                attrs,
                by_ref,
                mutability,
                ident: word(name),
                subpat,
            }));
            let (attrs, colon_token) = Default::default();
            method.sig.inputs.push(FnArg::Typed(PatType {
                attrs,
                pat,
                colon_token,
                ty: Box::new(ty),
            }));
        }
        if let ReturnType::Type(_, returned) = &mut method.sig.output
            && let Type::ImplTrait(returned) = &mut **returned
            && let Some(TypeParamBound::Trait(future)) = returned.bounds.first_mut()
        {
            let output = AssocType {
                ident: word("Output"),
                generics: None,
                eq_token: <_>::default(),
                ty: output,
            };
            add_argument(&mut future.path, GenericArgument::AssocType(output));
        }
        method
    }
}

/// A public field. `options` go into `#[serde(...)]`.
pub fn field(name: Ident, ty: Type, doc: Option<&str>, options: Option<TokenStream>) -> Field {
    let mut attrs = doc_lines(doc.unwrap_or(""));
    if let Some(tokens) = options {
        attrs.push(options_for("serde", tokens));
    }
    Field {
        attrs,
        vis: Visibility::Public(<_>::default()),
        modifiers: <_>::default(),
        ident: Some(name),
        colon_token: Some(<_>::default()),
        ty,
        default: None,
    }
}

/// `#[name(tokens)]`.
pub fn options_for(name: &str, tokens: TokenStream) -> Attribute {
    let delimiter = MacroDelimiter::Paren(<_>::default());
    attribute(Meta::List(MetaList { path: word(name).into(), delimiter, tokens }))
}

fn doc_lines(text: &str) -> Vec<Attribute> {
    comment_lines(text).iter().map(|line| doc_line(line)).collect()
}

fn doc_line(line: &str) -> Attribute {
    let lit = Lit::Str(LitStr::new(line, Span::call_site()));
    let value = Expr::Lit(ExprLit { attrs: Vec::new(), lit });
    attribute(Meta::NameValue(MetaNameValue {
        path: word("doc").into(),
        eq_token: <_>::default(),
        value,
    }))
}

fn attribute(meta: Meta) -> Attribute {
    Attribute {
        pound_token: <_>::default(),
        style: AttrStyle::Outer,
        bracket_token: <_>::default(),
        meta,
    }
}
