//! The keys of `command`.

use super::Form::{Anything, Choice, Either, List, Map, Text};
use super::{Key, TEXTS, key, required};

pub const COMMAND: &[Key] = &[
    required(
        "run",
        List(&Either(&Text, &TEXTS)),
        "The program and its words. A nested list is dropped whole where a value in it is absent.",
    ),
    key("only_reads", Text, "A sentence on why it changes nothing. It may then be in a preview."),
    key("folder", Text, "Where it runs: a setting, and after a `/` perhaps a path within that."),
    key("stdin", Anything, "Its input: a text as it is, and anything else as JSON."),
    key("env", Map(&Text), "Its variables, beside the few that any program needs."),
    key(
        "answer",
        Choice(&["text", "lines", "json"]),
        "How its output is read; as `text` by default.",
    ),
    key("refusals", Map(&Text), "The problem code for each exit status."),
];
