//! Titles and descriptions from the source's own words, in the moods that lint asks for.

use crate::finding::Fix;
use crate::lint::english::{declarative_fix, imperative_fix, is_declarative, is_imperative};
use crate::lint::sensitive::masked;
use crate::released::words::{capitalized, split};
use crate::tree::Node;
use toolcharter_common::text::unwrapped;

const LONGEST_TITLE: usize = 80;

/// The text under `key`, tidied and without secrets or personal data, unless it is blank.
pub fn text_at(node: &Node, key: &str) -> Option<String> {
    let text = node.get(key)?.as_text()?;
    let lines: Vec<_> = text.trim().lines().map(str::trim_end).collect();
    (!lines.is_empty()).then(|| masked(&lines.join("\n")))
}

pub fn first_paragraph(text: &str) -> String {
    let is_prose = |paragraph: &&str| !paragraph.starts_with('#');
    let paragraph = text.split("\n\n").find(is_prose).unwrap_or(text);
    unwrapped(paragraph)
}

fn fixed(text: &str, fix: Option<Fix>) -> String {
    let mut text = text.to_owned();
    for (range, replacement) in fix.into_iter().flatten().rev() {
        text.replace_range(range, &replacement);
    }
    text
}

fn as_order(title: &str) -> String {
    if is_imperative(title) { title.into() } else { fixed(title, imperative_fix(title)) }
}

fn as_statement(text: &str) -> String {
    if is_declarative(text) { text.into() } else { fixed(text, declarative_fix(text)) }
}

/// The source's title. Without one, the name in words, if that is an order.
pub fn title(given: Option<&str>, name: &str) -> Option<String> {
    let given = given.filter(|text| text.len() <= LONGEST_TITLE && !text.contains('\n'));
    let of_name = || {
        Some(capitalized(&split(name).join(" ")))
            .filter(|text| !text.is_empty() && is_imperative(text))
    };
    given.map(|text| capitalized(&as_order(text.trim_end_matches('.')))).or_else(of_name)
}

/// The description, opened by the summary where it does not itself say what happens.
pub fn description(summary: Option<&str>, description: Option<&str>) -> Option<String> {
    let sentence = |summary: &str| {
        let stop = if summary.ends_with(char::is_alphanumeric) { "." } else { "" };
        as_statement(&capitalized(&format!("{summary}{stop}")))
    };
    let (opening, body) = (summary.map(sentence), description.map(as_statement));
    match (opening, body) {
        (Some(opening), Some(body))
            if !is_declarative(&body) && split(&opening) != split(&body) =>
        {
            Some(format!("{opening}\n\n{}", description?))
        }
        (opening, body) => body.or(opening),
    }
}

/// `text` with a `_` for each run of characters that are neither ASCII letters, digits nor `allowed`.
pub fn identifier(text: &str, allowed: &str) -> String {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !allowed.contains(c));
    let name = runs.filter(|run| !run.is_empty()).collect::<Vec<_>>().join("_");
    let name = name.trim_start_matches(['.', '/', '-']);
    if name.is_empty() { "unnamed".into() } else { name.chars().take(120).collect() }
}

/// Why an import needs an exception to `rule`.
pub fn reason_for_exception(rule: &str) -> &'static str {
    match rule {
        "instructions-complete" => "The source does not say what the server is, or whom it is for.",
        "title-imperative" => "The source has no title that is an order.",
        "description-declarative" => "The source's description does not open with what happens.",
        "boolean-polarity" => "The source names a boolean in the negative.",
        "side-effects-stated" => "The source states no side effects.",
        "use-cases-named" => "The source names no use case.",
        "permissions-named" => "The source names no permission.",
        _ => "Imported as the source has it.",
    }
}
