//! Whether a title is an order. Grammar decides where it can, and otherwise the signs do.

use super::described::{Described, QUESTION_WORDS};
use super::endings::{is_plural, is_superlative};
use super::meanings::{announces_a_write, asks_for_something, names_a_record, yields_a_result};
use super::pairs::Pair;
use super::signs;
use super::wordnet::{Usage, is_a_compound};
use super::work::Work;
use crate::released::english::lexicon::{Reading, is_verb, reading};
use crate::released::english::title as released;
use crate::released::english::{
    DETERMINERS, PREPOSITIONS, after_label, is_adverb, is_latin, words,
};
use crate::released::words::split;

/// What else is known of the tool.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub writes: bool,
}

pub fn is_imperative(title: &str) -> bool {
    is_imperative_on(title, Context::default())
}

pub fn is_imperative_on(title: &str, tool: Context) -> bool {
    let own = words(title);
    if !is_latin(title) {
        return true;
    } else if own.len() < 2 {
        let parts = split(title);
        let is_identifier = parts.len() > 1 && !title.contains('-');
        return released::is_imperative(title)
            || is_identifier && is_order(&parts, tool)
            || Described::by(tool.description).own_verb.is_some_and(|verb| own == [verb]);
    }
    match after_label(title) {
        // Either part may be the order, as in "Deploy: staging" and "Cache: Clear".
        Some(rest) if words(rest).len() < 2 => released::is_imperative(title),
        Some(rest) => {
            let label = &title[..title.len() - rest.len()];
            released::is_imperative(label) && released::is_imperative(title)
                || is_imperative_on(rest, tool)
        }
        None => !title.trim_end().ends_with('?') && is_order(&without_aside(title), tool),
    }
}

/// The words of a title but for those in brackets, which are no part of its grammar.
fn without_aside(title: &str) -> Vec<String> {
    let around = title
        .split_once('(')
        .and_then(|(before, rest)| Some([words(before), words(rest.split_once(')')?.1)].concat()));
    around.filter(|words| words.len() > 1).unwrap_or_else(|| words(title))
}

fn is_order(words: &[String], tool: Context) -> bool {
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    if let [adverb, verb, ..] = words[..]
        && is_adverb(adverb)
        && (reading(verb) == Some(Reading::Verb) || words.len() > 2 && is_verb(verb))
    {
        words.remove(0);
    }
    // In "Hot reload app", on a tool that acts, an adjective does the work of an adverb.
    if let [adjective, verb, _, ..] = words[..]
        && Usage::of(adjective).is_adjective()
        && !Usage::of(adjective).can_be_a_verb()
        && reading(verb) == Some(Reading::Verb)
        && Work::of(&Described::by(tool.description), adjective, tool.writes) == Work::Acts
    {
        words.remove(0);
    }
    // "Reverse-geocode" is as much a verb as its end is.
    if let Some((_, end)) = words.first().and_then(|first| first.rsplit_once('-'))
        && reading(end) == Some(Reading::Verb)
        && !Usage::of(end).is_noun()
        && !Usage::of(end).is_adjective()
    {
        words[0] = end;
    }
    let [first, rest @ ..] = &words[..] else { return false };
    let (next, usage) = (rest.first().copied().unwrap_or(""), Usage::of(first));
    let can_be_a_verb = reading(first).is_some() || usage.can_be_a_verb();
    let is_inflected =
        ["s", "ed", "ing", "ly"].iter().any(|end| first.ends_with(end)) && !first.ends_with("ss");
    // Before a preposition, the first word stands alone, and is no part of a compound.
    // "By" is the exception, since it opens a breakdown, as in "Spend by category".
    let is_linked = PREPOSITIONS.contains(&next) && next != "by";
    if [&DETERMINERS[..], &PREPOSITIONS, &QUESTION_WORDS].iter().any(|all| all.contains(first)) {
        false
    } else if DETERMINERS.contains(&next) {
        can_be_a_verb || released::is_imperative(&words.join(" "))
    } else if next == "of"
        || !can_be_a_verb && (is_inflected || usage.is_adjective() || is_superlative(first))
    {
        false
    } else if can_be_a_verb && !usage.is_noun() && !usage.is_adjective() && is_linked {
        true
    } else if rest == ["tool"] && !released::is_imperative(&words.join(" ")) {
        // "Echo tool" is a name, even on a tool that echoes.
        false
    } else {
        is_agreed_on(first, next, tool) && !matches!(rest, [.., "tool"])
            || acts_on_one_thing(first, rest, tool)
            || !signs::show_a_noun_phrase(first, rest, tool)
    }
}

/// For a verb that is an adjective too: "Open issues" may name a list, but "Open file" is an order.
fn acts_on_one_thing(first: &str, rest: &[&str], tool: Context) -> bool {
    let [object] = rest else { return false };
    is_verb(first)
        && Usage::of(first).is_adjective()
        && !is_plural(object)
        && !names_a_record(object)
        && !Usage::of(object).names_a_fact()
        && !is_a_compound(first, object)
        && split(tool.name) == [first, object]
        && !words(tool.description).iter().any(|word| word == first)
}

/// Whether `first` is the name's verb too, and the tool does that or something of its kind.
fn is_agreed_on(first: &str, next: &str, tool: Context) -> bool {
    let described = Described::by(tool.description);
    let work = Work::of(&described, first, tool.writes);
    // "List users" on `list_users` may be described by its result alone: "Who has an account".
    let orders_a_result = asks_for_something(first)
        || reading(first) == Some(Reading::Verb)
            && (yields_a_result(first) || !Usage::of(first).is_noun())
            && Pair::of(first, next) != Some(Pair::Compound);
    // To check something is to report on it.
    let both_read = orders_a_result && work == Work::Named
        || first == "check" && matches!(work, Work::Named | Work::Gives);
    let both_write = reading(first) == Some(Reading::Verb)
        && announces_a_write(first)
        && (tool.writes || announces_a_write(described.verb()));
    // The name's verb may follow a prefix, as in `browser_fill_form`, but that takes firmer proof.
    let is_repeated = work == Work::AsTitled && described.verb() == first;
    let name = split(tool.name);
    match name.iter().position(|word| word == first) {
        Some(0) => work == Work::AsTitled || both_read || both_write,
        Some(at) => is_repeated || both_write && !name[..at].iter().any(|word| is_verb(word)),
        None => false,
    }
}
