//! Puts a server together from its manifest, its operator's choices and its handlers.

use crate::call::Announcer;
use crate::confirm::{Confirmations, signer_from_environment};
use crate::engines::Engines;
use crate::gate::{Gate, Scope};
use crate::protocol::Endpoint;
use crate::redact::Redactor;
use crate::settings::Settings;
use crate::sources::Sources;
use crate::sources::handler::{Dispatch, Handlers, Services};
use crate::util::StartError;
use std::collections::BTreeMap;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;

/// A shorter secret would match all over any result. It is still taken out of an API's errors.
const SHORTEST_SECRET_IN_RESULTS: usize = 4;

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
}

/// All that a server is made from, but its settings' values and its handlers.
pub struct Blueprint {
    pub manifest: Arc<Manifest>,
    pub version: &'static str,
    pub engines: Engines,
    pub choices: Choices,
}

impl Blueprint {
    /// Checks the choices, and gives what the handlers are made from.
    pub fn resolve_settings(&self) -> Result<Settings, StartError> {
        self.choices.scope.check_ids(&self.manifest)?;
        Ok(Settings::resolve(&self.manifest.settings, &self.choices.settings)?)
    }

    pub fn assemble(
        self,
        settings: Settings,
        dispatcher: Box<dyn Dispatch>,
    ) -> Result<Server, StartError> {
        let Self { manifest, version, engines, choices } = self;
        let settings = Arc::new(settings);
        let signer = signer_from_environment()?;
        let announcer = Announcer::default();
        let secrets =
            settings.secrets.iter().filter(|secret| secret.len() >= SHORTEST_SECRET_IN_RESULTS);
        let redactor = Arc::new(Redactor::default().with(secrets));

        let services = Services {
            announcer: announcer.clone(),
            redactor: redactor.clone(),
            #[cfg(feature = "api")]
            upstream: match &manifest.api {
                Some(api) => Some(Arc::new(crate::sources::http::Upstream::new(
                    api, &manifest, version, &settings,
                )?)),
                None => None,
            },
        };
        let handlers = Handlers { dispatcher: dispatcher.into(), services: Arc::new(services) };
        let sources = Sources { handlers, settings: settings.clone(), engines };
        let confirmations = Confirmations::new(
            &manifest,
            settings.clone(),
            engines,
            signer.clone(),
            choices.confirm_outside,
        )?;
        let gate = Gate::new(
            manifest.clone(),
            choices.scope,
            choices.ignored_arguments,
            sources,
            confirmations,
            redactor,
        );
        let endpoint =
            Endpoint::new(Arc::new(gate), manifest, version, settings, announcer, signer);
        Ok(Server(Arc::new(endpoint)))
    }
}
