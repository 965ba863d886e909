//! A prompt as weighted terms.

use crate::index::terms::{Term, identifiers, words};

/// Bounds the work for a prompt that holds a whole log.
const MOST_TERMS: usize = 512;
const LONGEST_SCOPE: usize = 60;
/// Two neighbouring words may be one name in the code: "link check" and `linkcheck`.
const PAIR_WEIGHT: f32 = 0.5;
/// Words that say what to do with code, not which code.
const TASK_WEIGHT: f32 = 0.3;
const TASK_WORDS: &str = "add allow avoid bug change chore correct ensure feat fix implement improve issue make \
    perf refactor remove support update use";
const STOP_WORDS: &str = "a an and are as at be been but by can do does for from has have how if in into is it its \
    no not of on or should so that the their then there these this to was we were what when where which while why \
    will with would";

pub struct QueryTerm {
    pub term: Term,
    pub word: String,
    pub weight: f32,
}

pub struct Query {
    pub terms: Vec<QueryTerm>,
    /// What looks like the name or path of a file.
    file_names: Vec<String>,
    /// The part of the project that a title names: `parser: ...`, `fix(parser): ...`, `[parser] ...`.
    pub scope: Vec<Term>,
}

impl Query {
    pub fn new(prompt: &str) -> Self {
        let is_stop =
            |word: &str| STOP_WORDS.split(' ').any(|stop| word.eq_ignore_ascii_case(stop));
        let task_terms: Vec<_> = TASK_WORDS.split(' ').map(Term::of).collect();
        let scope = identifiers(scope(prompt))
            .map(Term::of)
            .filter(|term| !task_terms.contains(term))
            .collect();
        let mut query = Self { terms: Vec::new(), file_names: file_names(prompt), scope };
        let has_other_words = !identifiers(prompt).all(is_stop);
        let mut previous = None;
        for identifier in identifiers(prompt) {
            if has_other_words && is_stop(identifier) {
                previous = None;
                continue;
            }
            let parts = words(identifier);
            if parts.len() > 1 {
                query.add(identifier, 1.0);
            }
            // A long name is one clue, not many.
            let share = 1.0 / (parts.len() as f32).sqrt();
            for word in parts.into_iter().filter(|word| word.len() > 1) {
                query.add(
                    word,
                    share * if task_terms.contains(&Term::of(word)) { TASK_WEIGHT } else { 1.0 },
                );
            }
            if let Some(previous) = previous.replace(identifier) {
                query.add(&format!("{previous}_{identifier}"), PAIR_WEIGHT);
            }
        }
        query
    }

    fn add(&mut self, word: &str, weight: f32) {
        let term = Term::of(word);
        if let Some(known) = self.terms.iter_mut().find(|known| known.term == term) {
            known.weight = known.weight.max(weight);
        } else if self.terms.len() < MOST_TERMS {
            self.terms.push(QueryTerm { term, word: word.into(), weight });
        }
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        words
            .iter()
            .map(|word| Term::of(word))
            .any(|term| self.terms.iter().any(|own| own.term == term))
    }

    /// Whether the prompt gives the end of this path, or a longer path as a stack trace does.
    pub fn names(&self, path: &str) -> bool {
        let ends_with = |long: &str, short| {
            long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        self.file_names.iter().any(|name| {
            ends_with(path, name.as_str()) || path.contains('/') && ends_with(name, path)
        })
    }
}

fn file_names(prompt: &str) -> Vec<String> {
    let runs = prompt.split(|c: char| !(c.is_alphanumeric() || "._-/\\".contains(c)));
    let names = runs
        .map(|run| run.trim_end_matches('.').trim_start_matches("./"))
        .filter(|run| run.contains('.'));
    names.take(MOST_TERMS).map(|name| name.replace('\\', "/")).collect()
}

fn scope(prompt: &str) -> &str {
    let bracketed = || prompt.strip_prefix('[')?.split_once(']');
    let label = bracketed().or_else(|| prompt.split_once(": ")).map_or("", |(label, _)| label);
    let label = label.split_once('(').map_or(label, |(_, scope)| scope);
    if label.len() > LONGEST_SCOPE || label.contains(' ') { "" } else { label }
}
