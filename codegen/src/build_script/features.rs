//! The features of `toolcharter-runtime` that a spec needs.

use super::{Error, failure};
use crate::model::{Content, Spec};
use toolcharter_common::manifest::Transport;

/// Each feature's name, with the reason why the spec needs it.
pub fn needed_features(spec: &Spec) -> Vec<(&'static str, &'static str)> {
    let serves_http = spec.server.transports.iter().any(|transport| *transport != Transport::Stdio);
    let calls_api = spec.server.api.is_some()
        || spec.resources.iter().any(|r| matches!(r.content, Content::Http(_)));
    let features = [(calls_api, ("api", "calls an API")), (serves_http, ("http", "serves HTTP"))];
    features.into_iter().filter_map(|(needed, feature)| needed.then_some(feature)).collect()
}

/// A build script cannot turn a feature on, so it says which line would.
pub fn check_features(spec: &Spec, enabled: Option<&str>) -> Result<(), Error> {
    let enabled = enabled
        .ok_or_else(|| failure("add `toolcharter-runtime` to `[dependencies]` in Cargo.toml"))?;
    let mut features: Vec<_> = enabled.split(',').filter(|feature| !feature.is_empty()).collect();
    let mut missing = needed_features(spec);
    missing.retain(|(feature, _)| !features.contains(feature));
    if missing.is_empty() {
        return Ok(());
    }
    features.extend(missing.iter().map(|(feature, _)| *feature));
    let reasons: Vec<_> = missing.iter().map(|(_, reason)| *reason).collect();
    Err(failure(format!(
        "the spec {}, which `toolcharter-runtime` does only with a feature\n  \
         = help: in Cargo.toml, write `toolcharter-runtime = {{ ..., features = {features:?} }}`",
        reasons.join(" and ")
    )))
}
