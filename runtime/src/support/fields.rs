//! What generated types need beyond serde's derives.

use serde::de::{DeserializeOwned, Deserializer};
use serde::{Deserialize, Serialize};
use toolcharter_common::uri_template::UriTemplate;

/// Reads a nullable field without taking its absence for `null`.
pub fn required<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    T::deserialize(from)
}

/// Reads a string, and finds it among `known`.
pub fn position<'de, D: Deserializer<'de>>(
    from: D,
    known: &'static [&'static str],
) -> Result<usize, D::Error> {
    let text = String::deserialize(from)?;
    known
        .iter()
        .position(|each| *each == text)
        .ok_or_else(|| serde::de::Error::unknown_variant(&text, known))
}

pub fn default_from<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the generator checked this default against its schema")
}

pub fn expand(template: &str, variables: &impl Serialize) -> String {
    let values =
        serde_json::to_value(variables).and_then(serde_json::from_value).unwrap_or_default();
    UriTemplate::parse(template).unwrap_or_default().expand(&values)
}
