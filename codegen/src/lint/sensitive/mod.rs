//! Finds secrets and personal data in text, and keeps them out of what lint prints.

mod personal;
mod secrets;

pub use personal::personal_data;
pub use secrets::{is_placeholder, names_a_credential, secrets};

use crate::finding::{Finding, Span};
use crate::model::Spec;
use std::ops::Range;

/// What was found, as in "a GitHub token", and where.
pub type Hit = (&'static str, Range<usize>);

fn star_out(text: &mut String, range: Range<usize>) {
    if text.get(range.clone()).is_some() {
        text.replace_range(range.clone(), &"*".repeat(range.len()));
    }
}

/// `text` with a star for each byte of anything sensitive.
pub fn masked(text: &str) -> String {
    let mut masked = text.to_owned();
    secrets(text)
        .into_iter()
        .chain(personal_data(text))
        .for_each(|(_, range)| star_out(&mut masked, range));
    masked
}

/// The values that are secret by where they stand, or that span lines: no scan of one line finds them.
pub struct Hidden(Vec<Span>);

impl Hidden {
    pub fn of(spec: &Spec) -> Self {
        Self(super::rules::no_secrets::find(spec).into_iter().map(|found| found.span).collect())
    }

    /// Masks `line`, which starts at `offset` in `file`.
    pub fn mask(&self, file: u32, offset: usize, line: &str) -> String {
        let mut line = masked(line);
        // Where a line did not load, nothing tells a secret from other text but its look.
        let words = runs(&line, |byte| byte.is_ascii_alphanumeric());
        let random: Vec<_> = words
            .iter()
            .filter(|(_, word)| looks_random(word))
            .map(|(start, word)| *start..start + word.len())
            .collect();
        random.into_iter().for_each(|range| star_out(&mut line, range));
        for span in self.0.iter().filter(|span| span.file == file) {
            let within = |at: u32| (at as usize).saturating_sub(offset).min(line.len());
            let range = within(span.start)..within(span.end);
            star_out(&mut line, range);
        }
        line
    }
}

/// Whether letters and digits alternate more than they do in a name such as `oauth2Token`.
fn looks_random(word: &str) -> bool {
    let turns =
        word.as_bytes().windows(2).filter(|two| two[0].is_ascii_digit() != two[1].is_ascii_digit());
    word.len() >= 8 && turns.count() >= 4
}

/// Takes the values that are secret by where they stand out of the findings that quote them.
pub fn scrub(spec: &Spec, findings: &mut [Finding]) {
    if !findings.iter().any(|finding| finding.rule == super::rules::no_secrets::RULE.id) {
        return;
    }
    for found in super::rules::no_secrets::find(spec).iter().filter(|found| found.text.len() >= 4) {
        for finding in findings.iter_mut() {
            for text in [&mut finding.message, &mut finding.help] {
                *text = text.replace(&found.text, "****");
            }
        }
    }
}

/// The longest runs of bytes that `keep` allows. It must allow no byte of a multi-byte character.
fn runs(text: &str, keep: fn(u8) -> bool) -> Vec<(usize, &str)> {
    let (bytes, mut all, mut start) = (text.as_bytes(), Vec::new(), 0);
    for index in 0..=bytes.len() {
        if index == bytes.len() || !keep(bytes[index]) {
            // Nothing shorter is sensitive.
            if index - start >= 5 {
                all.push((start, &text[start..index]));
            }
            start = index + 1;
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "k3Jq9ZxT7mWp2RvB8nLc4HdY6sFg1AeU5oXi";

    #[test]
    fn secrets_are_found_and_masked() {
        let texts = [
            format!("token ghp_{RANDOM}."),
            format!("(sk-ant-api03-{RANDOM})"),
            format!("KEY=sk_{}_{RANDOM}", "live"),
            format!("xox{}-1234-{RANDOM}", "b"),
            format!("AK{}", "IAQ3EGRT5WZ7MNB2KD"),
            format!("Authorization: Bearer {RANDOM}"),
            format!("eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
            format!("-----BEGIN RSA {} KEY-----\n{RANDOM}", "PRIVATE"),
            format!("postgres://admin:{}@db.internal/app", &RANDOM[..9]),
            format!("https://api.test/v1?page=2&api_key={RANDOM}"),
            format!("https://hooks.slack.com/services/T0001/B0002/{RANDOM}"),
            format!("\"client_secret\": \"{RANDOM}\""),
        ];
        for text in texts {
            assert!(!secrets(&text).is_empty(), "{text}");
            assert!(
                !masked(&text).contains(&RANDOM[..9]) && !masked(&text).contains("5WZ7"),
                "{}",
                masked(&text)
            );
        }
    }

    #[test]
    fn personal_data_is_found() {
        let card = format!("4539 1488 {} 6467", "0343");
        let texts = [
            "Mail k.osei@mailbox.org.",
            "+49 30 9018 2043",
            "(415) 867-2310",
            "call 212-736-5000",
            &card,
            "/home/kosei/notes",
            "C:\\Users\\kosei\\Desktop",
            "file:///Users/kosei/a",
            "536-22-8741",
        ];
        for text in texts {
            assert!(!personal_data(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn placeholders_and_lookalikes_are_left_alone() {
        let texts = [
            "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "sk-your-api-key-goes-here-1234",
            "AKIAIOSFODNN7EXAMPLE",
            "token: a1111111111111111112",
            "Bearer <token>",
            "Bearer {{ settings.api_key }}",
            "Bearer authentication-scheme",
            "password: the user's password",
            "postgres://user:password@localhost/db",
            "https://user:${TOKEN}@host/x",
            "api_key=YOUR_API_KEY",
            "sk-learn-model-selection-and-tuning",
            "page_token=CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA",
            "http://localhost:8080/@me",
            "user@example.com",
            "a@b.test",
            "git@github.com:a/b.git",
            "react@18.2.0",
            "icon@2x.png",
            "you@yourcompany.com",
            "+1 555 123 4567",
            "+1-202-555-0143",
            "+1234567890",
            "4242 4242 4242 4242",
            "2026-07-28T10:00:00+01:00",
            "1700000000000",
            "550e8400-e29b-41d4-a716-446655440000",
            "/home/user/project",
            "/Users/{id}",
            "123-45-6789",
            "https://site.test/home/index",
            "192.168.100.200",
            "9007199254740991",
        ];
        for text in texts {
            assert_eq!(masked(text), text);
        }
    }
}
