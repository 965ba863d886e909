//! Holds a read's result to `result_tokens`, and says what that left out.

use crate::call::{Block, Content};
use crate::exact_json::ExactJson;
use serde_json::Value;
use toolcharter_common::limits::BYTES_A_TOKEN;
use toolcharter_common::text::excerpt;

/// Each cut takes the longest thing that is left. What these do not mend stays too long.
const MOST_CUTS: usize = 16;
/// An object with more fields than this is a table, and can be cut like a list.
const MOST_FIELDS_OF_A_RECORD: usize = 100;
const SHORTEST_CUT_TEXT: usize = 200;
/// Room for the words on what was left out, and for a cursor.
const ROOM_FOR_REMARKS: usize = 600;

/// The limit `result_tokens`.
#[derive(Clone, Copy)]
pub struct TokenLimit(pub usize);

/// What a result's cursor does for the things that were left out.
pub enum Rest {
    /// It has none.
    Unreachable,
    Skipped,
    PartlyAtCursor,
    AtCursor,
}

/// What was taken off the end of one list, table or text.
pub struct Cut {
    pub path: Vec<Step>,
    pub kept: usize,
    whole: usize,
    unit: &'static str,
}

#[derive(Clone, PartialEq)]
pub enum Step {
    Field(String),
    Item(usize),
}

impl TokenLimit {
    pub fn is_passed_by(self, bytes: usize) -> bool {
        self.0 > 0 && bytes > self.bytes()
    }

    fn bytes(self) -> usize {
        self.0.saturating_mul(BYTES_A_TOKEN)
    }

    fn bytes_for_data(self) -> usize {
        self.bytes() - ROOM_FOR_REMARKS.min(self.bytes() / 2)
    }

    /// Cuts `json`, whose text is `text`, and keeps the two in step.
    pub fn shorten(self, json: &mut ExactJson, text: &mut String) -> Vec<Cut> {
        let mut cuts: Vec<Cut> = Vec::new();
        for _ in 0..MOST_CUTS {
            let excess = text.len().saturating_sub(self.bytes_for_data());
            let Some((_, mut path)) = measure(&json.value).1.filter(|_| excess > 0) else { break };
            path.reverse();
            let longest = path.iter().fold(&mut json.value, |value, step| match step {
                Step::Field(name) => &mut value[name],
                Step::Item(index) => &mut value[index],
            });
            let (kept, whole, unit) = cut(longest, excess);
            match cuts.iter_mut().find(|earlier| earlier.path == path) {
                Some(earlier) => earlier.kept = kept,
                None => cuts.push(Cut { path, kept, whole, unit }),
            }
            *text = json.to_text();
        }
        cuts
    }

    /// Cuts the text of `blocks` at the end of a line, if there is one near.
    pub fn shorten_blocks(self, blocks: &mut Vec<Content>) {
        let whole: usize = blocks.iter().filter_map(Content::as_text).map(str::len).sum();
        if !self.is_passed_by(whole) {
            return;
        }
        let (mut room, mut kept) = (self.bytes_for_data(), 0);
        blocks.retain_mut(|block| {
            let Block::Text(text) = &mut block.0 else { return true };
            let is_last = text.len() > room;
            if is_last {
                truncate(text, room);
                let line_end = text.rfind('\n').filter(|end| *end > room / 2);
                text.truncate(line_end.map_or(text.len(), |end| end + 1));
            }
            kept += text.len();
            room = if is_last { 0 } else { room - text.len() };
            !text.is_empty()
        });
        let remark = format!("Left out: the last {} of {whole} bytes of text.", whole - kept);
        blocks.push(Content::text(format!("{remark} {}", self.advice(Rest::Unreachable))));
    }

    pub fn advice(self, rest: Rest) -> String {
        let less = "a narrower filter, a smaller page, or fewer fields.";
        let way = match rest {
            Rest::Unreachable => format!("Ask for less: {less}"),
            Rest::Skipped => format!("`next_cursor` skips what was left out. Ask for less: {less}"),
            Rest::PartlyAtCursor => format!(
                "Pass `next_cursor` as `cursor` for the further items. For the rest, ask for less: {less}"
            ),
            Rest::AtCursor => "Pass `next_cursor` as `cursor` for the rest.".into(),
        };
        format!("A result may have about {} tokens. {way}", self.0)
    }
}

impl Cut {
    /// `wrapper` is the key under which the caller sees the result.
    pub fn describe(&self, wrapper: Option<&str>) -> String {
        let mut place = wrapper.unwrap_or("").to_owned();
        for step in &self.path {
            match step {
                Step::Field(name) if place.is_empty() => place += &excerpt(name, 60),
                Step::Field(name) => place += &format!(".{}", excerpt(name, 60)),
                Step::Item(index) => place += &format!("[{index}]"),
            }
        }
        let place = if place.is_empty() { "the result".into() } else { format!("`{place}`") };
        format!("The last {} of {} {} of {place}.", self.whole - self.kept, self.whole, self.unit)
    }

    /// Whether it cut the list that `fields` lead to.
    pub fn is_at(&self, fields: &[String]) -> bool {
        self.unit == "items"
            && self.path.iter().cloned().eq(fields.iter().cloned().map(Step::Field))
    }
}

/// The size of a part of a value, and its path from the inside out.
type Longest = Option<(usize, Vec<Step>)>;

/// About the size of `value` as JSON, and the longest part of it that can be cut.
fn measure(value: &Value) -> (usize, Longest) {
    let (mut size, mut longest): (usize, Longest) = (2, None);
    let mut add = |member: &Value, step: &dyn Fn() -> Step| {
        let (own, inner) = measure(member);
        size += own + 1;
        if let Some((bytes, mut path)) = inner
            && longest.as_ref().is_none_or(|(most, _)| bytes > *most)
        {
            path.push(step());
            longest = Some((bytes, path));
        }
    };
    let can_be_cut = match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                add(item, &|| Step::Item(index));
            }
            items.len() > 1
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                add(field, &|| Step::Field(name.clone()));
            }
            size += fields.keys().map(|name| name.len() + 3).sum::<usize>();
            fields.len() > MOST_FIELDS_OF_A_RECORD
        }
        Value::String(text) => {
            size += text.bytes().map(escaped_size).sum::<usize>();
            text.len() > SHORTEST_CUT_TEXT
        }
        other => return (other.to_string().len(), None),
    };
    (size, if can_be_cut { Some((size, Vec::new())) } else { longest })
}

fn escaped_size(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        ..0x20 => 6,
        _ => 1,
    }
}

/// Takes about `excess` bytes off its end, but keeps one item. Returns how much it has kept, of how
/// much, and of what.
fn cut(value: &mut Value, excess: usize) -> (usize, usize, &'static str) {
    /// How many of the members, whose sizes come last first, can stay.
    fn staying(sizes: impl ExactSizeIterator<Item = usize>, excess: usize) -> usize {
        let (count, mut freed) = (sizes.len(), 0);
        let going = sizes.take_while(|size| {
            freed += size;
            freed - size < excess
        });
        (count - going.count()).max(1)
    }
    match value {
        Value::Array(items) => {
            let whole = items.len();
            items.truncate(staying(items.iter().rev().map(|item| measure(item).0 + 1), excess));
            (items.len(), whole, "items")
        }
        Value::Object(fields) => {
            let whole = fields.len();
            let sizes = fields.iter().rev().map(|(name, field)| name.len() + 4 + measure(field).0);
            let kept = staying(sizes, excess);
            *fields = std::mem::take(fields).into_iter().take(kept).collect();
            (kept, whole, "fields")
        }
        Value::String(text) => {
            let whole = text.len();
            let kept = staying(text.bytes().rev().map(escaped_size), excess);
            truncate(text, kept.max(SHORTEST_CUT_TEXT));
            (text.len(), whole, "bytes")
        }
        _ => (0, 0, "items"),
    }
}

/// To at most `bytes`, at the end of a character.
fn truncate(text: &mut String, bytes: usize) {
    let end = (0..=bytes.min(text.len())).rev().find(|&end| text.is_char_boundary(end));
    text.truncate(end.unwrap_or(0));
}
