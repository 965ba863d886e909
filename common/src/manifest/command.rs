//! A program that a definition runs.

use super::Parameters;
use crate::template::Template;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The word after which a program reads no more options.
pub const END_OF_OPTIONS: &str = "--";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// It reads only settings.
    pub program: Template,
    pub words: Vec<Words>,
    /// It reads only settings.
    pub folder: Option<Template>,
    /// A path within `folder`, which a caller may choose.
    pub subfolder: Option<Template>,
    pub stdin: Option<Template>,
    pub env: Parameters,
    pub answer: Printed,
    /// The problem code for each exit status.
    pub refusals: BTreeMap<i32, String>,
}

impl Command {
    /// The templates that decide what is run.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let words = self.words.iter().flat_map(Words::all).map(|word| &word.template);
        let others = [&self.folder, &self.subfolder, &self.stdin].into_iter().flatten();
        [&self.program].into_iter().chain(words).chain(others).chain(self.env.values())
    }
}

/// An entry of `run`, after the program.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Words {
    One(Word),
    /// It is dropped whole where one of its words is absent.
    Group(Vec<Word>),
}

impl Words {
    pub fn all(&self) -> &[Word] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Group(words) => words,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Word {
    pub template: Template,
    pub start: Start,
    /// Whether it follows an option that would take the next word in its place.
    pub is_needed: bool,
}

/// Who decides how a word begins, and so whether it is an option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// An argument or an answer.
    Value,
    /// The spec or a setting. It holds the texts that a value may follow, such as `--since=`.
    Own(Vec<String>),
}

/// How a program's output is read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Printed {
    Text,
    Lines,
    Json,
}

/// Whether `word` is an option that may take the next word as its value.
pub fn is_open_option(word: &str) -> bool {
    word.starts_with('-') && !matches!(word, "-" | END_OF_OPTIONS) && !word.contains('=')
}
