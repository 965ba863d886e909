//! The keywords for numbers and strings.

use super::Validator;
use crate::schema::number::is_multiple;
use crate::schema::{Subschema, compare};
use crate::text::excerpt;
use serde_json::Number;
use std::cmp::Ordering;

impl Validator<'_> {
    pub(super) fn check_number(&mut self, node: &Subschema, number: &Number) -> bool {
        let mut valid = true;
        let mut demand = |bound: &Option<Number>, holds: fn(Ordering) -> bool, words: &str| {
            if let Some(bound) = bound
                && !holds(compare(number, bound))
            {
                valid = self.fail(|| format!("must be {words} {bound}"));
            }
        };
        demand(&node.minimum, Ordering::is_ge, "at least");
        demand(&node.maximum, Ordering::is_le, "at most");
        demand(&node.exclusive_minimum, Ordering::is_gt, "more than");
        demand(&node.exclusive_maximum, Ordering::is_lt, "less than");
        match &node.multiple_of {
            Some(of) if !is_multiple(number, of) => {
                self.fail(|| format!("must be a multiple of {of}"))
            }
            _ => valid,
        }
    }

    pub(super) fn check_string(&mut self, node: &Subschema, text: &str) -> bool {
        let mut valid = self.check_count(node.length, || text.chars().count(), "character");
        if let Some(format) = node.checked_format
            && self.goes_on(valid)
            && !format.fits(text)
        {
            valid = self.fail(|| format!("must be {}", format.form()));
        }
        match &node.pattern {
            Some(pattern) if self.goes_on(valid) && !pattern.matches(text) => {
                self.fail(|| format!("must match the pattern {}", excerpt(pattern.source(), 200)))
            }
            _ => valid,
        }
    }
}
