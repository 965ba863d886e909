//! Finds secrets and personal data, by their look and by where they stand in a spec.

mod personal;
mod places;
mod secrets;

pub use personal::personal_data;
pub use places::{is_literal_credential, is_structure};
pub use secrets::{names_a_credential, secrets};

use std::ops::Range;

/// What was found, as in "a GitHub token", and where.
pub type Hit = (&'static str, Range<usize>);

/// The longest runs of bytes that `keep` allows. It must allow no byte of a multi-byte character.
pub fn runs(text: &str, keep: fn(u8) -> bool) -> Vec<(usize, &str)> {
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
