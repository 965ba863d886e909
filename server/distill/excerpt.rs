//! Chooses the parts of a file that matter most.

use crate::index::definitions::defined_by;
use crate::index::terms::{Splitter, Term};
use serde::Serialize;
use std::ops::Range;

/// A chunk shorter than this runs on into the next definition.
const SHORTEST_CHUNK: usize = 120;

#[derive(Serialize)]
pub struct Part<'a> {
    pub first_line: usize,
    pub last_line: usize,
    pub text: &'a str,
}

/// The text of byte ranges, in the file's order, with those that touch joined.
pub fn parts<'a>(text: &'a str, ranges: &[Range<usize>]) -> Vec<Part<'a>> {
    let mut ranges = ranges.to_vec();
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, joined| {
        (joined.end == next.start).then(|| joined.end = next.end).is_some()
    });
    let (mut first_line, mut counted) = (1, 0);
    let part = |range: Range<usize>| {
        first_line += text[counted..range.start].matches('\n').count();
        counted = range.start;
        let text = &text[range];
        Part { first_line, last_line: first_line + text.lines().count().saturating_sub(1), text }
    };
    ranges.into_iter().map(part).collect()
}

/// The chunks that match the clues, best first; or all in order, where none does.
pub fn best_chunks(
    text: &str,
    longest: usize,
    clues: &[(Term, f32)],
    splitter: &mut Splitter,
) -> Vec<Range<usize>> {
    let mut relevance = |text: &str| -> f32 {
        let terms = splitter.set(text);
        clues
            .iter()
            .filter(|(term, _)| terms.binary_search(term).is_ok())
            .map(|(_, weight)| weight)
            .sum()
    };
    let mut scored = Vec::new();
    for range in chunks(text, longest) {
        let chunk = &text[range.clone()];
        let defined: Vec<_> = chunk.lines().filter_map(defined_by).collect();
        scored.push((relevance(chunk) + relevance(&defined.join(" ")), range));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let has_match = scored.first().is_some_and(|(score, _)| *score > 0.0);
    scored
        .into_iter()
        .filter(|(score, _)| *score > 0.0 || !has_match)
        .map(|(_, range)| range)
        .collect()
}

/// Cuts before definitions, with the comments above them, and wherever a chunk would grow longer
/// than `longest` bytes.
fn chunks(text: &str, longest: usize) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let (mut start, mut end, mut after_code) = (0, 0, 0);
    for line in text.split_inclusive('\n') {
        if defined_by(line).is_some() && after_code >= start + SHORTEST_CHUNK {
            chunks.push(start..after_code);
            start = after_code;
        }
        if end > start && end + line.len() - start > longest {
            chunks.push(start..end);
            start = end;
        }
        end += line.len();
        while end - start > longest {
            let cut = (start + longest..end).find(|&at| text.is_char_boundary(at)).unwrap_or(end);
            chunks.push(start..cut);
            start = cut;
        }
        if !line.trim_start().starts_with(['/', '#', '*', '@']) {
            after_code = end;
        }
    }
    chunks.extend((start < end).then_some(start..end));
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_cover_any_text_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["fn a() {\n", "// note\n", "é語", "\n", "\r\n", "    let x = 1;", "}\n"];
        for _ in 0..200 {
            let text: String =
                (0..random.usize(1..200)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let whole = parts(&text, &chunks(&text, random.usize(1..400)));
            assert_eq!(whole.len(), 1);
            assert_eq!((whole[0].text, whole[0].last_line), (&*text, text.lines().count()));
        }
    }
}
