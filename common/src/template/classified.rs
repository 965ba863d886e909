//! The templates of `api` and `http` as the manifest holds them: parsed by the generator, so that a
//! server knows what each one is and reads without analysing it.

use super::parsed::Parsed;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// A JSON value whose strings are Jinja templates.
///
/// Lists and objects carry no tag, so that the manifest nests no deeper than the spec does. The
/// form is unambiguous all the same: only a leaf has a field that is a bare scalar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Template {
    List(Vec<Template>),
    Object(BTreeMap<String, Template>),
    Expression(Expression),
    Text(TextTemplate),
    /// A scalar that is sent as it is.
    Literal {
        literal: Value,
    },
}

/// A string that is one `{{ expression }}`. Its value keeps its type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    /// Without the braces.
    pub expression: String,
    pub reads: Vec<Lookup>,
    #[serde(skip)]
    pub(super) parsed: Parsed,
}

/// An expression that is true or false, and in which an absent value is false.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition(pub Expression);

/// A template that renders to a string.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextTemplate {
    pub text: String,
    pub reads: Vec<Lookup>,
    /// For the one way in which its place in the manifest renders it.
    #[serde(skip)]
    pub(super) parsed: Parsed,
}

impl Expression {
    pub fn new(expression: &str, reads: Vec<Lookup>) -> Self {
        Self { expression: expression.into(), reads, parsed: Default::default() }
    }
}

impl TextTemplate {
    pub fn new(text: &str, reads: Vec<Lookup>) -> Self {
        Self { text: text.into(), reads, parsed: Default::default() }
    }
}

/// A value that a template reads, such as `filter.since`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub variable: Variable,
    /// The fields that lead from the variable to the value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// Whether the name is one that the template's place adds, such as `answer`, and so no argument.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_local: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variable {
    /// `name`, `_args.name` or `_args['name']`.
    Argument(String),
    /// `settings.name` or `settings['name']`.
    Setting(String),
    /// `_args` as a whole, or with a computed key.
    AllArguments,
    /// `settings` as a whole, or with a computed key.
    AllSettings,
}

impl Template {
    /// What this template reads, at any depth.
    pub fn reads(&self) -> Vec<&Lookup> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::reads).collect(),
            Self::Object(entries) => entries.values().flat_map(Self::reads).collect(),
            Self::Expression(Expression { reads, .. }) | Self::Text(TextTemplate { reads, .. }) => {
                reads.iter().collect()
            }
            Self::Literal { .. } => Vec::new(),
        }
    }
}

impl Lookup {
    /// The name of the argument, if this reads one.
    pub fn argument(&self) -> Option<&str> {
        match &self.variable {
            Variable::Argument(name) if !self.is_local => Some(name),
            _ => None,
        }
    }

    /// The name of the variable, if this reads one that the template's place adds.
    pub fn local(&self) -> Option<&str> {
        match &self.variable {
            Variable::Argument(name) if self.is_local => Some(name),
            _ => None,
        }
    }

    /// The name of the setting, if this reads one.
    pub fn setting(&self) -> Option<&str> {
        match &self.variable {
            Variable::Setting(name) => Some(name),
            _ => None,
        }
    }
}
