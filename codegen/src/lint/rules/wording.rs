//! What a text says, for the rules that compare texts.

use crate::released::words::split;

const FILLERS: [&str; 12] =
    ["a", "all", "an", "for", "from", "in", "of", "the", "this", "to", "tool", "one"];

/// The words that carry meaning, in order, without their endings.
pub fn gist(text: &str) -> Vec<String> {
    let mut words = split(text);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    for word in &mut words {
        let ending = ["ies", "es", "s", "e", "y"]
            .iter()
            .find(|ending| word.len() > 3 && word.ends_with(**ending));
        word.truncate(word.len() - ending.map_or(0, |ending| ending.len()));
    }
    words
}
