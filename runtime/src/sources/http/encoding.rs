//! Values as the parts of a request, in which they stay values.

use crate::call::Denial;
use reqwest::header::HeaderValue;
use serde_json::Value;
use toolcharter_common::manifest::{Expansion, Style};
use toolcharter_common::uri_template::{decode, encode, encode_except};

/// The reserved characters of RFC 3986 that end neither a value in a query, nor the query.
const HARMLESS_IN_QUERY: &str = ":/?@!$'()*,;";
/// The same for a segment of a path.
const HARMLESS_IN_PATH: &str = ":@!$&'()*+,;=";

/// How text is protected where it goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Escape {
    /// Percent-encoded, in a query, a form or a cookie.
    Strictly,
    /// Percent-encoded, in one segment of a path.
    InPath,
    /// Percent-encoded but for slashes, in `{+variable}`.
    InSegments,
    /// RFC 6570's reserved expansion, of these characters.
    Except(&'static str),
    /// In a header or a part, where nobody would decode it.
    Never,
}

impl Escape {
    pub fn as_allowed_by(self, style: Option<&Style>) -> Self {
        let Some(Style::Expanded { expansion, allow_reserved, .. }) = style else { return self };
        match self {
            _ if *expansion == Expansion::Cookie => Self::Never,
            Self::Strictly if *allow_reserved => Self::Except(HARMLESS_IN_QUERY),
            Self::InPath if *allow_reserved => Self::Except(HARMLESS_IN_PATH),
            other => other,
        }
    }

    pub fn name(self, name: &str) -> String {
        if self == Self::Never { name.into() } else { encode(name) }
    }

    pub fn value(self, text: &str) -> String {
        match self {
            Self::Strictly | Self::InPath => encode(text),
            Self::InSegments => toolcharter_common::uri_template::encode_path(text),
            Self::Except(kept) => encode_except(text, kept),
            Self::Never => text.into(),
        }
    }

    /// For one of several values, which must not seem to end early.
    pub fn item(self, text: &str) -> String {
        match self {
            Self::Except(kept) => encode_except(text, &kept.replace([',', ';', '='], "")),
            other => other.value(text),
        }
    }
}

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
fn pairs(fields: &Value) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for (key, value) in fields.as_object().into_iter().flatten() {
        add_pairs(key.clone(), value, &mut pairs);
    }
    pairs
}

pub fn add_pairs(key: String, value: &Value, pairs: &mut Vec<(String, String)>) {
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

/// [`pairs`], percent-encoded.
pub fn encoded_pairs(fields: &Value) -> Vec<(String, String)> {
    pairs(fields).iter().map(|(key, value)| (encode(key), encode(value))).collect()
}

/// `a=1&b=2`, or `a=1; b=2`.
pub fn assignments(pairs: &[(String, String)], between: &str) -> String {
    pairs.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(between)
}

/// From bytes, since versions of `http` differ on whether they take text beyond ASCII.
pub fn header_value(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_bytes(text.as_bytes()).ok()?;
    value.set_sensitive(true);
    Some(value)
}

/// Refuses an encoded value that could move a path. Dots are refused even behind an encoded slash,
/// since some servers decode before they resolve.
pub fn check_path_value(field: &str, encoded: &str, keeps_slashes: bool) -> Result<(), Denial> {
    let is_unsafe = |step: &str| matches!(step, "." | "..") || (keeps_slashes && step.is_empty());
    if decode(encoded).is_none_or(|text| text.is_empty() || text.split(['/', '\\']).any(is_unsafe))
    {
        let demand = "must not be empty, `.` or `..`, nor have such a step: it is part of a path";
        return Err(Denial::needs(field, demand));
    }
    Ok(())
}
