//! Whether a description's first sentence says, in the third person, what happens.

use super::lexicon::{Reading, base_form, is_verb, reading};
use super::{DETERMINERS, PREPOSITIONS, after_label, is_adverb, is_latin, sentences, words};

pub const RELATIVES: [&str; 6] = ["that", "which", "who", "whose", "where", "when"];
const MODALS: [&str; 4] = ["can", "will", "may", "should"];
const CLAUSE_OPENERS: [&str; 12] =
    ["given", "for", "when", "if", "after", "before", "using", "with", "from", "in", "on", "based"];

pub fn is_declarative(description: &str) -> bool {
    let all = sentences(description);
    // "Deprecated." or a heading says nothing yet.
    let is_notice = |sentence: &&&str| {
        sentence.starts_with('#')
            || matches!(&words(sentence)[..], [only] if !is_verb(only) && base_form(only).is_none())
    };
    !is_latin(description)
        || all.iter().find(|sentence| !is_notice(sentence)).is_some_and(|first| states(first))
}

fn states(sentence: &str) -> bool {
    let owned = words(sentence);
    let words: Vec<&str> = owned.iter().map(String::as_str).collect();
    let adverbs =
        words.iter().take(words.len().saturating_sub(1)).take_while(|word| is_adverb(word)).count();
    let Some((&first, rest)) = words[adverbs..].split_first() else { return false };
    if is_third_person(first, rest) || MODALS.contains(&first) {
        return true;
    }
    let is_label = |rest: &&str| {
        sentence[..sentence.len() - rest.len()].split_whitespace().count() == 1 || !is_verb(first)
    };
    if after_label(sentence).filter(is_label).is_some_and(states) {
        return true;
    }
    if CLAUSE_OPENERS.contains(&first) {
        return sentence.split(", ").skip(1).any(states);
    }
    (!is_verb(first) || sentence.starts_with('`')) && has_subject_and_verb(&words)
}

fn is_third_person(word: &str, rest: &[&str]) -> bool {
    let word = word.split('/').next().unwrap_or(word);
    let next = rest.first().copied().unwrap_or("");
    let has_object = DETERMINERS.contains(&next);
    // "Files in a folder" and "Projects owned by" are plurals.
    let is_participle =
        next.ends_with("ed") && rest.get(1).is_some_and(|after| PREPOSITIONS.contains(after));
    match base_form(word).as_deref().and_then(reading) {
        _ if next == "of" => word == "disposes",
        Some(Reading::Verb) => true,
        Some(Reading::Either) => {
            let takes_it = matches!(
                (word, next),
                ("searches" | "queries" | "requests" | "votes", "for")
                    | (_, "in" | "on" | "to" | "with" | "by" | "across" | "over" | "within")
            );
            !is_participle && (takes_it || !PREPOSITIONS.contains(&next))
        }
        Some(Reading::Noun) => has_object || matches!(next, "up" | "out" | "through"),
        None => {
            let is_plural = word.ends_with('s')
                && !["ss", "us", "is", "'s"].iter().any(|end| word.ends_with(end));
            is_plural && has_object && !PREPOSITIONS.contains(&word)
        }
    }
}

/// "This tool returns ...", but not "A tool that returns ..." or "The user's recent updates".
fn has_subject_and_verb(words: &[&str]) -> bool {
    let is_pronoun = matches!(words[0], "this" | "it");
    for (index, word) in words.iter().enumerate().take(6).skip(1) {
        if RELATIVES.contains(word) || PREPOSITIONS.contains(word) {
            return false;
        }
        let rest = &words[index + 1..];
        let names_the_tool = is_pronoun
            || words[index - 1].contains('_')
            || matches!(
                words[index - 1],
                "tool"
                    | "function"
                    | "endpoint"
                    | "command"
                    | "operation"
                    | "server"
                    | "method"
                    | "call"
            );
        let has_object = rest.first().is_some_and(|next| DETERMINERS.contains(next));
        if MODALS.contains(word)
            || *word == "is"
            || is_third_person(word, rest) && (names_the_tool || has_object)
        {
            return true;
        }
    }
    false
}
