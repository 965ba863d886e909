//! What a verb says about a tool: that it writes or reads, or that it advises its caller.

use super::is_verb;
use crate::released::english::lexicon::WordLists;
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

pub fn yields_a_result(verb: &str) -> bool {
    gives(verb) || MEANINGS.has("yields", verb)
}

pub fn is_vague(verb: &str) -> bool {
    MEANINGS.has("vague", verb)
}

pub fn names_a_record(noun: &str) -> bool {
    MEANINGS.has("record", noun)
}
