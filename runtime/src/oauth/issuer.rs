//! The authorization server that vouches for callers: its metadata and its keys, kept fresh.

use super::address::secure_url;
use super::fetch;
use super::keys::{self, Claims, Keys, Unverified};
use crate::log::{self, Level};
use crate::util::lock;
use reqwest::Url;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use toolcharter_common::text::excerpt;

/// A key that the issuer withdraws is taken for this long at most, while the issuer answers.
const BETWEEN_REFRESHES: Duration = Duration::from_secs(300);
/// However many tokens name an unknown key, the issuer is asked no more often.
const BETWEEN_DEMANDS: Duration = Duration::from_secs(5);

pub struct Issuer {
    /// As the operator wrote it. Tokens and metadata must have exactly this.
    pub id: String,
    url: Url,
    /// The last that could be fetched.
    published: Mutex<Option<Arc<Published>>>,
    /// Locked during a fetch. It holds when the last one ended that a request had asked for.
    fetching: tokio::sync::Mutex<Option<Instant>>,
}

pub struct Published {
    pub metadata: Metadata,
    keys: Keys,
}

/// RFC 8414, and OpenID Connect Discovery.
#[derive(Clone, Deserialize)]
pub struct Metadata {
    issuer: String,
    jwks_uri: Option<String>,
    pub authorization_endpoint: Option<String>,
    pub token_endpoint: Option<String>,
    #[serde(default)]
    pub scopes_supported: Vec<String>,
    #[serde(default)]
    pub token_endpoint_auth_methods_supported: Vec<String>,
    #[serde(default)]
    pub authorization_response_iss_parameter_supported: bool,
}

impl Issuer {
    /// The error says what `id` must be. Nothing is fetched yet.
    pub fn new(id: &str) -> Result<Arc<Self>, &'static str> {
        let url = secure_url(id)?;
        if url.query().is_some() {
            return Err("an address without a query");
        }
        let (published, fetching) = Default::default();
        Ok(Arc::new(Self { id: id.into(), url, published, fetching }))
    }

    /// Fetches now, and again from time to time for as long as the issuer is in use.
    pub fn keep_fresh(self: &Arc<Self>) {
        let issuer = Arc::downgrade(self);
        tokio::spawn(async move {
            while let Some(issuer) = issuer.upgrade() {
                let fetching = issuer.fetching.lock().await;
                issuer.refresh(None).await;
                drop(fetching);
                drop(issuer);
                tokio::time::sleep(BETWEEN_REFRESHES).await;
            }
        });
    }

    pub fn published(&self) -> Option<Arc<Published>> {
        lock(&self.published).clone()
    }

    /// The claims of a valid token, and what it was checked against.
    pub async fn verify(
        self: &Arc<Self>,
        token: &str,
        audiences: &[&str],
    ) -> Result<(Claims, Arc<Published>), Unverified> {
        keys::header_of(token)?;
        let check = |published: Option<Arc<Published>>| {
            let published = published.ok_or(Unverified::IssuerUnavailable)?;
            Ok((published.keys.verify(token, &self.id, audiences)?, published))
        };
        let known = self.published();
        match check(known.clone()) {
            Err(Unverified::UnknownKey | Unverified::IssuerUnavailable) => {}
            verdict => return verdict,
        }
        match self.newer_than(known.clone()).await {
            None if known.is_some() => Err(Unverified::UnknownKey),
            newer => check(newer),
        }
    }

    /// Fetches, unless another request has just done so.
    pub async fn newer_than(
        self: &Arc<Self>,
        known: Option<Arc<Published>>,
    ) -> Option<Arc<Published>> {
        let issuer = self.clone();
        // A task of its own, so that a client that hangs up cannot get round the limit.
        let fetch = tokio::spawn(async move {
            let is_new =
                |now: &Arc<Published>| known.as_ref().is_none_or(|old| !Arc::ptr_eq(old, now));
            let mut last_demand = issuer.fetching.lock().await;
            let is_due = last_demand.is_none_or(|last| last.elapsed() >= BETWEEN_DEMANDS);
            if is_due && issuer.published().filter(is_new).is_none() {
                issuer.refresh(known.as_ref().map(|known| known.metadata.clone())).await;
                // The first success says nothing of a key that is still to come.
                if known.is_some() || issuer.published().is_none() {
                    *last_demand = Some(Instant::now());
                }
            }
            issuer.published().filter(is_new)
        });
        fetch.await.ok()?
    }

    /// On a failure, what was known stays.
    async fn refresh(&self, metadata: Option<Metadata>) {
        match self.fetch(metadata).await {
            Ok(published) => *lock(&self.published) = Some(Arc::new(published)),
            Err(reason) => log::write(
                Level::Error,
                format_args!("event=issuer_unusable reason=\"{} {reason}\"", self.id),
            ),
        }
    }

    /// The error is the end of a sentence about the issuer.
    async fn fetch(&self, metadata: Option<Metadata>) -> Result<Published, String> {
        let metadata = match metadata {
            Some(known) => known,
            None => self.discover().await?,
        };
        let address = metadata.jwks_uri.as_deref().ok_or("names no `jwks_uri` in its metadata")?;
        let address = secure_url(address)
            .map_err(|wanted| format!("has a `jwks_uri` that is not {wanted}"))?;
        let document: keys::Document =
            get(address.as_str()).await?.ok_or("has no key set at its `jwks_uri`")?;
        Ok(Published { metadata, keys: document.into() })
    }

    /// Tries the well-known addresses in the order that the protocol gives.
    async fn discover(&self) -> Result<Metadata, String> {
        let (origin, path) = (self.url.origin().ascii_serialization(), self.url.path());
        let path = path.trim_end_matches('/');
        let mut addresses = vec![
            format!("{origin}/.well-known/oauth-authorization-server{path}"),
            format!("{origin}/.well-known/openid-configuration{path}"),
            format!("{origin}{path}/.well-known/openid-configuration"),
        ];
        addresses.dedup();
        let mut fault = String::from("publishes no metadata under `/.well-known/`");
        for address in addresses {
            match get::<Metadata>(&address).await? {
                Some(other) if other.issuer != self.id => {
                    fault =
                        format!("calls itself {}; give exactly that", excerpt(&other.issuer, 200));
                }
                // Some issuers name their keys in the OpenID document only.
                Some(metadata) if metadata.jwks_uri.is_none() => {
                    fault = "names no `jwks_uri` in its metadata".into();
                }
                Some(metadata) => return Ok(metadata),
                None => {}
            }
        }
        Err(fault)
    }
}

/// `None` where the answer is no such document.
async fn get<T: DeserializeOwned>(address: &str) -> Result<Option<T>, String> {
    let request = http::Request::get(address).header("accept", "application/json").body(Vec::new());
    let Ok(request) = request else { return Ok(None) };
    let response = fetch::send(request).await.map_err(|failure| failure.to_string())?;
    Ok(serde_json::from_slice(response.body()).ok().filter(|_| response.status().is_success()))
}
