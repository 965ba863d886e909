//! What a handler's preview shows the person.

use crate::call::Detail;
use std::fmt::Display;

/// The lines that a person sees of what a write will hit. Their yes covers exactly these: if a
/// second preview gives others, nothing is written. So leave out what changes by itself, such as an age.
///
/// ```
/// use toolcharter_runtime::Details;
///
/// let details = Details::new().line("Owner", "ada").list("Files", ["a.rs", "b.rs"]);
/// assert_ne!(details, Details::new());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details(pub(super) Vec<Detail>);

impl Details {
    /// No lines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one value under a label.
    #[must_use]
    pub fn line(self, label: impl Into<String>, value: impl Display) -> Self {
        self.list(label, [value])
    }

    /// Adds several values under one label.
    #[must_use]
    pub fn list(
        mut self,
        label: impl Into<String>,
        values: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let values = values.into_iter().map(|value| value.to_string()).collect();
        self.0.push(Detail { label: label.into(), values });
        self
    }
}
