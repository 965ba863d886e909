//! What all of a server's connections share.

use super::lists::PageCache;
use crate::call::{Announcer, Principal};
use crate::gate::Gate;
use crate::settings::Settings;
use crate::signer::Signer;
use crate::util::lock;
use serde_json::json;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use toolcharter_common::manifest::Manifest;

pub struct Endpoint {
    pub gate: Arc<Gate>,
    pub manifest: Arc<Manifest>,
    pub announcer: Announcer,
    /// Signs what travels through a client.
    pub signer: Signer,
    pub(super) version: &'static str,
    pub(super) settings: Arc<Settings>,
    pub(super) pages: PageCache,
    pub(super) lone_calls: LoneCalls,
    signature: String,
}

impl Endpoint {
    pub fn new(
        gate: Arc<Gate>,
        manifest: Arc<Manifest>,
        version: &'static str,
        settings: Arc<Settings>,
        announcer: Announcer,
        signer: Signer,
    ) -> Self {
        let info = json!({ "name": manifest.name, "version": version });
        Self {
            gate,
            manifest,
            announcer,
            signer,
            version,
            settings,
            pages: PageCache::default(),
            lone_calls: LoneCalls::default(),
            signature: format!(r#""_meta":{{"io.modelcontextprotocol/serverInfo":{info}}}"#),
        }
    }

    /// The `_meta` field with which a result names its server.
    pub(super) fn signature(&self) -> &str {
        &self.signature
    }
}

/// How many calls each principal has in flight outside any session.
#[derive(Default)]
pub struct LoneCalls(Mutex<HashMap<Principal, usize>>);

impl LoneCalls {
    /// Counts one more, unless there are `most` already.
    pub fn enter(&self, principal: &Principal, most: usize) -> bool {
        let mut counts = lock(&self.0);
        let count = counts.entry(principal.clone()).or_default();
        let has_room = *count < most;
        if has_room {
            *count += 1;
        }
        has_room
    }

    pub fn leave(&self, principal: &Principal) {
        let mut counts = lock(&self.0);
        match counts.get_mut(principal) {
            Some(count @ 2..) => *count -= 1,
            _ => {
                counts.remove(principal);
            }
        }
    }
}
