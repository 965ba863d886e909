//! A named value that the person is shown. Each part is one line, and each text has its quotes, so
//! that no value can pose as the server's words.

use super::notice::quoted;
use crate::call::Detail;
use serde_json::value::RawValue;
use toolcharter_common::text::{counted, excerpt, one_line};

const LONGEST_NAME: usize = 60;
/// A detail's line has no bullet, so a label that is one of these needs its quotes.
const OWN_WORDS: [&str; 6] =
    ["arguments", "destructive", "question", "settings", "side effects", "tool"];

pub struct Field {
    pub name: String,
    /// As JSON.
    pub value: String,
}

impl Field {
    pub fn of_pair((name, json): &(String, String)) -> Self {
        Self { name: one_line(name).into(), value: one_line(json).into() }
    }

    pub fn of_detail(Detail { label, values }: &Detail) -> Self {
        let is_plain = label.starts_with(|c: char| c.is_alphanumeric())
            && label.chars().all(|c| c.is_alphanumeric() || " _-/'".contains(c))
            && one_line(label) == *label
            && !OWN_WORDS.contains(&label.trim().to_lowercase().as_str());
        let items: Vec<String> = values.iter().map(|value| quoted(value)).collect();
        Self {
            name: if is_plain { label.clone() } else { quoted(label) },
            value: match &*items {
                [only] => only.clone(),
                _ => format!("[{}]", items.join(", ")),
            },
        }
    }

    /// `None` unless it is a list.
    pub fn items(&self) -> Option<Vec<&str>> {
        let items: Vec<&RawValue> = serde_json::from_str(&self.value).ok()?;
        Some(items.into_iter().map(RawValue::get).collect())
    }

    pub fn is_longer_than(&self, chars: usize) -> bool {
        self.value.chars().nth(chars).is_some()
    }

    /// That of the value itself, without the quotes and escapes that it is shown with.
    pub fn size(&self) -> String {
        if let Some(items) = self.items() {
            return counted(items.len(), "item");
        }
        let text = serde_json::from_str::<String>(&self.value);
        counted(text.as_deref().unwrap_or(&self.value).chars().count(), "character")
    }

    /// With at most `chars` of the value. The size comes before it, where no host cuts it off.
    pub fn shortened(&self, chars: usize) -> String {
        let name = excerpt(&self.name, LONGEST_NAME);
        if self.is_longer_than(chars) {
            format!("{name} ({}): {}", self.size(), excerpt(&self.value, chars))
        } else {
            format!("{name}: {}", self.value)
        }
    }
}
