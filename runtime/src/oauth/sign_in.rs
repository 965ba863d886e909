//! Signs a person in at the issuer, by OpenID Connect, for the server's own pages.

use super::address::secure_url;
use super::client::{Client, Flow, Parameters, Registration};
use super::issuer::{Issuer, Metadata};
use super::resource_server::subject_in;
use crate::signer::Signer;
use crate::util::{StartError, variable};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;
use toolcharter_common::text::excerpt;

const CLIENT_ID: &str = "TOOLCHARTER_OAUTH_CLIENT_ID";
const CLIENT_SECRET: &str = "TOOLCHARTER_OAUTH_CLIENT_SECRET";

/// For a caller whom a page would have helped.
pub const NO_PAGES: &str = "This server has no pages: its operator turns them on with \
    --oauth-issuer and TOOLCHARTER_OAUTH_CLIENT_ID.";

pub struct SignIn {
    issuer: Arc<Issuer>,
    id: String,
    secret: Option<String>,
    /// For cookies and for what waits on a page. Every replica has the same, also after a restart.
    pub signer: Signer,
}

#[derive(Serialize, Deserialize)]
pub struct Person {
    pub subject: String,
    /// What a page calls them.
    pub shown_name: String,
}

impl SignIn {
    /// `None` where the operator has registered no client.
    pub fn from_environment(
        issuer: &Arc<Issuer>,
        signer: impl FnOnce() -> Result<Signer, StartError>,
    ) -> Result<Option<Self>, StartError> {
        match (variable(CLIENT_ID), variable(CLIENT_SECRET)) {
            (Some(id), secret) => {
                Ok(Some(Self { issuer: issuer.clone(), id, secret, signer: signer()? }))
            }
            (None, Some(_)) => {
                Err(format!("{CLIENT_SECRET} is set, but {CLIENT_ID} is not").into())
            }
            (None, None) => Ok(None),
        }
    }

    /// Where to send the browser. With `asks_anew`, the issuer does not take its own session for an
    /// answer. Each error is the end of a sentence about the issuer.
    pub async fn begin(
        &self,
        redirect_url: String,
        nonce: &str,
        asks_anew: bool,
    ) -> Result<(String, Flow), String> {
        let mut further = vec![("nonce", nonce)];
        further.extend(asks_anew.then_some(("prompt", "login")));
        let begun = self.client(&self.metadata().await?)?.begin(redirect_url, &further);
        let (url, flow) = begun.ok_or("cannot be told where to send the browser back")?;
        Ok((url.into(), flow))
    }

    pub async fn finish(
        &self,
        flow: Flow,
        nonce: &str,
        query: &Parameters,
    ) -> Result<Person, String> {
        let metadata = self.metadata().await?;
        // RFC 9207: the code must not go to another issuer than the one that gave it.
        let is_from_the_issuer = match query.get("iss") {
            Some(named) => named == self.issuer.id,
            None => !metadata.authorization_response_iss_parameter_supported,
        };
        if !is_from_the_issuer {
            return Err("is not who answered".into());
        }
        let granted =
            self.client(&metadata)?.finish(flow, query).await.map_err(|error| error.to_string())?;
        let token = granted.id_token.ok_or("gave no ID token, so it may lack OpenID Connect")?;
        let unusable = |reason: &str| format!("gave an ID token that {reason}");
        let verified = self.issuer.verify(&token, &[&self.id]).await;
        let (claims, _) = verified.map_err(|fault| unusable(fault.reason()))?;
        let text = |name: &str| claims.get(name).and_then(Value::as_str);
        if text("nonce") != Some(nonce) || text("azp").is_some_and(|party| party != self.id) {
            return Err(unusable("is for another sign-in"));
        }
        let subject = subject_in(&claims).map_err(|fault| unusable(fault.reason()))?;
        let name = ["email", "preferred_username", "name"].into_iter().find_map(text);
        Ok(Person { subject: subject.into(), shown_name: excerpt(name.unwrap_or(subject), 100) })
    }

    async fn metadata(&self) -> Result<Metadata, String> {
        let published = match self.issuer.published() {
            Some(known) => known,
            None => self.issuer.newer_than(None).await.ok_or("does not answer")?,
        };
        Ok(published.metadata.clone())
    }

    fn client(&self, metadata: &Metadata) -> Result<Client, String> {
        let endpoint = |name: &str, address: &Option<String>| {
            secure_url(address.as_deref().unwrap_or(""))
                .map_err(|wanted| format!("must name as its `{name}` {wanted}"))
        };
        let authorize_url = endpoint("authorization_endpoint", &metadata.authorization_endpoint)?;
        let token_url = endpoint("token_endpoint", &metadata.token_endpoint)?;
        let takes = |method: &str| {
            metadata.token_endpoint_auth_methods_supported.iter().any(|own| own == method)
        };
        let registration = Registration {
            id: self.id.clone(),
            secret: self.secret.clone(),
            sends_secret_in_body: takes("client_secret_post") && !takes("client_secret_basic"),
        };
        // Only to show the person who is signed in.
        let mut scopes = vec![String::from("openid")];
        scopes.extend(metadata.scopes_supported.iter().find(|scope| *scope == "email").cloned());
        Ok(Client::new(registration, Some(authorize_url), token_url, &scopes))
    }
}
