//! One state of a server's spec, ready to be served.

use super::lists::PageCache;
use crate::gate::Gate;
use crate::settings::Settings;
use serde_json::json;
use std::sync::Arc;
use toolcharter_common::manifest::Manifest;

/// How long a client may keep what only a restart changes.
const FRESH_MILLISECONDS: u32 = 60_000;

/// A compiled server has one for all its life, and a watched spec a new one for each change. A
/// request is answered by the edition that was current when it arrived.
pub struct Edition {
    pub gate: Arc<Gate>,
    pub manifest: Arc<Manifest>,
    /// The permissions that a token may have use for.
    #[cfg(feature = "oauth")]
    pub scopes: Vec<String>,
    pub(super) version: String,
    pub(super) settings: Arc<Settings>,
    /// Whether another edition may take its place.
    pub(super) may_change: bool,
    pub(super) pages: PageCache,
    signature: String,
    has_tasks: bool,
}

impl Edition {
    pub fn new(
        gate: Gate,
        manifest: Arc<Manifest>,
        version: String,
        settings: Arc<Settings>,
        may_change: bool,
    ) -> Self {
        let info = json!({ "name": manifest.name, "version": version });
        let signature = format!(r#""_meta":{{"io.modelcontextprotocol/serverInfo":{info}}}"#);
        let pages = PageCache::default();
        let has_tasks = manifest.tools.iter().any(|tool| tool.task.is_some());
        Self {
            has_tasks,
            #[cfg(feature = "oauth")]
            scopes: gate.scope.whole().permissions(&manifest),
            gate: Arc::new(gate),
            manifest,
            version,
            settings,
            may_change,
            pages,
            signature,
        }
    }

    /// The `_meta` field with which a result names its server.
    pub(super) fn signature(&self) -> &str {
        &self.signature
    }

    /// How long a client may keep a list.
    pub(super) fn fresh_milliseconds(&self) -> u32 {
        if self.may_change { 0 } else { FRESH_MILLISECONDS }
    }

    // A client learns the capabilities once, so a server that may gain these declares them now.
    pub(super) fn declares_resources(&self) -> bool {
        self.may_change || !self.manifest.resources.is_empty()
    }

    pub(super) fn declares_tasks(&self) -> bool {
        self.may_change || self.has_tasks
    }

    pub(super) fn declares_prompts(&self) -> bool {
        self.may_change || !self.manifest.prompts.is_empty()
    }
}
