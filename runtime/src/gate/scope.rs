//! The stage that enforces what the operator's flags leave of a server.

use super::definition::Attempt;
use crate::call::Denial;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Manifest, Reach, Resource, Tool};

#[derive(Clone, Default)]
pub struct Scope {
    pub read_only: bool,
    pub use_cases: Option<Vec<String>>,
    pub permissions: Option<Vec<String>>,
}

/// An attempt at something that the operator offers.
pub(super) struct InScope<'a>(Attempt<'a>);

impl<'a> InScope<'a> {
    pub fn into_attempt(self) -> Attempt<'a> {
        self.0
    }
}

impl Scope {
    pub(super) fn admit<'a>(&self, attempt: Attempt<'a>) -> Result<InScope<'a>, Denial> {
        let definition = attempt.definition;
        if let Some(reach) = &definition.reach
            && let Some(flag) = self.excluding_flag(reach, definition.subject.writes)
        {
            let reason = format!("The operator left it out with {flag}.");
            return Err(Denial::built_in(BuiltIn::NotPermitted).with(reason));
        }
        Ok(InScope(attempt))
    }

    /// The flag that shuts a definition out. One that names no use case, or no permission, is shut
    /// out by any use of that flag.
    fn excluding_flag(&self, reach: &Reach, writes: bool) -> Option<&'static str> {
        if self.read_only && writes {
            return Some("--read-only");
        }
        if let Some(chosen) = &self.use_cases
            && !reach.use_cases.iter().any(|id| chosen.contains(id))
        {
            return Some("--use-cases");
        }
        if let Some(granted) = &self.permissions
            && (reach.permissions.is_empty()
                || reach.permissions.iter().any(|id| !granted.contains(id)))
        {
            return Some("--permissions");
        }
        None
    }

    pub fn offers(&self, resource: &Resource) -> bool {
        self.excluding_flag(&resource.reach, false).is_none()
    }

    pub fn tools<'a>(&'a self, manifest: &'a Manifest) -> impl Iterator<Item = &'a Tool> {
        let is_offered =
            |tool: &&Tool| self.excluding_flag(&tool.reach, tool.effect.writes()).is_none();
        manifest.tools.iter().filter(is_offered)
    }

    pub fn resources<'a>(&'a self, manifest: &'a Manifest) -> impl Iterator<Item = &'a Resource> {
        manifest.resources.iter().filter(|resource| self.offers(resource))
    }

    /// Refuses an id that the spec lacks, since a misspelt one would silently hide tools.
    pub fn check_ids(&self, manifest: &Manifest) -> Result<(), String> {
        let lists = [
            ("use case", &self.use_cases, &manifest.use_cases),
            ("permission", &self.permissions, &manifest.permissions),
        ];
        for (noun, given, declared) in lists {
            if let Some(unknown) = given.iter().flatten().find(|id| !declared.contains(id)) {
                let declared = declared.join(", ");
                return Err(format!("there is no {noun} `{unknown}`; the server has: {declared}"));
            }
        }
        Ok(())
    }
}
