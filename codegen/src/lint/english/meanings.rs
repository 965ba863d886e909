//! What a verb says about a tool: that it writes or reads, or that it advises its caller.

use super::is_verb;
use crate::released::english::lexicon::{WordLists, ends_a_pair};
use std::sync::LazyLock;

static MEANINGS: LazyLock<WordLists> =
    LazyLock::new(|| WordLists::parse(include_str!("meanings.txt")));

pub fn announces_a_write(verb: &str) -> bool {
    let undoes = verb.strip_prefix("un").is_some_and(is_verb)
        && !matches!(verb, "uncover" | "unescape" | "unfold" | "unpack" | "unwrap" | "unzip");
    let redoes = verb.strip_prefix("re").is_some_and(|stem| MEANINGS.has("write", stem));
    MEANINGS.has("write", verb) || undoes || redoes
}

pub fn is_advice(verb: &str) -> bool {
    MEANINGS.has("advice", verb)
}

pub fn gives(verb: &str) -> bool {
    MEANINGS.has("gives", verb)
}

/// "Report" and "return" give too, but in a title they are more often nouns.
pub fn asks_for_something(verb: &str) -> bool {
    gives(verb) && !matches!(verb, "report" | "return")
}

pub fn yields_a_result(verb: &str) -> bool {
    gives(verb) || MEANINGS.has("yields", verb)
}

pub fn inquires(verb: &str) -> bool {
    MEANINGS.has("inquires", verb)
}

pub fn sets_up(verb: &str) -> bool {
    MEANINGS.has("sets up", verb)
}

pub fn is_vague(verb: &str) -> bool {
    MEANINGS.has("vague", verb)
}

pub fn names_a_record(noun: &str) -> bool {
    let singular = noun.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let singular = singular.as_deref().or(noun.strip_suffix('s')).unwrap_or(noun);
    let is_listed = |form: &str| MEANINGS.has("record", form) || ends_a_pair(form);
    [noun, singular, &format!("{noun}s")].into_iter().any(is_listed)
}
