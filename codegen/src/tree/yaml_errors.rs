//! Turns the YAML parser's errors into a place, a message and a help.

use super::{SIMPLIFY, TOO_DEEP};
use crate::finding::Span;
use granit_parser::{ErrorKind, ScanError};

pub fn explain(file: u32, text: &str, error: &ScanError) -> (Span, String, &'static str) {
    let at = error.marker().byte_offset().filter(|&at| text.is_char_boundary(at)).unwrap_or(0);
    // The parser looks ahead, and so may meet its own, higher limit before the tree meets ours.
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return (Span::new(file, at..at), TOO_DEEP.into(), SIMPLIFY);
    }
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    // The parser may stop at the end of the line before a tab.
    let mut start = line_start;
    for line in text[line_start..].split_inclusive('\n').take(2) {
        if let Some(tab) = line[..line.len() - line.trim_start().len()].find('\t')
            && (start == line_start || error.info().contains("tab"))
        {
            let span = Span::new(file, start + tab..start + tab + 1);
            return (span, "this line is indented with a tab".into(), "indent with spaces");
        }
        start += line.len();
    }
    let line = text[line_start..].lines().next().unwrap_or("");
    if let Some(fault) = pasted(file, &text[..line_start + line.len()]) {
        return fault;
    }
    let value = line.split_once(": ").map_or("", |(_, value)| value.trim());
    let help = if value.starts_with(['{', '`', '@', '*', '%']) && !value.ends_with(['}', ','])
        || value.contains(": ")
    {
        "if this value is text, put it in quotes"
    } else {
        "check the indentation, quotes and brackets here and on the lines above"
    };
    (Span::new(file, at..at), format!("this is not valid YAML: {}", error.info()), help)
}

/// What copying from a web page or a chat leaves in the lines up to a syntax error.
fn pasted(file: u32, text: &str) -> Option<(Span, String, &'static str)> {
    let mut start = 0;
    text.split_inclusive('\n').find_map(|line| {
        let offset = start;
        start += line.len();
        if line.starts_with("```") {
            let span = Span::new(file, offset..offset + 3);
            return Some((
                span,
                "this is a Markdown fence".into(),
                "remove the lines of backticks",
            ));
        }
        let at = line.find('\u{a0}')?;
        let before = line[..at].trim();
        let is_layout =
            matches!(before, "" | "-") || before.ends_with(':') && !before.contains(' ');
        let span = Span::new(file, offset + at..offset + at + 2);
        is_layout.then(|| (span, "this is a no-break space".into(), "type a plain space"))
    })
}
