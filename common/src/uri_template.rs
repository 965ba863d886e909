//! URIs and paths with `{variables}`: RFC 6570's simple and reserved (`{+path}`) expansion, and a
//! final query (`{?a,b}`).

use percent_encoding::{
    AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode, utf8_percent_encode,
};
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Literal(String),
    /// With `reserved`, the value may hold slashes.
    Variable {
        name: String,
        reserved: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct UriTemplate {
    pub parts: Vec<Part>,
    /// The optional variables of a final `{?a,b}`.
    pub query: Vec<String>,
}

/// All but the unreserved characters of RFC 3986.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ESCAPED_IN_PATH: &AsciiSet = &ESCAPED.remove(b'/');

/// The longest URI that a template is matched against; it bounds the search.
const LONGEST_URI: usize = 8192;

impl UriTemplate {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut template = Self::default();
        let mut rest = text;
        while !rest.is_empty() {
            if !template.query.is_empty() {
                return Err("`{?...}` must come last".into());
            }
            let literal = &rest[..rest.find('{').unwrap_or(rest.len())];
            if literal.contains('}') {
                return Err("a `}` has no `{`".into());
            }
            if !literal.is_empty() {
                template.parts.push(Part::Literal(literal.into()));
                rest = &rest[literal.len()..];
                continue;
            }
            let (inside, after) = rest[1..].split_once('}').ok_or("a `{` has no `}`")?;
            rest = after;
            if let Some(names) = inside.strip_prefix('?') {
                template.query = names.split(',').map(variable_name).collect::<Result<_, _>>()?;
            } else {
                let name = variable_name(inside.strip_prefix('+').unwrap_or(inside))?;
                template.parts.push(Part::Variable { name, reserved: inside.starts_with('+') });
            }
        }
        Ok(template)
    }

    /// The variables before the query.
    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Variable { name, .. } => Some(name.as_str()),
            Part::Literal(_) => None,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.required().chain(self.query.iter().map(String::as_str))
    }

    pub fn expand(&self, values: &BTreeMap<String, String>) -> String {
        let mut uri = String::new();
        for part in &self.parts {
            match part {
                Part::Literal(text) => uri.push_str(text),
                Part::Variable { name, reserved } => {
                    let value = values.get(name).map_or("", String::as_str);
                    uri.push_str(&if *reserved { encode_path(value) } else { encode(value) });
                }
            }
        }
        let given = self.query.iter().filter_map(|name| values.get_key_value(name));
        for (index, (name, value)) in given.enumerate() {
            let _ = write!(uri, "{}{name}={}", if index == 0 { '?' } else { '&' }, encode(value));
        }
        uri
    }

    /// The decoded values with which the template gives `uri`.
    pub fn matches(&self, uri: &str) -> Option<BTreeMap<String, String>> {
        if uri.len() > LONGEST_URI {
            return None;
        }
        let (path, query) = match uri.split_once('?') {
            Some(split) if !self.query.is_empty() => split,
            _ => (uri, ""),
        };
        let mut values = BTreeMap::new();
        if !match_parts(&self.parts, path, &mut values, &mut HashSet::new()) {
            return None;
        }
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=')?;
            let name = self.query.iter().find(|known| *known == name)?;
            values.insert(name.clone(), decode(value)?);
        }
        Some(values)
    }
}

fn variable_name(name: &str) -> Result<String, String> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    if name.is_empty() || name.starts_with('.') || !name.chars().all(allowed) {
        return Err(format!("`{{{name}}}` is not `{{name}}`, `{{+name}}` or `{{?a,b}}`"));
    }
    Ok(name.into())
}

fn match_parts(
    parts: &[Part],
    text: &str,
    values: &mut BTreeMap<String, String>,
    dead_ends: &mut HashSet<(usize, usize)>,
) -> bool {
    match parts.split_first() {
        None => text.is_empty(),
        Some((Part::Literal(literal), rest)) => text
            .strip_prefix(literal.as_str())
            .is_some_and(|text| match_parts(rest, text, values, dead_ends)),
        Some((Part::Variable { name, reserved }, rest)) => {
            if !dead_ends.insert((parts.len(), text.len())) {
                return false;
            }
            let stops: &[char] = if *reserved { &['?', '#'] } else { &['/', '?', '#'] };
            let longest = text.find(stops).unwrap_or(text.len());
            (1..=longest).rev().filter(|&end| text.is_char_boundary(end)).any(|end| {
                match_parts(rest, &text[end..], values, dead_ends)
                    && decode(&text[..end]).is_some_and(|value| {
                        values.insert(name.clone(), value);
                        true
                    })
            })
        }
    }
}

/// Percent-encodes all but the unreserved characters.
pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// [`encode`], but slashes stay.
pub fn encode_path(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED_IN_PATH).to_string()
}

/// [`encode`], but the ASCII characters of `kept` stay, and so does what is percent-encoded already.
pub fn encode_except(text: &str, kept: &str) -> String {
    let mut encoded = String::new();
    for (at, byte) in text.bytes().enumerate() {
        let digits = text.as_bytes().get(at + 1..at + 3);
        let opens_a_triplet =
            byte == b'%' && digits.is_some_and(|two| two.iter().all(u8::is_ascii_hexdigit));
        if opens_a_triplet || kept.as_bytes().contains(&byte) {
            encoded.push(byte.into());
        } else {
            encoded.extend(percent_encode(&[byte], ESCAPED));
        }
    }
    encoded
}

/// Undoes percent-encoding. `None` where the bytes are not UTF-8.
pub fn decode(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matching_undoes_expansion() {
        let template = UriTemplate::parse("x://s/{name}/f/{+path}{?page,sort}").unwrap();
        let values = [("name", "a/b é?"), ("path", "src/m n.rs"), ("sort", "a&b")];
        let values = values.map(|(k, v)| (k.to_owned(), v.to_owned())).into();
        let uri = template.expand(&values);
        assert_eq!(uri, "x://s/a%2Fb%20%C3%A9%3F/f/src/m%20n.rs?sort=a%26b");
        assert_eq!(template.matches(&uri), Some(values));
    }

    #[test]
    fn only_unreserved_characters_stay_and_a_stray_percent_sign_is_text() {
        assert_eq!(encode("aZ9-._~ /%+*é"), "aZ9-._~%20%2F%25%2B%2A%C3%A9");
        assert_eq!(encode_path("a b/c"), "a%20b/c");
        assert_eq!(decode("%c3%A9+100%%2").as_deref(), Some("é+100%%2"));
    }

    #[test]
    fn a_simple_variable_is_one_whole_segment() {
        let template = UriTemplate::parse("x://s/{name}/state").unwrap();
        for uri in ["x://s/a/b/state", "x://s//state", "x://s/a/state/x", "x://s/%FF/state"] {
            assert_eq!(template.matches(uri), None, "{uri}");
        }
    }

    #[test]
    fn unsupported_forms_are_errors() {
        for text in ["x://{a", "x://a}", "x://{}", "x://{/a}", "x://{?a}/b", "x://{a*}"] {
            assert!(UriTemplate::parse(text).is_err(), "{text}");
        }
    }
}
