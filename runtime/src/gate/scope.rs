//! The stage that enforces what the operator's flags, and the caller's token, leave of a server.

use super::definition::Attempt;
use crate::call::{Denial, Permissions};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Manifest, Reach, Resource, Tool};

/// What the operator offers.
#[derive(Clone, Default)]
pub struct Scope {
    pub read_only: bool,
    pub use_cases: Option<Vec<String>>,
    pub permissions: Option<Vec<String>>,
}

/// What one request may use of that.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    scope: &'a Scope,
    held: Permissions<'a>,
}

/// An attempt at something that is on offer to its caller.
pub(super) struct InScope<'a>(Attempt<'a>);

impl<'a> InScope<'a> {
    pub fn into_attempt(self) -> Attempt<'a> {
        self.0
    }
}

impl<'a> Offer<'a> {
    pub(super) fn admit(self, attempt: Attempt<'_>) -> Result<InScope<'_>, Denial> {
        let definition = attempt.definition;
        let Some(reach) = &definition.reach else { return Ok(InScope(attempt)) };
        if let Some(flag) = self.scope.excluding_flag(reach, definition.subject.writes) {
            let reason = format!("The operator left it out with {flag}.");
            return Err(Denial::built_in(BuiltIn::NotPermitted).with(reason));
        }
        if !self.held.cover(reach) {
            return Err(Denial::MissingScope(reach.permissions.clone()));
        }
        Ok(InScope(attempt))
    }

    fn includes(self, reach: &Reach, writes: bool) -> bool {
        self.scope.excluding_flag(reach, writes).is_none() && self.held.cover(reach)
    }

    pub fn has(self, resource: &Resource) -> bool {
        self.includes(&resource.reach, false)
    }

    pub fn tools(self, manifest: &'a Manifest) -> impl Iterator<Item = &'a Tool> {
        manifest.tools.iter().filter(move |tool| self.includes(&tool.reach, tool.effect.writes()))
    }

    pub fn resources(self, manifest: &'a Manifest) -> impl Iterator<Item = &'a Resource> {
        manifest.resources.iter().filter(move |resource| self.has(resource))
    }

    /// The declared permissions, but for those that serve only what is not on offer.
    #[cfg(feature = "oauth")]
    pub fn permissions(self, manifest: &Manifest) -> Vec<String> {
        let tools = manifest.tools.iter().map(|tool| (&tool.reach, tool.effect.writes()));
        let resources = manifest.resources.iter().map(|resource| (&resource.reach, false));
        let mut is_used = std::collections::HashMap::new();
        for (reach, writes) in tools.chain(resources) {
            for id in &reach.permissions {
                *is_used.entry(id).or_insert(false) |= self.includes(reach, writes);
            }
        }
        manifest.permissions.iter().filter(|id| is_used.get(id) != Some(&false)).cloned().collect()
    }
}

impl Scope {
    pub fn offer<'a>(&'a self, held: Permissions<'a>) -> Offer<'a> {
        Offer { scope: self, held }
    }

    /// The offer to a caller who has every permission.
    pub fn whole(&self) -> Offer<'_> {
        self.offer(Permissions::ALL)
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
