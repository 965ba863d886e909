//! One running server: what all its connections share.

use crate::author::announcer::Announcer;
use crate::builder::{Prepared, StartError};
use crate::confirm::Confirmations;
use crate::engines::Engines;
use crate::gate::{Catalog, Rate, Running, Scope};
use crate::settings::Settings;
use crate::support::Dispatch;
use std::collections::BTreeMap;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;

/// A server with its handlers, ready for a transport or a [test client](crate::testing::Client).
/// Clones share it.
#[derive(Clone)]
pub struct Server(pub(crate) Arc<Core>);

impl Server {
    /// Announces changed resources from outside any handler.
    pub fn announcer(&self) -> Announcer {
        self.0.announcer.clone()
    }
}

/// What the operator chose.
#[derive(Default)]
pub(crate) struct Options {
    pub settings: BTreeMap<String, String>,
    pub scope: Scope,
    pub confirm_outside: bool,
    pub ignored_arguments: Vec<String>,
}

pub(crate) struct Core {
    pub manifest: Manifest,
    pub version: &'static str,
    pub engines: Engines,
    pub options: Options,
    pub settings: Settings,
    pub handlers: Box<dyn Dispatch>,
    pub catalog: Catalog,
    pub rate: Rate,
    pub running: Running,
    pub confirmations: Confirmations,
    pub announcer: Announcer,
    pub prepared_answers: crate::protocol::PreparedAnswers,
    #[cfg(feature = "api")]
    pub api: Option<crate::api::Upstream>,
}

impl Core {
    pub fn new(prepared: Prepared, handlers: Box<dyn Dispatch>) -> Result<Self, StartError> {
        let Prepared { manifest, version, engines, options, settings } = prepared;
        Ok(Self {
            catalog: Catalog::new(&manifest, engines.new_schemas),
            rate: Rate::new(manifest.limits.calls_per_second),
            running: Running::new(manifest.limits.call_seconds),
            confirmations: Confirmations::new(&manifest)?,
            announcer: Announcer::default(),
            prepared_answers: Default::default(),
            #[cfg(feature = "api")]
            api: manifest
                .api
                .as_ref()
                .map(|api| crate::api::Upstream::new(api, &manifest, version, &settings))
                .transpose()?,
            manifest,
            version,
            engines,
            options,
            settings,
            handlers,
        })
    }
}
