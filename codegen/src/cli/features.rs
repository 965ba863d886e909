//! Turns on, in a project's Cargo.toml, the runtime's features that its spec needs.

use super::files::{failure, replace};
use crate::build_script::features::needed_features;
use crate::model::Spec;
use std::fs;
use std::path::Path;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

const RUNTIME: &str = "toolcharter-runtime";

/// Returns a line for each feature that was added.
pub fn enable(manifest: &Path, spec: &Spec) -> Result<Vec<String>, String> {
    let text = fs::read_to_string(manifest).map_err(|error| failure("read", manifest, error))?;
    let mut document: DocumentMut =
        text.parse().map_err(|error| failure("read", manifest, error))?;
    let runtime = document.get_mut("dependencies").and_then(|all| all.get_mut(RUNTIME));
    let Some(runtime) = runtime.filter(|item| !item.is_none()) else { return Ok(Vec::new()) };
    let enabled = runtime.get("features").and_then(Item::as_array).cloned().unwrap_or_default();
    let mut missing = needed_features(spec);
    missing.retain(|(feature, _)| !enabled.iter().any(|known| known.as_str() == Some(feature)));
    if missing.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(version) = runtime.as_value().filter(|value| value.is_str()).cloned() {
        let mut table = InlineTable::from_iter([("version", version.clone().decorated(" ", ""))]);
        *table.decor_mut() = version.decor().clone();
        *runtime = Item::Value(table.into());
    }
    // The space before a closing brace belongs to the last value.
    if let Some(table) = runtime.as_inline_table_mut()
        && !table.contains_key("features")
        && let Some((_, last)) = table.iter_mut().last()
    {
        last.decor_mut().set_suffix("");
    }
    let unusable = || format!("in Cargo.toml, add the feature `{}` to `{RUNTIME}`", missing[0].0);
    let table = runtime.as_table_like_mut().ok_or_else(unusable)?;
    let features = table.entry("features").or_insert(Item::Value(Value::Array(Array::new())));
    let features = features.as_array_mut().ok_or_else(unusable)?;
    missing.iter().for_each(|(feature, _)| features.push(*feature));
    let mut edited = document.to_string();
    if text.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    replace(manifest, edited.as_bytes())?;
    Ok(missing
        .iter()
        .map(|(name, _)| format!("Added the feature `{name}` to Cargo.toml."))
        .collect())
}
