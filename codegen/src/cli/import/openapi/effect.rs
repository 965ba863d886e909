//! What an operation may do, by its method and its words.

use super::operations::Operation;
use crate::lint::english::{announces_a_write, base_form};
use crate::released::words::split;
use toolcharter_common::manifest::Effect;

/// Verbs that only look.
const READS: &str = "browse check count describe download export fetch filter find get inspect list \
    lookup preview query read retrieve search show view";
/// Nouns that make a name a question.
const REPORTS: &str = "details history info log logs stats status";
/// Verbs of change that a name mostly uses as nouns.
const ALSO_NOUNS: &str = "archive award backup ban blacklist block book bookmark broadcast change \
    charge checkout clone comment commit copy credit debit deploy deposit dispatch duplicate email \
    empty favorite follow fork grant import invite issue label launch leave link lock manage mark \
    merge mount patch pin place post purchase push quarantine refund reply reserve scale schedule \
    seed share stage star stash store sync tag trade transfer transition trash trigger tweet \
    upgrade upload vote whitelist";
/// Changes that lint's verbs do not cover. The first two are also nouns or adjectives.
const MORE_WRITES: [&str; 5] = ["open", "exchange", "logout", "logoff", "signout"];
/// After one of these, a sentence's first word is a verb.
const DETERMINERS: &str = "a all an any its my one the this your";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn changes(verb: &str) -> bool {
    announces_a_write(verb) || MORE_WRITES.contains(&verb)
}

fn surely_changes(word: &str) -> bool {
    changes(word) && !among(ALSO_NOUNS, word) && !MORE_WRITES[..2].contains(&word)
}

/// The effect, and a note where a person should look at it. Nothing in a description promises that
/// a request only adds, so a change is taken for destructive.
pub fn of(operation: &Operation) -> (Effect, Option<&'static str>) {
    let words = Words::of(operation);
    match &*operation.method {
        "GET" if words.sound_like_a_write() => (
            Effect::Destructive,
            Some(
                "a GET that sounds like a write, so it asks first; if it only reads, write `effect: read`",
            ),
        ),
        "GET" | "HEAD" | "QUERY" => (Effect::Read, None),
        "OPTIONS" => (Effect::Write, None),
        "POST" if words.sound_like_a_search() => (
            Effect::Destructive,
            Some(
                "a POST that sounds like a read; if it changes nothing, write `effect: read`, and \
                 say why in `http.only_reads`",
            ),
        ),
        _ => (Effect::Destructive, None),
    }
}

struct Words {
    id: Vec<String>,
    /// Of the path's last segment, unless that is a variable.
    end_of_path: Vec<String>,
    /// The first word of the summary and of the description, as a verb, each with the word after it.
    openings: Vec<(String, String)>,
}

impl Words {
    fn of(operation: &Operation) -> Self {
        let opening = |text: String| {
            let mut words = text.split_whitespace().map(str::to_lowercase);
            let first = words.next()?.trim_matches(|c: char| !c.is_alphabetic()).to_owned();
            Some((base_form(&first).unwrap_or(first), words.next().unwrap_or_default()))
        };
        let path = operation.path.split(['?', '#']).next().unwrap_or("").trim_end_matches('/');
        let end = path
            .rsplit(['/', '}'])
            .next()
            .filter(|_| !path.rsplit('/').next().unwrap_or("").starts_with(':'));
        let texts = ["summary", "description"].into_iter().filter_map(|key| operation.text(key));
        Self {
            id: split(operation.id().unwrap_or("")),
            end_of_path: split(end.unwrap_or("")),
            openings: texts.filter_map(opening).collect(),
        }
    }

    fn sound_like_a_write(&self) -> bool {
        if self.openings.first().is_some_and(|(verb, _)| among(READS, verb)) {
            return false;
        }
        let asks = |words: &[String]| words.iter().any(|w| among(READS, w) || among(REPORTS, w));
        let orders = |words: &[String]| {
            words.first().is_some_and(|first| surely_changes(first))
                && !words.iter().any(|word| among(READS, word))
                || !asks(words) && words.iter().any(|word| surely_changes(word))
        };
        let says_so = |(verb, next): &(String, String)| {
            changes(verb) && among(DETERMINERS, next) || surely_changes(verb) && !asks(&self.id)
        };
        self.openings.iter().any(says_so)
            || orders(&self.id)
            || !asks(&self.id) && orders(&self.end_of_path)
    }

    fn sound_like_a_search(&self) -> bool {
        let opening = self.openings.first().map(|(verb, _)| verb);
        let mut words = opening.into_iter().chain(&self.id).chain(&self.end_of_path);
        let verb = words.find(|word| among(READS, word) || changes(word));
        verb.is_some_and(|verb| among(READS, verb))
            && !self.id.iter().any(|word| surely_changes(word))
    }
}
