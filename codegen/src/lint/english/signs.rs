//! The signs that a title is a noun phrase, though its first word could be a verb.
//!
//! "Review queue" is an order on a tool that reviews a queue, and none on a tool that returns it. Each
//! sign gives points, which a logistic regression on the tuning half of `tests/phrases` chose.
//! Those phrases are all hard, so the fit also counted plain titles, and titles without their tools.

use super::described::{Described, PARTICLES, QUESTION_WORDS};
use super::endings::{
    begin_alike, is_an_action, is_an_agent, is_form_of, is_plural, is_the_action_of,
};
use super::meanings::{
    announces_a_write, asks_for_something, gives, inquires, names_a_record, sets_up,
    yields_a_result,
};
use super::pairs::Pair;
use super::title::Context;
use super::wordnet::{Usage, is_a_compound};
use super::work::Work;
use crate::released::english::PREPOSITIONS;
use crate::released::english::lexicon::{Reading, ends_a_name, is_verb, reading};
use crate::released::english::title as released;
use crate::released::words::split;

/// The points from which a title is refused: the fewest that keep precision above 0.98 on the tuning
/// half. That is above even odds, since a false alarm costs more than a miss.
const MARGIN: i32 = 3;

const WITH_A_RESULT: [Work; 3] = [Work::Gives, Work::Named, Work::Computes];

/// Like an article, these open an object, and do not stand inside a compound noun.
const OBJECT_OPENERS: &str =
    "me us it them our next last current new existing two three ten everything whether";

pub fn show_a_noun_phrase(first: &str, rest: &[&str], tool: Context) -> bool {
    let nouns = rest.iter().position(|word| PREPOSITIONS.contains(word)).unwrap_or(rest.len());
    let next = rest.first().copied().unwrap_or("");
    let head = rest[..nouns].last().copied().unwrap_or("");
    let name = &split(tool.name);
    let described = &Described::by(tool.description);
    let (verb, later) = (described.verb(), &described.later);
    let work = Work::of(described, first, tool.writes);
    let title = Title { first, rest, next, head, nouns, name, verb, later };
    let only_if = |kinds: &[Work], signs: Vec<Sign>| -> Vec<Sign> {
        signs.into_iter().map(|(points, shows)| (points, shows && kinds.contains(&work))).collect()
    };
    let signs = [
        title.of_the_first_word(),
        title.of_the_rest(),
        title.of_the_first_two_words(work),
        title.of_the_name(),
        title.of_the_description(work),
        only_if(&[Work::Unknown], title.of_an_unknown_tool()),
        only_if(&WITH_A_RESULT, title.of_a_tool_with_a_result()),
        only_if(&[Work::Gives, Work::Named], title.of_a_tool_that_gives()),
        only_if(&[Work::Named], title.of_a_noun_phrase(described.tells_how_it_is_made)),
        only_if(&[Work::Computes], title.of_a_tool_that_computes()),
        only_if(&[Work::Acts, Work::Computes], title.of_a_tool_that_acts()),
    ];
    let points = signs.concat().into_iter().filter_map(|(points, shows)| shows.then_some(points));
    points.sum::<i32>() >= MARGIN
}

/// Its points toward a noun phrase, and whether it shows.
type Sign = (i32, bool);

/// A title, with the words of its tool's name and description.
struct Title<'a> {
    first: &'a str,
    rest: &'a [&'a str],
    next: &'a str,
    /// The last word before any preposition, which is the head if this is a noun phrase.
    head: &'a str,
    /// How many words of `rest` lead up to and include it.
    nouns: usize,
    name: &'a [String],
    /// The description's verb, if it opens with one, and the rest of that sentence.
    verb: &'a str,
    later: &'a [String],
}

impl Title<'_> {
    fn of_the_first_word(&self) -> Vec<Sign> {
        let usage = Usage::of(self.first);
        let end = self.first.rsplit_once('-').map(|(_, end)| end);
        vec![
            (-5, is_verb(self.first)),
            (-12, asks_for_something(self.first)),
            // No list has it as a verb, though English can make one of any noun.
            (4, usage.is_noun() && !usage.can_be_a_verb() && reading(self.first).is_none()),
            // "Sign-up" is the noun of "sign up".
            (15, end.is_some_and(|end| PARTICLES.contains(&end))),
        ]
    }

    fn of_the_rest(&self) -> Vec<Sign> {
        let second = Usage::of(self.next);
        let opens_an_object = OBJECT_OPENERS.split(' ').any(|word| word == self.next);
        let is_modifier = second.is_adjective()
            || self.next.ends_with("ed") && !second.is_noun()
            || self.next.ends_with("'s");
        vec![
            (-12, PARTICLES.contains(&self.next)),
            // In a noun phrase, an adjective comes before the nouns, and not after the first.
            (-12, opens_an_object || is_modifier && self.nouns > 1),
            // A noun takes "of" or a breakdown, and other prepositions mostly follow an object.
            (9, self.rest.contains(&"of") || matches!(self.next, "by" | "at" | "per")),
            (-8, self.nouns > 0 && self.nouns < self.rest.len()),
            // No compound has an article inside it, and few are this long.
            (-9, self.rest[..self.nouns].iter().any(|word| matches!(*word, "a" | "an" | "the"))),
            (-20, self.nouns > 4),
            // It ends in a word for a tool, or for a piece of information.
            (10, ends_a_name(self.head)),
            (7, self.nouns > 1 && is_an_agent(self.head)),
            (11, names_a_record(self.head)),
            // WordNet knows "balance sheet", and the released rule "pull request" and "export tool".
            (12, is_a_compound(self.first, self.next) && (self.nouns == 1 || !gives(self.first))),
            (27, reading(self.first) == Some(Reading::Verb) && self.fails_the_released_rule()),
        ]
    }

    fn of_the_first_two_words(&self, work: Work) -> Vec<Sign> {
        let pair = Pair::of(self.first, self.next);
        // "Delete event" is a compound in prose, but an order unless its tool has a result to name.
        let is_plain = reading(self.first) == Some(Reading::Verb) || asks_for_something(self.first);
        let has_a_result = WITH_A_RESULT.contains(&work);
        let may_be_a_name = self.nouns == self.rest.len() && (has_a_result || !is_plain);
        vec![
            (16, pair == Some(Pair::Compound) && may_be_a_name),
            (-12, pair == Some(Pair::VerbAndObject)),
        ]
    }

    fn of_the_name(&self) -> Vec<Sign> {
        let (name, place) = (self.name, place_of(self.first, self.name));
        // The name's own verb may follow a prefix, as in `kafka_get_offsets`.
        let verb = name.iter().take(2).position(|word| is_plain_verb(word) && !self.has(word));
        let is_an_object = verb.is_some_and(|at| place.is_some_and(|own| at < own));
        vec![
            // `get_review_queue`: the name has the first word, but another for its verb.
            (11, is_an_object && self.is_paired_in_the_name()),
            (11, name.first().is_some_and(|word| self.ends_in_the_action(word))),
            // `list_reviews`: a verb has no plural.
            (13, place.is_some_and(|at| name[at] != self.first && is_plural(&name[at]))),
            // `queue_review` and `lights_dim`: a name may end in its verb.
            (-8, name.len() > 1 && place == Some(name.len() - 1)),
            // In the middle of a name, the word is more likely part of its object.
            (6, place.is_some_and(|at| at > 0 && at + 1 < name.len())),
        ]
    }

    fn of_the_description(&self, work: Work) -> Vec<Sign> {
        let usage = Usage::of(self.first);
        let can_be_a_noun = usage.is_noun() || usage.is_adjective() || self.first.contains('-');
        let differs = !matches!(work, Work::Unknown | Work::AsTitled);
        let name_has_a_form = place_of(self.first, self.name).is_some();
        let is_the_noun = |word: &String| is_form_of(word, self.first) && !word.ends_with("ed");
        let is_linked = |word: &&String| PREPOSITIONS.contains(&word.as_str());
        let mut after_the_object = self.later.iter().skip_while(|word| !is_linked(word));
        vec![
            // The description opens with the very verb of the title, which "Search tool" only names.
            (-14, work == Work::AsTitled && self.verb == self.first && self.head != "tool"),
            // A name of one word is mostly a verb, for which the title has another.
            (-5, work != Work::Unknown && self.name.len() == 1),
            // With a description to go by, a word that is no known noun or adjective is a verb.
            (-6, work != Work::Unknown && !can_be_a_noun),
            // The released rule reads a name here, and the description has another verb.
            (
                11,
                differs && is_verb(self.first) && name_has_a_form && self.fails_the_released_rule(),
            ),
            // A name such as `pivot_points` has no verb for the title to share.
            (4, work != Work::Unknown && is_plural(self.head) && !self.is_named_with_a_verb()),
            // The first word is then a noun there, and the last the object of the same action.
            (14, differs && self.later.iter().any(is_the_noun)),
            (-8, differs && place_of(self.head, self.later).is_some()),
            // "The words in a text": the title ends in what the tool takes, not in what it gives.
            (-11, after_the_object.any(|word| is_form_of(word, self.head))),
            // An order acts on or makes "a" thing, whereas a name stands for "the" thing.
            (-6, differs && self.goes_on_with(&["a", "an", "one", "new"])),
        ]
    }

    fn of_an_unknown_tool(&self) -> Vec<Sign> {
        let goals = ["to", "from", "into", "with", "as", "on"];
        vec![
            (-6, true),
            // With no verb to go by, a word that is not among the usual verbs of tools is a noun.
            (10, !is_verb(self.first)),
            (30, is_verb(self.first) && self.fails_the_released_rule()),
            // A verb takes a goal or a means, and is apt to have a thing for its object.
            (-14, self.rest.iter().any(|word| goals.contains(word))),
            (-9, self.nouns > 1 && Usage::of_singular(self.next).names_a_thing()),
        ]
    }

    fn of_a_tool_with_a_result(&self) -> Vec<Sign> {
        let mut others = self.name.iter().filter(|word| !self.has(word));
        let is_second_verb =
            |pair: &[String]| pair[0] == "and" && pair[1].strip_suffix('s').is_some_and(is_verb);
        vec![
            // The name says "get" where the title does not, or it says that the tool does more.
            (13, others.clone().any(|word| gives(word))),
            (-13, others.any(|word| announces_a_write(word))),
            // So does a second verb in "Reads the diff and comments on it".
            (-7, self.later.windows(2).any(is_second_verb)),
            // "Cost estimate" ends in a result, and "Return policy text" has one inside.
            (5, yields_a_result(self.head)),
            (6, self.nouns > 1 && names_a_record(self.next)),
        ]
    }

    fn of_a_tool_that_gives(&self) -> Vec<Sign> {
        let name_has_the_word = self.name.iter().any(|word| word == self.first);
        let opens_the_name = place_of(self.first, self.name) == Some(0);
        let is_mostly_a_noun = reading(self.first) == Some(Reading::Noun);
        vec![
            (2, true),
            (8, self.verb == "list"),
            // An order to work something out fits such a tool, and an order to write does not.
            (-8, yields_a_result(self.first)),
            (4, announces_a_write(self.first)),
            // An order to ask fits best, above all where the description is the question.
            (-8, (inquires(self.first) || asks_for_something(self.first)) && name_has_the_word),
            (-6, inquires(self.first) && self.goes_on_with(&QUESTION_WORDS)),
            // "Price" and "Profile" are not among the usual verbs, yet order such a tool.
            (-6, is_mostly_a_noun),
            // A pair of words for a fact, such as "Queue depth", is the usual name of a result.
            (5, Usage::of(self.first).opens_compounds()),
            (3, self.nouns == 1),
            (3, Usage::of_singular(self.head).names_a_fact()),
            // "The text with its links removed" is made anew.
            (-6, self.says(&["with"])),
            // The name is itself the name of what it gives.
            (5, !self.name.is_empty() && !self.is_named_with_a_verb()),
            // "Returns the" goes on to name a thing, which the name and the title both spell out.
            (6, self.goes_on_with(&["the"]) && self.is_paired_in_the_name()),
            // A noun that opens the name as well is used as a verb, as in `price_basket`.
            (-10, self.verb == "return" && is_mostly_a_noun && opens_the_name),
        ]
    }

    fn of_a_noun_phrase(&self, tells_how_it_is_made: bool) -> Vec<Sign> {
        let is_deed = |pair: &[String]| is_an_action(&pair[0]) && pair[1] == "of";
        vec![
            (-1, true),
            (-12, tells_how_it_is_made),
            // "Permanent removal of a table" names what the tool does.
            (-16, self.later.windows(2).take(4).any(is_deed)),
            // "Totals for a month" are looked up.
            (3, self.says(&["for"])),
        ]
    }

    fn of_a_tool_that_computes(&self) -> Vec<Sign> {
        vec![
            // The title names the result, unless it opens with such a verb itself.
            (12, !yields_a_result(self.first)),
            // A title that only spells out the name may be a name too.
            (8, self.name.iter().eq([self.first].iter().chain(self.rest))),
        ]
    }

    fn of_a_tool_that_acts(&self) -> Vec<Sign> {
        let (name, head) = (self.name, self.head);
        let place = place_of(self.first, name).filter(|at| at + 1 < name.len());
        let is_other_verb = |word: &&String| *word != self.first && is_verb(word);
        let mut openers = name.iter().take(2).filter(is_other_verb);
        vec![
            (-10, true),
            // The description says the same in a broader word.
            (-9, Usage::of(self.first).is_a_way_to(self.verb)),
            // It acts on a thing, or with one, as "Pin" and "Dock" do.
            (-4, Usage::of_singular(head).names_a_thing()),
            (-4, Usage::of(self.first).names_a_thing()),
            // "Seat allocation": the action is in the last word, and so is not in the first.
            (9, self.ends_in_the_action(self.verb)),
            (11, name.iter().any(|word| word != self.first && is_the_action_of(head, word))),
            (10, name.iter().filter(is_other_verb).any(|verb| begin_alike(verb, head))),
            // Where the name opens with no other verb, the title's is the one for this write.
            (-5, announces_a_write(self.verb) && name.iter().take(1).find(is_other_verb).is_none()),
            // `add_port_forward`: the title may name what another verb sets or makes.
            (11, sets_up(self.verb) && openers.any(|verb| sets_up(verb))),
            (10, place.is_some_and(|at| name[..at].iter().any(|word| is_verb(word)))),
        ]
    }

    fn fails_the_released_rule(&self) -> bool {
        !released::is_imperative(&[&[self.first], self.rest].concat().join(" "))
    }

    fn is_named_with_a_verb(&self) -> bool {
        self.name.iter().any(|word| is_verb(word))
    }

    fn has(&self, word: &str) -> bool {
        word == self.first || self.rest.contains(&word)
    }

    fn says(&self, any: &[&str]) -> bool {
        self.later.iter().any(|word| any.contains(&word.as_str()))
    }

    /// Whether the description has one of these right after its verb, or first if it has no verb.
    fn goes_on_with(&self, any: &[&str]) -> bool {
        self.later.first().is_some_and(|word| any.contains(&word.as_str()))
    }

    /// Whether the name has the title's first two words in a row.
    fn is_paired_in_the_name(&self) -> bool {
        let second = place_of(self.next, self.name);
        place_of(self.first, self.name).is_some_and(|at| second == Some(at + 1))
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
