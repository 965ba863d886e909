//! Values as the parts of a request, in which they stay values.

use crate::call::Denial;
use reqwest::header::HeaderValue;
use serde_json::Value;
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
    let mut pairs = Vec::new();
    for (key, value) in fields.as_object().into_iter().flatten() {
        add_pairs(key.clone(), value, &mut pairs);
    }
    pairs
}

fn add_pairs(key: String, value: &Value, pairs: &mut Vec<(String, String)>) {
    match value {
        Value::Null => {}
        Value::Object(members) => {
            for (inner, member) in members {
                add_pairs(format!("{key}[{inner}]"), member, pairs);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                let key = if item.is_object() { format!("{key}[{index}]") } else { key.clone() };
                add_pairs(key, item, pairs);
            }
        }
        other => pairs.push((key, scalar(other))),
    }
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
    let is_unsafe = |step: &str| matches!(step, "." | "..") || (keeps_slashes && step.is_empty());
    if text.is_empty() || text.split(['/', '\\']).any(is_unsafe) {
        let demand = "must not be empty, `.` or `..`, nor have such a step: it is part of a path";
        return Err(Denial::needs(field, demand));
    }
    Ok(if keeps_slashes { encode_path(text) } else { encode(text) })
}
