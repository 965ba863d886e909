//! From a tree to YAML that a person would have typed.

use super::yaml::plain_scalar;
use super::{Data, Node};
use crate::finding::Span;
use toolcharter_common::text::{is_invisible, one_line};

const WIDTH: usize = 100;

/// A map as a block of lines.
pub fn document(map: &Node) -> String {
    let mut out = String::new();
    block(map, 0, &mut out);
    out
}

fn block(node: &Node, indent: usize, out: &mut String) {
    let pad = " ".repeat(indent);
    for (key, value) in node.entries() {
        let head = format!("{pad}{}:", string(key, false));
        out.push_str(&head);
        after_key(value, indent + 2, head.len(), indent > 0, out);
    }
    for item in node.items() {
        if item.entries().is_empty() || short_flow(item, indent + 2).is_some() {
            out.push_str(&format!("{pad}-"));
            after_key(item, indent + 2, indent + 1, true, out);
        } else {
            let start = out.len();
            block(item, indent + 2, out);
            out.replace_range(start + indent..start + indent + 1, "-");
        }
    }
}

fn after_key(value: &Node, indent: usize, column: usize, nested: bool, out: &mut String) {
    let is_scalar = value.entries().is_empty() && value.items().is_empty();
    let line = match &value.data {
        Data::String(text) => match block_scalar(text, indent, column) {
            Some(lines) => Some(lines),
            None => Some(string(text, false)),
        },
        _ if is_scalar => Some(flow(value)),
        _ if nested || value.is_list() => short_flow(value, column + 1),
        _ => None,
    };
    match line {
        Some(line) => out.push_str(&format!(" {line}\n")),
        None => {
            out.push('\n');
            block(value, indent, out);
        }
    }
}

/// One line for a list of words or a small map, where that fits.
fn short_flow(node: &Node, column: usize) -> Option<String> {
    let sentences =
        node.items().iter().any(|item| item.as_str().is_some_and(|text| text.ends_with('.')));
    let has_maps =
        node.entries().iter().map(|(_, value)| value).chain(node.items()).any(Node::is_map);
    let line = (!sentences && !has_maps && node.depth() <= 3).then(|| flow(node))?;
    (column + line.len() <= WIDTH).then_some(line)
}

/// Any node on one line.
pub fn flow(node: &Node) -> String {
    match &node.data {
        Data::String(text) => string(text, true),
        Data::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Data::Map(entries) if entries.is_empty() => "{}".into(),
        Data::Map(entries) => {
            let pairs = entries
                .iter()
                .map(|(key, value)| format!("{}: {}", string(key, true), flow(value)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        _ => node.to_json(),
    }
}

/// `|-` for text with lines of its own, and `>-` for a long line.
fn block_scalar(text: &str, indent: usize, column: usize) -> Option<String> {
    let pad = " ".repeat(indent);
    let tidy = |line: &str| line.trim_end() == line && !line.chars().any(is_invisible);
    if text.trim() != text || !text.split('\n').all(tidy) {
        return None;
    }
    if text.contains('\n') {
        let indented =
            |line: &str| if line.is_empty() { "\n".into() } else { format!("\n{pad}{line}") };
        return Some(format!("|-{}", text.split('\n').map(indented).collect::<String>()));
    }
    if column + text.len() < WIDTH || text.contains("  ") || !text.contains(' ') {
        return None;
    }
    let mut folded = String::from(">-");
    let mut used = WIDTH;
    for word in text.split(' ') {
        if used + 1 + word.len() > WIDTH {
            folded.push_str(&format!("\n{pad}{word}"));
            used = indent + word.len();
        } else {
            folded.push_str(&format!(" {word}"));
            used += 1 + word.len();
        }
    }
    Some(folded)
}

/// Plain where every YAML reader takes it for the same text, and otherwise quoted.
pub fn string(text: &str, in_flow: bool) -> String {
    let word = text.to_ascii_lowercase();
    let plain = text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '$' | '/' | '_' | '('))
        && plain_scalar(text, Span::NONE).as_str().is_some()
        && !matches!(word.as_str(), "y" | "n" | "yes" | "no" | "on" | "off")
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.chars().any(is_invisible)
        && !(in_flow && text.contains([',', '[', ']', '{', '}', '?']));
    if plain {
        return text.into();
    }
    let quoted = Node::from(text).to_json();
    let escape = |c: char| match c {
        '\u{10000}'.. if is_invisible(c) => format!("\\U{:08x}", u32::from(c)),
        '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        _ => one_line(c.encode_utf8(&mut [0; 4])).into_owned(),
    };
    quoted.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Findings;

    fn random(rng: &mut fastrand::Rng, depth: u8) -> Node {
        const PIECES: [&str; 26] = [
            "word",
            " ",
            "  ",
            "\n",
            "\t",
            ": ",
            " #",
            "-",
            "\"",
            "'",
            "{{",
            "}",
            "[",
            ",",
            "null",
            "1.10",
            "NO",
            "é",
            "\u{202e}",
            "\u{e0041}",
            "\r",
            "<<",
            "---",
            ".",
            "\u{a0}",
            "a rather long run of ordinary words",
        ];
        let text = |rng: &mut fastrand::Rng| {
            (0..rng.usize(..7)).map(|_| PIECES[rng.usize(..26)]).collect::<String>()
        };
        match rng.u8(..if depth == 0 { 4 } else { 7 }) {
            0 => rng.i64(-9..9).into(),
            1..=3 => text(rng).into(),
            4 => Node::list((0..rng.usize(..4)).map(|_| random(rng, depth - 1))),
            _ => {
                let mut map = Node::map([]);
                (0..rng.usize(..4)).for_each(|_| map.set(&text(rng), random(rng, depth - 1)));
                map
            }
        }
    }

    #[test]
    fn whatever_is_written_reads_back_the_same() {
        for seed in 0..3000 {
            let tree = Node::map([("root", random(&mut fastrand::Rng::with_seed(seed), 4))]);
            let (yaml, mut findings) = (document(&tree), Findings::default());
            let read = crate::tree::yaml::parse(0, &yaml, &mut findings).documents;
            assert_eq!(
                read.first().map(Node::to_json),
                Some(tree.to_json()),
                "{yaml}\n{findings:?}"
            );
        }
    }
}
