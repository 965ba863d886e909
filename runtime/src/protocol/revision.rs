//! The revisions, and what each one has.

use serde_json::Value;
use toolcharter_common::listing::Shape;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Revision {
    Nov2024,
    Mar2025,
    Jun2025,
    Nov2025,
    Jul2026,
}

use Revision::*;

/// Oldest first, as [`Revision`] is.
const NAMES: [&str; 5] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"];

impl Revision {
    pub fn named(name: &str) -> Option<Self> {
        Some(
            [Nov2024, Mar2025, Jun2025, Nov2025, Jul2026]
                [NAMES.iter().position(|known| *known == name)?],
        )
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// Newest first.
    pub fn supported() -> Value {
        NAMES.into_iter().rev().collect()
    }

    /// Whether each request stands alone, without `initialize` and without requests to the client.
    pub fn is_stateless(self) -> bool {
        self >= Jul2026
    }

    pub fn shape(self) -> Shape {
        Shape {
            annotations: self >= Mar2025,
            titles: self >= Jun2025,
            output_schemas: self >= Jun2025,
        }
    }
}

/// What a client has declared that it can answer.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub forms: bool,
    pub sampling: bool,
    pub roots: bool,
}

impl Abilities {
    /// `None` unless `json` is an object.
    pub fn parse(json: &str, revision: Revision) -> Option<Self> {
        if json == "{}" {
            return Some(Self::default());
        }
        let declared: Value = serde_json::from_str(json).ok().filter(Value::is_object)?;
        // An empty `elicitation` means forms, from before there were modes.
        let has_forms = |modes: &serde_json::Map<_, _>| {
            modes.contains_key("form") || !modes.contains_key("url")
        };
        Some(Self {
            forms: revision >= Jun2025
                && declared["elicitation"].as_object().is_some_and(has_forms),
            sampling: declared["sampling"].is_object(),
            roots: declared["roots"].is_object(),
        })
    }
}
