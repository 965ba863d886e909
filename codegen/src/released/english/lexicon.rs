//! Which words are verbs, and their forms.

use std::collections::BTreeSet;
use std::sync::LazyLock;

/// How a verb's base form reads as the first word of a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Verb,
    Either,
    Noun,
}

/// A file of words under `[section]` lines, with `#` comments.
pub struct WordLists(Vec<(&'static str, BTreeSet<&'static str>)>);

impl WordLists {
    pub fn parse(file: &'static str) -> Self {
        let sections = file.split("\n[").filter_map(|section| section.split_once(']'));
        let words = |body: &'static str| {
            let lines = body.lines().filter(|line| !line.starts_with('#'));
            lines.flat_map(str::split_ascii_whitespace).collect()
        };
        Self(sections.map(|(name, body)| (name, words(body))).collect())
    }

    pub fn has(&self, section: &str, word: &str) -> bool {
        self.0.iter().any(|(name, words)| *name == section && words.contains(word))
    }
}

static VERBS: LazyLock<WordLists> = LazyLock::new(|| WordLists::parse(include_str!("verbs.txt")));

fn listed_reading(word: &str) -> Option<Reading> {
    let sections = [("verb", Reading::Verb), ("either", Reading::Either), ("noun", Reading::Noun)];
    sections.into_iter().find(|(section, _)| VERBS.has(section, word)).map(|(_, reading)| reading)
}

/// `None` where `word` is no verb's base form.
pub fn reading(word: &str) -> Option<Reading> {
    const PREFIXES: [&str; 9] = ["re", "un", "de", "pre", "dis", "auto", "over", "mis", "co"];
    const NOT_DERIVED: &str = "default delight \
        detail discount mistake overflow overhead \
        overland oversize prefix preset pretext resort resource unfit \
        unread";
    listed_reading(word).or_else(|| {
        if let Some((head, last)) = word.rsplit_once(['-', '/']) {
            let is_particle = ["in", "out", "up", "down", "off", "back"].contains(&last);
            let modifies = PREFIXES.contains(&head)
                || super::is_adverb(head)
                || [
                    "dry", "cherry", "double", "right", "fine", "cross", "pretty", "spell", "fact",
                    "hot",
                ]
                .contains(&head)
                || reading(head).is_some() && word.contains('/');
            return if is_particle {
                reading(head)
            } else {
                reading(last).filter(|_| modifies).map(|_| Reading::Verb)
            };
        }
        let stems = PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
        let prefixed =
            stems.filter(|stem| stem.len() > 2).any(|stem| listed_reading(stem).is_some());
        let suffixed =
            word.len() > 5 && ["ize", "ify", "yze"].iter().any(|suffix| word.ends_with(suffix));
        let is_lookalike = NOT_DERIVED.split(' ').any(|other| other == word);
        ((prefixed || suffixed) && !is_lookalike).then_some(Reading::Verb)
    })
}

pub fn is_verb(word: &str) -> bool {
    matches!(reading(word), Some(Reading::Verb | Reading::Either))
}

pub fn ends_a_pair(noun: &str) -> bool {
    VERBS.has("head", noun)
}

pub fn ends_a_name(noun: &str) -> bool {
    VERBS.has("name", noun)
}

/// "list" gives "lists", and "query" "queries". The case of the first letter is kept.
pub fn third_person(verb: &str) -> String {
    let lower = verb.to_lowercase();
    let before_last = lower.chars().rev().nth(1).unwrap_or('a');
    match lower.as_str() {
        "have" => format!("{}as", &verb[..1]),
        "be" => if verb == "be" { "is" } else { "Is" }.into(),
        "setup" | "lookup" | "backup" | "cleanup" | "signup" => {
            format!("{}s up", &verb[..verb.len() - 2])
        }
        "login" | "signin" => format!("{}s in", &verb[..verb.len() - 2]),
        "logout" | "checkout" => format!("{}s out", &verb[..verb.len() - 3]),
        "shutdown" | "teardown" => format!("{}s down", &verb[..verb.len() - 4]),
        "rollback" => format!("{}s back", &verb[..verb.len() - 4]),
        _ if lower.ends_with('y') && !"aeiou".contains(before_last) => {
            format!("{}ies", &verb[..verb.len() - 1])
        }
        _ if ["s", "x", "z", "ch", "sh", "do", "go", "cho"]
            .iter()
            .any(|end| lower.ends_with(end)) =>
        {
            format!("{verb}es")
        }
        _ => format!("{verb}s"),
    }
}

/// The verb whose third person `word` is.
pub fn base_form(word: &str) -> Option<String> {
    let candidates = match word {
        "is" => return Some("be".into()),
        "has" => return Some("have".into()),
        _ => [
            word.strip_suffix('s').map(str::to_owned),
            word.strip_suffix("es").map(str::to_owned),
            word.strip_suffix("ies").map(|stem| format!("{stem}y")),
        ],
    };
    candidates
        .into_iter()
        .flatten()
        .find(|base| reading(base).is_some() && third_person(base) == word)
}
