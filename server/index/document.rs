//! What the index keeps of one file. The text itself is not kept.

use super::definitions::defined_by;
use super::imports::{self, Import};
use super::terms::{Splitter, Term};
use crate::files::language::{Kind, Language};
use crate::files::{file_name, parent, split_extension};
use rustc_hash::FxHashMap;

/// How often a term occurs in a file.
#[derive(Clone, Copy, Default)]
pub struct Occurrences {
    pub in_text: u16,
    pub in_definitions: u16,
}

pub struct Document {
    pub path: String,
    pub language: Language,
    pub kind: Kind,
    pub bytes: usize,
    pub lines: usize,
    pub definitions: usize,
    /// The number of terms in the text.
    pub length: usize,
    pub name_terms: Box<[Term]>,
    pub folder_terms: Box<[Term]>,
    pub imports: Vec<Import>,
    terms: Box<[(Term, Occurrences)]>,
}

impl Document {
    pub fn new(path: &str, text: &str, splitter: &mut Splitter) -> Self {
        let language = Language::of(path);
        let mut counts = FxHashMap::<Term, Occurrences>::default();
        counts.reserve((text.len() / 32).min(2048));
        let (mut length, mut definitions) = (0, 0);
        splitter.split(text, |term| {
            let count = &mut counts.entry(term).or_default().in_text;
            *count = count.saturating_add(1);
            length += 1;
        });
        if language.kind == Kind::Source {
            for name in text.lines().filter_map(defined_by) {
                definitions += 1;
                splitter.split(name, |term| {
                    let count = &mut counts.entry(term).or_default().in_definitions;
                    *count = count.saturating_add(1);
                });
            }
        }
        let mut terms: Box<[_]> = counts.into_iter().collect();
        terms.sort_unstable_by_key(|(term, _)| *term);
        Self {
            path: path.into(),
            language,
            kind: Kind::of(path, language, text),
            bytes: text.len(),
            lines: text.lines().count(),
            definitions,
            length,
            name_terms: splitter.set(&file_name(imports::module_of(path)).replace('-', "_")),
            folder_terms: splitter.set(&format!("{} {}", parent(path), split_extension(path).1)),
            imports: imports::find(path, language.family, text),
            terms,
        }
    }

    pub fn has_in_path(&self, term: Term) -> bool {
        self.name_terms.contains(&term) || self.folder_terms.contains(&term)
    }

    pub fn occurrences(&self, term: Term) -> Occurrences {
        let found = self.terms.binary_search_by_key(&term, |(term, _)| *term);
        found.map_or(Occurrences::default(), |at| self.terms[at].1)
    }
}
