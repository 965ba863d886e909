//! A program that a definition runs.

use crate::finding::Span;
use crate::tree::{Node, Text};
use toolcharter_common::manifest::Printed;

pub struct Command {
    /// Why it changes nothing.
    pub only_reads: Option<Text>,
    /// A text.
    pub program: Node,
    /// The rest of `run`: texts, and lists of them.
    pub words: Vec<Node>,
    /// The start of the key `folder`, as far as it reads only settings.
    pub folder: Option<Node>,
    /// The rest of it.
    pub subfolder: Option<Node>,
    pub stdin: Option<Node>,
    pub env: Vec<(Text, Node)>,
    pub answer: Printed,
    pub refusals: Vec<(i32, Text)>,
}

impl Command {
    pub fn span(&self) -> Span {
        self.program.span
    }

    /// The program and its words, out of their lists.
    pub fn line(&self) -> impl Iterator<Item = &Node> {
        [&self.program].into_iter().chain(self.words.iter().flat_map(Node::one_or_many))
    }

    /// The templates that see no secret setting.
    pub fn shown_parts(&self) -> impl Iterator<Item = &Node> {
        self.line().chain(&self.folder).chain(&self.subfolder)
    }

    /// Those that do.
    pub fn hidden_parts(&self) -> impl Iterator<Item = &Node> {
        self.stdin.iter().chain(self.env.iter().map(|(_, value)| value))
    }

    /// The templates that decide what is run.
    pub fn parts(&self) -> impl Iterator<Item = &Node> {
        self.shown_parts().chain(self.hidden_parts())
    }

    /// The problem codes that it gives.
    pub fn codes(&self) -> impl Iterator<Item = &Text> {
        self.refusals.iter().map(|(_, code)| code)
    }

    /// Its line as the spec has it, with brackets around what is dropped whole.
    pub fn label(&self) -> String {
        let spelled = |entry: &Node| {
            let words: Vec<_> = entry.one_or_many().iter().filter_map(Node::as_str).collect();
            if entry.is_list() { format!("[{}]", words.join(" ")) } else { words.concat() }
        };
        [&self.program].into_iter().chain(&self.words).map(spelled).collect::<Vec<_>>().join(" ")
    }
}
