//! How English uses a word, by WordNet.

use super::sorted;

const WORDS: &str = include_str!("wordnet.txt");

/// A word's line, which the file's header explains. Empty for a word that it lacks.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    marks: &'static str,
    broader_verbs: &'static str,
}

impl Usage {
    pub fn of(word: &str) -> Self {
        let entry = sorted::entry(WORDS, word).unwrap_or("");
        let (marks, broader_verbs) = entry.split_once(' ').unwrap_or((entry, ""));
        Self { marks, broader_verbs }
    }

    /// Of the word itself, or else of the noun whose plural it is.
    pub fn of_singular(word: &str) -> Self {
        let stems = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
        let stems =
            stems.filter_map(|(end, own)| Some(format!("{}{own}", word.strip_suffix(end)?)));
        stems.map(|stem| Self::of(&stem)).find(|usage| usage.is_known()).unwrap_or_default()
    }

    pub fn is_known(self) -> bool {
        !self.marks.is_empty()
    }

    pub fn can_be_a_verb(self) -> bool {
        self.marks.contains(['v', 'V'])
    }

    pub fn is_mostly_a_verb(self) -> bool {
        self.marks.contains('V')
    }

    pub fn is_adjective(self) -> bool {
        self.marks.contains('a')
    }

    pub fn is_noun(self) -> bool {
        self.marks.contains(['f', 't', 'n'])
    }

    /// Such as "rate", "deadline" and "health".
    pub fn names_a_fact(self) -> bool {
        self.marks.contains('f')
    }

    /// Such as "server", "customer" and "warehouse".
    pub fn names_a_thing(self) -> bool {
        self.marks.contains('t')
    }

    /// As to mail is a way to send. Known only of a verb that is also a noun.
    pub fn is_a_way_to(self, verb: &str) -> bool {
        self.broader_verbs.split_whitespace().any(|broader| broader == verb)
    }

    /// As "exchange" opens "exchange rate". Known only of a verb.
    pub fn opens_compounds(self) -> bool {
        self.marks.contains('c')
    }

    /// Such as "inactive" and "unpaid".
    pub fn is_negated_adjective(self) -> bool {
        self.marks.contains('x')
    }
}

/// Whether a verb and another word are one noun, as "balance sheets" and "check list" are.
pub fn is_a_compound(verb: &str, next: &str) -> bool {
    let is_noun = |joint| Usage::of_singular(&format!("{verb}{joint}{next}")).is_noun();
    next.len() > 2 && (is_noun("_") || is_noun(""))
}

#[test]
fn every_word_is_found_with_its_own_marks() {
    for line in WORDS.lines().filter(|line| !line.starts_with('#')) {
        let (word, entry) = line.split_once(' ').unwrap();
        let Usage { marks, broader_verbs } = Usage::of(word);
        assert_eq!(format!("{marks} {broader_verbs}").trim_end(), entry);
    }
    assert!(["", "aaa", "zzzz", "é"].iter().all(|word| !Usage::of(word).is_known()));
}
