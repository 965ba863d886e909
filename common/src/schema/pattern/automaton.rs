//! Matches by following all of a pattern's paths at once, so that no character is read twice.
//!
//! A look-around costs one more pass, which finds every place where it holds: forwards for a
//! look-behind, and backwards for a look-ahead.

use super::term::{Edge, Term};
use regex_syntax::hir::ClassUnicode;
use std::cell::RefCell;
use std::collections::HashMap;

const MOST_STATES: u64 = 1 << 22;
/// Only a large count that can start anywhere, such as `a{5000}b`, comes near these.
const STEPS: usize = 100_000_000;
const STEPS_PER_BYTE: usize = 32;

/// Each names the states that follow it, by index.
#[derive(Clone, Copy)]
enum State {
    Matched,
    Take { set: u32, next: u32 },
    Fork(u32, u32),
    Edge { edge: Edge, next: u32 },
    Look { pass: u32, negated: bool, next: u32 },
}

#[derive(Clone, Copy)]
struct Pass {
    start: u32,
    backwards: bool,
}

pub struct Automaton {
    states: Vec<State>,
    sets: Vec<ClassUnicode>,
    /// The look-arounds, each after those within it.
    looks: Vec<Pass>,
    start: u32,
}

impl Automaton {
    pub fn can_match(term: &Term) -> bool {
        states_for(term) <= MOST_STATES
    }

    pub fn new(term: &Term) -> Self {
        let empty = Self { states: vec![State::Matched], sets: vec![], looks: vec![], start: 0 };
        let mut builder = Builder { automaton: empty, indices: HashMap::new() };
        builder.automaton.start = builder.add(term, 0, false);
        builder.automaton
    }

    pub fn matches(&self, text: &str) -> bool {
        let steps = STEPS.saturating_add(text.len().saturating_mul(STEPS_PER_BYTE));
        let mut search = Search { automaton: self, text, holds: Vec::new(), steps };
        VISITS.with_borrow_mut(|visits| {
            if visits.rounds.len() < self.states.len() {
                visits.rounds.resize(self.states.len(), 0);
            }
            for &look in &self.looks {
                let mut places = vec![0_u8; text.len() / 8 + 1];
                search.run(look, visits, &mut |at| {
                    places[at / 8] |= 1 << (at % 8);
                    false
                });
                search.holds.push(places);
            }
            search.run(Pass { start: self.start, backwards: false }, visits, &mut |_| true)
        })
    }
}

/// At least as many as `term` needs. No number is enough for a back-reference.
fn states_for(term: &Term) -> u64 {
    match term {
        Term::Set(_) | Term::Edge(_) => 1,
        Term::Sequence(terms) => terms.iter().map(states_for).fold(0, u64::saturating_add),
        Term::Choice(terms) => {
            terms.iter().map(states_for).fold(terms.len() as u64 - 1, u64::saturating_add)
        }
        Term::Capture(body) => states_for(body),
        Term::Look { body, .. } => states_for(body).saturating_add(1),
        Term::Repeat { body, least, most, .. } => {
            let copies = most.map_or(u64::from(*least) + 1, u64::from);
            states_for(body).saturating_add(1).saturating_mul(copies)
        }
        Term::Reference(_) => u64::MAX,
    }
}

struct Builder {
    automaton: Automaton,
    /// The set or the look-around of each term, which all its copies in a repeat share.
    indices: HashMap<*const Term, u32>,
}

impl Builder {
    fn push(&mut self, state: State) -> u32 {
        push(&mut self.automaton.states, state)
    }

    /// Adds the states of `term`, which lead to `next`, and gives the first.
    fn add(&mut self, term: &Term, next: u32, backwards: bool) -> u32 {
        match term {
            Term::Set(set) => {
                let sets = &mut self.automaton.sets;
                let set = *self.indices.entry(term).or_insert_with(|| push(sets, set.clone()));
                self.push(State::Take { set, next })
            }
            &Term::Edge(edge) => self.push(State::Edge { edge, next }),
            Term::Sequence(terms) if backwards => {
                terms.iter().fold(next, |next, term| self.add(term, next, backwards))
            }
            Term::Sequence(terms) => {
                terms.iter().rfold(next, |next, term| self.add(term, next, backwards))
            }
            Term::Choice(terms) => {
                let starts: Vec<_> = terms.iter().map(|it| self.add(it, next, backwards)).collect();
                let fork = |one, other| self.push(State::Fork(one, other));
                starts.into_iter().reduce(fork).unwrap_or(next)
            }
            Term::Capture(body) => self.add(body, next, backwards),
            Term::Repeat { body, least, most, .. } => {
                let optional = match most {
                    Some(most) => (*least..*most).fold(next, |rest, _| {
                        let once = self.add(body, rest, backwards);
                        self.push(State::Fork(once, next))
                    }),
                    None => {
                        let again = self.push(State::Matched);
                        let once = self.add(body, again, backwards);
                        self.automaton.states[again as usize] = State::Fork(once, next);
                        again
                    }
                };
                (0..*least).fold(optional, |rest, _| self.add(body, rest, backwards))
            }
            Term::Look { body, behind, negated } => {
                let pass =
                    self.indices.get(&std::ptr::from_ref(term)).copied().unwrap_or_else(|| {
                        let start = self.add(body, 0, !behind);
                        push(&mut self.automaton.looks, Pass { start, backwards: !behind })
                    });
                self.indices.insert(term, pass);
                self.push(State::Look { pass, negated: *negated, next })
            }
            Term::Reference(_) => next,
        }
    }
}

fn push<T>(all: &mut Vec<T>, item: T) -> u32 {
    all.push(item);
    all.len() as u32 - 1
}

/// The round in which each state was last reached. It is kept between searches, so that a short
/// text does not pay for clearing a large automaton.
#[derive(Default)]
struct Visits {
    rounds: Vec<u64>,
    round: u64,
}

thread_local!(static VISITS: RefCell<Visits> = RefCell::default());

struct Search<'a> {
    automaton: &'a Automaton,
    text: &'a str,
    /// For each look-around, a bit for each place where its body matches.
    holds: Vec<Vec<u8>>,
    steps: usize,
}

impl Search<'_> {
    /// Tells `found` each place where a match ends, until that says to stop. Whether it did.
    fn run(
        &mut self,
        pass: Pass,
        visits: &mut Visits,
        found: &mut dyn FnMut(usize) -> bool,
    ) -> bool {
        let (mut due, mut waiting) = (Vec::new(), Vec::new());
        let mut unread = self.text.chars();
        while self.steps > 0 {
            let left = unread.as_str().len();
            let at = if pass.backwards { left } else { self.text.len() - left };
            let character = if pass.backwards { unread.next_back() } else { unread.next() };
            visits.round += 1;
            due.push(pass.start);
            while let Some(index) = due.pop() {
                let last = std::mem::replace(&mut visits.rounds[index as usize], visits.round);
                if last == visits.round {
                    continue;
                }
                self.steps = self.steps.saturating_sub(1);
                match self.automaton.states[index as usize] {
                    State::Matched if found(at) => return true,
                    State::Take { set, next } if self.is_in(set, character) => waiting.push(next),
                    State::Fork(one, other) => due.extend([one, other]),
                    State::Edge { edge, next } if edge.is_at(self.text, at) => due.push(next),
                    State::Look { pass, negated, next } if self.holds(pass, at) != negated => {
                        due.push(next);
                    }
                    _ => {}
                }
            }
            if character.is_none() {
                break;
            }
            std::mem::swap(&mut due, &mut waiting);
        }
        false
    }

    fn is_in(&self, set: u32, character: Option<char>) -> bool {
        let ranges = self.automaton.sets[set as usize].ranges();
        character.is_some_and(|character| {
            let nearest = ranges.get(ranges.partition_point(|range| range.end() < character));
            nearest.is_some_and(|range| range.start() <= character)
        })
    }

    fn holds(&self, pass: u32, at: usize) -> bool {
        self.holds[pass as usize][at / 8] & (1 << (at % 8)) != 0
    }
}
