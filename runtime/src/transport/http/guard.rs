//! Who may reach the endpoint: by `Host`, by `Origin`, and by bearer token.

use super::{Rejection, header};
use crate::call::{Extensions, KnownBy, Principal};
use crate::signer::Signer;
use crate::util::{is_loopback, without_port};
use crate::values::Secret;
use hyper::header::{self as names, HeaderMap, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use sha2::{Digest, Sha256};
use std::net::IpAddr;
use std::sync::Arc;

/// Who may reach the endpoint. By default: loopback hosts and origins, without a token.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    hosts: Vec<String>,
    origins: Vec<String>,
    token: Option<Secret>,
    /// For a server that listens on all of a machine's addresses. An IP address as `Host` is safe
    /// there: DNS rebinding needs a host name.
    pub(crate) any_address: bool,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Accepts this `Host`, such as `tools.example.com`: on any port, unless it names one.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Accepts this `Origin`, such as `https://app.example.com`, and answers its CORS requests.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        let origin = origin.into().to_ascii_lowercase();
        let origin = origin.trim_end_matches('/');
        // A browser leaves out the scheme's default port.
        let default_port = if origin.starts_with("https://") { ":443" } else { ":80" };
        self.origins.push(origin.strip_suffix(default_port).unwrap_or(origin).into());
        self.origins.push(origin.into());
        self
    }

    /// Demands `Authorization: Bearer` with this token. Without it, authentication is up to you; a
    /// caller is then known by its [`CallerName`], or else by the `Authorization` header that it sent.
    pub fn bearer_token(self, token: impl Into<Secret>) -> Self {
        Self { token: Some(token.into()), ..self }
    }
}

/// Who is calling, as your own app has established. Put it into a request's extensions before the
/// request reaches the [`Service`](super::Service).
///
/// A session, a yes and a share of each limit then belong to that name, and outlast a refreshed
/// token. Without it, they belong to the request's `Authorization` header.
///
/// ```
/// use toolcharter_runtime::http::CallerName;
///
/// // In an axum middleware: `request.extensions_mut().insert(name);`
/// let name = CallerName::new("user-42");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallerName(Arc<str>);

impl CallerName {
    /// `name` must stand for one person only, such as the subject of their token. It is not logged.
    pub fn new(name: impl AsRef<str>) -> Self {
        Self(name.as_ref().into())
    }
}

pub struct Guard {
    options: Options,
    signer: Signer,
    /// Its digest, and who has it. Digests are compared, so that timing tells nothing of the token.
    shared_token: Option<(Vec<u8>, Principal)>,
    anonymous: Principal,
}

/// A request that has passed the guard.
pub struct Admitted {
    pub principal: Principal,
    pub extensions: Extensions,
}

fn extensions_of(head: &Parts) -> Extensions {
    Extensions {
        of_app: head.extensions.clone(),
        #[cfg(feature = "oauth")]
        token: None,
        #[cfg(feature = "otel")]
        trace: header(head, "traceparent").map(|traceparent| {
            let tracestate = header(head, "tracestate").map(Into::into);
            Box::new(crate::telemetry::Parent { traceparent: traceparent.into(), tracestate })
        }),
    }
}

fn bearer_token(head: &Parts) -> Option<&str> {
    let (scheme, token) = header(head, names::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn principal(proof: &impl serde::Serialize, known_by: KnownBy, signer: &Signer) -> Principal {
    let unkeyed = Sha256::digest(serde_json::to_vec(proof).unwrap_or_default());
    Principal::remote(signer.digest(proof), toolcharter_common::text::hex(&unkeyed), known_by)
}

impl Guard {
    pub fn new(options: Options, signer: Signer) -> Self {
        let shared_token = options.token.as_ref().map(Secret::expose).map(|token| {
            (Sha256::digest(token).to_vec(), principal(&token, KnownBy::SharedToken, &signer))
        });
        let anonymous = Principal::remote("anonymous".into(), "anonymous".into(), KnownBy::Nothing);
        Self { options, signer, shared_token, anonymous }
    }

    fn allows_host(&self, host: &str) -> bool {
        let is_listed = |allowed: &String| {
            allowed.eq_ignore_ascii_case(host) || allowed.eq_ignore_ascii_case(without_port(host))
        };
        let is_address = || without_port(host).trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        is_loopback(host)
            || self.options.hosts.iter().any(is_listed)
            || (self.options.any_address && is_address())
    }

    fn allows_origin(&self, origin: &str) -> bool {
        let authority = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
        authority.is_some_and(is_loopback)
            || self.options.origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(origin))
    }

    /// Keeps out web pages of other sites, and DNS rebinding.
    pub fn check_host_and_origin(&self, head: &Parts) -> Result<(), Rejection> {
        let authority = head.uri.authority().map(|authority| authority.as_str());
        if !self.allows_host(header(head, names::HOST).or(authority).unwrap_or("")) {
            let reason = "This `Host` is not allowed; see --allow-host.";
            return Err(Rejection::not_permitted(StatusCode::FORBIDDEN, reason));
        }
        if header(head, names::ORIGIN).is_some_and(|origin| !self.allows_origin(origin)) {
            let reason = "This `Origin` is not allowed; see --allow-origin.";
            return Err(Rejection::not_permitted(StatusCode::FORBIDDEN, reason));
        }
        Ok(())
    }

    /// Checks the token, if one is demanded, and returns who the caller is.
    pub fn authenticate(&self, head: &Parts) -> Result<Admitted, Rejection> {
        let (authorization, bearer_token) =
            (header(head, names::AUTHORIZATION), bearer_token(head));
        let of_shared_token = self.holder_of_shared(bearer_token);
        if self.shared_token.is_some() && of_shared_token.is_none() {
            let wanted = "the server's bearer token in the `Authorization` header.";
            return Err(Rejection::Needs(StatusCode::UNAUTHORIZED, wanted));
        }
        let principal =
            match (head.extensions.get(), of_shared_token, bearer_token.or(authorization)) {
                // A name is digested as a pair, so that no token can be chosen to pass for it.
                (Some(CallerName(name)), ..) => {
                    principal(&("name", &**name), KnownBy::Name(name.to_string()), &self.signer)
                }
                (None, Some(principal), _) => principal.clone(),
                (None, None, Some(header)) => principal(&header, KnownBy::Header, &self.signer),
                (None, None, None) => self.anonymous.clone(),
            };
        Ok(Admitted { principal, extensions: extensions_of(head) })
    }

    /// Demands the shared token, or one from the issuer.
    #[cfg(feature = "oauth")]
    pub async fn authenticate_by_issuer(
        &self,
        head: &Parts,
        challenger: &super::challenge::Challenger<'_>,
    ) -> Result<Admitted, Rejection> {
        let sent = bearer_token(head).ok_or_else(|| challenger.without_a_token())?;
        if self.holder_of_shared(Some(sent)).is_some() {
            return self.authenticate(head);
        }
        let verdict = challenger.server.authenticate(sent).await;
        let token = verdict.map_err(|fault| challenger.with_a_bad_token(fault))?;
        let principal = token.principal.clone();
        let extensions = Extensions { token: Some(token), ..extensions_of(head) };
        Ok(Admitted { principal, extensions })
    }

    fn holder_of_shared(&self, token: Option<&str>) -> Option<&Principal> {
        let (expected, holder) = self.shared_token.as_ref()?;
        (Sha256::digest(token?)[..] == expected[..]).then_some(holder)
    }

    /// Lets a page of an allowed origin send requests and read their responses.
    pub fn add_cors_headers(&self, head: &Parts, headers: &mut HeaderMap) {
        let origin = head.headers.get(names::ORIGIN);
        // What a cache may keep must say that it depends on `Origin`, even where none was sent.
        if origin.is_some() || head.method != Method::POST {
            headers.insert(names::VARY, HeaderValue::from_static("origin"));
        }
        let is_allowed =
            |origin: &&HeaderValue| origin.to_str().is_ok_and(|origin| self.allows_origin(origin));
        let Some(origin) = origin.filter(is_allowed) else { return };
        headers.insert(names::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
        let exposed = HeaderValue::from_static("mcp-session-id, www-authenticate, retry-after");
        headers.insert(names::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
        if head.method == Method::OPTIONS {
            let methods = HeaderValue::from_static("GET, POST, DELETE");
            headers.insert(names::ACCESS_CONTROL_ALLOW_METHODS, methods);
            if let Some(asked) = head.headers.get(names::ACCESS_CONTROL_REQUEST_HEADERS) {
                headers.insert(names::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
            }
        }
    }
}
