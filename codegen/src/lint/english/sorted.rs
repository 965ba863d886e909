//! Finds a word's line in a sorted file as it stands, so that a build parses no lexicon.

use std::cmp::Ordering;

/// What follows `word` on the line that it opens. The file's comments sort before its words.
pub fn entry<'a>(mut lines: &'a str, word: &str) -> Option<&'a str> {
    while !lines.is_empty() {
        let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |newline| newline + 1);
        let (line, after) = lines[start..].split_once('\n').unwrap_or((&lines[start..], ""));
        let (listed, entry) = line.trim_end().split_once(' ').unwrap_or((line, ""));
        lines = match word.cmp(listed) {
            Ordering::Less => &lines[..start],
            Ordering::Equal => return Some(entry),
            Ordering::Greater => after,
        };
    }
    None
}
