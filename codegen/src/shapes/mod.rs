//! The Rust types and handler methods that a spec calls for, before any Rust is written.

mod conjunction;
mod graph;
pub mod later_names;
mod mapper;
mod methods;
pub mod names;
mod objects;
mod own;
mod traits;

pub use methods::{Codes, Method, Returns, Target};

use crate::finding::Span;
use crate::model::Spec;
use crate::model::rust::RustPath;
use crate::tree::Node;
use std::rc::Rc;

#[derive(Default)]
pub struct Shapes {
    pub types: Vec<Named>,
    pub methods: Vec<Method>,
    /// The schemas that are beyond the mapper.
    pub untyped: Vec<Untyped>,
}

impl Shapes {
    pub fn of(spec: &Spec) -> Self {
        let mut mapper = mapper::Mapper::default();
        mapper.own = own::OwnTypes::of(spec);
        let methods = methods::collect(spec, &mut mapper);
        let mut shapes = Self { types: mapper.types, methods, untyped: mapper.untyped };
        graph::settle(&mut shapes);
        methods::add_previews(spec, &mut shapes);
        shapes
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Any,
    Null,
    Bool,
    Signed,
    Unsigned,
    Float,
    String,
    Secret,
    List(Box<Ty>),
    Map(Box<Ty>),
    Nullable(Box<Ty>),
    /// An index into [`Shapes::types`].
    Named(usize),
    Boxed(usize),
    /// A type of the author's choice.
    Own(Rc<RustPath>),
}

pub struct Named {
    pub name: String,
    pub doc: Option<String>,
    pub form: TypeForm,
    /// Whether callers send it, so that it must keep undeclared fields.
    pub in_input: bool,
    /// Whether it helps to tell a union's variants apart, so that it must read strictly.
    pub in_union: bool,
}

impl Named {
    /// The type of a struct's undeclared fields, if it keeps them.
    pub fn kept_fields(&self) -> Option<&Ty> {
        match &self.form {
            TypeForm::Struct { rest: Undeclared::Declared(ty), .. } => Some(ty),
            TypeForm::Struct { rest: Undeclared::Tolerated, .. } if self.in_input => Some(&Ty::Any),
            _ => None,
        }
    }
}

pub enum TypeForm {
    Struct {
        fields: Vec<Field>,
        rest: Undeclared,
    },
    /// Each variant's name and its string.
    Choice(Vec<(String, String)>),
    Union(Vec<(String, Ty)>),
    Alias(Ty),
}

/// What an object does with undeclared fields.
#[derive(PartialEq)]
pub enum Undeclared {
    Refused,
    /// The schema is silent, which allows them.
    Tolerated,
    Declared(Ty),
}

pub struct Field {
    pub name: String,
    pub wire: String,
    pub doc: Option<String>,
    pub ty: Ty,
    pub presence: Presence,
    /// Its only value, which may be what tells the variants of a union apart.
    pub constant: Option<Node>,
}

pub enum Presence {
    Required,
    Optional,
    Defaulted(Node),
}

pub struct Untyped {
    pub subject: Rc<str>,
    pub span: Span,
    pub help: &'static str,
}
