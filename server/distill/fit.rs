//! Renders one file within a number of tokens.

use super::{Format, MOST_MISSES, excerpt, markup, tokens};
use crate::index::terms::{Splitter, Term};
use std::ops::Range;

/// Code has about four bytes a token. These bounds only steer the packing, which is then counted.
const FEWEST_BYTES_A_TOKEN: usize = 2;
const MOST_BYTES_A_TOKEN: usize = 16;

pub struct Fitter<'a> {
    format: Format,
    clues: &'a [(Term, f32)],
    splitter: Splitter,
}

pub struct Fitted {
    pub rendered: String,
    pub tokens: usize,
    pub complete: bool,
}

impl<'a> Fitter<'a> {
    pub fn new(format: Format, clues: &'a [(Term, f32)]) -> Self {
        Self { format, clues, splitter: Splitter::default() }
    }

    /// The whole file if it fits in `room` tokens, or else its best parts.
    pub fn fit(&mut self, path: &str, text: &str, room: usize) -> Option<Fitted> {
        let render = |ranges: &[Range<usize>]| {
            let rendered = markup::file(self.format, path, &excerpt::parts(text, ranges));
            let complete = ranges.iter().map(Range::len).sum::<usize>() == text.len();
            Fitted { tokens: tokens::count(&rendered), rendered, complete }
        };
        if text.len() <= room * MOST_BYTES_A_TOKEN {
            let whole = render(std::slice::from_ref(&(0..text.len())));
            if whole.tokens <= room {
                return Some(whole);
            }
        }
        let heading = render(&[]).tokens;
        let mut left = room.checked_sub(heading)?;
        let longest = (left * FEWEST_BYTES_A_TOKEN).clamp(80, 1500);
        let (mut chosen, mut misses) = (Vec::new(), 0);
        for chunk in excerpt::best_chunks(text, longest, self.clues, &mut self.splitter) {
            let alone = excerpt::Part {
                first_line: text.len(),
                last_line: text.len(),
                text: &text[chunk.clone()],
            };
            let cost =
                tokens::count(&markup::file(self.format, path, &[alone])).saturating_sub(heading);
            match left.checked_sub(cost) {
                Some(rest) => {
                    left = rest;
                    chosen.push(chunk);
                }
                None if misses == MOST_MISSES => break,
                None => misses += 1,
            }
        }
        (1..=chosen.len())
            .rev()
            .map(|count| render(&chosen[..count]))
            .find(|fitted| fitted.tokens <= room)
    }
}
