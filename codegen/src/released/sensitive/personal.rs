//! Email addresses, phone numbers, card numbers and home folders.

use super::{Hit, runs};
use toolcharter_common::bytes::ByteSet;

pub fn personal_data(text: &str) -> Vec<Hit> {
    static SIGNS: ByteSet = ByteSet::of(b"@/\\0123456789");
    let mut hits = Vec::new();
    if !SIGNS.meets(text) {
        return hits;
    }
    if text.contains('@') {
        let is_address_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"._%+-@".contains(&byte);
        hits.extend(
            runs(text, is_address_byte)
                .into_iter()
                .filter_map(|(start, run)| email(text, start, run)),
        );
    }
    if text.bytes().filter(u8::is_ascii_digit).nth(7).is_some() {
        let is_number_byte = |byte: u8| byte.is_ascii_digit() || b"+-(). ".contains(&byte);
        hits.extend(
            runs(text, is_number_byte)
                .into_iter()
                .filter_map(|(start, run)| number(text, start, run)),
        );
    }
    if text.contains(['/', '\\']) {
        let markers = ["/home/", "/Users/", ":\\Users\\", ":\\\\Users\\\\"];
        hits.extend(
            markers
                .iter()
                .flat_map(|marker| text.match_indices(marker))
                .filter_map(|at| home_folder(text, at)),
        );
    }
    hits
}

fn email(text: &str, start: usize, run: &str) -> Option<Hit> {
    const NOBODY: [&str; 16] = [
        "email",
        "example",
        "first.last",
        "firstname.lastname",
        "foo",
        "git",
        "me",
        "name",
        "no-reply",
        "noreply",
        "someone",
        "test",
        "user",
        "username",
        "you",
        "xxx",
    ];
    const NOWHERE: [&str; 9] = [
        "company",
        "domain",
        "email",
        "example",
        "host",
        "mycompany",
        "mydomain",
        "server",
        "test",
    ];
    const NO_DOMAIN: [&str; 14] = [
        "example",
        "internal",
        "invalid",
        "local",
        "localhost",
        "test",
        "tld",
        "gif",
        "jpg",
        "js",
        "json",
        "png",
        "service",
        "svg",
    ];
    let address = run.trim_end_matches(['.', '-']);
    let lower = address.to_lowercase();
    let (mailbox, domain) = lower.split_once('@')?;
    let labels: Vec<_> = domain.split('.').collect();
    let [.., name, top] = labels[..] else { return None };
    let is_address =
        !mailbox.is_empty() && top.len() >= 2 && top.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_placeholder = NOBODY.contains(&mailbox)
        || NOWHERE.contains(&name)
        || NO_DOMAIN.contains(&top)
        || labels.contains(&"example")
        || mailbox.starts_with("your")
        || name.starts_with("your");
    let before = text[..start].rsplit(char::is_whitespace).next().unwrap_or("");
    let is_url_account = before.split_once("://").is_some_and(|(_, rest)| !rest.contains('/'));
    (is_address && !is_placeholder && !is_url_account)
        .then_some(("an email address", start..start + address.len()))
}

fn number(text: &str, start: usize, run: &str) -> Option<Hit> {
    let trimmed = run.trim_start_matches([' ', '.', ')', '-']);
    let trimmed = trimmed
        .strip_prefix('(')
        .filter(|rest| {
            rest.starts_with('+') || !rest.trim_end_matches([')', '.', ' ']).contains(')')
        })
        .unwrap_or(trimmed);
    let start = start + run.len() - trimmed.len();
    let number = trimmed.trim_end_matches(|c: char| !c.is_ascii_digit());
    let end = start + number.len();
    let touches = |c: char| c.is_alphanumeric() || c == '_';
    if text[..start].trim_end_matches(['-', '.']).ends_with(touches)
        && !text[..start].ends_with(' ')
        || text[end..].trim_start_matches('-').starts_with(touches)
    {
        return None;
    }
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let groups: Vec<usize> =
        number.split(|c: char| !c.is_ascii_digit()).map(str::len).filter(|&n| n > 0).collect();
    let distinct = (b'0'..=b'9').filter(|digit| digits.as_bytes().contains(digit)).count();
    let national = digits.strip_prefix('1').unwrap_or(&digits);
    let is_fictional = national.starts_with("555") || national.get(3..8) == Some("55501");
    let kind = match groups[..] {
        _ if distinct <= 3 || digits.contains("1234567") => return None,
        _ if number.starts_with('+') => ((8..=15).contains(&digits.len())
            && !is_fictional
            && (groups.len() > 2 || !number.contains('.')))
        .then_some("a phone number")?,
        [3, 3, 4] | [1, 3, 3, 4] if !is_fictional => "a phone number",
        [3, 2, 4] if number.contains('-') => "a social security number",
        [15 | 16] | [4, 4, 4, 4] | [4, 6, 5]
            if digits.starts_with(['3', '4', '5', '6']) && passes_luhn(&digits) =>
        {
            "a card number"
        }
        _ => return None,
    };
    Some((kind, start..end))
}

fn passes_luhn(digits: &str) -> bool {
    let weighted = digits.bytes().rev().enumerate().map(|(index, digit)| {
        let value = u32::from(digit - b'0') << (index % 2);
        value / 10 + value % 10
    });
    weighted.sum::<u32>().is_multiple_of(10)
}

fn home_folder(text: &str, (at, marker): (usize, &str)) -> Option<Hit> {
    const NOBODY: [&str; 19] = [
        "admin",
        "app",
        "default",
        "example",
        "foo",
        "linuxbrew",
        "me",
        "myuser",
        "name",
        "node",
        "public",
        "runner",
        "shared",
        "someone",
        "ubuntu",
        "user",
        "username",
        "vscode",
        "you",
    ];
    let start = at + marker.len();
    let name = text[start..]
        .split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '-'))
        .next()?
        .trim_end_matches('.');
    let lower = name.to_lowercase();
    let is_within_a_path =
        marker.starts_with('/') && text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '}');
    let is_someone = name.starts_with(char::is_alphabetic)
        && !NOBODY.contains(&&*lower)
        && !lower.starts_with("your");
    (is_someone && !is_within_a_path)
        .then_some(("someone's home folder", start..start + name.len()))
}
