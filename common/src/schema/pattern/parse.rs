//! Reads ECMA-262's grammar for the `u` flag, and also what its Annex B allows without that flag.
//! On the way it respells the latter as the former.

use super::escapes::Member;
use super::sets::{between, complement, dot};
use super::term::{Edge, Term};
use regex_syntax::hir::ClassUnicode;
use std::collections::HashMap;

const DEEPEST: usize = 64;

pub struct Parsed {
    pub term: Term,
    /// The same pattern for the `u` flag, unless it names a property that an engine may not know.
    pub spelling: Option<String>,
    /// It has something like `\h` or `{,3}`: an error with the `u` flag, plain text without it, and
    /// an operator in other dialects.
    pub may_be_foreign: bool,
}

/// Looks up `\p{name}`. It is a pointer, so that the Unicode tables are linked only where it is used.
pub type Properties = fn(&str) -> Option<ClassUnicode>;

pub fn parse(source: &str, properties: Properties) -> Result<Parsed, String> {
    // What `\2` and `\k` mean depends on the groups of the whole pattern, so a first pass finds them.
    let mut first = Parser::new(source, Groups::default(), properties);
    first.whole()?;
    let mut parser = Parser::new(source, first.met, properties);
    let term = parser.whole()?;
    let spelling = parser.is_portable.then_some(parser.spelling);
    Ok(Parsed { term, spelling, may_be_foreign: parser.may_be_foreign })
}

#[derive(Default)]
pub struct Groups<'a> {
    pub count: usize,
    pub numbers: HashMap<&'a str, usize>,
}

pub struct Parser<'a> {
    source: &'a str,
    pub rest: &'a str,
    pub groups: Groups<'a>,
    met: Groups<'a>,
    pub properties: Properties,
    pub spelling: String,
    pub is_portable: bool,
    pub may_be_foreign: bool,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, groups: Groups<'a>, properties: Properties) -> Self {
        let (met, spelling) = Default::default();
        Self {
            source,
            rest: source,
            groups,
            met,
            properties,
            spelling,
            is_portable: true,
            may_be_foreign: false,
        }
    }

    pub fn fail<T>(&self, reason: &str) -> Result<T, String> {
        let read = self.source[..self.source.len() - self.rest.len()].chars().count();
        Err(format!("{reason}, at character {}", read.max(1)))
    }

    pub fn skip(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn take(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// Skips a token that keeps its spelling.
    fn keep(&mut self, token: &str) -> bool {
        self.skip(token).then(|| self.spelling.push_str(token)).is_some()
    }

    /// Keeps the spelling of all that was read since `rest` was `from`.
    pub fn keep_since(&mut self, from: &str) {
        self.spelling.push_str(&from[..from.len() - self.rest.len()]);
    }

    fn whole(&mut self) -> Result<Term, String> {
        let term = self.choice(0)?;
        if self.skip(")") { self.fail("a `)` closes nothing") } else { Ok(term) }
    }

    fn choice(&mut self, depth: usize) -> Result<Term, String> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.keep("|") {
            let mut terms = Vec::new();
            while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
                terms.push(self.term(depth)?);
            }
            branches.push(Term::Sequence(terms));
        }
        Ok(Term::Choice(branches))
    }

    fn term(&mut self, depth: usize) -> Result<Term, String> {
        if self.quantifier().is_some() {
            return self.fail("there is nothing to repeat");
        }
        let start = self.spelling.len();
        let atom = self.atom(depth)?;
        if matches!(atom, Term::Edge(_) | Term::Look { behind: true, .. }) {
            return Ok(atom);
        }
        let from = self.rest;
        let Some((least, most)) = self.quantifier() else { return Ok(atom) };
        if most.is_some_and(|most| most < least) {
            return self.fail("the counts are out of order");
        }
        if matches!(atom, Term::Look { .. }) {
            self.spelling.insert_str(start, "(?:");
            self.spelling.push(')');
        }
        self.keep_since(from);
        // No text is as long as a count such as 2147483647.
        let most = most.filter(|&most| most < 1 << 28);
        Ok(Term::Repeat { body: atom.into(), least, most, lazy: self.keep("?") })
    }

    fn quantifier(&mut self) -> Option<(u32, Option<u32>)> {
        for (sign, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.skip(sign) {
                return Some(counts);
            }
        }
        let inside = self.rest.strip_prefix('{')?;
        let (counts, rest) = inside.split_at(inside.find(|c| !matches!(c, '0'..='9' | ','))?);
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let rest = rest.strip_prefix('}').filter(|_| !most.contains(','))?;
        let count = |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX));
        self.may_be_foreign |= counts.starts_with(',');
        let counts = (count(least)?, count(most));
        self.rest = rest;
        Some(counts)
    }

    fn atom(&mut self, depth: usize) -> Result<Term, String> {
        let edges = [
            ("^", "^", Edge::Start),
            ("\\A", "^", Edge::Start),
            ("$", "$", Edge::End),
            ("\\z", "$", Edge::End),
            ("\\b", "\\b", Edge::Word),
            ("\\B", "\\B", Edge::NotWord),
        ];
        if let Some((_, spelling, edge)) = edges.into_iter().find(|(token, ..)| self.skip(token)) {
            self.spelling.push_str(spelling);
            self.may_be_foreign |= self.rest.starts_with('{');
            Ok(Term::Edge(edge))
        } else if self.keep("(") {
            self.group(depth + 1)
        } else if self.keep("[") {
            self.class().map(Term::Set)
        } else if self.keep(".") {
            Ok(Term::Set(dot()))
        } else if let Some(number) = self.reference() {
            Ok(Term::Reference(number))
        } else {
            Ok(Term::Set(self.member(false)?.into_set()))
        }
    }

    fn group(&mut self, depth: usize) -> Result<Term, String> {
        if depth > DEEPEST {
            return self.fail("groups nest more than 64 deep");
        }
        let opening = ["?:", "?=", "?!", "?<=", "?<!"].into_iter().find(|token| self.keep(token));
        if opening.is_none() {
            self.met.count += 1;
            if self.skip("?<") || self.skip("?P<") {
                self.group_name()?;
            } else if self.skip("?") {
                return self.fail("JavaScript has no such group");
            }
        }
        let body = self.choice(depth)?;
        if !self.keep(")") {
            return self.fail("a `(` is not closed");
        }
        Ok(match opening {
            None => Term::Capture(body.into()),
            Some("?:") => body,
            Some(look) => Term::Look {
                body: body.into(),
                behind: look.contains('<'),
                negated: look.contains('!'),
            },
        })
    }

    fn group_name(&mut self) -> Result<(), String> {
        let is_name = |name: &str| {
            name.starts_with(|first: char| !first.is_numeric())
                && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
        };
        let Some((name, rest)) = self.rest.split_once('>').filter(|(name, _)| is_name(name)) else {
            return self.fail("a group's name is malformed");
        };
        self.rest = rest;
        self.is_portable &= name.is_ascii();
        self.spelling.extend(["?<", name, ">"]);
        match self.met.numbers.insert(name, self.met.count) {
            Some(_) => self.fail("two groups have one name"),
            None => Ok(()),
        }
    }

    fn class(&mut self) -> Result<ClassUnicode, String> {
        let negated = self.keep("^");
        let (mut ranges, mut escapes_a_dash) = (Vec::new(), false);
        while !self.keep("]") {
            let start = self.spelling.len();
            if std::mem::take(&mut escapes_a_dash) {
                self.spelling.push('\\');
            }
            let first = self.member(true)?;
            let dash = self.spelling.len();
            if self.rest.starts_with("-]") || !self.keep("-") {
                ranges.extend(first.into_set().ranges());
                continue;
            }
            match (first, self.member(true)?) {
                (Member::One(first), Member::One(last)) if first > last => {
                    return self.fail("a range is out of order");
                }
                (Member::One(first), Member::One(last)) => {
                    ranges.extend(between(first, last).ranges());
                }
                // `[\w-.]` has no range. No dash in or after it may come to be read as one.
                (first, last) => {
                    let spelled = self.spelling.split_off(start);
                    let (left, right) = (&spelled[..dash - start], &spelled[dash - start + 1..]);
                    for part in [left, "-", right] {
                        self.spelling.push_str(if part == "-" { "\\-" } else { part });
                    }
                    escapes_a_dash = self.rest.starts_with('-');
                    for member in [first, Member::One('-'.into()), last] {
                        ranges.extend(member.into_set().ranges());
                    }
                }
            }
        }
        let set = ClassUnicode::new(ranges);
        Ok(if negated { complement(&set) } else { set })
    }
}
