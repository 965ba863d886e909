//! The kind of work that a tool does, beside the first word of its title.

use super::described::{Described, Opening};
use super::endings::is_form_of;
use super::meanings::{asks_for_something, gives, yields_a_result};
use crate::released::english::PREPOSITIONS;
use crate::released::english::lexicon::is_verb;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Unknown,
    /// What the title's first word says, read as a verb.
    AsTitled,
    /// It only returns something, which the title may name.
    Gives,
    /// Something else, for which the first word may be another verb.
    Acts,
    /// The description is a noun phrase, mostly for what it returns, but at times for what it does.
    Named,
    /// It works something out, and the title may order that or name the result.
    Computes,
}

impl Work {
    /// `first` is the title's first word.
    pub fn of(described: &Described, first: &str, writes: bool) -> Self {
        let later = &described.later;
        let verb = match &described.opening {
            Opening::Unknown => return Self::Unknown,
            Opening::Noun if names_the_action(later, first) => return Self::AsTitled,
            Opening::Noun if writes => return Self::Acts,
            Opening::Noun => return Self::Named,
            Opening::Verb(verb) => verb.as_str(),
        };
        let is_its_result = |word: &String| word.ends_with("ed") && is_form_of(word, first);
        let has_it_as_a_noun = later.windows(2).take(5).any(|pair| pair == [first, "of"]);
        match verb {
            // "Returns the updated user" is what comes of "Update user".
            "return" if later.iter().take(2).any(is_its_result) => Self::AsTitled,
            // "Returns" opens most descriptions, and so does not confirm "Return label".
            _ if described.own_verb.as_deref() == Some(first) && verb != "return" => Self::AsTitled,
            // "Get" and "Lists" are two words for the same work.
            _ if gives(verb) && asks_for_something(first) => Self::AsTitled,
            // "Asks for a review of the code" is a longer way to say "Reviews the code".
            _ if !gives(verb) && has_it_as_a_noun => Self::AsTitled,
            // A tool that writes may say only what it returns, which is then not what it is for.
            _ if writes => Self::Acts,
            // To read a file in is to load it, or to move it "into" something.
            "read" | "fetch" if matches!(first, "load" | "open") => Self::AsTitled,
            "read" | "fetch" if later.iter().any(|word| word == "into") => Self::Acts,
            _ if gives(verb) => Self::Gives,
            _ if yields_a_result(verb) => Self::Computes,
            _ => Self::Acts,
        }
    }
}

/// Whether `verb` is the head of a noun phrase, as in "Full-text search over the wiki".
/// After "the", or with no word before it, it is more often a thing, as in "Share of sessions".
fn names_the_action(phrase: &[String], verb: &str) -> bool {
    let end = phrase.iter().position(|word| PREPOSITIONS.contains(&word.as_str()));
    let before = &phrase[..end.unwrap_or(0)];
    is_verb(verb) && matches!(before, [opener, .., head] if head == verb && opener != "the")
}
