//! The exceptions that `import` and `lint --accept` write: one for each rule.

use crate::model::date;
use crate::tree::Node;
use std::collections::{BTreeMap, BTreeSet};

pub const DAYS_TO_REVIEW: u64 = 30;

/// An exception to one of these takes a person, who writes it by hand.
pub const NEVER_WAIVED: [&str; 5] = [
    "write-confirmed",
    "method-matches-effect",
    "no-secrets",
    "injected-instructions",
    "hidden-unicode",
];

/// The subjects, by rule.
pub type Waivers<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn entries<'a>(waivers: &Waivers, reason: impl Fn(&str) -> &'a str) -> Node {
    let review_by = date::in_days(DAYS_TO_REVIEW).to_string();
    Node::list(waivers.iter().map(|(&rule, subjects)| {
        Node::map([
            ("rule", rule.into()),
            ("reason", reason(rule).into()),
            ("review_by", review_by.as_str().into()),
            ("subjects", Node::list(subjects.iter().map(|&subject| subject.into()))),
        ])
    }))
}
