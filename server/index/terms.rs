//! Turns code and prose into the terms that are matched.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Anything longer is data, such as base64, and no name.
const LONGEST_IDENTIFIER: usize = 80;

/// The hash of a stem. With hashes there is no vocabulary to share between threads, or to clean
/// after an edit; a rare collision adds one false match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// `parse_url`, `ParseURL` and `parseurls` are one term.
    pub fn of(identifier: &str) -> Self {
        let lower = identifier.replace('_', "").to_lowercase();
        let mut hasher = DefaultHasher::new();
        Stemmer::create(Algorithm::English).stem(&lower).hash(&mut hasher);
        Self(hasher.finish() as u32)
    }
}

/// Scripts without spaces between words, where each character stands for a word.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || c == '_')).filter(|identifier| {
        !identifier.is_empty() && (identifier.len() <= LONGEST_IDENTIFIER || !identifier.is_ascii())
    })
}

/// `parseHTTPResponse_v2` is `parse`, `HTTP`, `Response`, `v` and `2`.
pub fn words(identifier: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in identifier.split('_').filter(|run| !run.is_empty()) {
        let mut start = 0;
        for (before, (at, c)) in run.chars().zip(run.char_indices().skip(1)) {
            let mut after = run[at + c.len_utf8()..].chars();
            // The `s` of `URLs` starts no word.
            let leads_word = match after.next() {
                Some('s') => after.next().is_some_and(char::is_lowercase),
                next => next.is_some_and(char::is_lowercase),
            };
            if c.is_uppercase() && (before.is_lowercase() || leads_word)
                || c.is_numeric() != before.is_numeric()
                || is_unspaced(c)
                || is_unspaced(before)
            {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.push(&run[start..]);
    }
    words
}

/// Remembers each identifier's terms, since stemming costs far more than a look-up.
#[derive(Default)]
pub struct Splitter {
    identifiers: FxHashMap<Box<str>, Box<[Term]>>,
    words: FxHashMap<Box<str>, Term>,
}

impl Splitter {
    /// Visits the words of each identifier, and the whole of one that has several.
    pub fn split(&mut self, text: &str, mut visit: impl FnMut(Term)) {
        for identifier in identifiers(text) {
            if let Some(terms) = self.identifiers.get(identifier) {
                terms.iter().copied().for_each(&mut visit);
                continue;
            }
            let words = words(identifier);
            let whole = (words.len() > 1).then(|| Term::of(identifier));
            // One letter says nothing, unless it is an ideograph.
            let parts = words.into_iter().filter(|word| word.len() > 1).map(|word| self.word(word));
            let terms: Box<[_]> = parts.chain(whole).collect();
            terms.iter().copied().for_each(&mut visit);
            self.identifiers.insert(identifier.into(), terms);
        }
    }

    fn word(&mut self, word: &str) -> Term {
        let known = self.words.get(word).copied();
        known.unwrap_or_else(|| *self.words.entry(word.into()).or_insert(Term::of(word)))
    }

    /// The distinct terms of a text, sorted.
    pub fn set(&mut self, text: &str) -> Box<[Term]> {
        let mut terms = Vec::new();
        self.split(text, |term| terms.push(term));
        terms.sort_unstable();
        terms.dedup();
        terms.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_in_every_convention() {
        assert_eq!(words("parseHTTPResponse_v2"), ["parse", "HTTP", "Response", "v", "2"]);
        assert_eq!(words("__absURLs"), ["abs", "URLs"]);
        assert_eq!(words("größeÄndern"), ["größe", "Ändern"]);
        assert_eq!(words("读取file"), ["读", "取", "file"]);
    }

    #[test]
    fn spellings_of_one_name_share_their_terms() {
        let mut splitter = Splitter::default();
        assert_eq!(splitter.set("retry_policy"), splitter.set("RetryPolicies"));
        assert_eq!(splitter.set("retry_policy").len(), 3);
    }
}
