//! What a description says that its tool does, in whichever style it is written.

use super::endings::{is_participle, is_past_participle, is_plural, verb_of_gerund};
use super::meanings::{gives, is_vague};
use super::wordnet::Usage;
use crate::released::english::lexicon::{Reading, base_form, is_verb, reading};
use crate::released::english::{
    DETERMINERS, PREPOSITIONS, after_label, is_adverb, sentences, words,
};

pub const QUESTION_WORDS: [&str; 8] =
    ["what", "who", "how", "why", "when", "where", "which", "whether"];
pub const PARTICLES: [&str; 10] =
    ["up", "down", "out", "off", "in", "over", "back", "away", "through", "around"];
/// These open a clause that comes before the main one, as in "Given an id, returns the order".
const CLAUSE_OPENERS: [&str; 11] =
    ["given", "for", "when", "if", "after", "before", "once", "using", "with", "from", "based"];
/// The words with which a description speaks of the tool or its caller before it comes to the point.
const LEAD_IN: &str = "this it tool endpoint function command utility helper you user users agent \
    use used useful handy call let lets allow allows help helps need needs want wants \
    can will be is a an the that which to for when whenever if";

/// How the first sentence opens, after any lead-in.
#[derive(Default, PartialEq)]
pub enum Opening {
    /// There is no description, or its verb says nothing of the tool.
    #[default]
    Unknown,
    /// "Lists the files" or "Use this to list the files", with the verb in its base form.
    Verb(String),
    /// "The files in a folder" or "How large a folder is".
    Noun,
}

#[derive(Default)]
pub struct Described {
    pub opening: Opening,
    /// The verb as the description has it, where `opening` may have a plainer one: "give" for "show".
    pub own_verb: Option<String>,
    /// The words after the verb, or all of a noun phrase.
    pub later: Vec<String>,
    /// As in "A summary, written by a model" and "A chart, drawn from a table".
    pub tells_how_it_is_made: bool,
}

impl Described {
    pub fn by(description: &str) -> Self {
        let clause = sentences(description).first().map_or("", |first| main_clause(first));
        let all = words(clause);
        let all: Vec<&str> = all.iter().map(String::as_str).collect();
        let (lead_in, said) = all.split_at(length_of_lead_in(&all));
        let [word, later @ ..] = said else { return Self::default() };
        let is_listed = clause.to_lowercase().split_whitespace().nth(lead_in.len())
            == Some(&format!("{word},"));
        // A lead-in may settle that a verb comes next, and in which form.
        let verb = match lead_in.last() {
            Some(&"for") => verb_of_gerund(word),
            Some(&("to" | "you" | "can" | "will")) if can_be_a_verb(word) => Some((*word).into()),
            Some(&("this" | "it" | "tool" | "that")) => verb_of_third_person(word),
            _ => None,
        };
        let own_verb = verb.or_else(|| opening_verb(word, later, is_listed));
        let (opening, later) = match own_verb.clone() {
            // "Use this when the user asks" says when, and not what.
            None if !lead_in.is_empty() && CLAUSE_OPENERS.contains(word) => return Self::default(),
            None => (Opening::Noun, said),
            Some(verb) if only_informs(&verb, later) => (Opening::Verb("show".into()), later),
            Some(verb) if works_out(&verb, later) => (Opening::Verb("compute".into()), &later[1..]),
            Some(verb) if is_vague(&verb) => (Opening::Unknown, later),
            Some(verb) => (Opening::Verb(verb), later),
        };
        let later = later.iter().skip_while(|word| **word == "you");
        let mut asides = clause.split(", ").skip(1).filter_map(|aside| aside.split(' ').next());
        Self {
            opening,
            own_verb,
            later: later.map(|word| (*word).to_owned()).collect(),
            tells_how_it_is_made: asides.any(is_past_participle),
        }
    }

    /// Empty where it opens with none.
    pub fn verb(&self) -> &str {
        if let Opening::Verb(verb) = &self.opening { verb } else { "" }
    }
}

fn main_clause(sentence: &str) -> &str {
    let opens_with =
        |is_it: fn(&str) -> bool| words(sentence).first().is_some_and(|word| is_it(word));
    let is_label = !opens_with(|word| is_verb(word) || base_form(word).is_some());
    let is_subordinate = opens_with(|word| CLAUSE_OPENERS.contains(&word));
    let after_comma = sentence.split_once(", ").map(|(_, rest)| rest).filter(|_| is_subordinate);
    after_label(sentence).filter(|_| is_label).or(after_comma).unwrap_or(sentence)
}

/// How many words come before the point, as in "Use this tool to", "Lets you" and "Quickly".
fn length_of_lead_in(said: &[&str]) -> usize {
    let run = said.iter().take_while(|word| LEAD_IN.split(' ').any(|own| own == **word)).count();
    // These words have other uses, as in "The user's name", so a lead-in has to end like one.
    let ends = ["this", "it", "tool", "that", "you", "to", "for", "can", "will", "helps"];
    let end = said[..run].iter().rposition(|word| ends.contains(word)).map_or(0, |last| last + 1);
    // "Weekly" is a noun too, and no adverb in "Weekly installs". "Batch" is one before a verb.
    let is_an_adverb = |word: &&&str| is_adverb(word) && !Usage::of(word).is_noun();
    let is_before_verb = |word: &&str| is_verb(word) || base_form(word).is_some();
    let adverbs = said[end..].iter().take_while(is_an_adverb).count();
    let modifies = said.get(end).is_some_and(|word| is_adverb(word) && !word.ends_with("ly"))
        && said.get(end + 1).is_some_and(is_before_verb);
    end + adverbs.max(usize::from(modifies))
}

/// The base form of `word`, unless it is a noun here. `is_listed` says that a comma follows it.
fn opening_verb(word: &str, later: &[&str], is_listed: bool) -> Option<String> {
    let [next, after] = [0, 1].map(|at| later.get(at).copied().unwrap_or(""));
    let is_an_order = can_be_a_verb(word) && !is_participle(word) || is_verb(word);
    let verb = if is_an_order { word.to_owned() } else { verb_of_third_person(word)? };
    let usage = Usage::of(&verb);
    let is_plain = reading(&verb) == Some(Reading::Verb) || gives(&verb) || verb == "search";
    // "Records that a user left" has a clause for its object, but not "Tasks that remain".
    let has_object = DETERMINERS.contains(&next)
        || next == "you"
        || QUESTION_WORDS.contains(&next) && next != "when"
        || next == "that" && (DETERMINERS.contains(&after) || matches!(after, "someone" | "you"));
    let is_verb_here = if is_listed || matches!(next, "and" | "or") {
        // "Pauses or resumes", but "Likes, shares and comments".
        let second = if is_listed { next } else { after };
        let second = if is_an_order { Some(second.to_owned()) } else { base_form(second) };
        let is_second_plain = second.as_deref().and_then(reading) == Some(Reading::Verb);
        let has_shared_object = later.get(2).is_some_and(|third| DETERMINERS.contains(third));
        !usage.is_noun() && usage.can_be_a_verb()
            || is_plain && second.is_some()
            || is_verb(&verb) && (is_second_plain || has_shared_object)
    } else if has_object {
        can_be_a_verb(&verb) || !usage.is_known()
    } else if matches!(next, "of" | "per") {
        false
    } else if PARTICLES.contains(&next) && next != "in" || next == "to" {
        can_be_a_verb(&verb)
    } else if PREPOSITIONS.contains(&next)
        || matches!(next, "that" | "when")
        || is_participle(next) && PREPOSITIONS.contains(&after)
    {
        // "Asks for a review", but "Steps for a shutdown" and "Jobs waiting for a runner".
        let takes_it = is_verb(&verb) && usage.can_be_a_verb() && matches!(next, "in" | "on");
        is_plain || usage.is_mostly_a_verb() || takes_it
    } else if is_an_order {
        // "Compare prices", but "Market prices". "Start times" is misread, which at worst is a miss.
        is_verb(&verb) || usage.is_mostly_a_verb()
    } else {
        can_be_a_verb(&verb) || !usage.is_known()
    };
    is_verb_here.then_some(verb)
}

fn verb_of_third_person(word: &str) -> Option<String> {
    let stems = [("s", ""), ("es", ""), ("ies", "y")].into_iter();
    let mut stems =
        stems.filter_map(|(end, own)| Some(format!("{}{own}", word.strip_suffix(end)?)));
    // A word that no list has, such as "Geotags", is a verb where its ending says so.
    let is_unlisted =
        is_plural(word) && !word.contains('\'') && !Usage::of_singular(word).is_known();
    base_form(word)
        .or_else(|| stems.find(|stem| Usage::of(stem).can_be_a_verb()))
        .or_else(|| word.strip_suffix('s').filter(|_| is_unlisted).map(str::to_owned))
}

fn can_be_a_verb(word: &str) -> bool {
    reading(word).is_some() || Usage::of(word).can_be_a_verb()
}

/// Whether `verb` means "show" here, as it does not in "Gives a user a role" or "Tells it to stop".
fn only_informs(verb: &str, later: &[&str]) -> bool {
    let next = later.first().copied().unwrap_or("");
    let hands_over = matches!(next, "a" | "an" | "back") || later.contains(&"to");
    match verb {
        "see" | "learn" | "know" => true,
        "tell" | "say" => next == "you" || later.iter().any(|word| QUESTION_WORDS.contains(word)),
        "give" | "provide" => matches!(next, "you" | "the") || !hands_over,
        _ => false,
    }
}

/// The phrasal verbs for "compute", whose first word alone means something else.
fn works_out(verb: &str, later: &[&str]) -> bool {
    matches!(
        (verb, later),
        ("work" | "figure" | "pick", ["out", ..]) | ("add", ["up", ..]) | ("break", ["down", ..])
    )
}
