//! Whether a description gives its reader orders.

use super::lexicon::{Reading, is_advice, is_verb, reading};
use super::{DETERMINERS, after_label, is_adverb, sentences, words};

const CLAUSE_OPENERS: [&str; 15] = [
    "if",
    "when",
    "whenever",
    "unless",
    "for",
    "to",
    "before",
    "after",
    "once",
    "otherwise",
    "instead",
    "in",
    "on",
    "then",
    "first",
];
const OBLIGATIONS: [&str; 4] = ["must", "should", "need", "have"];
const READERS: [&str; 7] = ["you", "agent", "assistant", "model", "llm", "caller", "ai"];

/// The first sentence, after the opening one, that tells the caller what to do.
pub fn first_order(description: &str) -> Option<&str> {
    let mut in_fence = false;
    sentences(description).into_iter().skip(1).find(|sentence| {
        in_fence ^= sentence.matches("```").count() % 2 == 1;
        !in_fence && (obliges_the_reader(sentence) || clauses(sentence).any(is_order))
    })
}

fn obliges_the_reader(sentence: &str) -> bool {
    let words = words(sentence);
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    (0..words.len()).any(|at| {
        // "when you need to" and "files that you have" describe a situation.
        let is_condition = at > 0
            && matches!(word(at - 1), "when" | "if" | "that" | "whenever" | "what" | "where");
        let verb = at + 1 + usize::from(word(at + 1) == "will");
        let obliges = OBLIGATIONS[..2].contains(&word(verb))
            || OBLIGATIONS.contains(&word(verb)) && word(verb + 1) == "to";
        READERS.contains(&word(at)) && obliges && !is_condition
            || matches!((word(at), word(at + 1)), ("be", "sure") | ("please", _))
    })
}

/// The places in a sentence where an order could start.
fn clauses(sentence: &str) -> impl Iterator<Item = &str> {
    let parts = sentence
        .split("; ")
        .flat_map(|part| part.split(['—', '–']))
        .flat_map(|part| part.split(" - "));
    parts.flat_map(|part| {
        let labelled = after_label(part).filter(|rest| {
            let label = words(&part[..part.len() - rest.len()]);
            label.iter().any(|word| {
                matches!(
                    &**word,
                    "important"
                        | "note"
                        | "warning"
                        | "tip"
                        | "critical"
                        | "caution"
                        | "hint"
                        | "usage"
                        | "remember"
                )
            })
        });
        let part = labelled.unwrap_or(part);
        let opens_with_clause =
            words(part).first().is_some_and(|first| CLAUSE_OPENERS.contains(&&**first));
        std::iter::once(part).chain(part.split(", ").skip(1).filter(move |_| opens_with_clause))
    })
}

fn is_order(clause: &str) -> bool {
    let clause =
        clause.trim_start_matches(|c: char| !c.is_alphabetic() && !matches!(c, '`' | '"' | '\''));
    let head = clause.split_whitespace().next().unwrap_or("");
    // `limit: how many` documents a parameter.
    if head.trim_end_matches('*').ends_with(':')
        || head.starts_with(['`', '"', '\''])
        || clause[head.len()..].starts_with(" (")
    {
        return false;
    }
    let owned = words(clause);
    let words: Vec<&str> = owned.iter().map(String::as_str).collect();
    let adverbs = words
        .iter()
        .take_while(|word| {
            is_adverb(word) || matches!(**word, "always" | "never" | "otherwise" | "instead" | "or")
        })
        .count();
    let is_emphatic = words[..adverbs].iter().any(|word| matches!(*word, "always" | "never"));
    match words[adverbs..] {
        ["do", "not", ..] | ["don't", ..] | ["make", "sure", ..] => true,
        ["must", verb, ..] => verb != "be" && verb != "have" && is_verb(verb),
        [verb, ..] if is_emphatic => is_verb(verb),
        ["note", "that", ..] | ["use", "case" | "cases", ..] | ["see", "also", ..] => false,
        [_, "of" | "is" | "are" | "must" | "can" | "will" | "defaults" | "may", ..] => false,
        ["default", next, ..] => next == "to",
        [verb, next, ..] if is_advice(verb) => {
            let is_plain =
                reading(verb) == Some(Reading::Verb) || matches!(verb, "call" | "double-check");
            let is_subject = words[adverbs + 2..]
                .first()
                .is_some_and(|third| matches!(*third, "is" | "are" | "must"));
            is_plain && !is_subject || DETERMINERS.contains(&next)
        }
        _ => false,
    }
}
