//! Fills in a command's words, so that no value adds one or becomes an option.

use super::failed;
use crate::call::Denial;
use serde_json::Value;
use toolcharter_common::manifest::{END_OF_OPTIONS, Start, Word, Words};
use toolcharter_common::template::{Failed, Lookup, Scope, Template};

pub fn fill_all(entries: &[Words], scope: &Scope) -> Result<Vec<String>, Denial> {
    let (mut line, mut takes_options) = (Vec::new(), true);
    for entry in entries {
        let filled = entry.all().iter().map(|word| texts_of(word, scope));
        let filled = filled.collect::<Result<Vec<_>, _>>()?;
        if filled.iter().any(Vec::is_empty) {
            match entry {
                Words::One(word) if word.is_needed => {
                    return Err(needs(&word.template, "must have a value"));
                }
                _ => continue,
            }
        }
        for (word, texts) in entry.all().iter().zip(filled) {
            if takes_options {
                texts.iter().try_for_each(|text| check_is_no_option(word, text))?;
            }
            takes_options &= !matches!(&word.template, Template::Literal { literal } if literal == END_OF_OPTIONS);
            line.extend(texts);
        }
    }
    Ok(line)
}

fn texts_of(word: &Word, scope: &Scope) -> Result<Vec<String>, Denial> {
    let values = match fill(&word.template, scope)? {
        // An `{% if %}` that does not hold.
        Some(Value::String(text)) if text.is_empty() && is_conditional(word) => Vec::new(),
        Some(Value::Array(items)) => items,
        other => Vec::from_iter(other),
    };
    let values = values.into_iter().filter(|value| !value.is_null());
    values.map(|value| without_nul(spelled(value), &word.template)).collect()
}

fn is_conditional(word: &Word) -> bool {
    word.start != Start::Value && !matches!(word.template, Template::Literal { .. })
}

fn check_is_no_option(word: &Word, text: &str) -> Result<(), Denial> {
    let dash = || needs(&word.template, "must not begin with `-`, which would make it an option");
    let Start::Own(openings) = &word.start else {
        return if text.starts_with('-') { Err(dash()) } else { Ok(()) };
    };
    for opening in openings.iter().filter(|opening| opening.starts_with('-')) {
        match text.strip_prefix(opening) {
            // `-e` alone would take the next word.
            Some("") if !opening.contains('=') => {
                return Err(needs(&word.template, "must not be empty"));
            }
            Some(value) if opening == "-" && value.starts_with('-') => return Err(dash()),
            _ => {}
        }
    }
    Ok(())
}

/// `None` where it is absent. An argument that is `null` is, also within a text.
pub fn fill(template: &Template, scope: &Scope) -> Result<Option<Value>, Denial> {
    let is_null =
        |read: &&Lookup| read.fields.is_empty() && scope.value_of(read) == Some(Value::Null);
    let reads = if let Template::Text(text) = template { &text.reads[..] } else { &[] };
    let nulls = reads.iter().filter(is_null).filter_map(|read| read.argument().or(read.local()));
    let scope = nulls.fold(scope.clone(), |scope, name| scope.without(name));
    let filled = scope.fill(template).map_err(|Failed(kind)| {
        needs(template, &format!("must suit the command's template ({kind})"))
    })?;
    Ok(filled.filter(|value| !value.is_null()))
}

/// One word or variable.
pub fn fill_text(template: &Template, scope: &Scope) -> Result<Option<String>, Denial> {
    fill(template, scope)?.map(|value| without_nul(spelled(value), template)).transpose()
}

/// A text as it is, and anything else as JSON.
pub fn spelled(value: Value) -> String {
    if let Value::String(text) = value { text } else { value.to_string() }
}

fn without_nul(text: String, template: &Template) -> Result<String, Denial> {
    if text.contains('\0') {
        Err(needs(template, "must not hold a NUL character"))
    } else {
        Ok(text)
    }
}

/// Names the value that `template` reads. No caller can correct a setting.
pub fn needs(template: &Template, demand: &str) -> Denial {
    let path = |read: &Lookup| {
        let root = read.argument().or(read.local())?.to_owned();
        Some([&[root], &read.fields[..]].concat().join("."))
    };
    let reads = template.reads();
    let mut paths: Vec<String> = reads.iter().filter_map(|read| path(read)).collect();
    paths.dedup();
    match (&paths[..], reads.iter().find_map(|read| read.setting())) {
        ([], Some(setting)) => failed(format!("The setting `{setting}` {demand}.")),
        ([], None) => Denial::needs("", demand),
        ([only], _) => Denial::needs(only, demand),
        ([first, others @ ..], _) => {
            Denial::needs(first, format!("with `{}` {demand}", others.join("` and `")))
        }
    }
}
