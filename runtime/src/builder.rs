//! Sets up a server.

use crate::engines::Engines;
use crate::gate::Scope;
use crate::server::{Core, Options, Server};
use crate::settings::Settings;
use crate::support::Dispatch;
use serde::de::DeserializeOwned;
use std::marker::PhantomData;
use std::process::ExitCode;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;

/// Why a server could not start. Any error converts to it with `?`.
pub type StartError = Box<dyn std::error::Error + Send + Sync>;

/// Sets up a server in code. The generated `builder()` makes one, with the settings `S` and the
/// handlers `H`. Each method stands for a flag of the command line.
#[must_use]
pub struct Builder<S, H> {
    pub(crate) plan: Plan,
    pub(crate) dispatcher: fn(H) -> Box<dyn Dispatch>,
    pub(crate) settings: PhantomData<fn() -> S>,
}

/// The part of a builder that is not generic, and so is compiled once.
pub(crate) struct Plan {
    pub manifest: &'static str,
    pub version: &'static str,
    pub engines: Engines,
    pub options: Options,
}

/// A server that lacks only its handlers.
pub(crate) struct Prepared {
    pub manifest: Manifest,
    pub version: &'static str,
    pub engines: Engines,
    pub options: Options,
    pub settings: Settings,
}

impl Plan {
    pub fn parse_manifest(&self) -> Result<Manifest, StartError> {
        serde_json::from_str(self.manifest).map_err(|error| {
            format!("`toolcharter` and `toolcharter-runtime` must have the same version ({error})")
                .into()
        })
    }

    pub fn prepare(self, manifest: Manifest) -> Result<Prepared, StartError> {
        self.options.scope.check(&manifest)?;
        let settings = Settings::resolve(&manifest.settings, &self.options.settings)?;
        let Self { version, engines, options, .. } = self;
        Ok(Prepared { manifest, version, engines, options, settings })
    }
}

fn owned(ids: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    ids.into_iter().map(Into::into).collect()
}

impl<S: DeserializeOwned, H> Builder<S, H> {
    /// Gives a setting, in place of its variable and its default.
    pub fn setting(mut self, name: &str, value: impl Into<String>) -> Self {
        self.plan.options.settings.insert(name.into(), value.into());
        self
    }

    fn scope(&mut self) -> &mut Scope {
        &mut self.plan.options.scope
    }

    /// Hides and refuses the writing tools.
    pub fn read_only(mut self) -> Self {
        self.scope().read_only = true;
        self
    }

    /// Keeps only what serves one of these use cases.
    pub fn use_cases(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.scope().use_cases = Some(owned(ids));
        self
    }

    /// Keeps only what needs no other permission.
    pub fn permissions(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.scope().permissions = Some(owned(ids));
        self
    }

    /// Takes no yes from the host, only from the approval page and from `approve`.
    pub fn confirm_outside(mut self) -> Self {
        self.plan.options.confirm_outside = true;
        self
    }

    /// Drops these undeclared arguments, which some hosts add, in place of refusing them.
    pub fn ignore_arguments(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.plan.options.ignored_arguments = owned(names);
        self
    }

    /// Resolves the settings, and has `start` make the handlers from them.
    pub async fn build(
        self,
        start: impl AsyncFnOnce(S) -> Result<H, StartError>,
    ) -> Result<Server, StartError> {
        let manifest = self.plan.parse_manifest()?;
        let prepared = self.plan.prepare(manifest)?;
        let handlers = start(S::deserialize(&prepared.settings.all)?).await?;
        Ok(Server(Arc::new(Core::new(prepared, (self.dispatcher)(handlers))?)))
    }

    /// Runs the command line. Flags narrow or override what was set here.
    pub fn run(self, start: impl AsyncFnOnce(S) -> Result<H, StartError>) -> ExitCode {
        let dispatcher = self.dispatcher;
        crate::cli::main(
            self.plan,
            Box::new(move |settings| {
                Box::pin(async move { Ok(dispatcher(start(S::deserialize(settings)?).await?)) })
            }),
        )
    }
}
