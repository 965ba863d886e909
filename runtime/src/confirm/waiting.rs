//! Writes that wait for a yes outside the host, as the server, its page and `approve` see them.

use super::Notice;
use crate::audit::Approver;
use crate::store::{Folder, Key, Status, Store, StoreError};
use toolcharter_common::manifest::Manifest;

/// Each method takes the key that a write has while it waits.
#[derive(Clone)]
pub struct WaitingWrites(pub(super) Store);

impl WaitingWrites {
    pub fn of_server(manifest: &Manifest) -> Self {
        Self(Store::new(Folder::of_server(&manifest.name), manifest.limits.waiting_confirmations))
    }

    /// Oldest first.
    pub async fn keys(&self) -> Result<Vec<Key>, StoreError> {
        Ok(self.0.unanswered().await?.into_iter().map(|entry| entry.key).collect())
    }

    /// What to show the person. `None` where the write does not wait, or its file is damaged.
    pub async fn notice(&self, key: &Key) -> Result<Option<Notice>, StoreError> {
        Ok(self.0.get(key).await?.and_then(|json| Notice::from_stored(&json)))
    }

    pub(super) async fn is_waiting(&self, key: &Key) -> Result<bool, StoreError> {
        self.0.contains(key).await
    }

    /// Records that a write waits, in place of any damaged entry for it.
    pub(super) async fn add(&self, key: &Key, notice: &Notice) -> Result<(), StoreError> {
        self.replace(key, &serde_json::to_vec(notice).map_err(std::io::Error::from)?).await
    }

    pub(super) async fn replace(&self, key: &Key, entry: &[u8]) -> Result<(), StoreError> {
        self.0.take(key).await?;
        self.0.put(key, entry).await
    }

    /// Records the person's answer; a yes starts the ten minutes anew. `false` where the write no
    /// longer waits.
    pub async fn decide(&self, key: &Key, is_yes: bool, by: Approver) -> Result<bool, StoreError> {
        if !is_yes {
            return self.0.take(key).await;
        }
        let status = if by == Approver::Page { Status::ApprovedOnPage } else { Status::Approved };
        self.0.rename(key, &key.with_status(status)).await
    }

    /// Whose yes was there. Afterwards it is not.
    pub(super) async fn redeem(&self, key: &Key) -> Result<Option<Approver>, StoreError> {
        for (status, by) in
            [(Status::ApprovedOnPage, Approver::Page), (Status::Approved, Approver::Terminal)]
        {
            if self.0.take(&key.with_status(status)).await? {
                return Ok(Some(by));
            }
        }
        Ok(None)
    }

    /// Forgets a write that the person has answered elsewhere.
    pub(super) async fn withdraw(&self, key: &Key) {
        // Where the store fails, nothing in it can be redeemed either.
        let _ = self.0.take(key).await;
        let _ = self.redeem(key).await;
    }
}
