//! The approval page: a loopback server that only the person's browser is told of.

pub mod html;
mod loopback;
mod site;

pub use loopback::LoopbackRequest;

use super::WaitingWrites;
use crate::store::Key;
use crate::util::{lock, random_token};
use site::Site;
use std::sync::Arc;
use tokio::sync::OnceCell;

/// More tabs than this are a flood; `approve` still shows the rest.
const MOST_PAGES: usize = 8;

/// The site starts with the first page.
#[derive(Default)]
pub struct Pages(OnceCell<Arc<Site>>);

impl Pages {
    /// Opens the page of a waiting write, unless it is open already. Returns whether it has one.
    pub async fn show(&self, writes: &WaitingWrites, key: &Key) -> bool {
        if crate::platform::browser().is_none() {
            return false;
        }
        let Ok(site) = self.0.get_or_try_init(|| Site::start(writes.clone())).await else {
            return false;
        };
        let open_pages: Vec<Key> = lock(&site.secrets).keys().cloned().collect();
        for page in open_pages {
            if !writes.is_waiting(&page).await.unwrap_or(false) {
                self.close(&page);
            }
        }
        let mut secrets = lock(&site.secrets);
        if secrets.contains_key(key) {
            return true;
        }
        if secrets.len() >= MOST_PAGES {
            return false;
        }
        let Ok(secret) = random_token() else { return false };
        if !crate::platform::open_in_browser(&format!("http://{}/{secret}", site.address)) {
            return false;
        }
        secrets.insert(key.clone(), secret);
        true
    }

    /// Ends a write's page, so that a later, equal call gets one of its own.
    pub fn close(&self, key: &Key) {
        if let Some(site) = self.0.get() {
            lock(&site.secrets).remove(key);
        }
    }
}
