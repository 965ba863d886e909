//! Settles a request's revision, and routes it by method.

use super::discovery::discovery;
use super::lists::{self, List};
use super::message::{Params, parsed, text};
use super::revision::{Abilities, Revision};
use super::wire::{
    Answer, Failure, Fields, INVALID_PARAMS, METHOD_NOT_FOUND, Standing, UNSUPPORTED_VERSION,
};
use super::{Connection, Job, Outlet, calls, subscriptions};
use crate::log::{self, Level};
use crate::server::Core;
use crate::util::lock;
use serde_json::json;
use std::sync::Arc;
use toolcharter_common::text::excerpt;

pub struct Request<'a> {
    pub connection: &'a Arc<Connection>,
    pub id: &'a str,
    pub method: &'a str,
    pub params: &'a Params<'a>,
    pub outlet: &'a Arc<dyn Outlet>,
}

pub enum Served {
    Now(Answer),
    /// By a job, or when a subscription ends.
    Later(Option<Job>),
}

pub fn unsupported_version(core: &Core, requested: &str) -> Failure {
    let requested: String = requested.chars().take(100).collect();
    let data = json!({ "supported": Revision::supported(), "requested": requested });
    Failure {
        data: Some(data),
        ..Failure::needs(core, UNSUPPORTED_VERSION, "a supported protocol version.")
    }
}

impl Request<'_> {
    pub fn core(&self) -> &Arc<Core> {
        &self.connection.core
    }

    pub fn needs(&self, what: &str) -> Failure {
        Failure::needs(self.core(), INVALID_PARAMS, what)
    }

    pub fn empty(&self, revision: Revision) -> Served {
        Served::Now(Fields::new(self.id, 0).complete(self.core(), revision))
    }

    pub fn serve(&self) -> Result<Served, Failure> {
        let stated = self.stated_revision()?;
        let (revision, abilities) =
            match (stated.or_else(|| lock(&self.connection.state).session), self.method) {
                (_, "initialize") if stated.is_none() => return self.initialize(),
                (None, "ping") => return Ok(self.empty(Revision::Nov2025)),
                (Some(terms), _) => terms,
                (None, _) => return Err(self.missing_meta()),
            };
        log::write(Level::Trace, format_args!("event=request revision={}", revision.name()));
        let (manifest, is_stateless) = (&self.core().manifest, revision.is_stateless());
        // Older hosts ask for lists that were never announced; an empty one does them no harm.
        let has_resources = !is_stateless || !manifest.resources.is_empty();
        let has_prompts = !is_stateless || !manifest.prompts.is_empty();
        let lists_instances =
            || self.core().options.scope.resources(manifest).any(|resource| resource.list);
        let call = |kind| calls::start(self, kind, revision, abilities);
        match self.method {
            "tools/call" => call(calls::Kind::Tool),
            "tools/list" => lists::page(self, List::Tools, revision),
            "prompts/list" if has_prompts => lists::page(self, List::Prompts, revision),
            "prompts/get" => call(calls::Kind::Prompt),
            "resources/list" if lists_instances() => call(calls::Kind::Instances),
            "resources/list" if has_resources => lists::page(self, List::Resources, revision),
            "resources/templates/list" if has_resources => {
                lists::page(self, List::Templates, revision)
            }
            "resources/read" => call(calls::Kind::Resource),
            "completion/complete" => call(calls::Kind::Completion),
            "server/discover" if is_stateless => Ok(Served::Now(discovery(self, revision))),
            "subscriptions/listen" if is_stateless => subscriptions::listen(self),
            "ping" if !is_stateless => Ok(self.empty(revision)),
            "logging/setLevel" if !is_stateless => {
                let level = parsed(self.params.level)
                    .ok_or_else(|| self.needs("a `level` such as `info`."))?;
                lock(&self.connection.state).log_level = Some(level);
                Ok(self.empty(revision))
            }
            "resources/subscribe" | "resources/unsubscribe" if !is_stateless => {
                subscriptions::subscribe(self, self.method == "resources/subscribe")
                    .map(|()| self.empty(revision))
            }
            unknown => {
                let what = format!(
                    "a method of revision {}; `{}` was not found.",
                    revision.name(),
                    excerpt(unknown, 80)
                );
                let standing = if is_stateless { Standing::NotFound } else { Standing::Served };
                Err(Failure { standing, ..Failure::needs(self.core(), METHOD_NOT_FOUND, &what) })
            }
        }
    }

    /// The revision and abilities that a stateless request carries with it.
    fn stated_revision(&self) -> Result<Option<(Revision, Abilities)>, Failure> {
        let meta = &self.params.meta;
        let Some(name) = text(meta.version) else { return Ok(None) };
        let revision =
            Revision::named(&name).ok_or_else(|| unsupported_version(self.core(), &name))?;
        if !revision.is_stateless() {
            return Ok(None);
        }
        let abilities = meta.capabilities.and_then(|json| Abilities::parse(json.get(), revision));
        abilities.map(|abilities| Some((revision, abilities))).ok_or_else(|| self.missing_meta())
    }

    fn missing_meta(&self) -> Failure {
        let what = "`io.modelcontextprotocol/protocolVersion` and \
            `io.modelcontextprotocol/clientCapabilities` in `_meta`, \
            or `initialize` first for a revision before 2026-07-28.";
        Failure { standing: Standing::BadRequest, ..self.needs(what) }
    }

    fn initialize(&self) -> Result<Served, Failure> {
        let asked =
            text(self.params.protocol_version).ok_or_else(|| self.needs("a `protocolVersion`."))?;
        let revision = Revision::named(&asked)
            .filter(|revision| !revision.is_stateless())
            .unwrap_or(Revision::Nov2025);
        let abilities =
            self.params.capabilities.and_then(|json| Abilities::parse(json.get(), revision));
        lock(&self.connection.state).session = Some((revision, abilities.unwrap_or_default()));
        subscriptions::register(self.connection);
        Ok(Served::Now(discovery(self, revision)))
    }
}
