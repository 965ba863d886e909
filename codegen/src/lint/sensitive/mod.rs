//! Finds secrets and personal data in text, and keeps them out of what lint prints.
//!
//! The detectors are still the released ones. To improve one, write a function of the same name
//! here in place of its re-export.

mod keys;

pub use crate::released::sensitive::{names_a_credential, personal_data, secrets};
pub use keys::is_a_key_that_grants_access;

use crate::finding::{Finding, Span};
use crate::model::Spec;
use crate::released::sensitive::runs;
use std::ops::Range;

fn star_out(text: &mut String, range: Range<usize>) {
    if text.get(range.clone()).is_some() {
        text.replace_range(range.clone(), &"*".repeat(range.len()));
    }
}

/// `text` with a star for each byte of anything sensitive.
pub fn masked(text: &str) -> String {
    let mut masked = text.to_owned();
    for (_, range) in secrets(text).into_iter().chain(personal_data(text)) {
        star_out(&mut masked, range);
    }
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
        for range in random {
            star_out(&mut line, range);
        }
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

#[cfg(test)]
mod tests;
