//! Finds out from an access token who is calling, and what they may do.

use super::address::PublicUrl;
use super::issuer::{Issuer, Published};
use super::keys::{Claims, Unverified};
use super::sign_in::SignIn;
use crate::call::{AccessToken, KnownBy, Principal};
use crate::signer::Signer;
use crate::util::{StartError, lock, unix_milliseconds};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use toolcharter_common::text::hex;

/// Past this, the verified tokens are forgotten, and each is checked once more.
const MOST_REMEMBERED: usize = 4096;

/// What the operator gives as `--oauth-issuer` and `--public-url`.
#[derive(Clone)]
pub struct Hosting {
    pub issuer: String,
    pub public_url: String,
}

pub struct ResourceServer {
    pub address: PublicUrl,
    pub issuer: Arc<Issuer>,
    /// Without it, the server has no pages.
    pub sign_in: Option<SignIn>,
    /// By the token's digest, since checking a signature takes longer than most calls.
    verified: Mutex<HashMap<[u8; 32], Verified>>,
}

struct Verified {
    token: Arc<AccessToken>,
    /// In seconds since 1970.
    expires: f64,
    /// The verdict holds only as long as these are the issuer's keys.
    against: Weak<Published>,
}

impl ResourceServer {
    /// Starts to fetch the issuer's keys. A server starts also while its issuer is down.
    pub fn start(
        Hosting { issuer, public_url }: &Hosting,
        lasting_signer: impl FnOnce() -> Result<Signer, StartError>,
    ) -> Result<Self, StartError> {
        let address = PublicUrl::parse(public_url)
            .map_err(|wanted| format!("--public-url must be {wanted}"))?;
        let issuer =
            Issuer::new(issuer).map_err(|wanted| format!("--oauth-issuer must be {wanted}"))?;
        let sign_in = SignIn::from_environment(&issuer, lasting_signer)?;
        issuer.keep_fresh();
        Ok(Self { address, issuer, sign_in, verified: Mutex::default() })
    }

    /// The address that the pages are below, and their key, if the server has any.
    pub fn pages(&self) -> Option<(PublicUrl, Signer)> {
        Some((self.address.clone(), self.sign_in.as_ref()?.signer.clone()))
    }

    /// The same for all of a person's tokens, and in every process.
    pub fn principal_of(&self, subject: &str) -> Principal {
        let whose = serde_json::to_vec(&("subject", &self.issuer.id, subject)).unwrap_or_default();
        let id = hex(&Sha256::digest(whose));
        Principal::remote(id.clone(), id, KnownBy::Subject(subject.into()))
    }

    pub async fn authenticate(&self, token: &str) -> Result<Arc<AccessToken>, Unverified> {
        let digest = Sha256::digest(token).into();
        if let Some(known) = self.remembered(&digest) {
            return Ok(known);
        }
        // Clients that were given the address with a final slash ask for a token with one.
        let audiences = [self.address.as_str(), &format!("{}/", self.address.as_str())];
        // Boxed, so that the future of a request with a known token stays small.
        let (claims, published) = Box::pin(self.issuer.verify(token, &audiences)).await?;
        if claims.contains_key("cnf") {
            return Err(Unverified::Invalid("is bound to a key, and so is no bearer token"));
        }
        let subject = subject_in(&claims)?;
        let expires = claims.get("exp").and_then(Value::as_f64).unwrap_or(0.0);
        let (principal, scopes) = (self.principal_of(subject), scopes_in(&claims));
        let token = Arc::new(AccessToken { principal, scopes, claims });

        let mut verified = lock(&self.verified);
        if verified.len() >= MOST_REMEMBERED {
            verified.clear();
        }
        let against = Arc::downgrade(&published);
        verified.insert(digest, Verified { token: token.clone(), expires, against });
        Ok(token)
    }

    fn remembered(&self, digest: &[u8; 32]) -> Option<Arc<AccessToken>> {
        let current = self.issuer.published()?;
        let verified = lock(&self.verified);
        let known = verified.get(digest)?;
        let holds = known.against.as_ptr() == Arc::as_ptr(&current)
            && known.expires * 1000.0 > unix_milliseconds() as f64;
        holds.then(|| known.token.clone())
    }
}

pub fn subject_in(claims: &Claims) -> Result<&str, Unverified> {
    let subject = claims.get("sub").and_then(Value::as_str).filter(|subject| !subject.is_empty());
    subject.ok_or(Unverified::Invalid("has no subject"))
}

/// RFC 9068 has `scope`. Some issuers write `scp`, or a list.
fn scopes_in(claims: &Claims) -> Vec<String> {
    let Some(claim) = claims.get("scope").or(claims.get("scp")) else { return Vec::new() };
    let texts = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    texts.iter().filter_map(Value::as_str).flat_map(str::split_whitespace).map(Into::into).collect()
}
