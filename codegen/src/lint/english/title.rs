//! Whether a title is an order.

use super::lexicon::{Reading, base_form, is_verb, reading};
use super::{DETERMINERS, PREPOSITIONS, after_label, is_adverb, is_latin, words};
use crate::finding::Fix;

/// Nouns that end a compound, and so make a noun of "build" in "Build status".
const HEADS: [&str; 56] = [
    "activity",
    "administration",
    "analysis",
    "analytics",
    "analyzer",
    "api",
    "assistant",
    "browser",
    "builder",
    "checker",
    "configuration",
    "converter",
    "count",
    "coverage",
    "creation",
    "creator",
    "dashboard",
    "deletion",
    "detail",
    "details",
    "editor",
    "endpoint",
    "engine",
    "execution",
    "explorer",
    "finder",
    "generation",
    "generator",
    "helper",
    "history",
    "info",
    "information",
    "inspector",
    "interface",
    "list",
    "listing",
    "lookup",
    "management",
    "manager",
    "metadata",
    "notes",
    "operations",
    "overview",
    "reader",
    "removal",
    "result",
    "results",
    "retrieval",
    "runner",
    "statistics",
    "stats",
    "status",
    "summary",
    "tracker",
    "viewer",
    "writer",
];

/// Verbs that are as much the name of a tool as an order to it.
const NAMES_A_TOOL: [&str; 14] = [
    "backup", "cleanup", "debug", "deploy", "download", "edit", "export", "fetch", "import",
    "lookup", "ping", "scan", "sync", "upload",
];

/// Pairs that are nouns, or a noun's attributes, whatever their first word is alone.
const COMPOUNDS: [[&str; 2]; 12] = [
    ["pull", "request"],
    ["pull", "requests"],
    ["merge", "request"],
    ["merge", "requests"],
    ["change", "log"],
    ["access", "token"],
    ["access", "control"],
    ["audit", "log"],
    ["rate", "limit"],
    ["support", "ticket"],
    ["support", "tickets"],
    ["work", "items"],
];

pub fn is_imperative(title: &str) -> bool {
    let is_identifier = !title.trim().contains(' ');
    let spaced = || crate::words::split(title);
    !is_latin(title)
        || is_order(&words(title))
        || is_identifier && is_order(&spaced())
        || after_label(title).is_some_and(is_imperative)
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
    if next == "of" || COMPOUNDS.contains(&[first, next]) {
        return false;
    }
    let is_compound = rest.len() <= 2
        && !rest.iter().any(|word| DETERMINERS.contains(word) || PREPOSITIONS.contains(word));
    let last = rest.last().copied().filter(|_| is_compound).unwrap_or("");
    let names_a_tool = matches!(last, "tool" | "utility" | "helper");
    match reading(first) {
        Some(Reading::Verb) => !(names_a_tool && NAMES_A_TOOL.contains(&first)),
        // "Search user history" has an object; "Search history" may not.
        Some(Reading::Either) => !(names_a_tool || rest.len() == 1 && HEADS.contains(&last)),
        Some(Reading::Noun) => has_object || matches!(next, "up" | "out" | "off" | "through"),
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

/// "Lists the files" becomes "List the files".
pub fn imperative_fix(title: &str) -> Option<Fix> {
    let (first, rest) = title.split_once(' ')?;
    let base = base_form(&first.to_lowercase()).filter(|_| first.is_ascii())?;
    let rest_words = words(rest);
    let is_plain_verb =
        reading(&base) == Some(Reading::Verb) || DETERMINERS.contains(&&**rest_words.first()?);
    let has_second_verb = rest_words.iter().any(|word| word == "and" || word == "or");
    let base = format!("{}{}", &first[..1], &base[1..]);
    let is_safe = is_plain_verb
        && !has_second_verb
        && first != "Is"
        && is_imperative(&format!("{base} {rest}"));
    is_safe.then(|| vec![(0..first.len(), base)])
}
