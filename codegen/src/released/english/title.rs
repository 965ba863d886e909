//! Whether a title is an order.

use super::lexicon::{Reading, ends_a_name, ends_a_pair, is_verb, reading};
use super::{DETERMINERS, PREPOSITIONS, after_label, is_adverb, is_latin, words};

/// Verbs that are as much the name of a tool as an order to it.
const NAMES_A_TOOL: [&str; 14] = [
    "backup", "cleanup", "debug", "deploy", "download", "edit", "export", "fetch", "import",
    "lookup", "ping", "scan", "sync", "upload",
];

/// Pairs that are nouns, or a noun's attributes, whatever their first word is alone.
const COMPOUNDS: &str = "access control, access key, access token, access tokens, audit log, \
    audit logs, audit trail, change log, change request, credit card, help center, merge request, \
    merge requests, pull request, pull requests, purchase order, purchase orders, rate limit, \
    rate limits, read access, read operations, support ticket, support tickets, test case, \
    test cases, test suite, text to, unit test, unit tests, use case, use cases, work item, \
    work items, work order, write access, write operations";

pub fn is_imperative(title: &str) -> bool {
    let is_identifier = !title.trim().contains(' ');
    let spaced = || crate::released::words::split(title);
    // In "Build: Logs" and "Server: Log", a word that may be a noun stands alone, and is one.
    let is_lone_noun =
        |part: &str| matches!(&words(part)[..], [only] if reading(only) == Some(Reading::Either));
    let labelled = after_label(title).map(|rest| (&title[..title.len() - rest.len()], rest));
    !is_latin(title)
        || is_order(&words(title)) && !labelled.is_some_and(|(label, _)| is_lone_noun(label))
        || is_identifier && is_order(&spaced())
        || labelled.is_some_and(|(_, rest)| !is_lone_noun(rest) && is_imperative(rest))
}

fn is_order(words: &[String]) -> bool {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (first, rest) = match words[..] {
        [] => return false,
        [adverb, verb, ..]
            if is_adverb(adverb)
                && is_verb(verb)
                && (words.len() > 2 || reading(verb) == Some(Reading::Verb)) =>
        {
            (verb, &words[2..])
        }
        [first, ..] => (first, &words[1..]),
    };
    let next = rest.first().copied().unwrap_or("");
    let has_object = DETERMINERS.contains(&next);
    if next == "of" || COMPOUNDS.split(", ").any(|pair| pair.split_once(' ') == Some((first, next)))
    {
        return false;
    }
    let is_compound = rest.len() <= 2
        && !rest.iter().any(|word| DETERMINERS.contains(word) || PREPOSITIONS.contains(word));
    let last = rest.last().copied().filter(|_| is_compound).unwrap_or("");
    match reading(first) {
        // "Export tool" and "Download manager", but "Deploy API" and "Get manager".
        Some(Reading::Verb) => {
            let names_a_tool = matches!(last, "tool" | "utility" | "helper")
                || rest.len() == 1 && matches!(last, "assistant" | "manager" | "wizard");
            !(names_a_tool && NAMES_A_TOOL.contains(&first))
        }
        // "Search user history" has an object; "Search history" may not.
        Some(Reading::Either) => {
            let takes_any_object =
                matches!(first, "call" | "filter" | "merge" | "query" | "search" | "stream");
            let is_object = takes_any_object
                && matches!(last, "api" | "logs" | "metrics" | "notes" | "settings" | "tool");
            // "Report progress" and "Track status" are about a state, and name none.
            let is_about_it = matches!(first, "record" | "report" | "share" | "store" | "track");
            is_object
                || !(ends_a_name(last) || rest.len() == 1 && !is_about_it && ends_a_pair(last))
        }
        Some(Reading::Noun) => {
            has_object || matches!(next, "up" | "down" | "out" | "off" | "through")
        }
        None => {
            let inflected = ["s", "ed", "ing", "ly"].iter().any(|end| first.ends_with(end))
                && !first.ends_with("ss");
            let is_function_word = PREPOSITIONS.contains(&first)
                || DETERMINERS.contains(&first)
                || [
                    "what", "who", "how", "why", "when", "where", "which", "are", "not", "and",
                    "or",
                ]
                .contains(&first);
            matches!(next, "a" | "an" | "the") && !inflected && !is_function_word
        }
    }
}
