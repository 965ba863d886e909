//! The signs that a title is a noun phrase, though its first word could be a verb.
//!
//! "Review queue" is an order on a tool that reviews a queue, and none on a tool that returns it. Each
//! sign gives points, which a logistic regression on the tuning half of `tests/phrases` chose.
//! Those phrases are all hard, so the fit also counted plain titles, and titles without their tools.

use super::described::described_verb;
use super::endings::{is_an_action, is_an_agent, is_form_of, is_plural, is_the_action_of};
use super::meanings::{
    announces_a_write, asks_for_something, gives, names_a_record, yields_a_result,
};
use super::title::Context;
use super::wordnet::Usage;
use crate::released::english::lexicon::{Reading, ends_a_name, is_verb, reading};
use crate::released::english::title as released;
use crate::released::english::{PREPOSITIONS, sentences, words};
use crate::released::words::split;

/// The points from which a title is refused. It is set high, since a false alarm costs more than a miss.
const MARGIN: i32 = 8;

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
    let said = sentences(tool.description).first().map_or(Vec::new(), |first| words(first));
    let later = said.get(1..).unwrap_or_default();
    let verb = described_verb(tool.description);
    let work = title.work(verb.as_deref(), later, tool.writes);
    let verb = verb.unwrap_or_default();
    let signs = [
        &title.of_the_first_word()[..],
        &title.of_the_rest(),
        &title.of_the_name(&name),
        &title.of_the_description(&name, later, work),
        &only_if(work == Work::Unknown, title.of_an_unknown_tool()),
        &only_if(work == Work::Gives, title.of_a_tool_that_gives(&name, &verb, later)),
        &only_if(work == Work::Acts, title.of_a_tool_that_acts(&name, &verb, later)),
    ];
    let points = signs.concat().into_iter().filter_map(|(points, shows)| shows.then_some(points));
    points.sum::<i32>() >= MARGIN
}

/// Its points toward a noun phrase, and whether it shows.
type Sign = (i32, bool);

fn only_if(applies: bool, signs: Vec<Sign>) -> Vec<Sign> {
    signs.into_iter().map(|(points, shows)| (points, applies && shows)).collect()
}

/// What the description says that the tool does.
#[derive(Clone, Copy, PartialEq)]
enum Work {
    Unknown,
    /// What the title's first word says, read as a verb.
    AsTitled,
    /// It only returns something, which the title may name.
    Gives,
    /// Something else, for which the first word may be another verb.
    Acts,
}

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
    /// `later` is the rest of the sentence that `verb` opens.
    fn work(&self, verb: Option<&str>, later: &[String], writes: bool) -> Work {
        let is_its_result = |word: &String| word.ends_with("ed") && is_form_of(word, self.first);
        match verb {
            None => Work::Unknown,
            // "Returns the updated user" is what comes of "Update user".
            Some("return") if later.iter().take(2).any(is_its_result) => Work::AsTitled,
            // "Returns" opens most descriptions, and so does not confirm "Return label".
            Some(verb) if verb == self.first && verb != "return" => Work::AsTitled,
            // "Get" and "Lists" are two words for the same work.
            Some(verb) if gives(verb) && asks_for_something(self.first) => Work::AsTitled,
            // A tool that writes may say only what it returns, which is then not what it is for.
            Some(verb) if gives(verb) && !writes => Work::Gives,
            Some(_) => Work::Acts,
        }
    }

    fn of_the_first_word(&self) -> Vec<Sign> {
        let end = self.first.rsplit_once('-').map(|(_, end)| end);
        vec![
            (-4, is_verb(self.first)),
            (-5, asks_for_something(self.first)),
            // "Sign-up" is the noun of "sign up".
            (16, end.is_some_and(|end| PARTICLES.contains(&end))),
        ]
    }

    fn of_the_rest(&self) -> Vec<Sign> {
        let second = Usage::of(self.next);
        let is_modifier = second.is_adjective()
            || self.next.ends_with("ed") && !second.is_noun()
            || self.next.ends_with("'s");
        let goals = ["to", "from", "into", "with", "as", "on"];
        vec![
            (-7, PARTICLES.contains(&self.next)),
            // In a noun phrase, an adjective comes before the nouns, and not after the first.
            (-14, OBJECT_OPENERS.contains(&self.next) || is_modifier && self.nouns > 1),
            // A verb takes a goal or a means, and a noun takes "of" or a breakdown.
            (-14, self.rest.iter().any(|word| goals.contains(word))),
            (11, self.rest.contains(&"of") || matches!(self.next, "by" | "at" | "per")),
            (-5, self.nouns > 0 && self.nouns < self.rest.len()),
            // Few compounds are this long.
            (-28, self.nouns > 4),
            // It ends in a word for a tool, for a piece of information, or for an action.
            (14, ends_a_name(self.head)),
            (7, self.nouns > 1 && is_an_agent(self.head)),
            (11, names_a_record(self.head)),
            (4, is_verb(self.head)),
            // The released rule knows compounds such as "pull request" and "export tool".
            (37, reading(self.first) == Some(Reading::Verb) && self.fails_the_released_rule()),
            // A thing is apt to be the object of a verb.
            (-4, self.nouns > 1 && Usage::of_singular(self.next).names_a_thing()),
        ]
    }

    fn of_the_name(&self, name: &[String]) -> Vec<Sign> {
        let place = place_of(self.first, name);
        let is_other_verb = |word: &String| is_plain_verb(word) && !is_form_of(word, self.first);
        // The name's own verb may follow a prefix, as in `kafka_get_offsets`.
        let verb = name.iter().take(2).position(|word| is_plain_verb(word) && !self.has(word));
        let is_an_object = verb.is_some_and(|at| place.is_some_and(|own| at < own));
        let leading = name.first().map_or("", String::as_str);
        vec![
            // `get_review_queue`: the name has the first word, but another for its verb.
            (5, place.is_some() && name.iter().any(is_other_verb)),
            (11, is_an_object && self.is_paired_in(name)),
            (13, self.ends_in_the_action(leading)),
            // `list_reviews`: a verb has no plural.
            (8, place.is_some_and(|at| name[at] != self.first && is_plural(&name[at]))),
            // `queue_review` and `lights_dim`: a name may end in its verb.
            (-8, name.len() > 1 && place == Some(name.len() - 1)),
            (
                -3,
                name.len() > 1
                    && name.last().is_some_and(|word| reading(word) == Some(Reading::Verb)),
            ),
        ]
    }

    fn of_the_description(&self, name: &[String], later: &[String], work: Work) -> Vec<Sign> {
        let usage = Usage::of(self.first);
        let can_be_a_noun = usage.is_noun() || usage.is_adjective() || self.first.contains('-');
        let has_other_verb = matches!(work, Work::Gives | Work::Acts);
        vec![
            (-1, work == Work::AsTitled),
            // With a verb to go by, a word that is no known noun or adjective is another verb.
            (-9, work != Work::Unknown && !can_be_a_noun),
            // The first word is then a noun there, and the last the object of the same action.
            (12, has_other_verb && place_of(self.first, later).is_some()),
            (-10, has_other_verb && place_of(self.head, later).is_some()),
            // An order acts on "a" thing, whereas a name stands for "the" thing.
            (-5, has_other_verb && later.first().is_some_and(|word| matches!(&**word, "a" | "an"))),
            // A title that only spells out the name may be a name too.
            (6, has_other_verb && name.iter().eq([self.first].iter().chain(self.rest))),
        ]
    }

    fn of_an_unknown_tool(&self) -> Vec<Sign> {
        vec![
            (-5, true),
            // With no verb to go by, a word that is not among the usual verbs of tools is a noun.
            (13, !is_verb(self.first)),
            (32, is_verb(self.first) && self.fails_the_released_rule()),
        ]
    }

    fn of_a_tool_that_gives(&self, name: &[String], verb: &str, later: &[String]) -> Vec<Sign> {
        let says = |any: &[&str]| later.iter().any(|word| any.contains(&&**word));
        vec![
            (6, true),
            (12, verb == "list"),
            // An order to work something out fits such a tool, and an order to write does not.
            (-12, yields_a_result(self.first)),
            (7, announces_a_write(self.first)),
            (-10, reading(self.first) == Some(Reading::Noun)),
            // "The text with its links removed" is made anew, and "sales by region" is read out.
            (-11, says(&["with"])),
            (4, says(&["each", "per", "by"])),
            (5, is_plural(self.head)),
            (5, Usage::of_singular(self.head).names_a_fact()),
            // The name says "get" where the title does not, or is itself the name of what it gives.
            (17, name.iter().any(|word| gives(word) && !self.has(word))),
            (6, !name.is_empty() && !name.iter().any(|word| is_verb(word))),
            (5, self.is_paired_in(name)),
        ]
    }

    fn of_a_tool_that_acts(&self, name: &[String], verb: &str, later: &[String]) -> Vec<Sign> {
        let place = place_of(self.first, name).filter(|at| at + 1 < name.len());
        vec![
            (-6, true),
            // The description says the same in a broader word.
            (-8, Usage::of(self.first).is_a_way_to(verb)),
            // It works something out, which the title names rather than orders.
            (12, yields_a_result(verb) && !gives(verb) && !yields_a_result(self.first)),
            // It acts on a thing.
            (-6, Usage::of_singular(self.head).names_a_thing()),
            // "Seat allocation": the action is in the last word, and so is not in the first.
            (5, is_an_action(self.head) && place_of(self.head, later).is_none()),
            (9, self.ends_in_the_action(verb)),
            (9, name.iter().any(|word| word != self.first && is_the_action_of(self.head, word))),
            // `add_port_forward`: the title may name what another verb sets or makes.
            (6, name.first().is_some_and(|word| is_plain_verb(word) && word != self.first)),
            (10, place.is_some_and(|at| name[..at].iter().any(|word| is_verb(word)))),
        ]
    }

    fn fails_the_released_rule(&self) -> bool {
        !released::is_imperative(&[&[self.first], self.rest].concat().join(" "))
    }

    fn has(&self, word: &str) -> bool {
        word == self.first || self.rest.contains(&word)
    }

    /// Whether `name` has the title's first two words in a row.
    fn is_paired_in(&self, name: &[String]) -> bool {
        place_of(self.first, name).is_some_and(|at| place_of(self.next, name) == Some(at + 1))
    }

    /// Whether the title ends in the noun of `verb`, as "Contract renewal" does for "renew".
    fn ends_in_the_action(&self, verb: &str) -> bool {
        let is_action = verb != self.first && (is_verb(verb) || gives(verb));
        is_action && verb.len() > 2 && self.head.starts_with(verb.trim_end_matches(['e', 'y']))
    }
}

fn place_of(word: &str, words: &[String]) -> Option<usize> {
    words.iter().position(|other| is_form_of(other, word))
}

fn is_plain_verb(word: &str) -> bool {
    reading(word) == Some(Reading::Verb) || gives(word)
}
