//! The exceptions of an import: one for each rule that the source cannot meet.

use crate::model::date::Date;
use crate::tree::Node;
use jiff::ToSpan;
use std::collections::{BTreeMap, BTreeSet};

const DAYS_TO_REVIEW: i64 = 30;

/// The subjects, by rule.
pub type Waivers<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn entries(waivers: &Waivers, today: Date) -> Node {
    let review_by = today.saturating_add(DAYS_TO_REVIEW.days()).to_string();
    Node::list(waivers.iter().map(|(&rule, subjects)| {
        Node::map([
            ("rule", rule.into()),
            ("reason", reason(rule).into()),
            ("review_by", review_by.as_str().into()),
            ("subjects", Node::list(subjects.iter().map(|&subject| subject.into()))),
        ])
    }))
}

fn reason(rule: &str) -> &'static str {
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
