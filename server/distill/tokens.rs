//! Counts tokens. The tokenizer is loaded by the first count.

use std::collections::HashSet;

pub const TOKENIZER: &str = "o200k_base";

/// Special tokens such as `<|endoftext|>` count as the text that they are.
pub fn count(text: &str) -> usize {
    // The splitter gives up on enormous runs of one kind of character; no token is under a byte.
    tiktoken_rs::o200k_base_singleton().count(text, &HashSet::new()).unwrap_or(text.len())
}
