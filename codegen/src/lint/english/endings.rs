//! What the ending of a word says about it.

use super::is_verb;
use super::wordnet::Usage;

/// The endings that make a noun of a verb. Of two that overlap, the longer is first.
const OF_ACTIONS: [&str; 12] =
    ["ation", "ition", "ution", "sion", "tion", "ment", "ance", "ence", "ysis", "ery", "ing", "al"];

/// Whether two words are the same but for a short ending, as "updated" and "update" are.
pub fn is_form_of(word: &str, other: &str) -> bool {
    let (short, long) = if word.len() < other.len() { (word, other) } else { (other, word) };
    let ending = long.strip_prefix(short).filter(|_| !short.is_empty());
    ending.is_some_and(|ending| matches!(ending, "" | "s" | "es" | "d" | "ed"))
}

pub fn is_plural(noun: &str) -> bool {
    noun.ends_with('s') && !noun.ends_with("ss")
}

/// Such as "picker", "logger" and "optimizer".
pub fn is_an_agent(noun: &str) -> bool {
    let Some(stem) = noun.strip_suffix("er").or(noun.strip_suffix("or")) else { return false };
    let undoubled = stem.strip_suffix(|last| stem.ends_with(&format!("{last}{last}")));
    let verbs = [stem, &format!("{stem}e"), undoubled.unwrap_or(stem)];
    verbs.iter().any(|verb| verb.len() > 2 && (is_verb(verb) || Usage::of(verb).can_be_a_verb()))
}

/// Such as "renewal", "enrollment" and "booking".
pub fn is_an_action(noun: &str) -> bool {
    OF_ACTIONS.iter().any(|ending| noun.ends_with(ending))
}

/// As "resolution" is of "resolve". The end of a stem may change, so five letters are enough.
pub fn is_the_action_of(noun: &str, verb: &str) -> bool {
    let start: String = verb.trim_end_matches(['e', 'y']).chars().take(5).collect();
    start.len() > 2 && is_an_action(noun) && noun.starts_with(&start) && noun != verb
}
