//! Settles a request's revision, and routes it by method.

use super::Edition;
use super::discovery::discovery;
use super::lists::{self, List};
use super::message::{Params, parsed, text};
use super::revision::{Abilities, Revision};
use super::wire::{
    Fields, INVALID_PARAMS, METHOD_NOT_FOUND, Outgoing, RpcError, UNSUPPORTED_VERSION, Verdict,
};
use super::{Connection, Job, Outlet, calls, subscriptions};
use crate::call::{Extensions, Kind, LogLevel};
use crate::gate::Offer;
use crate::log::{self, Level};
use crate::telemetry::Span;
use crate::util::lock;
use serde_json::json;
use std::sync::Arc;
use toolcharter_common::text::excerpt;

/// One JSON-RPC request, and where it came from.
pub struct RpcRequest<'a> {
    pub connection: &'a Arc<Connection>,
    pub edition: &'a Arc<Edition>,
    pub id: &'a str,
    pub method: &'a str,
    pub params: &'a Params<'a>,
    pub outlet: &'a Arc<dyn Outlet>,
    pub extensions: &'a Extensions,
    pub span: Span,
}

pub enum Served {
    Now(Outgoing),
    /// By a job, or when a subscription ends.
    Later(Option<Job>),
}

pub fn unsupported_version(edition: &Edition, requested: &str) -> RpcError {
    let requested: String = requested.chars().take(100).collect();
    let data = json!({ "supported": Revision::supported(), "requested": requested });
    RpcError {
        data: Some(data),
        ..RpcError::needs(edition, UNSUPPORTED_VERSION, "a supported protocol version.")
    }
}

impl RpcRequest<'_> {
    pub fn needs(&self, what: &str) -> RpcError {
        RpcError::needs(self.edition, INVALID_PARAMS, what)
    }

    pub fn offer(&self) -> Offer<'_> {
        self.edition.gate.scope.offer(self.extensions.permissions())
    }

    pub fn empty(&self, revision: Revision) -> Served {
        Served::Now(Fields::new(self.id, 0).complete(self.edition, revision))
    }

    pub fn serve(&self) -> Result<Served, RpcError> {
        let stated = self.stated_revision()?;
        if stated.is_none() && self.method == "initialize" {
            return self.initialize();
        }
        let Some((revision, abilities)) = stated.or_else(|| lock(&self.connection.state).session)
        else {
            // Only a ping may come before `initialize`.
            return match self.method {
                "ping" => Ok(self.empty(Revision::Nov2025)),
                _ => Err(self.missing_meta()),
            };
        };
        self.span.set_revision(revision.name());
        if revision.is_stateless() && self.params.meta.log_level.is_some() {
            parsed::<LogLevel>(self.params.meta.log_level).ok_or_else(|| {
                self.needs("an `io.modelcontextprotocol/logLevel` such as `info`.")
            })?;
        }
        log::write(Level::Trace, format_args!("event=request revision={}", revision.name()));
        let (manifest, is_stateless) = (&self.edition.manifest, revision.is_stateless());
        // Older hosts ask for lists that were never announced; an empty one does them no harm.
        let has_resources = !is_stateless || self.edition.declares_resources();
        let has_prompts = !is_stateless || self.edition.declares_prompts();
        let lists_instances = || self.offer().resources(manifest).any(|resource| resource.list);
        let call = |kind| calls::start(self, kind, revision, abilities);
        match self.method {
            "tools/call" => call(Kind::Tool),
            "tools/list" => lists::page(self, List::Tools, revision),
            "prompts/list" if has_prompts => lists::page(self, List::Prompts, revision),
            "prompts/get" => call(Kind::Prompt),
            "resources/list" if lists_instances() => call(Kind::Instances),
            "resources/list" if has_resources => lists::page(self, List::Resources, revision),
            "resources/templates/list" if has_resources => {
                lists::page(self, List::Templates, revision)
            }
            "resources/read" => call(Kind::Resource),
            "completion/complete" => call(Kind::Completion),
            "server/discover" if is_stateless => Ok(Served::Now(discovery(self, revision))),
            "subscriptions/listen" if is_stateless => subscriptions::listen(self, abilities),
            #[cfg(feature = "tasks")]
            "tasks/get" | "tasks/update" | "tasks/cancel"
                if is_stateless && self.edition.declares_tasks() =>
            {
                super::tasks::serve(self, revision, abilities)
            }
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
                let verdict = if is_stateless { Verdict::NotFound } else { Verdict::Served };
                Err(RpcError { verdict, ..RpcError::needs(self.edition, METHOD_NOT_FOUND, &what) })
            }
        }
    }

    /// The revision and abilities that a stateless request carries with it.
    fn stated_revision(&self) -> Result<Option<(Revision, Abilities)>, RpcError> {
        let meta = &self.params.meta;
        let Some(name) = text(meta.version) else { return Ok(None) };
        let revision =
            Revision::named(&name).ok_or_else(|| unsupported_version(self.edition, &name))?;
        if !revision.is_stateless() {
            return Ok(None);
        }
        let abilities = meta.capabilities.and_then(|json| Abilities::parse(json.get(), revision));
        abilities.map(|abilities| Some((revision, abilities))).ok_or_else(|| self.missing_meta())
    }

    fn missing_meta(&self) -> RpcError {
        let what = "`io.modelcontextprotocol/protocolVersion` and \
            `io.modelcontextprotocol/clientCapabilities` in `_meta`, \
            or `initialize` first for a revision before 2026-07-28.";
        RpcError { verdict: Verdict::BadRequest, ..self.needs(what) }
    }

    fn initialize(&self) -> Result<Served, RpcError> {
        let asked =
            text(self.params.protocol_version).ok_or_else(|| self.needs("a `protocolVersion`."))?;
        let revision = Revision::named(&asked)
            .filter(|revision| !revision.is_stateless())
            .unwrap_or(Revision::Nov2025);
        let abilities =
            self.params.capabilities.and_then(|json| Abilities::parse(json.get(), revision));
        lock(&self.connection.state).session = Some((revision, abilities.unwrap_or_default()));
        #[cfg(feature = "otel")]
        lock(&self.connection.state).session_began.get_or_insert_with(std::time::Instant::now);
        self.span.set_revision(revision.name());
        subscriptions::register(self);
        Ok(Served::Now(discovery(self, revision)))
    }
}
