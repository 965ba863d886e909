//! Whether a boolean's name makes `true` mean "do not".

use super::lexicon::is_verb;
use crate::released::words::split;

const NEGATORS: [&str; 19] = [
    "avoid", "bypass", "cannot", "deny", "disable", "disallow", "dont", "exclude", "forbid",
    "hide", "ignore", "inhibit", "never", "no", "not", "omit", "prevent", "skip", "suppress",
];

/// Words after which a negator is part of the thing meant: `use_ignore_file`, `if_not_exists`.
const GOVERNORS: [&str; 27] = [
    "add", "allow", "apply", "as", "check", "create", "enable", "follow", "has", "honor", "honour",
    "if", "include", "list", "on", "only", "read", "report", "respect", "return", "show", "unless",
    "use", "warn", "when", "with", "write",
];

/// What follows a negator in names that are typed as one word.
const RUN_ONS: [&str; 22] = [
    "auth", "backup", "cache", "case", "check", "checks", "color", "commit", "confirm", "deps",
    "errors", "follow", "header", "headers", "hooks", "index", "log", "prompt", "ssl", "tests",
    "verify", "wait",
];

/// The word of `name` that makes it negative.
pub fn negation(name: &str) -> Option<String> {
    let words = split(name);
    let ungoverned = words.iter().take_while(|word| !GOVERNORS.contains(&word.as_str()));
    let found = ungoverned.enumerate().find(|&(index, word)| {
        let (is_last, next) =
            (index + 1 == words.len(), words.get(index + 1).map_or("", String::as_str));
        match word.as_str() {
            // `invoice_no`, `git_ignore`, `deny_list`
            "no" | "non" | "not" | "without" | "excluding" | "ignoring" | "skipping" => !is_last,
            "off" => {
                is_last
                    && index > 0
                    && !matches!(
                        &*words[index - 1],
                        "cut" | "day" | "hand" | "one" | "sign" | "time"
                    )
                    || index == 1 && words[0] == "turn"
            }
            "opt" => next == "out",
            "ignore" if index > 0 && is_last => false,
            "deny" | "ignore" | "skip" if next == "list" => false,
            "disabled" | "excluded" | "suppressed" | "omitted" | "disallowed" | "skipped"
            | "ignored" => is_last,
            word => {
                let runs_on = |negator: &&str| {
                    word.strip_prefix(negator).is_some_and(|rest| {
                        RUN_ONS.contains(&rest) || rest.len() > 3 && is_verb(rest) && !is_verb(word)
                    })
                };
                NEGATORS.contains(&word)
                    || index == 0
                        && !is_last
                        && word
                            .strip_suffix('s')
                            .is_some_and(|verb| verb.len() > 3 && NEGATORS.contains(&verb))
                    || NEGATORS.iter().any(runs_on)
            }
        }
    });
    found.map(|(_, word)| word.clone())
}
