//! Sets up a server.

use crate::call::Fault;
use crate::cli;
use crate::engines::Engines;
use crate::gate::{CallInfo, Outcome};
use crate::server::{Blueprint, Choices, Origin, Server};
use crate::sources::handler::{Dispatch, Refusal};
use crate::util::StartError;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::marker::PhantomData;
use std::process::ExitCode;
use std::sync::Arc;

/// Sets up a server in code. The generated `builder()` makes one, with the settings `S` and the
/// handlers `H`. Beside the hooks, each method stands for a flag of the command line.
#[must_use]
pub struct Builder<S, H> {
    generated: Generated,
    choices: Choices,
    dispatcher: fn(H) -> Box<dyn Dispatch>,
    settings: PhantomData<fn() -> S>,
}

/// What the generator has put into the binary.
struct Generated {
    manifest: &'static str,
    version: &'static str,
    engines: Engines,
}

impl Generated {
    /// Not generic, so that it is compiled once, and not in each server's build.
    fn blueprint(self, choices: Choices) -> Result<Blueprint, StartError> {
        let manifest = serde_json::from_str(self.manifest).map_err(|error| {
            format!("`toolcharter` and `toolcharter-runtime` must have the same version ({error})")
        })?;
        Ok(Blueprint {
            manifest: Arc::new(manifest),
            version: self.version.into(),
            engines: self.engines,
            origin: Origin::Compiled,
            choices,
        })
    }
}

impl<S, H> Builder<S, H> {
    pub(crate) fn new(
        manifest: &'static str,
        version: &'static str,
        engines: Engines,
        dispatcher: fn(H) -> Box<dyn Dispatch>,
    ) -> Self {
        let generated = Generated { manifest, version, engines };
        Self { generated, choices: Choices::default(), dispatcher, settings: PhantomData }
    }
}

fn owned(ids: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    ids.into_iter().map(Into::into).collect()
}

impl<S: DeserializeOwned, H> Builder<S, H> {
    /// Gives a setting, in place of its variable and its default.
    pub fn setting(mut self, name: &str, value: impl Into<String>) -> Self {
        self.choices.settings.insert(name.into(), value.into());
        self
    }

    /// Hides and refuses the writing tools.
    pub fn read_only(mut self) -> Self {
        self.choices.scope.read_only = true;
        self
    }

    /// Keeps only what serves one of these use cases.
    pub fn use_cases(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.choices.scope.use_cases = Some(owned(ids));
        self
    }

    /// Keeps only what needs no other permission.
    pub fn permissions(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.choices.scope.permissions = Some(owned(ids));
        self
    }

    /// Takes no yes from the host, only from the approval page and from `approve`.
    pub fn confirm_outside(mut self) -> Self {
        self.choices.confirm_outside = true;
        self
    }

    /// Takes over HTTP only callers with a token from `issuer` for `public_url`, or with the shared
    /// one. The [service](Server::http_service) must then also get the paths below that address, and
    /// `/.well-known/oauth-protected-resource` with those below it.
    #[cfg(feature = "oauth")]
    pub fn oauth(mut self, issuer: impl Into<String>, public_url: impl Into<String>) -> Self {
        let (issuer, public_url) = (issuer.into(), public_url.into());
        self.choices.hosting = Some(crate::oauth::Hosting { issuer, public_url });
        self
    }

    /// Adds a line of JSON to this file for each call.
    pub fn audit_log(mut self, file: impl Into<std::path::PathBuf>) -> Self {
        self.choices.audit_log = Some(file.into());
        self
    }

    /// Drops these undeclared arguments, which some hosts add, in place of refusing them.
    pub fn ignore_arguments(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.choices.ignored_arguments = owned(names);
        self
    }

    /// Runs `hook` on each call's valid arguments, before any preview, question or handler. It can
    /// refuse the call. It cannot approve one: a write that it lets pass still needs its yes.
    pub fn before_call<F>(
        mut self,
        hook: impl Fn(CallInfo, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), Refusal>> + Send + 'static,
    {
        self.choices.hooks.before.push(Arc::new(move |call, arguments| {
            let verdict = hook(call, arguments);
            Box::pin(async move { verdict.await.map_err(Refusal::into_denial) })
        }));
        self
    }

    /// Tells `hook` how each call ended. The answer waits for it, so it should not block.
    pub fn after_call(mut self, hook: impl Fn(&CallInfo, Outcome) + Send + Sync + 'static) -> Self {
        self.choices.hooks.after.push(Arc::new(hook));
        self
    }

    /// Gives `hook` each error and panic that the caller sees only as `internal_error`.
    pub fn on_error(mut self, hook: impl Fn(&CallInfo, &Fault) + Send + Sync + 'static) -> Self {
        self.choices.hooks.on_error.push(Arc::new(hook));
        self
    }

    /// Resolves the settings, and has `start` make the handlers from them.
    pub async fn build(
        self,
        start: impl AsyncFnOnce(S) -> Result<H, StartError>,
    ) -> Result<Server, StartError> {
        let blueprint = self.generated.blueprint(self.choices)?;
        let settings = blueprint.resolve_settings()?;
        let handlers = start(S::deserialize(&settings.all)?).await?;
        let (server, _) = blueprint.assemble(settings, (self.dispatcher)(handlers))?;
        Ok(server)
    }

    /// Runs the command line, on an async runtime of its own. Flags narrow or override what was set
    /// here.
    pub fn run(self, start: impl AsyncFnOnce(S) -> Result<H, StartError>) -> ExitCode {
        let program = Self::program(self.dispatcher, start);
        cli::main(self.generated.blueprint(self.choices), program)
    }

    /// Like [`Self::run`], on the tokio runtime that awaits it, as in `#[tokio::main]`.
    pub async fn run_async(self, start: impl AsyncFnOnce(S) -> Result<H, StartError>) -> ExitCode {
        let program = Self::program(self.dispatcher, start);
        cli::main_async(self.generated.blueprint(self.choices), program).await
    }

    fn program<'a>(
        dispatcher: fn(H) -> Box<dyn Dispatch>,
        start: impl AsyncFnOnce(S) -> Result<H, StartError> + 'a,
    ) -> cli::Program<'a>
    where
        S: 'a,
        H: 'a,
    {
        let make_handlers: cli::MakeHandlers = Box::new(move |settings| {
            Box::pin(async move { Ok(dispatcher(start(S::deserialize(settings)?).await?)) })
        });
        cli::Program {
            arguments: std::env::args_os().skip(1).collect(),
            make_handlers,
            watch: None,
        }
    }
}
