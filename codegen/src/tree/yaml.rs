//! From YAML text to trees, one for each document.

use super::yaml_errors::explain;
use super::{DEEPEST, Data, Entries, Node, SIMPLIFY, TOO_DEEP, Text};
use crate::finding::{Findings, Level, Span};
use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::Number;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

const MOST_NODES: usize = 1_000_000;
const MOST_REPEATED_BYTES: usize = 64 << 20;
/// What a node counts for besides its text, so that empty ones are not free.
const BYTES_A_NODE: usize = 16;

/// How many bytes aliases have repeated so far, in all files of a spec.
#[derive(Default)]
pub struct Repeated(usize);

/// The size of a tree with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    text_bytes: usize,
}

impl Size {
    fn grow(&mut self, by: Self) {
        self.nodes += by.nodes;
        self.text_bytes += by.text_bytes;
    }

    fn since(self, earlier: Self) -> Self {
        Self { nodes: self.nodes - earlier.nodes, text_bytes: self.text_bytes - earlier.text_bytes }
    }
}

#[derive(Default)]
pub struct Parsed {
    /// Without the empty ones.
    pub documents: Vec<Node>,
    /// The spans of the nodes that an alias repeats.
    pub aliased: Vec<Span>,
}

/// Parses a file that stands alone.
#[cfg(feature = "cli")]
pub fn parse(file: u32, text: &str, findings: &mut Findings) -> Parsed {
    parse_one_of_many(file, text, &mut Repeated::default(), findings)
}

/// Parses `text`. After a syntax error, the documents before it are still returned.
pub fn parse_one_of_many(
    file: u32,
    text: &str,
    repeated: &mut Repeated,
    findings: &mut Findings,
) -> Parsed {
    let mut builder = Builder {
        text,
        findings,
        open: Vec::new(),
        anchors: HashMap::new(),
        size: Size::default(),
        repeated,
        parsed: Parsed::default(),
    };
    let mut complete = 0;
    for next in Parser::new_from_str(text) {
        if matches!(next, Ok((Event::DocumentEnd { .. }, _))) {
            complete = builder.parsed.documents.len();
        }
        let fault = match next {
            Ok((event, span)) => {
                let span = Span::new(file, span.byte_range().unwrap_or_default());
                builder.accept(event, span).err().map(|message| (span, message.into(), SIMPLIFY))
            }
            Err(error) => Some(explain(file, text, &error)),
        };
        if let Some((span, message, help)) = fault {
            builder.findings.error("yaml-syntax", span, message).help(help);
            builder.findings.unreadable.push(file);
            builder.parsed.documents.truncate(complete);
            break;
        }
    }
    builder.parsed
}

struct Open {
    is_map: bool,
    span: Span,
    anchor: usize,
    size_before: Size,
    /// A map's keys and values alternate.
    children: Vec<Node>,
}

struct Builder<'a> {
    text: &'a str,
    findings: &'a mut Findings,
    open: Vec<Open>,
    /// Each anchored node, with its size.
    anchors: HashMap<usize, (Node, Size)>,
    /// Of the file so far.
    size: Size,
    repeated: &'a mut Repeated,
    parsed: Parsed,
}

impl Builder<'_> {
    fn accept(&mut self, event: Event, span: Span) -> Result<(), &'static str> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let size = Size { nodes: 1, text_bytes: value.len() };
                let is_string = tag.is_some_and(|tag| tag.suffix() == "str");
                let node = if matches!(style, ScalarStyle::Plain { .. }) && !is_string {
                    self.warn_of_a_cut(&value, span);
                    plain_scalar(&value, span)
                } else {
                    Node::new(Data::String(value.into()), span)
                };
                self.size.grow(size);
                self.finish(node, anchor_id, size);
            }
            Event::SequenceStart { anchor_id, .. } => self.start(false, anchor_id, span),
            Event::MappingStart { anchor_id, .. } => self.start(true, anchor_id, span),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(span),
            Event::Alias { anchor_id, .. } => self.repeat(anchor_id)?,
            _ => {}
        }
        self.check_nodes()?;
        if self.open.len() >= DEEPEST { Err(TOO_DEEP) } else { Ok(()) }
    }

    fn check_nodes(&self) -> Result<(), &'static str> {
        if self.size.nodes > MOST_NODES {
            return Err("with its aliases expanded, this file has more than 1,000,000 nodes");
        }
        Ok(())
    }

    fn repeat(&mut self, anchor: usize) -> Result<(), &'static str> {
        let anchored = self.anchors.get(&anchor).cloned();
        let (node, size) = anchored.ok_or("this alias stands inside its own anchor")?;
        self.size.grow(size);
        self.check_nodes()?;
        self.repeated.0 += size.text_bytes + size.nodes * BYTES_A_NODE;
        if self.repeated.0 > MOST_REPEATED_BYTES {
            return Err("with this one, the spec's aliases repeat more than 64 MiB");
        }
        if self.open.len() + node.depth() > DEEPEST {
            return Err(TOO_DEEP);
        }
        self.parsed.aliased.push(node.span);
        self.finish(node, 0, size);
        Ok(())
    }

    fn start(&mut self, is_map: bool, anchor: usize, span: Span) {
        self.open.push(Open { is_map, span, anchor, size_before: self.size, children: Vec::new() });
        self.size.nodes += 1;
    }

    fn end(&mut self, closing: Span) {
        let Some(open) = self.open.pop() else { return };
        let span = Span { end: closing.end.max(open.span.start), ..open.span };
        let data = if open.is_map {
            Data::Map(Entries::shared(self.pair(open.children)))
        } else {
            Data::List(Rc::new(open.children))
        };
        self.finish(Node::new(data, span), open.anchor, self.size.since(open.size_before));
    }

    fn finish(&mut self, node: Node, anchor: usize, size: Size) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), size));
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if node.is_null() => {}
            None => self.parsed.documents.push(node),
        }
    }

    /// Pairs keys with values, and applies `<<`.
    fn pair(&mut self, children: Vec<Node>) -> Vec<(Text, Node)> {
        let mut entries: Vec<(Text, Node)> = Vec::with_capacity(children.len() / 2);
        let mut seen = KeySet::default();
        let mut merged = Vec::new();
        let mut children = children.into_iter();
        while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
            let as_typed = self.text.get(key.span.range()).unwrap_or("");
            let null = || key.is_null().then(|| Text { value: as_typed.into(), span: key.span });
            let Some(name) = key.as_text().or_else(null) else {
                let finding = self.findings.error("yaml-syntax", key.span, "a key must be text");
                finding.help("a value that starts with `{{` needs quotes around it");
                continue;
            };
            if value.span.start == value.span.end {
                value.span = key.span;
            }
            if as_typed == "<<" {
                if !value.one_or_many().iter().all(Node::is_map) {
                    let finding =
                        self.findings.error("yaml-syntax", key.span, "`<<` merges maps only");
                    finding.help("write `<<: *name`, where `&name` marks a map");
                }
                merged.extend(value.one_or_many().iter().flat_map(Node::entries).cloned());
            } else if seen.is_new(&entries, &name) {
                entries.push((name, value));
            } else {
                let message = format!("the key `{name}` appears twice");
                let help = "remove one of the two; separate definitions with a line of `---`";
                self.findings.error("yaml-syntax", key.span, message).help(help);
            }
        }
        for (name, value) in merged {
            if seen.is_new(&entries, &name) {
                entries.push((name, value));
            }
        }
        entries
    }

    /// In `Closes ticket #4`, YAML reads `#4` as a comment.
    fn warn_of_a_cut(&mut self, value: &str, span: Span) {
        let after = self.text.get(span.end as usize..).unwrap_or("");
        let Some(comment) = after.trim_start_matches([' ', '\t']).strip_prefix('#') else { return };
        let in_prose = value.contains(' ') || value.starts_with(char::is_uppercase);
        if in_prose && !value.ends_with('.') && comment.starts_with(char::is_alphanumeric) {
            let message = "the text ends before the `#`: YAML reads the rest as a comment".into();
            let finding = self.findings.add("yaml-comment", Level::Warns, span, message);
            finding.help("put the whole text in quotes, or a space after the `#` of a comment");
        }
    }
}

/// Finds repeated keys: by search in a small map, by hash in a large one.
#[derive(Default)]
struct KeySet(HashSet<Rc<str>>);

impl KeySet {
    const SMALL: usize = 16;

    fn is_new(&mut self, entries: &[(Text, Node)], key: &Text) -> bool {
        let small = &entries[..entries.len().min(Self::SMALL)];
        !small.iter().any(|(known, _)| known.value == key.value)
            && (entries.len() < Self::SMALL || self.0.insert(key.value.clone()))
    }
}

/// Only JSON's spellings are numbers, so `010`, `1_000` and `NO` stay the text that they look like.
pub fn plain_scalar(text: &str, span: Span) -> Node {
    let data = match text {
        "" | "~" | "null" | "Null" | "NULL" => return Node::new(Data::Null, span),
        "true" | "True" | "TRUE" => Data::Bool(true),
        "false" | "False" | "FALSE" => Data::Bool(false),
        _ => match number(text) {
            Some(number) => Data::Number(number),
            None => return Node::new(Data::String(text.into()), span),
        },
    };
    Node { data, span, spelling: Some(text.into()) }
}

fn number(text: &str) -> Option<Number> {
    match text.as_bytes() {
        [b'0'..=b'9' | b'-', ..] => text.parse().ok(),
        [b'.', b'0'..=b'9', ..] => format!("0{text}").parse().ok(),
        _ => None,
    }
}
