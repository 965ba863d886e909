//! Enough English to judge a title, a description and the name of a boolean.

pub mod description;
pub mod lexicon;
pub mod polarity;
pub mod title;

use lexicon::is_verb;

pub const DETERMINERS: [&str; 20] = [
    "a", "an", "the", "all", "any", "each", "every", "one", "this", "these", "those", "your", "my",
    "its", "their", "some", "multiple", "several", "another", "both",
];

pub const PREPOSITIONS: [&str; 20] = [
    "of", "in", "on", "at", "for", "from", "to", "by", "with", "without", "into", "about",
    "across", "within", "between", "over", "under", "via", "per", "as",
];

/// Words that can stand before a verb without changing its mood.
pub fn is_adverb(word: &str) -> bool {
    const ADVERBS: [&str; 14] = [
        "also", "auto", "batch", "bulk", "deep", "first", "force", "fuzzy", "hard", "just", "mass",
        "only", "soft", "then",
    ];
    ADVERBS.contains(&word) || word.len() > 4 && word.ends_with("ly") && !is_verb(word)
}

/// The lowercase words of a phrase, without the marks around them.
pub fn words(phrase: &str) -> Vec<String> {
    let trimmed =
        phrase.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    trimmed
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().replace('’', "'"))
        .collect()
}

/// The phrase after a leading `[Beta]`, `(Beta)` or `Beta:`.
pub fn after_label(phrase: &str) -> Option<&str> {
    let phrase = phrase.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '[' && c != '(');
    let (label, rest) = match phrase.chars().next()? {
        '[' => phrase.split_once(']')?,
        '(' => phrase.split_once(')')?,
        _ => [": ", ":** ", " - ", " – ", " — ", " | "]
            .iter()
            .filter_map(|mark| phrase.split_once(mark))
            .min_by_key(|(label, _)| label.len())?,
    };
    // The callers recurse, and no real text has more labels than this.
    let is_label = label.split_whitespace().count() <= 4
        && rest.matches([':', '[', '(', '-', '–', '—', '|']).nth(100).is_none();
    is_label.then_some(rest.trim_start())
}

/// The rules know English only, and pass over text in another script.
pub fn is_latin(text: &str) -> bool {
    text.chars().find(|c| c.is_alphabetic()).is_none_or(|first| first < '\u{250}')
}

/// Splits at sentence ends, blank lines, list items, and lines that start anew.
pub fn sentences(text: &str) -> Vec<&str> {
    const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", " vs", " cf", "incl"];
    let mut all = Vec::new();
    let mut start = 0;
    for (index, byte) in text.bytes().enumerate() {
        let ends = match byte {
            b'.' | b'!' | b'?' => {
                text[index + 1..].starts_with(char::is_whitespace)
                    && !ABBREVIATIONS.iter().any(|short| text[..index].ends_with(short))
            }
            b'\n' => {
                !text[index + 1..].trim_start_matches([' ', '\t']).starts_with(char::is_lowercase)
            }
            _ => false,
        };
        if ends {
            all.push(text[start..=index].trim());
            start = index + 1;
        }
    }
    all.push(text[start..].trim());
    all.retain(|sentence| sentence.contains(char::is_alphabetic));
    all
}
