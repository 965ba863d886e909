//! Reads server-sent events.

use super::{LARGEST_MESSAGE, read_line, too_large};
use std::io::{self, BufRead};

#[derive(Debug, Default, PartialEq)]
pub struct Event {
    /// Empty where the server gives none.
    pub name: String,
    pub data: String,
}

/// The next event that has data, or `None` at the end of the stream.
pub fn next(stream: &mut impl BufRead) -> io::Result<Option<Event>> {
    let mut event = Event::default();
    while let Some(line) = read_line(stream)? {
        let (field, value) = line.split_once(':').unwrap_or((&line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "event" => event.name = value.into(),
            "data" if event.data.len() + value.len() > LARGEST_MESSAGE => return Err(too_large()),
            "data" if event.data.is_empty() => event.data = value.into(),
            "data" => event.data.extend(["\n", value]),
            _ if !line.is_empty() => {}
            _ if event.data.is_empty() => event.name.clear(),
            _ => break,
        }
    }
    Ok(Some(event).filter(|event| !event.data.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_empty_events_are_skipped_and_lines_joined() {
        let text =
            ": hi\r\nevent: a\r\nid: 1\r\ndata:\r\n\r\ndata: {\ndata:1}\n\nevent: b\ndata: x";
        let mut stream = text.as_bytes();
        let events: Vec<_> = std::iter::from_fn(|| next(&mut stream).unwrap()).collect();
        let event = |name: &str, data: &str| Event { name: name.into(), data: data.into() };
        assert_eq!(events, [event("", "{\n1}"), event("b", "x")]);
    }
}
