//! Other people's text, made safe to show.

use crate::bytes::is_plain;
use std::borrow::Cow;
use std::fmt::Write;

/// Whether a character shows nothing itself, or changes how its neighbours show.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}

/// Spells out line breaks, escape sequences and invisible characters.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if is_plain(text) || !text.chars().any(is_invisible) {
        return text.into();
    }
    let mut line = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\n' => line.push_str("\\n"),
            '\r' => line.push_str("\\r"),
            '\t' => line.push_str("\\t"),
            c if is_invisible(c) => {
                // JSON's spelling, so that JSON passed through here stays JSON.
                for unit in c.encode_utf16(&mut [0; 2]) {
                    let _ = write!(line, "\\u{unit:04x}");
                }
            }
            c => line.push(c),
        }
    }
    line.into()
}

/// [`one_line`], cut to at most `chars` characters of the original.
pub fn excerpt(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", one_line(&text[..end])),
        None => one_line(text).into_owned(),
    }
}

/// Joins the lines of prose, and leaves one space between words.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Prose on [one line](one_line), whatever its layout was.
pub fn prose_line(text: &str) -> String {
    one_line(&unwrapped(text)).into_owned()
}

/// Two lower-case digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > 200 {
        return None;
    }
    let plain = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let name = plain(name);
    let scored = known.into_iter().filter_map(|candidate| {
        let other = plain(candidate);
        let distance = edit_distance(&name, &other);
        let shorter = name.len().min(other.len());
        let overlaps = shorter >= 3 && (name.contains(&other) || other.contains(&name));
        (overlaps || distance <= name.len().max(other.len()).div_ceil(3))
            .then_some((distance, candidate))
    });
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// How many characters must be added, removed, changed or swapped to turn one text into the other.
pub fn edit_distance(one: &str, other: &str) -> usize {
    strsim::damerau_levenshtein(one, other)
}

/// "a", "a or b", "a, b or c".
pub fn series<T: AsRef<str>>(items: &[T], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// "1 tool", "2 tools".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` as one word of a POSIX shell.
pub fn shell_word(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "/:@._-".contains(c)) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_spells_out_what_could_pose_as_structure() {
        assert_eq!(one_line("a\nb\u{1b}[2J\u{202e}é"), "a\\nb\\u001b[2J\\u202eé");
        assert_eq!(one_line("\u{e0041}"), "\\udb40\\udc41");
    }

    #[test]
    fn nearest_finds_slips_and_no_strangers() {
        let known = ["description", "top_n", "title"];
        assert_eq!(nearest("descripton", known), Some("description"));
        assert_eq!(nearest("topN", known), Some("top_n"));
        assert_eq!(nearest("zebra", known), None);
    }
}
