//! The key of a path: its variables, and the query that some descriptions write into it.

use super::arguments::Segment;
use super::parameters::Parameter;
use crate::cli::import::Reason;
use toolcharter_common::uri_template::decode;

pub struct PathKey {
    pub segments: Vec<Segment>,
    pub query: Vec<(String, QueryValue)>,
    /// A fragment only keeps two keys apart, and is never sent.
    pub has_fragment: bool,
}

pub enum QueryValue {
    Fixed(String),
    /// `key={variable}`.
    Variable(String),
    /// `{?key}`.
    Optional,
}

pub fn parse(key: &str, parameters: &[Parameter]) -> Result<PathKey, Reason> {
    let (key, fragment) = key.split_once('#').unwrap_or((key, ""));
    let (path, query) = match (key.split_once("{?"), key.split_once('?')) {
        (Some((path, names)), _) => {
            let names = names.split(|c| ",{}&*".contains(c)).filter(|name| !name.is_empty());
            (path, names.map(|name| (name.to_owned(), QueryValue::Optional)).collect())
        }
        (_, Some((path, query))) => {
            let pairs = query.split('&').filter(|pair| !pair.is_empty());
            (path, pairs.map(pair).collect::<Result<_, _>>()?)
        }
        _ => (key, Vec::new()),
    };
    let path = with_braces(path, parameters);
    let mut pieces = path.split('{');
    let mut segments = vec![Segment::Literal(pieces.next().unwrap_or("").into())];
    for piece in pieces {
        let (variable, rest) = piece.split_once('}').ok_or("a `{` in its path has no `}`")?;
        // Gateways write `{key+}` for a value that may hold slashes, and routers `{key:pattern}`.
        let is_declared = parameters.iter().any(|each| each.is("path", variable));
        let bare = variable.trim_matches(['+', '*']);
        let key =
            if is_declared { variable } else { bare.split([':', '=']).next().unwrap_or(bare) };
        let has_slashes = bare != variable || !is_declared && variable.contains('=');
        segments.push(Segment::Variable { key: key.into(), has_slashes });
        segments.push(Segment::Literal(rest.into()));
    }
    Ok(PathKey { segments, query, has_fragment: !fragment.is_empty() })
}

fn pair(text: &str) -> Result<(String, QueryValue), Reason> {
    let decoded = |text: &str| decode(&text.replace('+', " ")).unwrap_or_else(|| text.into());
    let (key, value) = text.split_once('=').unwrap_or((text, ""));
    let value = match value.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        Some(variable) if !variable.contains('{') => QueryValue::Variable(variable.into()),
        _ if decoded(text).contains('{') => {
            return Err(format!(
                "the query in its path has `{text}`, which mixes text and variables"
            ));
        }
        _ => QueryValue::Fixed(decoded(value)),
    };
    Ok((decoded(key), value))
}

/// `/tasks/:id` as `/tasks/{id}`. Beside variables in braces, only a declared name is one.
fn with_braces(path: &str, parameters: &[Parameter]) -> String {
    let segment = |segment: &str| {
        let Some(rest) = segment.strip_prefix(':') else { return segment.to_owned() };
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let (name, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let is_variable = parameters.iter().any(|each| each.is("path", name))
            || !path.contains('{') && name.starts_with(char::is_alphabetic);
        if is_variable { format!("{{{name}}}{rest}") } else { segment.into() }
    };
    let segments = path.strip_prefix('/').unwrap_or(path).split('/');
    segments.map(|each| format!("/{}", segment(each))).collect()
}
