//! Rust names for whatever an author calls things. They are valid, distinct, and do not depend on
//! the order of the spec.

use crate::released::names::TAKEN_TYPES;
use crate::released::words::{capitalized, split};
use std::collections::{HashMap, HashSet};
use toolcharter_common::bytes::ByteSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Snake,
    Pascal,
}

pub fn convert(text: &str, case: Case) -> String {
    static SNAKE: ByteSet = ByteSet::of(b"abcdefghijklmnopqrstuvwxyz0123456789_");
    // Most names are in snake case already.
    if SNAKE.covers(text) && text.as_bytes().first().is_some_and(u8::is_ascii_lowercase) {
        let words: Vec<_> =
            text.split('_').filter(|word| !word.is_empty()).map(String::from).collect();
        return join(&words, case);
    }
    join(&words(text, !text.chars().any(char::is_alphanumeric)), case)
}

/// The words of `text` in ASCII. With `spelled`, symbols become words too.
fn words(text: &str, spelled: bool) -> Vec<String> {
    let mut ascii = String::with_capacity(text.len());
    for (index, c) in text.chars().enumerate() {
        let is_sign = index == 0 && matches!(c, '+' | '-');
        match symbol(c) {
            _ if c.is_ascii_alphanumeric() => ascii.push(c),
            Some(name) if spelled || is_sign => ascii.extend([" ", name, " "]),
            Some(_) => ascii.push(' '),
            None => ascii.push_str(&format!(" u{:x} ", u32::from(c))),
        }
    }
    split(&ascii)
}

fn join(words: &[String], case: Case) -> String {
    let mut name = String::new();
    for word in words {
        let digits_meet = name.ends_with(|c: char| c.is_ascii_digit())
            && word.starts_with(|c: char| c.is_ascii_digit());
        match case {
            Case::Snake if name.is_empty() => name.push_str(word),
            Case::Snake => name.extend(["_", word]),
            Case::Pascal if digits_meet => name.extend(["_", word]),
            Case::Pascal => name.push_str(&capitalized(word)),
        }
    }
    match (name.as_str(), case) {
        ("", _) => join(&["empty".into()], case),
        ("self" | "crate" | "super", _) => name + "_",
        ("Self", _) => name + "Value",
        (_, Case::Snake) if name.starts_with(|c: char| c.is_ascii_digit()) => format!("n{name}"),
        (_, Case::Pascal) if name.starts_with(|c: char| c.is_ascii_digit()) => format!("N{name}"),
        _ => name,
    }
}

fn symbol(c: char) -> Option<&'static str> {
    const SYMBOLS: &str = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
    const NAMES: [&str; 33] = [
        "space",
        "not",
        "quote",
        "hash",
        "dollar",
        "percent",
        "and",
        "apostrophe",
        "open",
        "close",
        "star",
        "plus",
        "comma",
        "minus",
        "dot",
        "slash",
        "colon",
        "semicolon",
        "less",
        "equal",
        "greater",
        "question",
        "at",
        "bracket",
        "backslash",
        "unbracket",
        "caret",
        "underscore",
        "backtick",
        "brace",
        "or",
        "unbrace",
        "tilde",
    ];
    SYMBOLS.find(c).map(|index| NAMES[index])
}

/// A name for each text. Of two that would share one, the plainer keeps it and the other has its
/// symbols spelled out.
pub fn distinct(texts: &[&str], case: Case) -> Vec<String> {
    let mut names: Vec<String> = texts.iter().map(|text| convert(text, case)).collect();
    if names.iter().collect::<HashSet<_>>().len() == names.len() {
        return names;
    }
    let mut order: Vec<usize> = (0..texts.len()).collect();
    order.sort_by_key(|&index| {
        let text = texts[index];
        (
            text != convert(text, Case::Snake),
            text.matches(|c: char| !c.is_alphanumeric()).count(),
            text,
        )
    });
    let mut namer = Namer::default();
    order.retain(|&index| !namer.claim_if_free(&names[index]));
    for index in order {
        names[index] = namer.claim(join(&words(texts[index], true), case));
    }
    names
}

/// Hands out names that are not taken yet.
#[derive(Default)]
pub struct Namer {
    /// Each taken name, with the last number tried after it.
    taken: HashMap<String, usize>,
}

impl Namer {
    pub fn claim_if_free(&mut self, name: &str) -> bool {
        !self.taken.contains_key(name) && self.taken.insert(name.into(), 1).is_none()
    }

    pub fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.claim_if_free(&name) {
            let number = self.taken.entry(wanted.clone()).or_default();
            *number += 1;
            name = format!("{wanted}{number}");
        }
        name
    }

    pub fn claim_type(&mut self, wanted: String) -> String {
        // One letter could be a generic parameter of a derive.
        let is_taken = TAKEN_TYPES.contains(&&*wanted) || wanted.len() == 1;
        self.claim(if is_taken { wanted + "Type" } else { wanted })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_values_get_distinct_names_in_any_order() {
        let mut texts = ["_size_", "size", "+1", "-1", ">=", "", "1.10", "11.0", "self", "日"];
        let mut expected = [
            "UnderscoreSizeUnderscore",
            "Size",
            "Plus1",
            "Minus1",
            "GreaterEqual",
            "Empty",
            "N1_10",
            "N11_0",
            "SelfValue",
            "U65e5",
        ];
        assert_eq!(distinct(&texts, Case::Pascal), expected);
        texts.reverse();
        expected.reverse();
        assert_eq!(distinct(&texts, Case::Pascal), expected);
        assert_eq!(
            distinct(&["perPage", "per_page", "crate"], Case::Snake),
            ["per_page2", "per_page", "crate_"]
        );
    }
}
