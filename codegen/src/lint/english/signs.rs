//! The signs that a title is a noun phrase, though its first word could be a verb.
//!
//! "Review queue" is an order on a tool that reviews a queue, and none on a tool that returns it. Each
//! sign gives points, which a logistic regression on the tuning half of `tests/phrases` chose.

use super::meanings::{announces_a_write, gives, is_vague, names_a_record, yields_a_result};
use super::title::Context;
use super::wordnet::Usage;
use crate::released::english::lexicon::{
    Reading, base_form, ends_a_name, ends_a_pair, is_verb, reading,
};
use crate::released::english::title as released;
use crate::released::english::{PREPOSITIONS, is_adverb, sentences, words};
use crate::released::words::split;

/// The points from which a title is refused. It is set high, since a false alarm costs more than a miss.
const MARGIN: i32 = 12;

const PARTICLES: [&str; 10] =
    ["up", "down", "out", "off", "in", "over", "back", "away", "through", "around"];
/// Like an article, these open an object, and do not stand inside a compound noun.
const OBJECT_OPENERS: [&str; 15] = [
    "me",
    "us",
    "it",
    "them",
    "our",
    "next",
    "last",
    "current",
    "new",
    "existing",
    "two",
    "three",
    "ten",
    "everything",
    "whether",
];

pub fn show_a_noun_phrase(first: &str, rest: &[&str], tool: Context) -> bool {
    let end = rest.iter().position(|word| PREPOSITIONS.contains(word)).unwrap_or(rest.len());
    let next = rest.first().copied().unwrap_or("");
    let head = rest[..end].last().copied().unwrap_or("");
    let title = Title { first, rest, next, head, nouns: end };
    let name = split(tool.name);
    let signs = [
        &title.of_the_first_word()[..],
        &title.of_the_rest(),
        &title.of_the_name(&name),
        &title.of_the_description(tool, &name),
    ];
    let points = signs.concat().into_iter().filter_map(|(points, shows)| shows.then_some(points));
    points.sum::<i32>() >= MARGIN
}

/// Its points toward a noun phrase, and whether it shows.
type Sign = (i32, bool);

struct Title<'a> {
    first: &'a str,
    rest: &'a [&'a str],
    next: &'a str,
    /// The last word before any preposition, which is the head if this is a noun phrase.
    head: &'a str,
    /// How many words of `rest` lead up to and include it.
    nouns: usize,
}

impl Title<'_> {
    fn of_the_first_word(&self) -> Vec<Sign> {
        let (listed, usage) = (reading(self.first), Usage::of(self.first));
        let can_be_a_verb = listed.is_some() || usage.can_be_a_verb();
        let ends_in_a_particle =
            self.first.rsplit_once('-').is_some_and(|(_, end)| PARTICLES.contains(&end));
        vec![
            (-2, matches!(listed, Some(Reading::Verb | Reading::Either))),
            (-2, can_be_a_verb && !usage.is_noun() && !usage.is_adjective()),
            (5, !can_be_a_verb && usage.is_known()),
            (-4, gives(self.first) && self.first != "report"),
            // "Sign-up" is the noun of "sign up".
            (12, ends_in_a_particle),
            (6, listed.is_none() && self.first.contains('-')),
            (-1, listed.is_none() && !usage.is_known() && !self.first.contains('-')),
        ]
    }

    fn of_the_rest(&self) -> Vec<Sign> {
        let second = Usage::of(self.next);
        let is_modifier = (second.is_adjective() || self.next.ends_with("ed")) && !second.is_noun();
        let whole = [&[self.first], self.rest].concat().join(" ");
        let goals = ["to", "from", "into", "with", "as", "on"];
        vec![
            (-7, PARTICLES.contains(&self.next)),
            // In a noun phrase, an adjective comes before the nouns, and not after the first.
            (-8, OBJECT_OPENERS.contains(&self.next) || is_modifier && self.nouns > 1),
            (-5, self.rest.iter().any(|word| goals.contains(word))),
            (9, matches!(self.next, "by" | "at" | "per")),
            // It ends in a word for a tool, for a report, for an action, or for a fact.
            (6, ends_a_name(self.head)),
            (5, self.nouns > 1 && is_an_agent(self.head)),
            (4, ends_a_pair(self.head)),
            (3, is_verb(self.head)),
            (8, names_a_record(self.head)),
            (-2, self.nouns > 0 && self.nouns < self.rest.len()),
            (2, self.head.ends_with('s') && !self.head.ends_with("ss")),
            // The released rule knows compounds such as "pull request".
            (22, is_verb(self.first) && !released::is_imperative(&whole)),
        ]
    }

    fn of_the_name(&self, name: &[String]) -> Vec<Sign> {
        let place_of = |own: &str| name.iter().position(|word| is_form_of(word, own));
        let place = place_of(self.first);
        // The name's own verb may follow a prefix, as in `kafka_get_offsets`.
        let is_plain_verb = |word: &String| reading(word) == Some(Reading::Verb) || gives(word);
        let verb = name.iter().take(2).position(is_plain_verb);
        let other_verb = verb.filter(|&at| at + 1 < name.len() && place.is_none_or(|own| at < own));
        let has_other_verb = other_verb.is_some();
        let has_both_words = place.is_some_and(|own| place_of(self.next) == Some(own + 1));
        let has_the_nouns = self.rest[..self.nouns].iter().all(|own| place_of(own).is_some());
        let leading = name.first().map_or("", String::as_str);
        vec![
            // `get_review_queue`: the title's words are the object of another verb.
            (8, other_verb.is_some_and(|at| gives(&name[at])) && !gives(self.first)),
            (11, has_other_verb && place.is_some()),
            (8, has_other_verb && has_both_words),
            (5, has_other_verb && has_the_nouns && self.nouns > 1),
            (4, matches!(leading, "set" | "update") && !announces_a_write(self.first)),
            (8, self.has_later_action(leading)),
            // `get_export`: what is got may be the result of the action.
            (-9, has_other_verb && place.is_some_and(|at| at + 1 == name.len())),
            // `lights_dim`: the name agrees that it is an action.
            (
                -4,
                name.len() > 1
                    && name.last().is_some_and(|word| reading(word) == Some(Reading::Verb)),
            ),
        ]
    }

    fn of_the_description(&self, tool: Context, name: &[String]) -> Vec<Sign> {
        let said = sentences(tool.description).first().map_or(Vec::new(), |first| words(first));
        let later = said.get(1..).unwrap_or_default();
        let mentions = |own: &str| later.iter().any(|word| is_form_of(word, own));
        let Some(verb) = described_verb(tool.description) else {
            // With no verb to go by, a word that is not among the usual verbs of tools is a noun.
            return vec![(14, !is_verb(self.first))];
        };
        // "Returns" opens most descriptions, and so does not confirm a title such as "Return label".
        let is_same = verb == self.first && verb != "return";
        // "Returns the updated user" is what comes of "Update user".
        let is_its_result = |word: &String| word.ends_with("ed") && is_form_of(word, self.first);
        let gives_its_result = verb == "return" && later.iter().take(2).any(is_its_result);
        let is_other = !is_same && !gives_its_result;
        // A tool that writes may say only what it returns, which is then not what it is for.
        let only_gives = is_other && gives(&verb) && !tool.writes;
        let acts = is_other && !only_gives;
        let takes_input = ["given", "match", "matching", "specified"].into_iter().any(mentions);
        // In "Returns the factors of a polynomial", the last word is what the tool is given.
        let mut after_of =
            said.iter().skip_while(|word| !matches!(&***word, "of" | "for" | "from" | "in"));
        let takes_the_head = after_of.any(|word| is_form_of(word, self.head));
        let whole: Vec<String> =
            [self.first].iter().chain(self.rest).map(|word| word.to_string()).collect();
        let ends_as_a_report = ends_a_pair(self.head) && self.nouns > 1;
        vec![
            (-3, !is_other),
            (16, only_gives),
            (11, only_gives && verb == "list"),
            (-12, only_gives && yields_a_result(self.first)),
            (-7, only_gives && (takes_input || later.iter().any(is_its_result))),
            (-7, only_gives && takes_the_head),
            // "Search index statistics" could ask for a search, but nobody searches statistics.
            (7, only_gives && ends_as_a_report && reading(self.first) == Some(Reading::Either)),
            (2, only_gives && Usage::of_singular(self.head).names_a_fact()),
            // The name is the title again, and so may be the name of what it gives.
            (7, only_gives && name.ends_with(&[self.first.into(), self.next.into()])),
            (7, acts && yields_a_result(&verb) && !yields_a_result(self.first)),
            // The title may name what is set or made.
            (4, acts && matches!(&*verb, "set" | "change" | "update" | "edit" | "replace")),
            (4, acts && matches!(&*verb, "create" | "submit" | "upload" | "add") && self.nouns > 1),
            (10, is_other && self.has_later_action(&verb)),
            // The first word is then a noun there, and the last the object of the same action.
            (8, is_other && mentions(self.first)),
            (-8, is_other && mentions(self.head)),
            (-5, only_gives && matches!(later.first().map(|word| &**word), Some("a" | "an"))),
            // The name holds the whole title as one thing, or as a verb and its object.
            (3, is_other && self.nouns > 1 && name.ends_with(&whole)),
            (
                -5,
                is_other
                    && self.nouns > 1
                    && name.len() == 2
                    && name[0] == self.first
                    && self.rest.iter().any(|word| is_form_of(word, &name[1])),
            ),
            (2, acts && yields_a_result(&verb)),
            // A word that is only a verb cannot open a noun phrase.
            (
                -6,
                only_gives
                    && !Usage::of(self.first).is_noun()
                    && !Usage::of(self.first).is_adjective(),
            ),
        ]
    }

    /// Whether the title ends in the noun of `verb`, as "Contract renewal" does for "renew".
    fn has_later_action(&self, verb: &str) -> bool {
        let is_action = verb != self.first && (is_verb(verb) || gives(verb));
        is_action && verb.len() > 2 && self.head.starts_with(verb.trim_end_matches(['e', 'y']))
    }
}

/// Such as "picker" and "optimizer".
fn is_an_agent(noun: &str) -> bool {
    let stem = noun.strip_suffix("er").or(noun.strip_suffix("or"));
    stem.is_some_and(|stem| is_verb(stem) || is_verb(&format!("{stem}e")))
}

/// Whether two words are the same but for a short ending, as "updated" and "update" are.
fn is_form_of(word: &str, other: &str) -> bool {
    let (short, long) = if word.len() < other.len() { (word, other) } else { (other, word) };
    let ending = long.strip_prefix(short).filter(|_| !short.is_empty());
    ending.is_some_and(|ending| matches!(ending, "" | "s" | "es" | "d" | "ed"))
}

/// The base form of the verb that a description opens with, unless it says nothing of the tool.
pub fn described_verb(description: &str) -> Option<String> {
    let said = words(sentences(description).first()?);
    let is_lead_in = |word: &&String| is_adverb(word) || matches!(&***word, "this" | "tool" | "it");
    let word = said.iter().find(|word| !is_lead_in(word))?;
    // "Steps for a shutdown" and "Logos, photos and texts" open with a plural.
    let next = said.iter().skip_while(|own| *own != word).nth(1).map_or("", String::as_str);
    let is_plain_verb = base_form(word).is_some_and(|base| {
        reading(&base) == Some(Reading::Verb) || gives(&base) || base == "search"
    });
    if matches!(next, "of" | "for")
        && !is_plain_verb
        && reading(word) != Some(Reading::Verb)
        && word != "search"
    {
        return None;
    }
    let stems = [word.strip_suffix('s'), word.strip_suffix("es")];
    let of_wordnet = stems.into_iter().flatten().find(|stem| Usage::of(stem).can_be_a_verb());
    // A word that no list has, such as "Geotags", is a verb where its ending says so.
    let unlisted = stems[0].filter(|_| !Usage::of_singular(word).is_known());
    let as_an_order =
        Some(&**word).filter(|word| is_verb(word) && said.get(1).is_none_or(|next| next != "of"));
    let verb = base_form(word).or(of_wordnet.or(unlisted).or(as_an_order).map(str::to_owned))?;
    (!is_vague(&verb)).then_some(verb)
}
