//! Values as the parts of a request, in which they stay values.

use crate::gate::Denial;
use reqwest::header::HeaderValue;
use serde_json::Value;
use toolcharter_common::schema::Problem;
use toolcharter_common::uri_template::{encode, encode_path};

/// A value as text: a list with commas between its items, and an object as JSON.
pub fn scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(scalar).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// The fields of an object as parameters: a list repeats its key, and nesting gives `key[inner]`.
pub fn pairs(fields: &Value) -> Vec<(String, String)> {
    fn add(key: String, value: &Value, all: &mut Vec<(String, String)>) {
        match value {
            Value::Null => {}
            Value::Object(entries) => {
                entries.iter().for_each(|(inner, value)| add(format!("{key}[{inner}]"), value, all))
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    add(
                        if item.is_object() { format!("{key}[{index}]") } else { key.clone() },
                        item,
                        all,
                    );
                }
            }
            other => all.push((key, scalar(other))),
        }
    }
    let mut all = Vec::new();
    fields
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| add(key.clone(), value, &mut all));
    all
}

pub fn encoded(pairs: &[(String, String)]) -> String {
    pairs
        .iter()
        .map(|(key, value)| format!("{}={}", encode(key), encode(value)))
        .collect::<Vec<_>>()
        .join("&")
}

pub fn header_value(value: &Value) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(scalar(value)).ok()?;
    value.set_sensitive(true);
    Some(value)
}

/// Encodes a value for a path. Dots are refused even behind an encoded slash, since some servers
/// decode before they resolve.
pub fn path_value(field: &str, text: &str, keeps_slashes: bool) -> Result<String, Denial> {
    if text.is_empty()
        || text
            .split(['/', '\\'])
            .any(|step| matches!(step, "." | "..") || keeps_slashes && step.is_empty())
    {
        return Err(Denial::Input(vec![Problem::new(
            field,
            "must not be empty, `.` or `..`, nor have such a step: it is part of a path",
        )]));
    }
    Ok(if keeps_slashes { encode_path(text) } else { encode(text) })
}
