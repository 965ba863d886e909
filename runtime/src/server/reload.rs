//! Gives a running server another spec.

use super::{Blueprint, CommonParts};
use crate::call::Change;
use crate::confirm::Channels;
use crate::log::{self, Level};
use crate::protocol::Endpoint;
use crate::util::{StartError, variable};
use serde::Serialize;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;

/// Gives a running server another spec. Its connections, its sessions and its waiting writes stay.
pub struct Reloader {
    pub(super) endpoint: Arc<Endpoint>,
    /// That of the edition which is being served.
    pub(super) blueprint: Blueprint,
    pub(super) shared: CommonParts,
}

impl Reloader {
    /// Serves `manifest` from the next request on, and tells the clients. Calls in flight end under
    /// the one that they began with. On an error, nothing has changed.
    pub fn reload(&mut self, manifest: Manifest, version: String) -> Result<(), StartError> {
        let before = self.blueprint.manifest.clone();
        if version == self.blueprint.version && !differs(&*before, &manifest) {
            return Ok(());
        }
        let after = Arc::new(manifest);
        let next = Blueprint { manifest: after.clone(), version, ..self.blueprint.clone() };
        self.check_that_no_value_is_lost(&after)?;
        let settings = next.resolve_settings()?;

        let mut shared = self.shared.clone();
        if !Channels::carry_over(&before, &after) {
            shared.channels = Arc::new(Channels::new(
                &after,
                self.endpoint.signer.clone(),
                #[cfg(feature = "oauth")]
                shared.resource_server.as_ref().and_then(|server| server.pages()),
            )?);
        }
        self.endpoint.replace_edition(next.edition(settings, &shared)?);
        self.blueprint = next;
        self.shared = shared;
        log::write(Level::Info, format_args!("event=spec_reloaded tools={}", after.tools.len()));
        self.announce(&before, &after);
        Ok(())
    }

    /// A setting that is renamed, or whose variable is, would silently fall back to its default:
    /// another API's address, or no credential.
    fn check_that_no_value_is_lost(&self, after: &Manifest) -> Result<(), String> {
        for setting in &self.blueprint.manifest.settings {
            let lost = if self.blueprint.choices.settings.contains_key(&setting.name) {
                let is_read = after.settings.iter().any(|new| new.name == setting.name);
                (!is_read).then(|| format!("--{}", setting.flag()))
            } else {
                let is_read = after.settings.iter().any(|new| new.env == setting.env);
                (!is_read && variable(&setting.env).is_some()).then(|| setting.env.clone())
            };
            if let Some(lost) = lost {
                return Err(format!(
                    "the server was started with {lost}, which this spec no longer reads; restart it"
                ));
            }
        }
        Ok(())
    }

    fn announce(&self, before: &Manifest, after: &Manifest) {
        let announcer = &self.endpoint.announcer;
        let prompts_differ = differs(&before.prompts, &after.prompts);
        let resources_differ = differs(&before.resources, &after.resources);
        // A change elsewhere, as to the API or a limit, changes what the tools do.
        if differs(&before.tools, &after.tools) || !(prompts_differ || resources_differ) {
            announcer.announce(Change::Tools);
        }
        if prompts_differ {
            announcer.announce(Change::Prompts);
        }
        if !resources_differ {
            return;
        }
        announcer.announce(Change::Resources);
        for resource in after.resources.iter().filter(|resource| resource.is_fixed()) {
            let earlier = before.resources.iter().find(|earlier| earlier.uri == resource.uri);
            if earlier.is_some_and(|earlier| differs(&earlier.content, &resource.content)) {
                announcer.announce(Change::Resource(&resource.uri));
            }
        }
    }
}

/// A manifest holds raw JSON, which has no equality of its own.
fn differs<T: Serialize>(a: &T, b: &T) -> bool {
    serde_json::to_vec(a).ok() != serde_json::to_vec(b).ok()
}
