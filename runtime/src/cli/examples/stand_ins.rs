//! Lets the examples with canned answers run where a required setting has no value, as in CI.

use crate::server::{Blueprint, Server};
use crate::settings::from_environment;
use crate::sources::handler::NoHandlers;
use crate::util::StartError;
use std::sync::Arc;
use toolcharter_common::manifest::{Example, Manifest, Setting, SettingKind, Tool};

/// Whether running `example` reaches nothing but its own script.
pub fn is_self_contained(tool: &Tool, example: &Example) -> bool {
    example.requests.is_some() && tool.only_sends_requests()
}

/// The required settings that have no value, if some example can do without them.
pub fn missing_settings(blueprint: &Blueprint) -> Vec<Setting> {
    let Manifest { settings, tools, .. } = &*blueprint.manifest;
    if !tools.iter().any(|tool| tool.examples.iter().any(|each| is_self_contained(tool, each))) {
        return Vec::new();
    }
    let is_missing = |setting: &&Setting| {
        !setting.optional
            && setting.default.is_none()
            && !blueprint.choices.settings.contains_key(&setting.name)
            && from_environment(setting).is_none()
    };
    settings.iter().filter(is_missing).cloned().collect()
}

/// A server for self-contained examples alone. The author's start-up code and the database are left
/// out, since they would take the stand-ins for real.
pub fn launch(mut blueprint: Blueprint, missing: &[Setting]) -> Result<Server, StartError> {
    let mut manifest = Manifest::clone(&blueprint.manifest);
    manifest.database = None;
    for setting in missing {
        blueprint.choices.settings.insert(setting.name.clone(), value(setting, &manifest).into());
    }
    blueprint.manifest = Arc::new(manifest);
    let settings = blueprint.resolve_settings()?;
    Ok(blueprint.assemble(settings, Box::new(NoHandlers))?.0)
}

fn value(setting: &Setting, manifest: &Manifest) -> &'static str {
    let of_bindings = manifest.bindings().filter_map(|binding| binding.base_url.as_ref());
    let mut addresses = manifest.api.iter().map(|api| &api.base_url).chain(of_bindings);
    let starts_an_address = addresses.any(|address| {
        address.text.trim_start().starts_with('{')
            && address.reads.iter().any(|read| read.setting() == Some(&setting.name))
    });
    match setting.kind {
        SettingKind::String if starts_an_address => "http://stand-in.invalid",
        SettingKind::String => "stand-in",
        SettingKind::Integer => "1",
        SettingKind::Boolean => "false",
        SettingKind::Path => ".",
    }
}
