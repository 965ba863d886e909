//! How English reads two words in a row, the first of which may be a verb or a noun.

use super::endings::is_form_of;
use super::sorted;

const PAIRS: &str = include_str!("pairs.txt");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pair {
    /// As in "audit trail".
    Compound,
    /// As in "print chart".
    VerbAndObject,
}

impl Pair {
    /// `None` where usage leans neither way.
    pub fn of(first: &str, noun: &str) -> Option<Self> {
        let (compounds, objects) = sorted::entry(PAIRS, first)?.split_once('|')?;
        let kinds = [(compounds, Self::Compound), (objects, Self::VerbAndObject)];
        let has_it = |nouns: &str| nouns.split_whitespace().any(|own| is_form_of(noun, own));
        kinds.into_iter().find_map(|(nouns, kind)| has_it(nouns).then_some(kind))
    }
}

#[test]
fn every_line_is_found_and_a_plural_reads_as_its_singular() {
    for line in PAIRS.lines().filter(|line| !line.starts_with('#')) {
        let (word, entry) = line.split_once(' ').unwrap();
        assert_eq!(sorted::entry(PAIRS, word), Some(entry));
    }
    assert_eq!(Pair::of("audit", "trails"), Some(Pair::Compound));
    assert_eq!(Pair::of("print", "chart"), Some(Pair::VerbAndObject));
    assert_eq!([Pair::of("audit", ""), Pair::of("", "trail"), Pair::of("é", "é")], [None; 3]);
}
