//! JSON whose numbers keep their digits.
//!
//! A `Value` holds 64 bits of a number. serde_json's `arbitrary_precision` would hold them all, but
//! it would be on for the author's whole program, where it breaks untagged enums.

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;
use std::ops::Range;

/// No integer of this many characters passes 64 bits.
const LONGEST_SAFE_INTEGER: usize = 18;

#[derive(Default)]
pub struct ExactJson {
    /// Fields may be taken out, and lists cut at their end.
    pub value: Value,
    /// The value as it came, with each number that would be written otherwise as a string. `None`
    /// where there is no such number.
    spelled: Option<Value>,
}

impl From<Value> for ExactJson {
    fn from(value: Value) -> Self {
        Self { value, spelled: None }
    }
}

/// JSON text, and the numbers in it that a `Value` would not write as they stand.
pub struct Scanned<'a> {
    text: &'a str,
    inexact: Vec<Range<usize>>,
}

impl<'a> Scanned<'a> {
    pub fn new(text: &'a str) -> Self {
        let (bytes, mut inexact, mut at) = (text.as_bytes(), Vec::new(), 0);
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            if byte == b'"' {
                while let Some(&byte) = bytes.get(at) {
                    at += if byte == b'\\' { 2 } else { 1 };
                    if byte == b'"' {
                        break;
                    }
                }
            } else if matches!(byte, b'-' | b'0'..=b'9') {
                while matches!(bytes.get(at), Some(b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'))
                {
                    at += 1;
                }
                if !is_written_alike(&text[start..at]) {
                    inexact.push(start..at);
                }
            }
        }
        Self { text, inexact }
    }

    /// How many `Value`s [`Self::parse`] makes of the text.
    #[cfg(feature = "_steps")]
    pub fn copies(&self) -> usize {
        if self.inexact.is_empty() { 1 } else { 2 }
    }

    pub fn parse(&self) -> serde_json::Result<ExactJson> {
        let value = serde_json::from_str(self.text)?;
        let spelled = (!self.inexact.is_empty()).then(|| self.with_quotes(|_| true)).transpose()?;
        Ok(ExactJson { value, spelled })
    }

    /// The value, with each integer past 64 bits as a string of its digits. It may well be an id.
    #[cfg(any(test, feature = "_steps"))]
    pub fn parse_for_templates(&self) -> serde_json::Result<Value> {
        self.with_quotes(|number| number != "-0" && !number.contains(['.', 'e', 'E']))
    }

    fn with_quotes(&self, wanted: impl Fn(&str) -> bool) -> serde_json::Result<Value> {
        let (mut quoted, mut copied) = (String::new(), 0);
        for number in self.inexact.iter().filter(|&number| wanted(&self.text[number.clone()])) {
            quoted.extend([
                &self.text[copied..number.start],
                "\"",
                &self.text[number.clone()],
                "\"",
            ]);
            copied = number.end;
        }
        if copied == 0 {
            return serde_json::from_str(self.text);
        }
        serde_json::from_str(&(quoted + &self.text[copied..]))
    }
}

fn is_written_alike(number: &str) -> bool {
    number.len() <= LONGEST_SAFE_INTEGER && number.bytes().all(|byte| byte.is_ascii_digit())
        || number.parse::<serde_json::Number>().is_ok_and(|parsed| parsed.to_string() == number)
}

impl ExactJson {
    pub fn to_text(&self) -> String {
        match &self.spelled {
            Some(spelled) => {
                serde_json::to_string(&Spelled(&self.value, spelled)).unwrap_or_default()
            }
            None => self.value.to_string(),
        }
    }

    /// What has the digits of the numbers in `value`, at the same places.
    #[cfg(feature = "_steps")]
    pub fn spelled(&self) -> &Value {
        self.spelled.as_ref().unwrap_or(&Value::Null)
    }

    /// The text of a part of a value, given the same part of [`Self::spelled`].
    #[cfg(feature = "_steps")]
    pub fn text_of(part: &Value, spelled: &Value) -> String {
        serde_json::to_string(&Spelled(part, spelled)).unwrap_or_default()
    }

    pub fn to_indented_text(&self) -> String {
        let spelled = Spelled(&self.value, self.spelled.as_ref().unwrap_or(&Value::Null));
        serde_json::to_string_pretty(&spelled).unwrap_or_default()
    }

    /// Makes an edit that may move things, or that the numbers' digits need too. Returns whether
    /// it changed anything.
    pub fn edit(&mut self, edit: impl Fn(&mut Value) -> bool) -> bool {
        edit(&mut self.value) | self.spelled.as_mut().is_some_and(edit)
    }

    /// Takes the first `count` items out of the list that `path` leads to.
    #[cfg(any(test, feature = "api"))]
    pub fn drop_first_items(&mut self, path: &[String], count: usize) {
        self.edit(|value| {
            let list = path.iter().try_fold(value, |value, field| value.get_mut(field));
            let Some(Value::Array(items)) = list else { return false };
            items.drain(..count.min(items.len())).len() > 0
        });
    }
}

/// A value, and what was at its place when it came.
struct Spelled<'a>(&'a Value, &'a Value);

impl Serialize for Spelled<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match (self.0, self.1) {
            (Value::Number(number), Value::String(digits)) if number.is_f64() => {
                match serde_json::from_str::<&RawValue>(digits) {
                    Ok(number) => number.serialize(to),
                    // A secret was taken out of it.
                    Err(_) => digits.serialize(to),
                }
            }
            (Value::Array(items), spelled) => to.collect_seq(
                items.iter().enumerate().map(|(at, item)| Spelled(item, &spelled[at])),
            ),
            (Value::Object(fields), spelled) => to.collect_map(
                fields.iter().map(|(key, field)| (key, Spelled(field, &spelled[key]))),
            ),
            (other, _) => other.serialize(to),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_numbers_come_back_as_they_were_written() {
        let mut random = fastrand::Rng::with_seed(14);
        let mut digits = |most: usize| -> String {
            let count = random.usize(0..most);
            (0..count).map(|_| random.digit(10)).collect()
        };
        for _ in 0..500 {
            let numbers = [
                format!("1{}", digits(30)),
                format!("-2{}.{}0", digits(12), digits(25)),
                format!("0.{}1E-1{}", digits(20), digits(2)),
                "-0".into(),
            ];
            let text = format!(r#"{{"a\"1.0":[{}],"b":"\\ 1.00 \" 2e0"}}"#, numbers.join(","));
            assert_eq!(Scanned::new(&text).parse().unwrap().to_text(), text);
        }
    }

    #[test]
    fn digits_stay_with_their_item_and_templates_see_no_rounded_integer() {
        let scanned = Scanned::new("[100000000000000000000001,100000000000000000000002,1.50]");
        let mut json = scanned.parse().unwrap();
        json.drop_first_items(&[], 1);
        assert_eq!(json.to_text(), "[100000000000000000000002,1.50]");
        let unrounded = scanned.parse_for_templates().unwrap();
        assert_eq!(
            (&unrounded[1], &unrounded[2]),
            (&"100000000000000000000002".into(), &1.5.into())
        );
    }
}
