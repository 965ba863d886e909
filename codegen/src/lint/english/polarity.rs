//! Whether a boolean's name makes `true` mean "not".

use super::is_verb;
use super::wordnet::Usage;
use crate::released::english::lexicon::{Reading, WordLists, reading};
use crate::released::english::polarity as released;
use crate::released::words::split;
use std::sync::LazyLock;

static WORDS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::parse(include_str!("polarity.txt")));

/// The word of `name` that makes it negative.
pub fn negation(name: &str) -> Option<String> {
    let all = split(name);
    let all: Vec<&str> = all.iter().map(String::as_str).collect();
    let lead_in = all.iter().take_while(|word| WORDS.has("auxiliary", word)).count();
    let words = &all[lead_in.min(all.len().saturating_sub(1))..];
    let (&first, &last) = (words.first()?, words.last()?);
    // After a verb, a negative word describes its object: `archive_inactive`, `restore_suppressed`.
    let is_an_action = words.len() > 1
        && (reading(first) == Some(Reading::Verb)
            || matches!(first, "archive" | "flag" | "filter"));

    let of_release = released::negation(name).filter(|word| match &**word {
        // These are judged below, by what follows them.
        "no" | "non" => false,
        "off" => !words.contains(&"signed"),
        word => !(is_an_action && word != first && word.ends_with("ed")),
    });
    let may_negate = |index: usize| index == 0 || !is_an_action || words[index] == "no";
    let negates = |index: usize| negates_at(words, index) && !is_governed(&words[..index]);
    let own = (0..words.len()).find(|&index| may_negate(index) && negates(index));
    // Alone or after a verb, `hidden` asks for hidden things too.
    let is_said_to_be_hidden = last == "hidden" && all.len() > 1 && !is_verb(first);
    let own = own.map(|index| words[index]).or(is_said_to_be_hidden.then_some(last));
    of_release.or(own.map(str::to_owned))
}

/// Whether these words make a negator after them a part of the thing meant, as `use` and `if` do.
/// The released rule has their list, and so is asked about a plain negator in that place.
fn is_governed(before: &[&str]) -> bool {
    released::negation(&format!("{}_skip_it", before.join("_"))).is_none()
}

fn negates_at(words: &[&str], index: usize) -> bool {
    let ends_in_a_plural =
        words.last().is_some_and(|last| last.ends_with('s') && !last.ends_with("ss"));
    match (words[index], words.get(index + 1).copied()) {
        ("no", Some(next)) => !WORDS.has("after no", next),
        ("non", Some(next)) => is_negated_by_non(next),
        ("leave" | "left" | "opted", Some("out")) => true,
        ("excluded" | "omitted" | "hidden", Some("from" | "in")) => true,
        // `block_ads`, but not `block_storage`
        ("block", Some(_)) => index == 0 && ends_in_a_plural,
        ("none", None) => index > 0,
        (word, Some(_)) if WORDS.has("before", word) => true,
        (word, None) if WORDS.has("last", word) => true,
        // `unpaid_only` chooses a kind of thing.
        (word, next) => {
            (index == 0 || next.is_none()) && !words.ends_with(&["only"]) && is_negative_word(word)
        }
    }
}

/// "Non-blocking" negates a property, and "non-profit" names a kind.
fn is_negated_by_non(word: &str) -> bool {
    let endings = ["ing", "ed", "able", "ible", "ive", "al", "ant", "ent", "ic"];
    let is_a_property = endings.iter().any(|ending| word.ends_with(ending))
        || Usage::of(word).is_adjective()
        || matches!(word, "null" | "zero");
    is_a_property && !WORDS.has("established", &format!("non{word}"))
}

/// One word that holds its own negator: "inactive", "unencrypted", "nonrecursive", "keyless".
fn is_negative_word(word: &str) -> bool {
    let after = |prefix: &str| word.strip_prefix(prefix).filter(|rest| rest.len() > 2);
    let is_undone = after("un").is_some_and(|rest| rest.ends_with("ed") || rest.ends_with("able"))
        && !["under", "unif", "unit"].iter().any(|other| word.starts_with(other));
    let is_without =
        word.strip_suffix("less").is_some_and(|noun| noun.len() > 2 && Usage::of(noun).is_noun());
    !WORDS.has("established", word)
        && (Usage::of(word).is_negated_adjective()
            || is_undone
            || is_without
            || after("non").is_some_and(is_negated_by_non)
            || is_run_together(word))
}

/// `noclobber`, `hidetoolbar`
fn is_run_together(word: &str) -> bool {
    let is_a_word = |text: &str| Usage::of_singular(text).is_known();
    let after = |prefix: &str| word.strip_prefix(prefix).filter(|rest| rest.len() > 2);
    let plain = ["donot", "dont", "never", "without", "hide", "ignore", "disable", "exclude"];
    // "No" begins many words, so there the rest must be one. And "skipped" is no "skip ped".
    !is_a_word(word)
        && (plain.into_iter().any(|negator| after(negator).is_some())
            || after("skip").is_some_and(|rest| {
                !rest.starts_with("pe") && !rest.starts_with("pi") && rest != "pable"
            })
            || ["no", "not"]
                .into_iter()
                .filter_map(after)
                .any(|rest| rest.len() > 3 && is_a_word(rest)))
}
