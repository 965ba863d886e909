//! The server as a client of an authorization server: the code flow with PKCE, refreshing, and
//! client credentials.

use super::fetch::{self, NoAnswer};
use oauth2::basic::{
    BasicErrorResponse, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse,
    BasicTokenType,
};
use oauth2::url::{Url, form_urlencoded};
use oauth2::{
    AccessToken, AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, RefreshToken, RequestTokenError, Scope, StandardRevocableToken, TokenResponse,
    TokenUrl,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::time::Duration;
use toolcharter_common::text::excerpt;

type Library<HasAuthorizeUrl = EndpointMaybeSet, HasTokenUrl = EndpointSet> = oauth2::Client<
    BasicErrorResponse,
    Granted,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    HasAuthorizeUrl,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    HasTokenUrl,
>;

/// What the authorization server knows this client by.
#[derive(Clone)]
pub struct Registration {
    pub id: String,
    pub secret: Option<String>,
    /// In place of a `Basic` header.
    pub sends_secret_in_body: bool,
}

pub struct Client {
    library: Library,
    scopes: Vec<Scope>,
}

/// A code flow that has begun. It must be kept from everyone until the browser comes back.
#[derive(Serialize, Deserialize)]
pub struct Flow {
    pub state: String,
    verifier: String,
    redirect_url: RedirectUrl,
}

/// The fields of a query or a form.
pub struct Parameters(HashMap<String, String>);

/// A token endpoint's answer. Real ones leave out `token_type`, or give `expires_in` as text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Granted {
    pub access_token: AccessToken,
    pub refresh_token: Option<RefreshToken>,
    pub id_token: Option<String>,
    #[serde(default)]
    expires_in: Value,
}

/// Why no token was granted. It reads as the end of a sentence about the authorization server.
#[derive(Clone, Debug)]
pub enum GrantError {
    /// With its error code.
    Refused(String),
    /// The browser came back with this in place of a code.
    NotAuthorized(String),
    NoUsableAnswer(&'static str),
}

impl Parameters {
    pub fn parse(encoded: impl AsRef<[u8]>) -> Self {
        Self(form_urlencoded::parse(encoded.as_ref()).into_owned().collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }
}

impl Client {
    /// Without `authorize_url`, it acts for no person.
    pub fn new(
        registration: Registration,
        authorize_url: Option<Url>,
        token_url: Url,
        scopes: &[String],
    ) -> Self {
        let Registration { id, secret, sends_secret_in_body } = registration;
        let mut library = Library::<EndpointNotSet, EndpointNotSet>::new(ClientId::new(id))
            .set_auth_uri_option(authorize_url.map(AuthUrl::from_url))
            .set_token_uri(TokenUrl::from_url(token_url));
        if let Some(secret) = secret {
            library = library.set_client_secret(ClientSecret::new(secret));
        }
        if sends_secret_in_body {
            library = library.set_auth_type(AuthType::RequestBody);
        }
        Self { library, scopes: scopes.iter().cloned().map(Scope::new).collect() }
    }

    pub fn acts_for_a_person(&self) -> bool {
        self.library.auth_uri().is_some()
    }

    /// The token endpoint and the client's id, which together say whose tokens these are.
    pub fn identity(&self) -> (&str, &str) {
        (self.library.token_uri().url().as_str(), self.library.client_id())
    }

    /// That of the page on which a person allows access.
    #[cfg(feature = "oauth")]
    pub fn host(&self) -> &str {
        self.library.auth_uri().and_then(|page| page.url().host_str()).unwrap_or("")
    }

    /// Where to send the browser. `None` for a client that acts for no person.
    pub fn begin(&self, redirect_url: String, further: &[(&str, &str)]) -> Option<(Url, Flow)> {
        let redirect_url = RedirectUrl::new(redirect_url).ok()?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let mut request = self
            .library
            .authorize_url(CsrfToken::new_random)
            .ok()?
            .add_scopes(self.scopes.clone())
            .set_pkce_challenge(challenge)
            .set_redirect_uri(Cow::Borrowed(&redirect_url));
        for (name, value) in further {
            request = request.add_extra_param(*name, *value);
        }
        let (url, state) = request.url();
        Some((
            url,
            Flow { state: state.into_secret(), verifier: verifier.into_secret(), redirect_url },
        ))
    }

    /// `query` is what the browser came back with. Its state must have been found to be the flow's.
    pub async fn finish(&self, flow: Flow, query: &Parameters) -> Result<Granted, GrantError> {
        let Some(code) = query.get("code") else {
            let said =
                ["error", "error_description"].into_iter().filter_map(|name| query.get(name));
            return Err(GrantError::NotAuthorized(excerpt(&Vec::from_iter(said).join(": "), 300)));
        };
        let request = self
            .library
            .exchange_code(AuthorizationCode::new(code.into()))
            .set_pkce_verifier(PkceCodeVerifier::new(flow.verifier))
            .set_redirect_uri(Cow::Owned(flow.redirect_url));
        Ok(request.request_async(&send).await?)
    }

    pub async fn refresh(&self, refresh_token: &str) -> Result<Granted, GrantError> {
        let token = RefreshToken::new(refresh_token.into());
        Ok(self.library.exchange_refresh_token(&token).request_async(&send).await?)
    }

    pub async fn own_token(&self) -> Result<Granted, GrantError> {
        let request = self.library.exchange_client_credentials().add_scopes(self.scopes.clone());
        Ok(request.request_async(&send).await?)
    }
}

async fn send(request: oauth2::HttpRequest) -> Result<oauth2::HttpResponse, NoAnswer> {
    let response = fetch::send(request).await?;
    let status = response.status();
    if status.is_server_error() || status == http::StatusCode::TOO_MANY_REQUESTS {
        return Err(NoAnswer("is failing or overloaded"));
    }
    Ok(response)
}

impl TokenResponse for Granted {
    type TokenType = BasicTokenType;

    fn access_token(&self) -> &AccessToken {
        &self.access_token
    }

    fn token_type(&self) -> &BasicTokenType {
        &BasicTokenType::Bearer
    }

    fn expires_in(&self) -> Option<Duration> {
        let seconds = self.expires_in.as_u64().or_else(|| self.expires_in.as_str()?.parse().ok());
        seconds.map(Duration::from_secs)
    }

    fn refresh_token(&self) -> Option<&RefreshToken> {
        self.refresh_token.as_ref()
    }

    fn scopes(&self) -> Option<&Vec<Scope>> {
        None
    }
}

impl Granted {
    /// `None` where the token does not say when it expires.
    pub fn lifetime(&self) -> Option<Duration> {
        self.expires_in()
    }
}

impl GrantError {
    /// Whether a refresh token is of no more use. The other two codes are GitHub's and Slack's.
    pub fn is_revocation(&self) -> bool {
        matches!(self, Self::Refused(code) if matches!(&**code, "invalid_grant" | "bad_refresh_token" | "invalid_refresh_token"))
    }
}

impl From<RequestTokenError<NoAnswer, BasicErrorResponse>> for GrantError {
    /// Only the code is kept, since a description may repeat what was sent.
    fn from(error: RequestTokenError<NoAnswer, BasicErrorResponse>) -> Self {
        let refusal = match error {
            RequestTokenError::Request(NoAnswer(reason)) => return Self::NoUsableAnswer(reason),
            RequestTokenError::ServerResponse(refusal) => Some(refusal),
            // Some send their refusal with the status 200.
            RequestTokenError::Parse(_, body) => serde_json::from_slice(&body).ok(),
            RequestTokenError::Other(_) => None,
        };
        let is_a_code = |code: &String| {
            code.len() <= 64 && code.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        };
        let code = refusal.map(|refusal| refusal.error().to_string()).filter(is_a_code);
        code.map_or(Self::NoUsableAnswer("sent no token"), Self::Refused)
    }
}

impl fmt::Display for GrantError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(code) => write!(f, "refused with `{code}`"),
            Self::NotAuthorized(said) => write!(f, "gave no access ({said})"),
            Self::NoUsableAnswer(reason) => f.write_str(reason),
        }
    }
}
