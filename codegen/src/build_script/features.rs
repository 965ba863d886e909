//! The features of `toolcharter-runtime` that a spec needs.

use super::{Error, failure};
use crate::jinja;
use crate::model::{Content, Spec};
use crate::schema_tree::formats_in;
use std::collections::BTreeSet;
use toolcharter_common::manifest::{DatabaseKind, Transport};

const PER_CALLER: (&str, &str) = ("oauth", "has a `per_caller` setting");

fn has_per_caller_settings(spec: &Spec) -> bool {
    spec.server.settings.iter().any(|(_, setting)| setting.per_caller)
}

/// Each feature's name, with the reason why the spec needs it.
pub fn needed_features(spec: &Spec) -> Vec<(&'static str, &'static str)> {
    let serves_http = spec.server.transports.iter().any(|transport| *transport != Transport::Stdio);
    let calls_api = spec.server.api.is_some()
        || spec.resources.iter().any(|r| matches!(r.content, Content::Http(_)));
    let features = [
        (calls_api, ("api", "calls an API")),
        (serves_http, ("http", "serves HTTP")),
        (
            spec.server.api.as_ref().is_some_and(|api| api.oauth.is_some()),
            ("api-oauth", "has `api.oauth`"),
        ),
        (serves_http && has_per_caller_settings(spec), PER_CALLER),
        (spec.commands().next().is_some(), ("commands", "runs a command")),
        (spec.tools.iter().any(|tool| tool.task.is_some()), ("tasks", "has a task")),
    ];
    let of_databases =
        database_kinds(spec).into_iter().map(|kind| (kind.feature(), "has a database"));
    features
        .into_iter()
        .filter_map(|(needed, feature)| needed.then_some(feature))
        .chain(of_databases)
        .chain(format_features(spec).into_iter().map(|feature| (feature, "checks formats")))
        .collect()
}

/// Those of the formats that some argument is held to.
fn format_features(spec: &Spec) -> BTreeSet<&'static str> {
    let tools = spec.tools.iter().filter(|_| spec.server.checks_formats);
    let formats = tools.flat_map(|tool| formats_in(spec.view(&tool.input)));
    formats.filter_map(|found| found.format.feature()).collect()
}

/// The kind that the address or its setting's default names, or else both.
fn database_kinds(spec: &Spec) -> Vec<DatabaseKind> {
    let Some(url) = &spec.server.database else { return Vec::new() };
    let of_default = || match jinja::lone_path(url)?.as_slice() {
        [_, name] => {
            let (_, setting) = spec.server.settings.iter().find(|(_, own)| own.name == *name)?;
            DatabaseKind::of_url(setting.default.as_ref()?)
        }
        _ => None,
    };
    let named = DatabaseKind::of_url(url).or_else(of_default);
    named.map_or(vec![DatabaseKind::Sqlite, DatabaseKind::Postgres], |kind| vec![kind])
}

/// A build script cannot turn a feature on, so it says which line would.
pub fn check_features(spec: &Spec, enabled: Option<&str>) -> Result<(), Error> {
    let enabled = enabled
        .ok_or_else(|| failure("add `toolcharter-runtime` to `[dependencies]` in Cargo.toml"))?;
    let mut features: Vec<_> = enabled.split(',').filter(|feature| !feature.is_empty()).collect();
    let mut missing = needed_features(spec);
    // A program that mounts the endpoint has several callers too, whatever its `transports`.
    if features.contains(&"http") && has_per_caller_settings(spec) && !missing.contains(&PER_CALLER)
    {
        missing.push(PER_CALLER);
    }
    missing.retain(|(feature, _)| !features.contains(feature));
    // Where the spec does not say which database it is, its author may choose one.
    let kinds = database_kinds(spec);
    if kinds.iter().any(|kind| features.contains(&kind.feature())) {
        missing.retain(|(feature, _)| !kinds.iter().any(|kind| kind.feature() == *feature));
    }
    if missing.is_empty() {
        return Ok(());
    }
    features.extend(missing.iter().map(|(feature, _)| *feature));
    let mut reasons: Vec<_> = missing.iter().map(|(_, reason)| *reason).collect();
    reasons.dedup();
    Err(failure(format!(
        "the spec {}, which `toolcharter-runtime` does only with a feature\n  \
         = help: in Cargo.toml, write `toolcharter-runtime = {{ ..., features = {features:?} }}`",
        reasons.join(" and ")
    )))
}
