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
    let after_y = short.strip_suffix('y').and_then(|stem| long.strip_prefix(stem));
    matches!(ending, Some("" | "s" | "es" | "d" | "ed")) || matches!(after_y, Some("ies" | "ied"))
}

pub fn is_plural(noun: &str) -> bool {
    noun.ends_with('s') && !noun.ends_with("ss")
}

/// Such as "closed" and "waiting", but not "speed" or "ring".
pub fn is_participle(word: &str) -> bool {
    (word.ends_with("ed") || word.ends_with("ing")) && !Usage::of(word).can_be_a_verb()
}

/// Such as "saved", and the irregular ones that say how a thing came to be.
pub fn is_past_participle(word: &str) -> bool {
    word.ends_with("ed") && is_participle(word)
        || matches!(word, "built" | "drawn" | "found" | "made" | "taken" | "written")
}

/// "Creating" gives "create", and "running" gives "run".
pub fn verb_of_gerund(word: &str) -> Option<String> {
    verb_of_stem(word.strip_suffix("ing")?)
}

/// Such as "nearest", "largest" and "earliest", which WordNet leaves to their plain forms.
pub fn is_superlative(word: &str) -> bool {
    let forms = [("est", ""), ("est", "e"), ("iest", "y")].into_iter();
    let mut plain =
        forms.filter_map(|(end, own)| Some(format!("{}{own}", word.strip_suffix(end)?)));
    plain.any(|plain| Usage::of(&plain).is_adjective())
}

/// Such as "picker", "logger" and "optimizer".
pub fn is_an_agent(noun: &str) -> bool {
    noun.strip_suffix("er").or(noun.strip_suffix("or")).and_then(verb_of_stem).is_some()
}

/// Before an ending, a verb may lose its "e" or double its last letter.
fn verb_of_stem(stem: &str) -> Option<String> {
    let undoubled = stem.strip_suffix(|last| stem.ends_with(&format!("{last}{last}")));
    let forms = [stem, &format!("{stem}e"), undoubled.unwrap_or(stem)].map(str::to_owned);
    let verbs = || forms.iter().filter(|verb| verb.len() > 2);
    let usual = verbs().find(|verb| is_verb(verb));
    usual.or_else(|| verbs().find(|verb| Usage::of(verb).can_be_a_verb())).cloned()
}

/// Such as "renewal", "enrollment" and "booking".
pub fn is_an_action(noun: &str) -> bool {
    OF_ACTIONS.iter().any(|ending| noun.ends_with(ending))
}

/// As "migration" and "migrate" do. Shorter words begin alike by chance.
pub fn begin_alike(word: &str, other: &str) -> bool {
    let length = word.len().min(other.len()).min(5);
    length > 3 && word.as_bytes()[..length] == other.as_bytes()[..length]
}

/// As "resolution" is of "resolve". The end of a stem may change, so five letters are enough.
pub fn is_the_action_of(noun: &str, verb: &str) -> bool {
    let start: String = verb.trim_end_matches(['e', 'y']).chars().take(5).collect();
    start.len() > 2 && is_an_action(noun) && noun.starts_with(&start) && noun != verb
}
