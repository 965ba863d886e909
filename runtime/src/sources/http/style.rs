//! Writes a named value in its style: OpenAPI's, which follow RFC 6570.
//!
//! A null, an empty list and an empty object are undefined there, and write nothing.

use super::encoding::{Escape, add_pairs, scalar};
use super::escapes::in_ascii;
use crate::util::as_text;
use serde_json::Value;
use toolcharter_common::manifest::{Expansion, Style, is_json};

/// A name and its text, both escaped.
pub type Pair = (String, String);

/// What a value must be for its style to carry it.
pub type Demand = String;

/// A value as RFC 6570 sees it. What is nested deeper is JSON.
enum Shape {
    Undefined,
    One(String),
    List(Vec<String>),
    /// A field whose value is a list comes once for each item.
    Fields(Vec<(String, String)>),
}

impl Shape {
    fn of(value: &Value) -> Self {
        let texts = |items: &[Value]| -> Vec<String> {
            items.iter().filter(|item| !item.is_null()).map(as_text).collect()
        };
        match value {
            Value::Null => Self::Undefined,
            Value::Array(items) => match texts(items) {
                items if items.is_empty() => Self::Undefined,
                items => Self::List(items),
            },
            Value::Object(members) => {
                let mut fields = Vec::new();
                for (key, member) in members {
                    let items =
                        member.as_array().map_or(std::slice::from_ref(member), Vec::as_slice);
                    fields.extend(texts(items).into_iter().map(|text| (key.clone(), text)));
                }
                if fields.is_empty() { Self::Undefined } else { Self::Fields(fields) }
            }
            one => Self::One(as_text(one)),
        }
    }

    /// Its items, or its keys and values by turns.
    fn words(self) -> Vec<String> {
        match self {
            Self::Undefined => Vec::new(),
            Self::One(text) => vec![text],
            Self::List(items) => items,
            Self::Fields(fields) => fields.into_iter().flat_map(<[String; 2]>::from).collect(),
        }
    }
}

/// The documents of a media type that a value is written as.
pub fn documents(value: &Value, media_type: &str, explode: bool) -> Vec<String> {
    let values = match value {
        Value::Array(items) if explode => items,
        one => std::slice::from_ref(one),
    };
    let write =
        |value: &Value| if is_json(media_type) { value.to_string() } else { as_text(value) };
    values.iter().filter(|value| !value.is_null()).map(write).collect()
}

/// For a query, a form, cookies or the parts of a body. Without a style, a list repeats its name
/// and an object gives `name[field]`.
pub fn pairs(
    name: &str,
    value: &Value,
    style: Option<&Style>,
    escape: Escape,
) -> Result<Vec<Pair>, Demand> {
    let escape = escape.as_allowed_by(style);
    let named = |text: String| (escape.name(name), text);
    let escaped = |(key, text): Pair| (escape.name(&key), escape.value(&text));
    let mut pairs = Vec::new();
    match style {
        None | Some(Style::File { .. }) => add_pairs(name.into(), value, &mut pairs),
        Some(Style::Expanded { expansion: Expansion::DeepObject, .. }) => {
            add_deep_pairs(name.into(), value, &mut pairs);
        }
        Some(Style::Document { media_type, explode }) => {
            let documents = documents(value, media_type, *explode);
            pairs.extend(documents.into_iter().map(|document| (name.to_owned(), document)));
        }
        Some(Style::Expanded { explode: true, .. }) => match Shape::of(value) {
            Shape::Fields(fields) => pairs = fields,
            other => pairs.extend(other.words().into_iter().map(|word| (name.to_owned(), word))),
        },
        Some(style) => return Ok(Vec::from_iter(joined(value, style, escape)?.map(named))),
    }
    Ok(pairs.into_iter().map(escaped).collect())
}

/// OpenAPI defines one level only. Below it, this is what qs, PHP, Rails and Stripe all read.
fn add_deep_pairs(key: String, value: &Value, pairs: &mut Vec<Pair>) {
    match value {
        Value::Null => {}
        Value::Object(members) => {
            for (inner, member) in members {
                add_deep_pairs(format!("{key}[{inner}]"), member, pairs);
            }
        }
        Value::Array(items) => {
            let is_flat = !items.iter().any(|item| item.is_object() || item.is_array());
            for (index, item) in items.iter().filter(|item| !item.is_null()).enumerate() {
                let index = if is_flat { String::new() } else { index.to_string() };
                add_deep_pairs(format!("{key}[{index}]"), item, pairs);
            }
        }
        one => pairs.push((key, as_text(one))),
    }
}

/// For a variable of the path, or a header. Without a style, a list has commas and an object is JSON.
pub fn inline(
    name: &str,
    value: &Value,
    style: Option<&Style>,
    escape: Escape,
) -> Result<Option<String>, Demand> {
    let escape = escape.as_allowed_by(style);
    let (expansion, explode) = match style {
        Some(Style::Expanded { expansion, explode, .. }) => (*expansion, *explode),
        Some(Style::Document { media_type, .. }) => {
            return Ok(documents(value, media_type, false).pop().map(|text| escape.value(&text)));
        }
        Some(style @ Style::Joined(_)) => return joined(value, style, escape),
        None | Some(Style::File { .. }) => {
            return Ok(match value {
                Value::Null => None,
                Value::Array(items) => {
                    let items = items.iter().map(|item| escape.item(&scalar(item)));
                    Some(items.collect::<Vec<_>>().join(","))
                }
                other => Some(escape.value(&scalar(other))),
            });
        }
    };
    // Where a name comes with an empty value, only `matrix` leaves out the `=`.
    let assigned = |key: &str, text: &str| match expansion {
        Expansion::Matrix if text.is_empty() => escape.name(key),
        _ => format!("{}={text}", escape.name(key)),
    };
    let with_name =
        |text: String| if expansion == Expansion::Matrix { assigned(name, &text) } else { text };
    let (first, between) = match expansion {
        Expansion::Label => (".", "."),
        Expansion::Matrix => (";", ";"),
        _ => ("", ","),
    };
    let members: Vec<String> = match Shape::of(value) {
        Shape::Fields(fields) if explode => {
            fields.iter().map(|(key, text)| assigned(key, &escape.item(text))).collect()
        }
        Shape::List(items) if explode => {
            items.iter().map(|item| with_name(escape.item(item))).collect()
        }
        _ => {
            let style = Style::Expanded { expansion, explode, allow_reserved: false };
            Vec::from_iter(joined(value, &style, escape)?.map(with_name))
        }
    };
    Ok((!members.is_empty()).then(|| format!("{first}{}", members.join(between))))
}

/// For a header.
pub fn of_header(
    name: &str,
    value: &Value,
    style: Option<&Style>,
) -> Result<Option<String>, Demand> {
    let is_json = match style {
        Some(Style::Document { media_type, .. }) => is_json(media_type),
        Some(_) => false,
        None => value.is_object(),
    };
    let text = inline(name, value, style, Escape::Never)?;
    Ok(text.map(|text| if is_json { in_ascii(&text) } else { text }))
}

/// The value as one text, with its style's delimiter between its words.
fn joined(value: &Value, style: &Style, escape: Escape) -> Result<Option<String>, Demand> {
    let (delimiter, its_name) = match style {
        Style::Expanded { expansion: Expansion::SpaceDelimited, .. } => (" ", Some("a space")),
        Style::Expanded { expansion: Expansion::PipeDelimited, .. } => ("|", Some("a `|`")),
        Style::Expanded { expansion: Expansion::TabDelimited, .. } => ("\t", Some("a tab")),
        Style::Joined(separator) => (&**separator, None),
        _ => (",", None),
    };
    let words = match Shape::of(value) {
        Shape::Undefined => return Ok(None),
        Shape::One(text) => return Ok(Some(escape.value(&text))),
        many => many.words(),
    };
    // A comma between items stays bare, and so differs from one within. These three are encoded
    // either way, and would split their item in two.
    if let Some(its_name) = its_name.filter(|_| words.iter().any(|word| word.contains(delimiter))) {
        return Err(format!("must not have {its_name} within an item, since that separates them"));
    }
    let delimiter = if delimiter == "," { delimiter.into() } else { escape.value(delimiter) };
    Ok(Some(words.iter().map(|word| escape.item(word)).collect::<Vec<_>>().join(&delimiter)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Expansion::*;
    use serde_json::json;

    fn style(expansion: Expansion, explode: bool) -> Style {
        Style::Expanded { expansion, explode, allow_reserved: false }
    }

    fn query(value: &Value, style: &Style) -> String {
        let pairs = pairs("v", value, Some(style), Escape::Strictly).unwrap();
        pairs.iter().map(|(key, text)| format!("{key}={text}")).collect::<Vec<_>>().join("&")
    }

    fn values() -> [Value; 4] {
        [json!(""), json!("a/b"), json!(["a,b", null, true]), json!({ "x": 1, "y": "=" })]
    }

    #[test]
    fn a_path_takes_the_expansions_of_rfc_6570() {
        for (expansion, explode, expected) in [
            (Simple, false, ["", "a%2Fb", "a%2Cb,true", "x,1,y,%3D"]),
            (Simple, true, ["", "a%2Fb", "a%2Cb,true", "x=1,y=%3D"]),
            (Label, false, [".", ".a%2Fb", ".a%2Cb,true", ".x,1,y,%3D"]),
            (Label, true, [".", ".a%2Fb", ".a%2Cb.true", ".x=1.y=%3D"]),
            (Matrix, false, [";v", ";v=a%2Fb", ";v=a%2Cb,true", ";v=x,1,y,%3D"]),
            (Matrix, true, [";v", ";v=a%2Fb", ";v=a%2Cb;v=true", ";x=1;y=%3D"]),
        ] {
            let style = style(expansion, explode);
            let write =
                |value| inline("v", &value, Some(&style), Escape::Strictly).unwrap().unwrap();
            assert_eq!(values().map(write), expected, "{style:?}");
        }
    }

    #[test]
    fn a_query_takes_the_styles_of_openapi() {
        for (expansion, explode, expected) in [
            (Form, false, ["v=", "v=a%2Fb", "v=a%2Cb,true", "v=x,1,y,%3D"]),
            (Form, true, ["v=", "v=a%2Fb", "v=a%2Cb&v=true", "x=1&y=%3D"]),
            (SpaceDelimited, false, ["v=", "v=a%2Fb", "v=a%2Cb%20true", "v=x%201%20y%20%3D"]),
            (PipeDelimited, false, ["v=", "v=a%2Fb", "v=a%2Cb%7Ctrue", "v=x%7C1%7Cy%7C%3D"]),
        ] {
            let style = style(expansion, explode);
            assert_eq!(values().map(|value| query(&value, &style)), expected, "{style:?}");
            for undefined in [json!(null), json!([]), json!([null]), json!({}), json!({"x": null})]
            {
                assert_eq!(query(&undefined, &style), "");
            }
        }
    }

    #[test]
    fn a_deep_object_marks_its_lists() {
        let value = json!({ "a": ["x"], "b": [{ "c": 1 }, { "c": [2, 3] }] });
        let written =
            query(&value, &style(DeepObject, true)).replace("%5B", "[").replace("%5D", "]");
        assert_eq!(written, "v[a][]=x&v[b][0][c]=1&v[b][1][c][]=2&v[b][1][c][]=3");
    }

    #[test]
    fn an_item_that_its_delimiter_would_split_is_refused() {
        let style = style(PipeDelimited, false);
        assert!(pairs("v", &json!(["a|b"]), Some(&style), Escape::Strictly).is_err());
        assert_eq!(query(&json!("a|b"), &style), "v=a%7Cb");
    }

    #[test]
    fn reserved_characters_pass_unless_they_would_end_the_value() {
        let style = Style::Expanded { expansion: Form, explode: false, allow_reserved: true };
        assert_eq!(query(&json!("a:/?,%2F% &=+#["), &style), "v=a:/?,%2F%25%20%26%3D%2B%23%5B");
        assert_eq!(query(&json!(["a:b,c", "d"]), &style), "v=a:b%2Cc,d");
        let style = Style::Expanded { expansion: Simple, explode: false, allow_reserved: true };
        let path = inline("v", &json!("a:b=c/?#"), Some(&style), Escape::InPath).unwrap();
        assert_eq!(path.unwrap(), "a:b=c%2F%3F%23");
    }
}
