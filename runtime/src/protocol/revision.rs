//! The revisions, and what each one has.

use crate::call::Ability;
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

impl Revision {
    /// Oldest first.
    pub const ALL: [Self; 5] =
        [Self::Nov2024, Self::Mar2025, Self::Jun2025, Self::Nov2025, Self::Jul2026];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|revision| revision.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nov2024 => "2024-11-05",
            Self::Mar2025 => "2025-03-26",
            Self::Jun2025 => "2025-06-18",
            Self::Nov2025 => "2025-11-25",
            Self::Jul2026 => "2026-07-28",
        }
    }

    /// Newest first.
    pub fn supported() -> Value {
        Self::ALL.into_iter().rev().map(Self::name).collect()
    }

    /// Whether each request stands alone, without `initialize` and without requests to the client.
    pub fn is_stateless(self) -> bool {
        self >= Self::Jul2026
    }

    pub fn shape(self) -> Shape {
        Shape {
            annotations: self >= Self::Mar2025,
            titles: self >= Self::Jun2025,
            output_schemas: self >= Self::Jun2025,
            icons: self >= Self::Nov2025,
        }
    }
}

/// What a client has declared that it can answer.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    forms: bool,
    #[cfg(feature = "oauth")]
    links: bool,
    tasks: bool,
    #[cfg(feature = "sampling-and-roots")]
    sampling: bool,
    #[cfg(feature = "sampling-and-roots")]
    roots: bool,
}

impl Abilities {
    pub fn has(self, ability: Ability) -> bool {
        match ability {
            Ability::Forms => self.forms,
            #[cfg(feature = "oauth")]
            Ability::Links => self.links,
            Ability::Tasks => self.tasks,
            #[cfg(feature = "sampling-and-roots")]
            Ability::Sampling => self.sampling,
            #[cfg(feature = "sampling-and-roots")]
            Ability::Roots => self.roots,
        }
    }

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
            forms: revision >= Revision::Jun2025
                && declared["elicitation"].as_object().is_some_and(has_forms),
            #[cfg(feature = "oauth")]
            links: revision >= Revision::Nov2025 && declared["elicitation"]["url"].is_object(),
            tasks: revision.is_stateless()
                && declared["extensions"][Ability::Tasks.name()].is_object(),
            #[cfg(feature = "sampling-and-roots")]
            sampling: declared["sampling"].is_object(),
            #[cfg(feature = "sampling-and-roots")]
            roots: declared["roots"].is_object(),
        })
    }
}
