//! How English uses a word, by WordNet. The file is searched as it stands, so a build parses nothing.

use std::cmp::Ordering;

const WORDS: &str = include_str!("wordnet.txt");

/// The marks that the file's header explains. Empty for a word that it lacks.
#[derive(Clone, Copy)]
pub struct Usage(&'static str);

impl Usage {
    pub fn of(word: &str) -> Self {
        let mut lines = WORDS;
        while !lines.is_empty() {
            let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |newline| newline + 1);
            let (line, after) = lines[start..].split_once('\n').unwrap_or((&lines[start..], ""));
            let (listed, marks) = line.trim_end().split_once(' ').unwrap_or((line, ""));
            lines = match word.cmp(listed) {
                Ordering::Less => &lines[..start],
                Ordering::Equal => return Self(marks),
                Ordering::Greater => after,
            };
        }
        Self("")
    }

    /// Of the word itself, or else of the noun whose plural it is.
    pub fn of_singular(word: &str) -> Self {
        let stems = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
        let stems =
            stems.filter_map(|(end, own)| Some(format!("{}{own}", word.strip_suffix(end)?)));
        stems.map(|stem| Self::of(&stem)).find(|usage| usage.is_known()).unwrap_or(Self(""))
    }

    pub fn is_known(self) -> bool {
        !self.0.is_empty()
    }

    pub fn can_be_a_verb(self) -> bool {
        self.0.contains('v')
    }

    pub fn is_adjective(self) -> bool {
        self.0.contains('a')
    }

    pub fn is_noun(self) -> bool {
        self.0.contains(['f', 'n'])
    }

    /// Such as "rate", "deadline" and "health".
    pub fn names_a_fact(self) -> bool {
        self.0.contains('f')
    }

    /// Such as "inactive" and "unpaid".
    pub fn is_negated_adjective(self) -> bool {
        self.0.contains('x')
    }
}

#[test]
fn every_word_is_found_with_its_own_marks() {
    for line in WORDS.lines().filter(|line| !line.starts_with('#')) {
        let (word, marks) = line.split_once(' ').unwrap();
        assert_eq!(Usage::of(word).0, marks);
    }
    assert!(["", "aaa", "zzzz", "é"].iter().all(|word| !Usage::of(word).is_known()));
}
