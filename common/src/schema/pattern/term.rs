//! A parsed pattern.

use regex_syntax::hir::ClassUnicode;

pub enum Term {
    /// One character of these.
    Set(ClassUnicode),
    Edge(Edge),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
    Capture(Box<Term>),
    Repeat {
        body: Box<Term>,
        least: u32,
        most: Option<u32>,
        lazy: bool,
    },
    Look {
        body: Box<Term>,
        behind: bool,
        negated: bool,
    },
    /// What the capture of this number matched, or nothing if it has not.
    Reference(usize),
}

#[derive(Clone, Copy)]
pub enum Edge {
    Start,
    End,
    Word,
    NotWord,
}

impl Edge {
    pub fn is_at(self, text: &str, at: usize) -> bool {
        let is_word = |at: usize| {
            text.as_bytes()
                .get(at)
                .is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        };
        match self {
            Self::Start => at == 0,
            Self::End => at == text.len(),
            Self::Word => is_word(at.wrapping_sub(1)) != is_word(at),
            Self::NotWord => is_word(at.wrapping_sub(1)) == is_word(at),
        }
    }
}
