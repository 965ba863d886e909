//! Puts a server together from its manifest, its operator's choices and its handlers.

mod callers;
mod reload;

pub use reload::Reloader;

use crate::audit::AuditLog;
use crate::call::Announcer;
use crate::confirm::{Channels, Confirmations, signer_from_environment};
use crate::engines::Engines;
use crate::gate::{Gate, Hooks, Scope, Timekeeper};
use crate::protocol::{Edition, Endpoint};
use crate::redact::Redactor;
use crate::settings::Settings;
use crate::sources::Sources;
use crate::sources::handler::{Dispatch, Handlers, Services};
use crate::util::StartError;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;

/// A server with its handlers, ready for a transport or a test client. Clones share it.
#[derive(Clone)]
pub struct Server(pub(crate) Arc<Endpoint>);

impl Server {
    /// Announces changed resources from outside any handler.
    pub fn announcer(&self) -> Announcer {
        self.0.announcer.clone()
    }

    /// The server's Streamable HTTP endpoint.
    #[cfg(feature = "http")]
    pub fn http_service(
        &self,
        options: crate::transport::http::Options,
    ) -> crate::transport::http::Service {
        let transport = toolcharter_common::manifest::Transport::Http;
        crate::transport::http::Service::new(self.0.clone(), transport, options)
    }
}

/// What the operator chose, in code or by flags.
#[derive(Clone, Default)]
pub struct Choices {
    pub settings: BTreeMap<String, String>,
    pub scope: Scope,
    pub confirm_outside: bool,
    pub ignored_arguments: Vec<String>,
    pub hooks: Hooks,
    pub audit_log: Option<PathBuf>,
    #[cfg(feature = "oauth")]
    pub hosting: Option<crate::oauth::Hosting>,
}

impl Choices {
    #[cfg(feature = "oauth")]
    pub fn set_issuer(&mut self, issuer: String, public_url: String) -> Result<(), &'static str> {
        self.hosting = Some(crate::oauth::Hosting { issuer, public_url });
        Ok(())
    }

    #[cfg(all(feature = "http", not(feature = "oauth")))]
    pub fn set_issuer(&mut self, _: String, _: String) -> Result<(), &'static str> {
        Err(
            "--oauth-issuer: this server was built without the `oauth` feature of toolcharter-runtime",
        )
    }

    pub fn has_issuer(&self) -> bool {
        #[cfg(feature = "oauth")]
        return self.hosting.is_some();
        #[cfg(not(feature = "oauth"))]
        false
    }
}

/// Where a server's spec comes from.
#[derive(Clone)]
pub enum Origin {
    /// It is compiled into the binary.
    Compiled,
    /// A program has read it, and is started with other arguments before the server's own.
    Read {
        /// That program and those arguments, as a person would type them.
        command: String,
        /// The arguments alone, for a host's configuration.
        arguments: Vec<String>,
        is_watched: bool,
    },
}

impl Origin {
    /// What the program is started with before the server's own arguments.
    pub fn arguments(&self) -> &[String] {
        match self {
            Self::Compiled => &[],
            Self::Read { arguments, .. } => arguments,
        }
    }
}

/// All that a server is made from, but its settings' values and its handlers.
#[derive(Clone)]
pub struct Blueprint {
    pub manifest: Arc<Manifest>,
    pub version: String,
    pub engines: Engines,
    pub origin: Origin,
    pub choices: Choices,
}

/// What all editions of one server share.
#[derive(Clone)]
struct CommonParts {
    dispatcher: Arc<dyn Dispatch>,
    announcer: Announcer,
    channels: Arc<Channels>,
    timekeeper: Arc<Timekeeper>,
    audit_log: Option<Arc<AuditLog>>,
    #[cfg(feature = "_records")]
    records: Arc<dyn crate::store::records::Records>,
    #[cfg(feature = "oauth")]
    resource_server: Option<Arc<crate::oauth::ResourceServer>>,
}

impl Blueprint {
    /// What a person types to start this server.
    pub fn command(&self) -> &str {
        match &self.origin {
            Origin::Compiled => &self.manifest.name,
            Origin::Read { command, .. } => command,
        }
    }

    /// Checks the choices, and gives what the handlers are made from.
    pub fn resolve_settings(&self) -> Result<Settings, StartError> {
        self.choices.scope.check_ids(&self.manifest)?;
        if self.choices.has_issuer()
            && let Some(id) = self.manifest.permissions.iter().find(|id| !id.is_ascii())
        {
            return Err(
                format!("the permission `{id}` cannot be an OAuth scope, which is ASCII").into()
            );
        }
        Ok(Settings::resolve(
            &self.manifest.settings,
            &self.choices.settings,
            self.choices.has_issuer(),
        )?)
    }

    /// The server, and the means to give it another spec.
    pub fn assemble(
        self,
        settings: Settings,
        dispatcher: Box<dyn Dispatch>,
    ) -> Result<(Server, Reloader), StartError> {
        let signer = signer_from_environment()?;
        #[cfg(feature = "oauth")]
        let resource_server = self.start_resource_server()?;
        let channels = Channels::new(
            &self.manifest,
            signer.clone(),
            #[cfg(feature = "oauth")]
            resource_server.as_ref().and_then(|server| server.pages()),
        )?;
        let shared = CommonParts {
            dispatcher: dispatcher.into(),
            announcer: Announcer::default(),
            channels: Arc::new(channels),
            timekeeper: Arc::default(),
            audit_log: self.open_audit_log()?,
            #[cfg(feature = "_records")]
            records: crate::store::records::open(&self.manifest.name)?,
            #[cfg(feature = "oauth")]
            resource_server,
        };
        crate::telemetry::start(&self.manifest.name, &self.version);
        let first = self.edition(settings, &shared)?;
        let endpoint = Arc::new(Endpoint::new(
            first,
            shared.announcer.clone(),
            signer,
            shared.timekeeper.clone(),
            #[cfg(feature = "oauth")]
            shared.resource_server.clone(),
            #[cfg(feature = "tasks")]
            crate::protocol::Tasks::new(shared.records.clone()),
        ));
        Ok((Server(endpoint.clone()), Reloader { endpoint, blueprint: self, shared }))
    }

    fn edition(&self, settings: Settings, shared: &CommonParts) -> Result<Edition, StartError> {
        let Self { manifest, version, engines, origin, choices } = self.clone();
        let settings = Arc::new(settings);
        let redactor = Arc::new(Redactor::default().for_results(&settings.secrets));
        #[cfg(feature = "api-oauth")]
        let credentials = self.credentials(&settings, &redactor, shared)?;
        let services = Services {
            announcer: shared.announcer.clone(),
            redactor: redactor.clone(),
            manifest: manifest.clone(),
            settings: settings.clone(),
            #[cfg(feature = "api")]
            upstream: crate::sources::http::Upstream::of(
                &manifest,
                &version,
                &settings,
                #[cfg(feature = "api-oauth")]
                credentials.clone(),
            )?
            .map(Arc::new),
        };
        let handlers =
            Handlers { dispatcher: shared.dispatcher.clone(), services: Arc::new(services) };
        let confirmations = Confirmations {
            channels: shared.channels.clone(),
            manifest: manifest.clone(),
            settings: settings.clone(),
            engines,
            distrusts_hosts: choices.confirm_outside,
            tools_may_change: !matches!(origin, Origin::Compiled),
            command: crate::platform::own_command(&manifest.name, origin.arguments()),
        };
        let sources = Sources {
            handlers,
            settings: settings.clone(),
            engines,
            #[cfg(feature = "api-oauth")]
            credentials,
            #[cfg(feature = "_steps")]
            limits: manifest.limits,
            #[cfg(feature = "_sql")]
            database: crate::sources::sql::open(&manifest, &settings)?,
        };
        let gate = Gate::new(
            manifest.clone(),
            choices.scope,
            choices.ignored_arguments,
            sources,
            confirmations,
            shared.timekeeper.clone(),
            redactor,
        )
        .with_hooks(choices.hooks)
        .with_audit_log(shared.audit_log.clone());
        let is_watched = matches!(origin, Origin::Read { is_watched: true, .. });
        Ok(Edition::new(gate, manifest, version, settings, is_watched))
    }
}
