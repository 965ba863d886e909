//! Changes one entry of a configuration file, and keeps all else: comments, order and line ends.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table};
use toolcharter_common::hosts::{Entry, Host};

/// `text` with the entry `name` set to `entry`, or without it. What the person has added to an
/// existing entry, such as a time-out or a variable, stays.
pub fn apply(host: Host, text: &str, name: &str, entry: Option<&Entry>) -> Result<String, String> {
    let body = text.trim_start_matches('\u{feff}');
    let edit = if host == Host::Codex { toml } else { json };
    Ok(edit(body, host.section(), name, entry)?
        .map_or(text.into(), |edited| text[..text.len() - body.len()].to_owned() + &edited))
}

/// An entry is changed only while it leads to the same place. Otherwise a host would refuse the
/// keys that are left of the old one, or send its token to the new address.
fn check_same_place(name: &str, entry: &Entry, present_url: Option<&str>) -> Result<(), String> {
    let url = entry.iter().find(|(key, _)| *key == "url").and_then(|(_, url)| url.as_str());
    if url == present_url {
        return Ok(());
    }
    Err(format!("its `{name}` leads elsewhere; `uninstall` that first, or choose another --name"))
}

/// `None` where there is nothing to change.
fn json(
    text: &str,
    section: &str,
    name: &str,
    entry: Option<&Entry>,
) -> Result<Option<String>, String> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let root = CstRootNode::parse(text, &options)
        .map_err(|error| format!("it is not valid JSON ({error})"))?;
    let Some(entry) = entry else {
        let present = root.object_value().and_then(|all| all.object_value(section)?.get(name));
        return Ok(present.map(|present| present.remove()).map(|()| root.to_string()));
    };
    let all = root.object_value_or_create().ok_or("it is not a JSON object")?;
    let servers = all
        .object_value_or_create(section)
        .ok_or_else(|| format!("its `{section}` is not an object"))?;
    let own = servers.object_value_or_set(name);
    if !own.properties().is_empty() {
        let url = own.get("url").and_then(|url| url.value()?.as_string_lit()?.decoded_value().ok());
        check_same_place(name, entry, url.as_deref())?;
    }
    for (key, value) in entry {
        set(&own, key, value);
    }
    Ok(Some(root.to_string()))
}

fn set(object: &CstObject, key: &str, value: &Value) {
    let text = |value: &Value| CstInputValue::String(value.as_str().unwrap_or("").into());
    let input = match value {
        Value::Object(variables) => {
            let own = object.object_value_or_set(key);
            for (name, value) in variables {
                // The first release referred to a secret in a way that fails where it is unset.
                let outdated = format!("\"${{{name}}}\"");
                let present = own.get(name).and_then(|present| present.value());
                if key == "headers" || present.is_none_or(|present| present.to_string() == outdated)
                {
                    set(&own, name, value);
                }
            }
            return;
        }
        Value::Array(items) => CstInputValue::Array(items.iter().map(text).collect()),
        other => text(other),
    };
    match object.get(key) {
        Some(property) => property.set_value(input),
        None => {
            object.append(key, input);
        }
    }
}

fn toml(
    text: &str,
    section: &str,
    name: &str,
    entry: Option<&Entry>,
) -> Result<Option<String>, String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        // The parser's own message quotes the line, which may hold a secret.
        let line = error
            .span()
            .and_then(|span| text.get(..span.start))
            .map_or(1, |before| before.matches('\n').count() + 1);
        format!("it is not valid TOML (line {line}: {})", error.message())
    })?;
    if let Some(entry) = entry {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let servers = document.entry(section).or_insert(Item::Table(implicit));
        let fresh = if servers.is_table() {
            toml_edit::table()
        } else {
            toml_edit::value(InlineTable::new())
        };
        let own = servers
            .as_table_like_mut()
            .and_then(|all| all.entry(name).or_insert(fresh).as_table_like_mut());
        let own = own.ok_or_else(|| format!("its `{section}` does not hold tables"))?;
        if !own.is_empty() {
            check_same_place(name, entry, own.get("url").and_then(Item::as_str))?;
        }
        for (key, value) in entry {
            set_in_toml(own.entry(key).or_insert(Item::None), key, value)
                .ok_or_else(|| format!("the `{key}` of its `{name}` is of another type"))?;
        }
    } else if document
        .get_mut(section)
        .and_then(|servers| servers.as_table_like_mut()?.remove(name))
        .is_none()
    {
        return Ok(None);
    }
    let edited = document.to_string();
    Ok(Some(if text.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    }))
}

/// Variables are added to those that are there. `None` where `item` cannot hold them.
fn set_in_toml(item: &mut Item, key: &str, value: &Value) -> Option<()> {
    let texts = || value.as_array().into_iter().flatten().filter_map(Value::as_str);
    match value {
        Value::Object(variables) => {
            let table = item.or_insert(toml_edit::value(InlineTable::new())).as_table_like_mut()?;
            for (name, value) in variables {
                table.entry(name).or_insert(toml_edit::value(value.as_str()?));
            }
        }
        Value::Array(_) if key == "env_vars" => {
            let names = item.or_insert(toml_edit::value(Array::new())).as_array_mut()?;
            for name in texts() {
                if !names.iter().any(|present| present.as_str() == Some(name)) {
                    names.push(name);
                }
            }
        }
        Value::Array(_) => *item = toml_edit::value(texts().collect::<Array>()),
        text => *item = toml_edit::value(text.as_str()?),
    }
    Some(())
}
