//! Fields and their types as syntax. They are most of a module, and parsing them from tokens would be
//! the slowest step of a build script.

use super::tokens::comment_lines;
use proc_macro2::{Ident, Span, TokenStream};
use syn::{
    AngleBracketedGenericArguments, AttrStyle, Attribute, Expr, ExprLit, Field, GenericArgument,
    Lit, LitStr, MacroDelimiter, Meta, MetaList, MetaNameValue, Path, PathArguments, PathSegment,
    Type, TypePath, TypeTuple, Visibility,
};

fn word(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

pub fn unit() -> Type {
    Type::Tuple(TypeTuple { attrs: Vec::new(), paren_token: <_>::default(), elems: <_>::default() })
}

/// The type at `steps`, with its one generic `argument`.
pub fn path(steps: &[&str], argument: Option<Type>) -> Type {
    let mut path = Path { leading_colon: None, segments: <_>::default() };
    for step in steps {
        path.segments.push(PathSegment::from(word(step)));
    }
    if let (Some(last), Some(argument)) = (path.segments.last_mut(), argument) {
        last.arguments = PathArguments::AngleBracketed(AngleBracketedGenericArguments {
            colon2_token: None,
            lt_token: <_>::default(),
            args: [GenericArgument::Type(argument)].into_iter().collect(),
            gt_token: <_>::default(),
        });
    }
    Type::Path(TypePath { attrs: Vec::new(), qself: None, path })
}

/// A public field. `options` go into `#[serde(...)]`.
pub fn field(name: Ident, ty: Type, doc: Option<&str>, options: Option<TokenStream>) -> Field {
    let mut attrs: Vec<_> =
        comment_lines(doc.unwrap_or("")).iter().map(|line| doc_line(line)).collect();
    if let Some(tokens) = options {
        let delimiter = MacroDelimiter::Paren(<_>::default());
        attrs.push(attribute(Meta::List(MetaList {
            path: word("serde").into(),
            delimiter,
            tokens,
        })));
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
