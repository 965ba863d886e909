//! The access tokens of `api.oauth`, each renewed by one call at a time.

use super::vault::{Owner, Slot, Vault};
use crate::oauth::{Client, GrantError, Granted};
use crate::store::StoreError;
use crate::util::{random_token, unix_milliseconds};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A token is renewed this long before it expires, or halfway through a shorter life.
const MARGIN: Duration = Duration::from_secs(30);
/// Longer than a renewal can take. It ends by itself only if its process has died.
const LEASE: Duration = Duration::from_secs(25);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct ApiTokens {
    pub client: Client,
    vault: Arc<Vault>,
    /// For client credentials: how the last request for a token ended, and when.
    own: tokio::sync::Mutex<Option<(Result<Token, GrantError>, Instant)>>,
}

/// It is stored, so its fields are a format. Times are in milliseconds since 1970.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Token {
    access: String,
    refresh: Option<String>,
    renew_at: Option<u64>,
    expires_at: Option<u64>,
}

pub enum NoToken {
    NotConnected,
    /// There was one, which has expired for good or was taken back.
    Revoked,
    NotGranted(GrantError),
    Store(StoreError),
}

impl From<StoreError> for NoToken {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

fn has_come(time: Option<u64>) -> bool {
    time.is_some_and(|time| time <= unix_milliseconds())
}

impl From<Granted> for Token {
    fn from(granted: Granted) -> Self {
        let lifetime = granted.lifetime();
        let after = |wait: Duration| {
            unix_milliseconds().saturating_add(wait.as_millis().try_into().unwrap_or(u64::MAX))
        };
        Self {
            access: granted.access_token.into_secret(),
            refresh: granted.refresh_token.map(|token| token.into_secret()),
            renew_at: lifetime.map(|lifetime| after(lifetime - MARGIN.min(lifetime / 2))),
            expires_at: lifetime.map(after),
        }
    }
}

impl ApiTokens {
    pub(super) fn new(client: Client, vault: Arc<Vault>) -> Self {
        Self { client, vault, own: Default::default() }
    }

    /// Another address or client has another slot, so that no token goes to a server that did not
    /// issue it.
    fn slot(&self, owner: &Owner) -> Slot {
        let (token_url, client_id) = self.client.identity();
        self.vault.slot(owner, &["oauth", token_url, client_id])
    }

    pub async fn keep(&self, owner: &Owner, granted: Granted) -> Result<(), StoreError> {
        self.slot(owner).set(&Token::from(granted)).await
    }

    /// Returns whether there was one.
    pub async fn forget(&self, owner: &Owner) -> Result<bool, StoreError> {
        self.slot(owner).clear().await
    }

    #[cfg(feature = "oauth")]
    pub async fn is_kept_for(&self, owner: &Owner) -> Result<bool, StoreError> {
        Ok(self.slot(owner).get::<Token>().await?.is_some())
    }

    /// Never gives `rejected` again without having tried to renew it.
    pub(super) async fn access_token(
        self: &Arc<Self>,
        owner: Option<Owner>,
        rejected: Option<&str>,
    ) -> Result<String, NoToken> {
        if !self.client.acts_for_a_person() {
            return self.own_token(rejected).await.map_err(NoToken::NotGranted);
        }
        let slot = self.slot(&owner.ok_or(NoToken::NotConnected)?);
        let token: Token = slot.get().await?.ok_or(NoToken::NotConnected)?;
        let is_usable = rejected != Some(&token.access) && !has_come(token.expires_at);
        if is_usable && (token.refresh.is_none() || !has_come(token.renew_at)) {
            return Ok(token.access);
        }
        // A task of its own: a refresh token may work only once, so its answer must be kept even if
        // this call is cancelled.
        let renewal = tokio::spawn(self.clone().renew(slot, token.clone()));
        match renewal.await.map_err(|error| StoreError::from(std::io::Error::from(error)))? {
            Err(NoToken::NotGranted(_)) if is_usable => Ok(token.access),
            renewed => renewed,
        }
    }

    /// Takes the lease and renews, or waits for whoever has it, in any process with this store.
    async fn renew(self: Arc<Self>, slot: Slot, stale: Token) -> Result<String, NoToken> {
        let refresh_token = stale.refresh.as_deref().ok_or(NoToken::Revoked)?;
        let (records, lease) = (&self.vault.records, slot.name_of_lease());
        let own_mark = random_token().map_err(StoreError::from)?.into_bytes();
        let mark = records.settle(&lease, own_mark.clone(), LEASE).await?;
        if mark == own_mark {
            let renewed = self.refresh(&slot, &stale, refresh_token).await;
            // If this fails, the lease runs out.
            let _ = records.take(&lease).await;
            return renewed;
        }
        while records.get(&lease).await?.as_ref() == Some(&mark) {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        let failed =
            NoToken::NotGranted(GrantError::NoUsableAnswer("has just failed to renew the token"));
        replacement(&slot, &stale).await?.ok_or(failed)
    }

    async fn refresh(
        &self,
        slot: &Slot,
        stale: &Token,
        refresh_token: &str,
    ) -> Result<String, NoToken> {
        if let Some(newer) = replacement(slot, stale).await? {
            return Ok(newer);
        }
        let answer = self.client.refresh(refresh_token).await;
        // The person may have disconnected or connected anew meanwhile.
        if let Some(newer) = replacement(slot, stale).await? {
            return Ok(newer);
        }
        match answer.map(Token::from) {
            Ok(mut token) => {
                token.refresh.get_or_insert_with(|| refresh_token.into());
                slot.set(&token).await?;
                Ok(token.access)
            }
            Err(error) if error.is_revocation() => {
                slot.clear().await?;
                Err(NoToken::Revoked)
            }
            Err(error) => Err(NoToken::NotGranted(error)),
        }
    }

    /// The calls that waited for one request share its answer, also if that is a failure.
    async fn own_token(&self, rejected: Option<&str>) -> Result<String, GrantError> {
        let asked_at = Instant::now();
        let mut last = self.own.lock().await;
        let is_fresh = |token: &Token| rejected != Some(&token.access) && !has_come(token.renew_at);
        let answer = match &*last {
            Some((answer, at)) if *at > asked_at || answer.as_ref().is_ok_and(is_fresh) => answer,
            _ => &last.insert((self.client.own_token().await.map(Token::from), Instant::now())).0,
        };
        answer.clone().map(|token| token.access)
    }
}

/// The access token that has taken the place of `stale`, if one has.
async fn replacement(slot: &Slot, stale: &Token) -> Result<Option<String>, NoToken> {
    let current: Token = slot.get().await?.ok_or(NoToken::Revoked)?;
    Ok((current != *stale).then_some(current.access))
}
