//! Finds secrets in text that is about to leave the server, and replaces them.
//!
//! An API may repeat a key in any answer, and seldom as it was sent. So a secret is also found in
//! Base64 and in hex, and with any of its punctuation escaped for a URL, for JSON or for HTML.

mod escapes;
mod urls;

pub use urls::without_passwords;

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;
use std::borrow::Cow;
use toolcharter_common::text::hex;

const REDACTED: &str = "[redacted]";

/// Below this length, text matches by chance too often to be searched for everywhere.
const DISTINCT_LENGTH: usize = 8;
/// A shorter secret would match all over any result. It is still taken out of an API's errors.
const SHORTEST_IN_RESULTS: usize = 4;
/// Letters alone may be an ordinary word, such as `password`, up to this length.
const LONGEST_WORD: usize = 15;

#[derive(Clone, Default)]
pub struct Redactor {
    /// Longest first, so that a secret that holds another is replaced whole.
    needles: Vec<Needle>,
}

/// One form of one secret.
#[derive(Clone)]
struct Needle {
    text: String,
    /// Its longest run of letters and digits. Encoders leave those alone, so text without this
    /// run needs no closer look.
    anchor: String,
    /// It could be an ordinary word or number, so only a whole word in a text counts as a match.
    could_be_a_word: bool,
}

/// Which needles a search uses.
#[derive(Clone, Copy, PartialEq)]
enum Search {
    All,
    /// For an object's keys, numbers and binary data, which a chance match would break.
    SkipWords,
}

impl Redactor {
    /// This redactor, with further secrets to find.
    pub fn with(mut self, secrets: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for secret in secrets {
            self.needles.extend(needles_for(secret.as_ref().trim()));
        }
        self.needles.sort_by(|a, b| b.text.len().cmp(&a.text.len()).then(a.text.cmp(&b.text)));
        self.needles.dedup_by(|a, b| a.text == b.text);
        self
    }

    /// Like [`Self::with`], for a redactor that whole results pass.
    pub fn for_results<'s>(self, secrets: impl IntoIterator<Item = &'s String>) -> Self {
        self.with(secrets.into_iter().filter(|secret| secret.len() >= SHORTEST_IN_RESULTS))
    }

    /// A quick look. Where it says no, `text` holds no secret, even if it is JSON yet to be parsed.
    pub fn may_find(&self, text: &str) -> bool {
        self.needles.iter().any(|needle| text.contains(&needle.anchor))
    }

    pub fn redact(&self, text: &mut String) {
        if let Cow::Owned(redacted) = self.redacted(text) {
            *text = redacted;
        }
    }

    pub fn redacted<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.replace(text, Search::All)
    }

    /// Redacts strings, keys and numbers. Returns whether anything changed.
    pub fn redact_json(&self, value: &mut Value) -> bool {
        let mut has_changed = false;
        let replacement = match value {
            _ if self.needles.is_empty() => None,
            Value::Null | Value::Bool(_) => None,
            Value::String(text) => changed(self.replace(text, Search::All)),
            Value::Number(number) => changed(self.replace(&number.to_string(), Search::SkipWords)),
            Value::Array(items) => {
                for item in items {
                    has_changed |= self.redact_json(item);
                }
                None
            }
            Value::Object(members) => {
                let mut renamed = Vec::new();
                members.retain(|key, member| {
                    has_changed |= self.redact_json(member);
                    let Some(key) = changed(self.replace(key, Search::SkipWords)) else {
                        return true;
                    };
                    renamed.push((key, member.take()));
                    false
                });
                has_changed |= !renamed.is_empty();
                members.extend(renamed);
                None
            }
        };
        if let Some(text) = replacement {
            *value = text.into();
            has_changed = true;
        }
        has_changed
    }

    pub fn finds_in_json_text(&self, json: &str) -> bool {
        changed(self.replace(json, Search::All)).is_some()
    }

    /// Whether binary data, given in Base64, holds a secret.
    pub fn finds_in_base64(&self, base64: &str) -> bool {
        if self.needles.is_empty() {
            return false;
        }
        let bytes = BASE64_STANDARD_NO_PAD.decode(base64.trim_end_matches('=')).unwrap_or_default();
        changed(self.replace(&String::from_utf8_lossy(&bytes), Search::SkipWords)).is_some()
    }

    fn replace<'a>(&self, text: &'a str, search: Search) -> Cow<'a, str> {
        let is_wanted = |needle: &&Needle| search == Search::All || !needle.could_be_a_word;
        let candidates: Vec<&Needle> = self
            .needles
            .iter()
            .filter(is_wanted)
            .filter(|needle| text.contains(&needle.anchor))
            .collect();
        if candidates.is_empty() {
            return text.into();
        }
        let mut redacted = String::new();
        let mut copied_up_to = 0;
        for (start, _) in text.char_indices() {
            if start < copied_up_to {
                continue;
            }
            if let Some(end) = candidates.iter().find_map(|needle| needle.match_at(text, start)) {
                redacted.push_str(&text[copied_up_to..start]);
                redacted.push_str(REDACTED);
                copied_up_to = end;
            }
        }
        if redacted.is_empty() { text.into() } else { (redacted + &text[copied_up_to..]).into() }
    }
}

fn changed(text: Cow<str>) -> Option<String> {
    match text {
        Cow::Owned(text) => Some(text),
        Cow::Borrowed(_) => None,
    }
}

impl Needle {
    fn new(text: String) -> Self {
        let runs = text.split(|c: char| !c.is_ascii_alphanumeric());
        let anchor = runs.max_by_key(|run| run.len()).unwrap_or_default().to_owned();
        let is_word = text.len() <= LONGEST_WORD
            && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        Self { could_be_a_word: text.len() < DISTINCT_LENGTH || is_word, text, anchor }
    }

    /// Where a match that begins at `start` ends.
    fn match_at(&self, text: &str, start: usize) -> Option<usize> {
        let end = start + escapes::length_of_spelling(&self.text, &text[start..])?;
        let is_in_a_word = || {
            let joined_before = text[..start].ends_with(char::is_alphanumeric)
                && !escapes::ends_with_an_escape(&text[..start]);
            joined_before || text[end..].starts_with(char::is_alphanumeric)
        };
        if self.could_be_a_word && is_in_a_word() { None } else { Some(end) }
    }
}

fn needles_for(secret: &str) -> Vec<Needle> {
    if secret.is_empty() {
        return Vec::new();
    }
    let in_hex = hex(secret.as_bytes());
    // Padding is often dropped from a key that is Base64 itself.
    let unpadded = secret.trim_end_matches('=').to_owned();
    let mut forms = vec![unpadded, in_hex.to_uppercase(), in_hex];
    // A secret is often encoded behind other text, as in `Basic`, at any of three offsets. The
    // characters at both ends depend on that text, and are left out.
    for offset in 0..3_usize {
        let shifted = [&[0; 2][..offset], secret.as_bytes()].concat();
        let own_characters = (offset * 8).div_ceil(6)..shifted.len() * 8 / 6;
        for alphabet in [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD] {
            forms.push(alphabet.encode(&shifted)[own_characters.clone()].to_owned());
        }
    }
    forms.retain(|form| form.len() >= DISTINCT_LENGTH);
    forms.push(secret.to_owned());
    forms.into_iter().map(Needle::new).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use base64::prelude::BASE64_STANDARD;
    use serde_json::json;
    use toolcharter_common::uri_template::encode;

    const KEY: &str = "dXNlcjpw/YXNz+d29yZA==";

    fn redacted(secret: &str, text: &str) -> String {
        Redactor::default().with([secret]).redacted(text).into_owned()
    }

    #[test]
    fn a_secret_is_found_in_each_common_spelling() {
        let spellings = [
            KEY,
            "dXNlcjpw/YXNz+d29yZA",
            "dXNlcjpw%2FYXNz%2Bd29yZA%3D%3D",
            "dXNlcjpw/YXNz%2bd29yZA%3d%3d",
            "dXNlcjpw%252FYXNz%252Bd29yZA%253D%253D",
            "dXNlcjpw/YXNz d29yZA==",
            r"dXNlcjpw\/YXNz+d29yZA==",
            r"dXNlcjpw\\\/YXNz\\u002Bd29yZA\u003d\u003d",
            "dXNlcjpw&#x2F;YXNz&#43;d29yZA&equals;&#061;",
            &hex(KEY.as_bytes()),
        ];
        for spelling in spellings {
            assert_eq!(redacted(KEY, &format!("é{spelling}x")), "é[redacted]x", "{spelling}");
        }
    }

    #[test]
    fn a_secret_is_found_in_base64_behind_any_user_name() {
        for user in ["", "a:", "ab:", "abc:"] {
            let header = BASE64_STANDARD.encode(format!("{user}{KEY}"));
            let left = redacted(KEY, &header).replace(REDACTED, "");
            assert!(left.len() <= user.len() * 2 + 3, "{left}");
        }
    }

    #[test]
    fn any_secret_is_found_as_libraries_encode_it() {
        let alphabet: Vec<char> = "aZ09 %\\&\"'<>/+=#;u\né😀".chars().collect();
        let mut random = fastrand::Rng::with_seed(12);
        for _ in 0..500 {
            let middle: String = (0..10).map(|_| *random.choice(&alphabet).unwrap()).collect();
            let secret = format!("k{middle}y");
            let in_json = |text: &str| json!(text).to_string();
            for text in [encode(&secret), encode(&encode(&secret)), in_json(&in_json(&secret))] {
                let left = redacted(&secret, &text);
                assert_eq!(left.trim_matches(['"', '\\']), REDACTED, "{secret:?} in {text}");
            }
        }
    }

    #[test]
    fn a_secret_that_could_be_a_word_breaks_no_other_word_and_no_key() {
        assert_eq!(redacted("test", "latest tests: test"), "latest tests: [redacted]");
        assert_eq!(redacted("test", r"key%3Dtest a\ntest"), r"key%3D[redacted] a\n[redacted]");
        assert_eq!(redacted("hunter2", "key%253Dhunter2"), "key%253D[redacted]");
        let mut value = json!({ "password": "a password" });
        assert!(Redactor::default().with(["password"]).redact_json(&mut value));
        assert_eq!(value, json!({ "password": "a [redacted]" }));
    }

    #[test]
    fn keys_numbers_and_binary_data_are_searched() {
        let redactor = Redactor::default().with([KEY, "8005551234"]);
        let mut value = json!([{ KEY: 8005551234_u64 }, 7]);
        assert!(redactor.redact_json(&mut value));
        assert_eq!(value, json!([{ REDACTED: REDACTED }, 7]));
        assert!(!redactor.redact_json(&mut value));
        let binary = |text: &str| BASE64_STANDARD.encode([b"\xff", text.as_bytes()].concat());
        assert!(redactor.finds_in_base64(&binary(&encode(KEY))));
        assert!(!redactor.finds_in_base64(&binary("nothing")));
    }
}
