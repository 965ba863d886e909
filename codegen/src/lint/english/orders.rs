//! Whether a description gives its reader orders.

use super::meanings::is_advice;
use crate::released::english::lexicon::{Reading, is_verb, reading};
use crate::released::english::{DETERMINERS, after_label, is_adverb, sentences, words};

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
        !in_fence
            && (obliges_the_reader(sentence)
                || clauses(sentence).any(is_order)
                || redirects(sentence))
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

/// An order within a sentence: "For files use `read`", "It is slow, so prefer ...", "To undo it,
/// delete the row".
fn redirects(sentence: &str) -> bool {
    let owned = words(sentence);
    let all: Vec<&str> = owned.iter().map(String::as_str).collect();
    let opener = all.first().copied().unwrap_or("");
    let names_a_tool = |word: &str| word.contains('_') || matches!(word, "this" | "it");
    let without_comma = CLAUSE_OPENERS.contains(&opener)
        && all.windows(3).skip(1).any(|three| {
            let has_subject =
                matches!(three[0], "you" | "they" | "we" | "to" | "can" | "may" | "will" | "not")
                    || three[0].ends_with('s') && !three[2].contains('_');
            !has_subject && three[1] == "use" && names_a_tool(three[2])
        });
    let for_a_purpose = opener == "to"
        && sentence.split(", ").skip(1).any(|clause| match &words(clause)[..] {
            [verb, next, _, ..] => {
                is_verb(verb) && (DETERMINERS.contains(&&**next) || names_a_tool(next))
            }
            _ => false,
        });
    let mut asides = [", ", "(", ": ", ":** ", " so ", " but "]
        .into_iter()
        .flat_map(|mark| sentence.split(mark).skip(1));
    let is_direct = |aside: &str| {
        let start = words(aside.split(')').next().unwrap_or(aside));
        let is_plain = match &start.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["call", next, ..] => names_a_tool(next),
            ["use" | "prefer" | "always" | "never" | "ask", next, ..] => {
                !matches!(*next, "and" | "or")
            }
            ["check" | "confirm", "with", ..] | ["make", "sure", ..] => true,
            _ => false,
        };
        is_plain && is_order(aside)
    };
    // `mode: use "fast" for ...` documents a parameter.
    let documents = sentence
        .trim_start_matches(['-', '*', ' '])
        .split_once(':')
        .is_some_and(|(name, _)| !name.starts_with(char::is_uppercase));
    without_comma || for_a_purpose || !documents && asides.any(is_direct)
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
                        | "deprecated"
                        | "obsolete"
                        | "attention"
                        | "prerequisite"
                        | "prerequisites"
                        | "required"
                        | "recommended"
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
