//! The approval page: a loopback server that only the person's browser is told of.

mod html;
mod site;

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
        let Some(mut browser) = crate::platform::browser() else { return false };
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
        let Ok(mut opener) = browser.arg(format!("http://{}/{secret}", site.address)).spawn()
        else {
            return false;
        };
        // A browser that was not running yet exits only when the person closes it.
        let _ = std::thread::Builder::new().spawn(move || opener.wait());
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
