//! What the operator's flags leave of a server.

use super::Denial;
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::manifest::{Manifest, Reach, Resource, Tool};

#[derive(Default)]
pub struct Scope {
    pub read_only: bool,
    pub use_cases: Option<Vec<String>>,
    pub permissions: Option<Vec<String>>,
}

impl Scope {
    /// A misspelt id would silently hide tools.
    pub fn check(&self, manifest: &Manifest) -> Result<(), String> {
        let lists = [
            ("use case", &self.use_cases, &manifest.use_cases),
            ("permission", &self.permissions, &manifest.permissions),
        ];
        for (noun, given, declared) in lists {
            if let Some(unknown) = given.iter().flatten().find(|id| !declared.contains(id)) {
                return Err(format!(
                    "there is no {noun} `{unknown}`; the server has: {}",
                    declared.join(", ")
                ));
            }
        }
        Ok(())
    }

    /// The flag that shuts a definition out. One that declares nothing passes no filter.
    fn excluding(&self, reach: &Reach, writes: bool) -> Option<&'static str> {
        let serves = |chosen: &Vec<String>| reach.use_cases.iter().any(|id| chosen.contains(id));
        let granted = |chosen: &Vec<String>| {
            !reach.permissions.is_empty() && reach.permissions.iter().all(|id| chosen.contains(id))
        };
        let flags = [
            (self.read_only && writes, "--read-only"),
            (!self.use_cases.as_ref().is_none_or(serves), "--use-cases"),
            (!self.permissions.as_ref().is_none_or(granted), "--permissions"),
        ];
        flags.into_iter().find_map(|(excludes, flag)| excludes.then_some(flag))
    }

    pub fn admit(&self, reach: &Reach, writes: bool) -> Result<(), Denial> {
        self.excluding(reach, writes).map_or(Ok(()), |flag| {
            Err(Denial::built_in(BuiltIn::NotPermitted)
                .with(format!("The operator left it out with {flag}.")))
        })
    }

    pub fn tools<'a>(&'a self, manifest: &'a Manifest) -> impl Iterator<Item = &'a Tool> {
        manifest
            .tools
            .iter()
            .filter(|tool| self.excluding(&tool.reach, tool.effect.writes()).is_none())
    }

    pub fn resources<'a>(&'a self, manifest: &'a Manifest) -> impl Iterator<Item = &'a Resource> {
        manifest
            .resources
            .iter()
            .filter(|resource| self.excluding(&resource.reach, false).is_none())
    }
}
