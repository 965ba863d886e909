//! The key `rust`: the author's own types and derives.

use crate::tree::Text;

#[derive(Default)]
pub struct RustOptions {
    /// Each format with its type.
    pub formats: Vec<(Text, RustPath)>,
    pub derives: Vec<RustPath>,
    /// Each shared type's name with the type that takes its place.
    pub types: Vec<(Text, RustPath)>,
}

impl RustOptions {
    pub fn format(&self, name: &str) -> Option<&RustPath> {
        self.formats.iter().find(|(own, _)| **own == *name).map(|(_, path)| path)
    }
}

/// A path such as `chrono::DateTime<chrono::Utc>`. It can hold no other Rust.
#[derive(Clone, Debug, PartialEq)]
pub struct RustPath {
    /// Identifiers, which may be raw.
    pub steps: Vec<String>,
    /// The generic arguments of the last step.
    pub arguments: Vec<RustPath>,
}

impl RustPath {
    pub fn name(&self) -> &str {
        self.steps.last().map_or("", String::as_str)
    }
}

/// The derives of std, in the order in which generated code lists them.
pub const STD_DERIVES: [&str; 9] =
    ["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

/// Every generated type has these already.
pub const SERDE_DERIVES: [&str; 2] = ["Serialize", "Deserialize"];
