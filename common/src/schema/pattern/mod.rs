//! The regular expressions of JSON Schema, which are JavaScript's.
//!
//! Libraries for that dialect backtrack without a limit, so one string could stall the server.
//! Here a pattern is parsed into a [`Term`], which an [`Automaton`] matches in linear time. Only
//! back-references and the syntax of other dialects need [`Backtracker`], which has a limit.

mod automaton;
mod backtracker;
mod escapes;
mod parse;
mod sets;
mod term;

use automaton::Automaton;
use backtracker::Backtracker;
use parse::{Parsed, parse};
use std::sync::OnceLock;
use term::Term;

/// A `pattern`, compiled on first use.
pub struct Pattern {
    source: String,
    engine: Engine,
    compiled: OnceLock<Option<Matcher>>,
}

type Matcher = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// Compiles patterns. It is a pointer, so that a program with no use for regexes links none.
#[derive(Clone, Copy)]
pub(super) struct Engine(fn(&str) -> Option<Matcher>);

impl Engine {
    pub const ABSENT: Self = Self(|_| None);

    /// For [plain](Pattern::is_plain) patterns only, at a small part of the whole engine's size.
    pub const PLAIN: Self = Self(|source| Some(linear(&plain(source)?)));
}

impl Default for Engine {
    fn default() -> Self {
        Self(|source| match read(source).ok()?.0 {
            Method::Linear(term) => Some(linear(&term)),
            Method::Backtracking(regex) => Some(Box::new(move |text| regex.matches(text))),
        })
    }
}

impl Pattern {
    pub(super) fn new(source: &str, engine: Engine) -> Self {
        Self { source: source.into(), engine, compiled: OnceLock::new() }
    }

    /// What is wrong with `source`, if anything.
    pub fn check(source: &str) -> Result<(), String> {
        read(source).map(drop)
    }

    /// Whether `source` does without back-references, `\p{...}` and the syntax of other dialects.
    pub fn is_plain(source: &str) -> bool {
        plain(source).is_some()
    }

    /// `source` as JavaScript must be given it with the `u` flag, if it can be said that way.
    pub fn for_javascript(source: &str) -> Option<String> {
        read(source).ok()?.1
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// A pattern that is broken, or gives up, matches nothing.
    pub fn matches(&self, text: &str) -> bool {
        let matcher = self.compiled.get_or_init(|| self.engine.0(&self.source));
        matcher.as_ref().is_some_and(|matches| matches(text))
    }
}

fn linear(term: &Term) -> Matcher {
    let automaton = Automaton::new(term);
    Box::new(move |text| automaton.matches(text))
}

fn plain(source: &str) -> Option<Term> {
    let Parsed { term, may_be_foreign, .. } = parse(source, |_| None).ok()?;
    (!may_be_foreign && Automaton::can_match(&term)).then_some(term)
}

enum Method {
    Linear(Term),
    Backtracking(Backtracker),
}

/// How to match `source`, and its spelling for JavaScript.
fn read(source: &str) -> Result<(Method, Option<String>), String> {
    let foreign =
        || Backtracker::of_other_dialect(source).map(|it| (Method::Backtracking(it), None));
    let Parsed { term, spelling, may_be_foreign } = match parse(source, sets::property) {
        Ok(parsed) => parsed,
        Err(reason) => return foreign().ok_or(reason),
    };
    if may_be_foreign && let Some(reading) = foreign() {
        return Ok(reading);
    }
    if Automaton::can_match(&term) {
        return Ok((Method::Linear(term), spelling));
    }
    match Backtracker::of(&term) {
        Ok(regex) => Ok((Method::Backtracking(regex), spelling)),
        Err(reason) => foreign().ok_or(reason),
    }
}
