//! Whether a description's first sentence says, in the third person, what happens.

use super::lexicon::{Reading, base_form, is_verb, reading, third_person};
use super::{DETERMINERS, PREPOSITIONS, after_label, is_adverb, is_latin, sentences, words};
use crate::finding::Fix;

const RELATIVES: [&str; 6] = ["that", "which", "who", "whose", "where", "when"];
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

/// "List the" becomes "Lists the", and "Create or update" "Creates or updates". `None` unless every
/// verb that has to change with the first is certain.
pub fn declarative_fix(description: &str) -> Option<Fix> {
    let sentence = *sentences(description).first()?;
    let tokens: Vec<&str> = sentence.split_whitespace().collect();
    let bare = |index: usize| {
        tokens.get(index).map_or("", |token| token.trim_end_matches([',', '.', ':', ';']))
    };
    let lower = |index: usize| bare(index).to_lowercase();
    let is_word = |index: usize| {
        bare(index).chars().skip(1).all(|c| c.is_ascii_lowercase()) && bare(index).is_ascii()
    };
    let has_object = |index: usize| {
        DETERMINERS.contains(&&*lower(index + 1)) || matches!(&*lower(index + 1), "it" | "them")
    };
    let first = usize::from(is_adverb(&lower(0)) && is_verb(&lower(1)));
    let is_certain = match reading(&lower(first))? {
        Reading::Verb => !matches!(
            &*lower(first),
            "use" | "do" | "be" | "have" | "let" | "see" | "ensure" | "ignore"
        ),
        Reading::Either => {
            has_object(first)
                || !matches!(&*lower(first), "call" | "note")
                    && super::is_imperative(&tokens[..tokens.len().min(2)].join(" "))
                    && matches!(&*lower(first), "search" | "query" | "merge" | "filter")
        }
        Reading::Noun => has_object(first),
    };
    let speaks_of_the_tool =
        matches!(&*lower(first + 1), "this" | "sure") || lower(first + 1) == "of";
    if !description.trim_start().starts_with(sentence)
        || !is_certain
        || !is_word(first)
        || speaks_of_the_tool
        || tokens[first].ends_with(':')
    {
        return None;
    }
    let mut verbs = vec![first];
    let mut in_subclause = false;
    for index in first + 1..tokens.len() {
        let before = lower(index - 1);
        in_subclause |= RELATIVES.contains(&&*before)
            || matches!(&*before, "to" | "if" | "can")
            || tokens[index - 1].contains('(');
        let is_joined =
            matches!(&*before, "and" | "or" | "then") || tokens[index - 1].ends_with(',');
        let verb = index + usize::from(is_adverb(&lower(index)) && lower(index) != "then");
        if !is_joined || !is_verb(&lower(verb)) || verbs.contains(&verb) {
            continue;
        }
        let follows_a_verb = verbs.last().is_some_and(|last| {
            index - last <= 2 && (index - last == 1 || matches!(&*before, "and" | "or"))
        });
        match reading(&lower(verb)) {
            _ if !in_subclause && is_word(verb) && (follows_a_verb || has_object(verb)) => {
                verbs.push(verb)
            }
            Some(Reading::Verb) => return None,
            _ if has_object(verb) => return None,
            _ => {}
        }
    }
    let conjugated = |index: usize| {
        let offset = tokens[index].as_ptr().addr() - description.as_ptr().addr();
        (offset..offset + bare(index).len(), third_person(bare(index)))
    };
    Some(verbs.into_iter().map(conjugated).collect())
}
