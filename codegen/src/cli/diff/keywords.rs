//! Changes in the keywords that bound a value of one type.

use super::alternative::{Alternative, Bound};
use crate::emit::markdown::code;
use serde_json::Value;
use std::collections::BTreeSet;
use toolcharter_common::schema::{Types, integer_format};
use toolcharter_common::text::excerpt;

pub struct KeywordChange {
    /// Whether fewer values pass. A change that does both comes as two.
    pub narrows: bool,
    pub message: String,
    /// The conditions that the message does not quote.
    pub evidence: String,
}

/// Each type's lower and upper bound, with their exclusive forms.
const BOUNDS: [(Types, [[&str; 2]; 2]); 4] = [
    (Types::NUMBER, [["minimum", "exclusiveMinimum"], ["maximum", "exclusiveMaximum"]]),
    (Types::STRING, [["minLength"; 2], ["maxLength"; 2]]),
    (Types::ARRAY, [["minItems"; 2], ["maxItems"; 2]]),
    (Types::OBJECT, [["minProperties"; 2], ["maxProperties"; 2]]),
];

/// Keywords that are only held to be the same or not, in the groups that act together.
const OPAQUE: [(Types, &[&str]); 9] = [
    (Types::ALL, &["not"]),
    (Types::ALL, &["if", "then", "else"]),
    (Types::ARRAY, &["uniqueItems"]),
    (Types::ARRAY, &["contains", "minContains", "maxContains"]),
    (Types::ARRAY, &["unevaluatedItems"]),
    (Types::OBJECT, &["propertyNames"]),
    (Types::OBJECT, &["patternProperties"]),
    (Types::OBJECT, &["dependentRequired"]),
    (Types::OBJECT, &["dependentSchemas", "dependencies"]),
];

pub fn changes(kind: Types, old: &Alternative, new: &Alternative) -> Vec<KeywordChange> {
    let mut found = Vec::new();
    let mut add =
        |narrows, message| found.push(KeywordChange { narrows, message, evidence: String::new() });
    for (_, ends) in BOUNDS.into_iter().filter(|(types, _)| *types == kind) {
        for ([inclusive, exclusive], sign) in ends.into_iter().zip([1.0, -1.0]) {
            let exclusive = if kind == Types::NUMBER { exclusive } else { "" };
            let [before, after] =
                [old, new].map(|side| side.bound(inclusive, exclusive, sign, kind));
            let is_met = |side: &Alternative, bound| {
                side.values(kind)
                    .is_some_and(|all| all.iter().all(|value| meets(value, bound, sign)))
            };
            let narrows = after > before;
            if before == after || if narrows { is_met(old, after) } else { is_met(new, before) } {
                continue;
            }
            let shown = |Bound { value, is_exclusive }| {
                let keyword = if is_exclusive { exclusive } else { inclusive };
                format!("`{keyword}: {}`", sign * value + 0.0)
            };
            add(narrows, replaced(before.map(shown), after.map(shown)));
        }
    }
    if kind == Types::NUMBER {
        for (narrows, these, those) in [(true, new, old), (false, old, new)] {
            let is_implied = |step: &f64| {
                let whole = (!those.types().meets(Types::FRACTION)).then_some(1.0);
                let divides = |other: f64| ((other / step).round() - other / step).abs() < 1e-9;
                those.numbers("multipleOf").chain(whole).any(divides)
            };
            for step in these.numbers("multipleOf").filter(|step| !is_implied(step)) {
                add(narrows, gained_or_lost(narrows, &format!("`multipleOf: {step}`")));
            }
        }
    }
    for keyword in ["pattern", "format"].into_iter().filter(|_| kind == Types::STRING) {
        let [before, after] = [old, new].map(|side| {
            let texts = side.all(keyword).into_iter().filter_map(|text| text.node.as_str());
            texts.filter(|text| integer_format(text).is_none()).collect::<BTreeSet<_>>()
        });
        for text in before.symmetric_difference(&after) {
            let (narrows, shown) = (after.contains(text), excerpt(text, 80));
            add(narrows, gained_or_lost(narrows, &code(&format!("{keyword}: {shown}"))));
        }
    }
    for (_, keywords) in OPAQUE.into_iter().filter(|(types, _)| types.meets(kind)) {
        let (before, after) = (old.fingerprints(keywords), new.fingerprints(keywords));
        for (narrows, these, those) in [(true, &after, &before), (false, &before, &after)] {
            if !these.is_subset(those) {
                let message = gained_or_lost(narrows, &format!("a condition in `{}`", keywords[0]));
                found.push(KeywordChange { narrows, message, evidence: format!("{after:?}") });
            }
        }
    }
    found
}

fn meets(value: &Value, bound: Option<Bound>, sign: f64) -> bool {
    let size = match value {
        Value::String(text) => text.chars().count() as f64,
        Value::Array(items) => items.len() as f64,
        Value::Object(entries) => entries.len() as f64,
        _ => value.as_f64().unwrap_or(0.0),
    };
    Some(Bound { value: sign * size, is_exclusive: false }) >= bound
}

fn gained_or_lost(gained: bool, what: &str) -> String {
    format!("{} {what}", if gained { "now has" } else { "no longer has" })
}

fn replaced(before: Option<String>, after: Option<String>) -> String {
    match (before, after) {
        (Some(before), Some(after)) => format!("now has {after}, in place of {before}"),
        (before, after) => gained_or_lost(after.is_some(), &before.or(after).unwrap_or_default()),
    }
}
