//! Tokens, keys and credentials.

use super::{Hit, runs};
use crate::released::words::split;
use toolcharter_common::bytes::{ByteSet, longest_plain_word};

/// A provider's prefix, the least that follows it, and what it is.
const PREFIXES: [(&str, usize, &str); 38] = [
    ("ghp_", 20, "a GitHub token"),
    ("gho_", 20, "a GitHub token"),
    ("ghu_", 20, "a GitHub token"),
    ("ghs_", 20, "a GitHub token"),
    ("ghr_", 20, "a GitHub token"),
    ("github_pat_", 20, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("sk-", 20, "an API key"),
    ("sk_live_", 10, "a Stripe key"),
    ("sk_test_", 10, "a Stripe key"),
    ("rk_live_", 10, "a Stripe key"),
    ("whsec_", 20, "a webhook secret"),
    ("xoxb-", 10, "a Slack token"),
    ("xoxp-", 10, "a Slack token"),
    ("xoxa-", 10, "a Slack token"),
    ("xoxs-", 10, "a Slack token"),
    ("xapp-", 10, "a Slack token"),
    ("AKIA", 16, "an AWS key"),
    ("ASIA", 16, "an AWS key"),
    ("AIza", 30, "a Google key"),
    ("ya29.", 20, "a Google token"),
    ("GOCSPX-", 20, "a Google secret"),
    ("npm_", 30, "an npm token"),
    ("pypi-", 40, "a PyPI token"),
    ("hf_", 30, "a Hugging Face token"),
    ("SG.", 40, "a SendGrid key"),
    ("dop_v1_", 40, "a DigitalOcean token"),
    ("shpat_", 30, "a Shopify token"),
    ("lin_api_", 30, "a Linear key"),
    ("ntn_", 30, "a Notion token"),
    ("gsk_", 30, "an API key"),
    ("xai-", 30, "an API key"),
    ("glsa_", 30, "a Grafana token"),
    ("sq0atp-", 20, "a Square token"),
    ("hvs.", 20, "a Vault token"),
    ("ATATT", 30, "an Atlassian token"),
    ("dckr_pat_", 20, "a Docker token"),
    ("AGE-SECRET-KEY-", 40, "a private key"),
];

const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn secrets(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    // Most prose has no word long enough to be a secret, and no way to assign one.
    static JOINERS: ByteSet = ByteSet::of(b"=:-");
    if !JOINERS.meets(text) && longest_plain_word(text).is_some_and(|length| length < 16) {
        return hits;
    }
    for (start, run) in runs(text, is_token_byte) {
        let (run, after) = (run.trim_end_matches('.'), start + run.len());
        hits.extend(provider(run).map(|kind| (kind, start..start + run.len())));
        hits.extend(announced(run, text, after));
    }
    hits.extend(private_key(text));
    hits.extend(text.match_indices("://").filter_map(|(at, _)| in_url(text, at + 3)));
    hits
}

fn provider(token: &str) -> Option<&'static str> {
    if token.len() < 15 || is_placeholder(token) {
        return None;
    }
    if token.starts_with("eyJ")
        && token.contains(".eyJ")
        && token.split('.').nth(2).is_some_and(|part| part.len() >= 8)
    {
        return Some("a JSON Web Token");
    }
    let is_one = |(prefix, least, _): &&(&str, usize, &str)| {
        let is_prose = |tail: &str| {
            tail.contains(['-', '_'])
                && !tail.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                || prefix.ends_with('A')
                    && !tail.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
        };
        token.strip_prefix(prefix).is_some_and(|tail| tail.len() >= *least && !is_prose(tail))
    };
    PREFIXES.iter().find(is_one).map(|(_, _, kind)| *kind)
}

/// The value after `Bearer`, or after `password=`.
fn announced(name: &str, text: &str, after: usize) -> Option<Hit> {
    let rest = text[after..].trim_start_matches(['"', '\'', ' ']);
    let (value, least) = match rest.strip_prefix(['=', ':']) {
        Some(value) if names_a_credential(name) => (value.trim_start_matches(['"', '\'', ' ']), 8),
        None if matches!(name, "Bearer" | "bearer" | "Basic" | "token") => (rest, 16),
        _ => return None,
    };
    let start = text.len() - value.len();
    let value = value
        .split(|c: char| c.is_whitespace() || "\"'`,;&)".contains(c))
        .next()?
        .trim_end_matches('.');
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let looks_random =
        has(u8::is_ascii_alphabetic) && (has(u8::is_ascii_digit) || value.ends_with('='));
    (value.len() >= least && looks_random && !is_placeholder(value) && !value.contains("://"))
        .then_some(("a credential", start..start + value.len()))
}

fn private_key(text: &str) -> Option<Hit> {
    let body = text.find("PRIVATE KEY").filter(|&at| text[..at].contains("-----BEGIN"))?;
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let has_body = runs(&text[body..], is_base64)
        .iter()
        .any(|(_, run)| run.len() >= 16 && !is_placeholder(run));
    has_body.then_some(("a private key", body..text.len()))
}

fn in_url(text: &str, start: usize) -> Option<Hit> {
    let url = text[start..].split(|c: char| c.is_whitespace() || "\"'`".contains(c)).next()?;
    if let Some(path) = WEBHOOKS.iter().find_map(|hook| url.strip_prefix(hook)) {
        return (path.len() >= 24 && !is_placeholder(path))
            .then_some(("a webhook's secret address", start..start + url.len()));
    }
    let (account, _) = url.split(['/', '?']).next()?.rsplit_once('@')?;
    let (user, password) = account.split_once(':')?;
    (!is_placeholder(password))
        .then_some(("a password in a URL", start + user.len() + 1..start + account.len()))
}

/// Whether a value is plainly there to be replaced.
pub fn is_placeholder(value: &str) -> bool {
    const MARKS: [&str; 18] = [
        "xxxx",
        "****",
        "00000000",
        "...",
        "…",
        "<",
        "{",
        "$",
        "[",
        "example",
        "your",
        "placeholder",
        "changeme",
        "change-me",
        "dummy",
        "redacted",
        "replace",
        "_here",
    ];
    const WORDS: [&str; 17] = [
        "", "api", "key", "my", "pass", "passwd", "password", "pw", "pwd", "secret", "test",
        "token", "xxx", "fake", "sample", "abc123", "123",
    ];
    let lower = value.to_lowercase();
    let mark =
        |mark: &&str| if *mark == "$" { lower.starts_with('$') } else { lower.contains(mark) };
    let is_filler = |run: &[u8]| run.iter().all(|byte| *byte == run[0]);
    MARKS.iter().any(mark)
        || lower.as_bytes().windows(12).any(is_filler)
        || split(value).iter().all(|word| WORDS.contains(&word.strip_prefix("my").unwrap_or(word)))
}

/// Whether a field or header of this name holds a credential.
pub fn names_a_credential(name: &str) -> bool {
    let words = split(name);
    let mut from_last =
        words.iter().rev().map(String::as_str).skip_while(|word| matches!(*word, "value" | "hash"));
    match (from_last.next().unwrap_or(""), from_last.next().unwrap_or("")) {
        (
            "password" | "passwd" | "passphrase" | "secret" | "apikey" | "authorization"
            | "credentials" | "credential",
            before,
        ) => !matches!(before, "has" | "is" | "requires" | "needs"),
        ("key", before) => matches!(
            before,
            "api"
                | "secret"
                | "private"
                | "access"
                | "signing"
                | "encryption"
                | "account"
                | "license"
        ),
        ("token", before) => !matches!(
            before,
            "page"
                | "next"
                | "continuation"
                | "pagination"
                | "cursor"
                | "sync"
                | "progress"
                | "resume"
                | "max"
                | "per"
                | "idempotency"
                | "start"
                | "end"
                | "stop"
                | "from"
                | "to"
                | "base"
                | "quote"
                | "cancellation"
                | "previous"
        ),
        _ => false,
    }
}
