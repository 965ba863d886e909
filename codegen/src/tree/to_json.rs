//! From a tree to JSON, as serde_json would write it. In an unoptimised build script, going through
//! serde would take more than twice as long.

use super::{Data, Node};
use serde_json::Value;
use toolcharter_common::bytes::{ByteSet, is_plain};

impl Node {
    /// On one line.
    pub fn to_json(&self) -> String {
        let mut out = String::new();
        write(self, None, &mut out);
        out
    }

    /// As a file, with a line for each item and entry.
    pub fn to_json_file(&self) -> String {
        let mut out = String::new();
        write(self, Some("\n"), &mut out);
        out + "\n"
    }
}

/// `margin` is the line break and the indentation of the line that `node` starts on.
fn write(node: &Node, margin: Option<&str>, out: &mut String) {
    match &node.data {
        Data::Null => out.push_str("null"),
        Data::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Data::Number(number) => out.push_str(&number.to_string()),
        Data::String(text) => quote(text, out),
        Data::List(items) => members(["[", "]"], items, margin, out, write),
        Data::Map(entries) => {
            members(["{", "}"], entries, margin, out, |(key, value), margin, out| {
                quote(key, out);
                out.push_str(if margin.is_some() { ": " } else { ":" });
                write(value, margin, out);
            })
        }
    }
}

fn members<T>(
    [opening, closing]: [&str; 2],
    all: &[T],
    margin: Option<&str>,
    out: &mut String,
    write_one: fn(&T, Option<&str>, &mut String),
) {
    out.push_str(opening);
    if let [first, rest @ ..] = all {
        let inner = margin.map(|margin| margin.to_owned() + "  ");
        let inner = inner.as_deref();
        out.push_str(inner.unwrap_or(""));
        write_one(first, inner, out);
        for member in rest {
            out.push(',');
            out.push_str(inner.unwrap_or(""));
            write_one(member, inner, out);
        }
        out.push_str(margin.unwrap_or(""));
    }
    out.push_str(closing);
}

fn quote(text: &str, out: &mut String) {
    static ESCAPED: ByteSet = ByteSet::of(b"\"\\");
    if is_plain(text) && !ESCAPED.meets(text) {
        out.push('"');
        out.push_str(text);
        out.push('"');
    } else {
        out.push_str(&Value::from(text).to_string());
    }
}

#[cfg(test)]
mod tests {
    use crate::finding::Findings;

    #[test]
    fn the_text_is_that_of_serde_json() {
        // With its keys in order, since a `Value` may sort them.
        let yaml =
            r#"{ "": [], a: [1, -2.5e-9, null, true, [{}]], 'b"': { c: "\\ \t\0é", d: x y } }"#;
        let node = crate::tree::yaml::parse(0, yaml, &mut Findings::default()).documents.remove(0);
        assert_eq!(node.to_json(), node.to_value().to_string());
        assert_eq!(node.to_json_file(), format!("{:#}\n", node.to_value()));
    }
}
