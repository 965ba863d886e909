//! What a definition takes and gives.

use crate::own_types::InputType;
use serde_json::Value;
use toolcharter_common::manifest::Fit;
use toolcharter_common::schema::{Id, Schemas};

/// A definition's schemas, compiled.
pub struct Contract {
    pub schemas: Schemas,
    /// `None` where the arguments are strings that the server itself read from the request.
    pub input: Option<Id>,
    /// The handler's type for them, if it holds one of the author's own.
    pub input_type: Option<InputType>,
    /// `None` where the result is not structured.
    pub output: Option<Id>,
    pub fit: Fit,
}

impl Contract {
    pub fn without_schemas() -> Self {
        Self {
            schemas: Schemas::without_patterns(),
            input: None,
            input_type: None,
            output: None,
            fit: Fit::Strict,
        }
    }

    /// Like [`Self::mask_secrets`], but returns each string and number within those values.
    pub fn take_secrets(&self, arguments: &mut Value) -> Vec<String> {
        let (mut pending, mut texts) = (self.mask_secrets(arguments), Vec::new());
        while let Some(secret) = pending.pop() {
            match secret {
                Value::String(text) => texts.push(text),
                Value::Number(number) => texts.push(number.to_string()),
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending.extend(fields.into_values()),
                Value::Null | Value::Bool(_) => {}
            }
        }
        texts
    }

    /// Masks the arguments that the schema marks as secret, and returns their values.
    pub fn mask_secrets(&self, arguments: &mut Value) -> Vec<Value> {
        self.input.map_or_else(Vec::new, |input| self.schemas.mask(input, arguments))
    }
}
