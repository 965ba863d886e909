//! Every piece of text in a server, for the rules that read them all.

use crate::finding::Span;
use crate::model::{Content, Spec};
use crate::tree::{Node, Text};

/// A key or a value.
pub struct Piece<'a> {
    pub subject: &'a Text,
    pub text: &'a str,
    pub span: Span,
    /// The keys that lead to it from its definition.
    pub keys: &'a [&'a str],
    pub is_key: bool,
}

impl Piece<'_> {
    /// The dotted path of the field that it belongs to.
    pub fn parameter(&self) -> String {
        let mut keys = self.keys.iter().copied();
        let mut names = Vec::new();
        while keys.any(|key| key == "properties") {
            names.extend(keys.next());
        }
        names.join(".")
    }
}

pub fn for_each(spec: &Spec, visit: &mut dyn FnMut(Piece)) {
    for document in &spec.documents {
        descend(&document.name, &document.node, &mut Vec::new(), visit);
    }
    for resource in &spec.resources {
        if let Content::File { path, bytes } = &resource.content
            && let Ok(text) = str::from_utf8(bytes)
        {
            visit(Piece {
                subject: &resource.about.name,
                text,
                span: path.span,
                keys: &[],
                is_key: false,
            });
        }
    }
}

fn descend<'a>(
    subject: &Text,
    node: &'a Node,
    keys: &mut Vec<&'a str>,
    visit: &mut dyn FnMut(Piece),
) {
    if let Some(text) = node.as_str().or(node.spelling.as_deref()) {
        return visit(Piece { subject, text, span: node.span, keys, is_key: false });
    }
    node.items().iter().for_each(|item| descend(subject, item, keys, visit));
    for (key, value) in node.entries() {
        keys.push(key);
        // The format's own keys are short words.
        if key.len() > 11 || !key.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            visit(Piece { subject, text: key, span: key.span, keys, is_key: true });
        }
        descend(subject, value, keys, visit);
        keys.pop();
    }
}
