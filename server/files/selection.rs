//! Which files a call is about.

use super::below;
use super::language::Kind;
use globset::{GlobBuilder, GlobSet};

pub struct Selection {
    pub folder: String,
    pub include_tests: bool,
    pub include: GlobSet,
    pub exclude: GlobSet,
}

impl Selection {
    /// Compiles patterns that match at any depth, and cover all that a matching folder holds.
    pub fn globs(patterns: &[String]) -> Result<GlobSet, globset::Error> {
        let mut set = GlobSet::builder();
        for pattern in patterns {
            let bare = pattern.trim_start_matches("./").trim_matches('/');
            let anywhere =
                if pattern.starts_with('/') || pattern.starts_with("./") { "" } else { "**/" };
            for glob in [format!("{anywhere}{bare}"), format!("{anywhere}{bare}/**")] {
                set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
            }
        }
        set.build()
    }

    pub fn admits(&self, path: &str, kind: Kind) -> bool {
        below(&self.folder, path).is_some()
            && (self.include_tests || kind != Kind::Test)
            && (self.include.is_empty() || self.include.is_match(path))
            && (self.exclude.is_empty() || !self.exclude.is_match(path))
    }
}
