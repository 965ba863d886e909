//! Forms that the host shows to the person.

use super::ask::{Question, sealed};
use crate::call::{Answer, FormAnswer, Query};
use serde_json::{Map, Value, json};
use toolcharter_common::schema::{Numbers, Schemas};

/// A message with fields to fill in. The protocol forbids asking for secrets this way.
#[derive(Clone, Debug)]
#[must_use]
pub struct Form {
    message: String,
    fields: Vec<(String, Field)>,
}

impl Form {
    /// A form with no fields yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), fields: Vec::new() }
    }

    /// Adds a field.
    pub fn field(mut self, name: impl Into<String>, field: Field) -> Self {
        self.fields.push((name.into(), field));
        self
    }

    fn schema(&self) -> Value {
        let properties: Map<_, _> =
            self.fields.iter().map(|(name, field)| (name.clone(), field.schema.clone())).collect();
        let required: Vec<_> =
            self.fields.iter().filter(|(_, field)| field.required).map(|(name, _)| name).collect();
        json!({ "type": "object", "properties": properties, "required": required })
    }
}

/// One field of a [`Form`]. It is required, unless it is made optional or has a default.
#[derive(Clone, Debug)]
#[must_use]
pub struct Field {
    schema: Value,
    required: bool,
}

impl Field {
    fn new(schema: Value) -> Self {
        Self { schema, required: true }
    }

    /// A string.
    pub fn text() -> Self {
        Self::new(json!({ "type": "string" }))
    }

    /// A whole number.
    pub fn integer() -> Self {
        Self::new(json!({ "type": "integer" }))
    }

    /// Any number.
    pub fn number() -> Self {
        Self::new(json!({ "type": "number" }))
    }

    /// Yes or no.
    pub fn boolean() -> Self {
        Self::new(json!({ "type": "boolean" }))
    }

    /// One of `values`.
    pub fn choice(values: &[&str]) -> Self {
        Self::text().keyword("enum", values)
    }

    /// One of several values, each with the title that the person sees.
    pub fn titled_choice(values: &[(&str, &str)]) -> Self {
        Self::text().keyword("oneOf", titled(values))
    }

    /// Any number of `values`. Clients before 2025-11-25 cannot show it.
    pub fn choices(values: &[&str]) -> Self {
        Self::new(json!({ "type": "array", "items": Self::choice(values).schema }))
    }

    /// Like [`Self::choices`], each with the title that the person sees.
    pub fn titled_choices(values: &[(&str, &str)]) -> Self {
        Self::new(json!({ "type": "array", "items": { "anyOf": titled(values) } }))
    }

    /// Labels the field.
    pub fn title(self, title: &str) -> Self {
        self.keyword("title", title)
    }

    /// Explains the field.
    pub fn description(self, description: &str) -> Self {
        self.keyword("description", description)
    }

    /// Fills the field in, and gives its value where the answer leaves it out.
    pub fn default(self, value: impl Into<Value>) -> Self {
        self.optional().keyword("default", value)
    }

    /// Lets the person leave the field empty.
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    /// Sets another keyword that the protocol allows in a form, such as `minimum` or `format`.
    pub fn keyword(mut self, keyword: &str, value: impl Into<Value>) -> Self {
        self.schema[keyword] = value.into();
        self
    }
}

fn titled(values: &[(&str, &str)]) -> Value {
    values.iter().map(|(value, title)| json!({ "const": value, "title": title })).collect()
}

impl Question for Form {}

impl sealed::Question for Form {
    type Answer = FormAnswer;

    fn query(&self) -> Query {
        Query::Form { message: self.message.clone(), schema: self.schema() }
    }

    fn accept(&self, answer: Answer) -> Option<FormAnswer> {
        let Answer::Form(answer) = answer else { return None };
        let FormAnswer::Accepted(values) = answer else { return Some(answer) };
        let mut values = Value::Object(values);
        let mut schemas = Schemas::default();
        let form = schemas.add(&self.schema(), &|_| None).root;
        schemas.admit(form, &mut values, Numbers::Json).ok()?;
        serde_json::from_value(values).ok().map(FormAnswer::Accepted)
    }
}
