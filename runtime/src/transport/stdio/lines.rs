//! Splits a stream into lines, holding no more of one than the limit.

use std::io::{BufRead, BufReader, ErrorKind, Read};

const BUFFER_BYTES: usize = 64 * 1024;
/// How much of each end of an oversized line is kept, to find its id in.
const END_BYTES: usize = 256;

pub struct Lines<R> {
    input: BufReader<R>,
}

#[derive(Debug, PartialEq)]
pub enum Line {
    Whole,
    /// Only its start was kept, and here is its end.
    TooLong(Vec<u8>),
    End,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::with_capacity(BUFFER_BYTES, input) }
    }

    /// Reads the next line into `line`. `before_blocking` runs before each read from the stream, and
    /// `limit` after it, since the limit may have changed meanwhile.
    pub fn next(
        &mut self,
        line: &mut Vec<u8>,
        limit: impl Fn() -> usize,
        before_blocking: impl Fn(),
    ) -> Line {
        line.clear();
        line.shrink_to(BUFFER_BYTES);
        let mut tail: Option<Vec<u8>> = None;
        loop {
            if self.input.buffer().is_empty() {
                before_blocking();
            }
            let mut available = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) | Err(_) if line.is_empty() => return Line::End,
                Ok([]) | Err(_) => break,
                Ok(available) => available,
            };
            let kept = tail.as_mut().unwrap_or(line);
            let taken = available.read_until(b'\n', kept).unwrap_or(0);
            self.input.consume(taken);
            let is_complete = kept.pop_if(|byte| *byte == b'\n').is_some();
            if let Some(tail) = &mut tail {
                tail.drain(..tail.len().saturating_sub(END_BYTES));
            } else if line.len() > limit() + usize::from(line.ends_with(b"\r")) {
                tail = Some(line[line.len().saturating_sub(END_BYTES)..].into());
                line.truncate(END_BYTES);
                line.shrink_to(BUFFER_BYTES);
            }
            if is_complete {
                break;
            }
        }
        tail.map_or(Line::Whole, Line::TooLong)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_oversized_line_is_skipped_whole_and_the_last_needs_no_newline() {
        let text = format!("one\r\n<{}>\ntwo", "x".repeat(200_000));
        let (mut lines, mut line) = (Lines::new(text.as_bytes()), Vec::new());
        assert_eq!((lines.next(&mut line, || 3, || ()), &line[..]), (Line::Whole, &b"one\r"[..]));
        let Line::TooLong(tail) = lines.next(&mut line, || 3, || ()) else {
            panic!("it was taken")
        };
        assert!(line.starts_with(b"<x") && tail.ends_with(b"x>"));
        assert_eq!((lines.next(&mut line, || 3, || ()), &line[..]), (Line::Whole, &b"two"[..]));
        assert_eq!(lines.next(&mut line, || 3, || ()), Line::End);
    }
}
