//! Who may reach the endpoint: by `Host`, by `Origin`, and by bearer token.

use super::{Refused, header};
use crate::author::values::Secret;
use crate::server::Core;
use hyper::header::{self as names, HeaderMap, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use sha2::{Digest, Sha256};
use std::net::IpAddr;
use std::sync::Arc;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Who may reach the endpoint. By default: loopback hosts and origins, without a token.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    hosts: Vec<String>,
    origins: Vec<String>,
    token: Option<Secret>,
    /// For a server that listens on all of a machine's addresses. Rebinding needs a name.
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
        self.origins.push(origin.into().trim_end_matches('/').into());
        self
    }

    /// Demands `Authorization: Bearer` with this token. Without it, authentication is up to you; a
    /// yes is then tied to whatever `Authorization` header the caller sent.
    pub fn bearer_token(self, token: impl Into<Secret>) -> Self {
        Self { token: Some(token.into()), ..self }
    }
}

pub struct Guard {
    options: Options,
    /// Digests are compared, so that timing tells nothing of the token.
    token_digest: Option<Vec<u8>>,
    anonymous: Arc<str>,
}

fn without_port(authority: &str) -> &str {
    match authority.rsplit_once(':') {
        Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => host,
        _ => authority,
    }
}

fn is_loopback(authority: &str) -> bool {
    LOOPBACK.iter().any(|name| without_port(authority).eq_ignore_ascii_case(name))
}

impl Guard {
    pub fn new(options: Options) -> Self {
        let token_digest =
            options.token.as_ref().map(|token| Sha256::digest(token.expose()).to_vec());
        Self { options, token_digest, anonymous: "anonymous".into() }
    }

    fn lists(&self, origin: &str) -> bool {
        self.options.origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(origin))
    }

    /// Returns who the caller is.
    pub fn admit(&self, core: &Core, head: &Parts) -> Result<Arc<str>, Refused> {
        let host = header(head, names::HOST)
            .or(head.uri.authority().map(|authority| authority.as_str()))
            .unwrap_or("");
        let is_listed = |allowed: &String| {
            allowed.eq_ignore_ascii_case(host) || allowed.eq_ignore_ascii_case(without_port(host))
        };
        let is_address = || without_port(host).trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        if !(is_loopback(host)
            || self.options.hosts.iter().any(is_listed)
            || self.options.any_address && is_address())
        {
            return Err(Refused::not_permitted(
                StatusCode::FORBIDDEN,
                "This `Host` is not allowed; see --allow-host.",
            ));
        }
        let is_local = |origin: &str| {
            origin
                .split_once("://")
                .is_some_and(|(scheme, rest)| scheme.starts_with("http") && is_loopback(rest))
        };
        if header(head, names::ORIGIN)
            .is_some_and(|origin| !is_local(origin) && !self.lists(origin))
        {
            return Err(Refused::not_permitted(
                StatusCode::FORBIDDEN,
                "This `Origin` is not allowed; see --allow-origin.",
            ));
        }
        let authorization = header(head, names::AUTHORIZATION);
        let bearer = authorization
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let credential = bearer.map(|(_, token)| token.trim());
        let is_wrong = |expected: &Vec<u8>| {
            credential.is_none_or(|token| Sha256::digest(token)[..] != expected[..])
        };
        // A browser's preflight carries no credentials, and gets no content.
        if head.method != Method::OPTIONS && self.token_digest.as_ref().is_some_and(is_wrong) {
            return Err(Refused::Needs(
                StatusCode::UNAUTHORIZED,
                "the server's bearer token in the `Authorization` header.",
            ));
        }
        Ok(credential.or(authorization).map_or(self.anonymous.clone(), |own| {
            core.confirmations.signer.digest(&own.into()).into()
        }))
    }

    pub fn add_cors_headers(&self, head: &Parts, headers: &mut HeaderMap) {
        let Some(origin) = head
            .headers
            .get(names::ORIGIN)
            .filter(|origin| origin.to_str().is_ok_and(|origin| self.lists(origin)))
        else {
            return;
        };
        headers.insert(names::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
        headers.insert(names::VARY, HeaderValue::from_static("origin"));
        headers.insert(
            names::ACCESS_CONTROL_EXPOSE_HEADERS,
            HeaderValue::from_static("mcp-session-id"),
        );
        if let Some(asked) = head.headers.get(names::ACCESS_CONTROL_REQUEST_HEADERS) {
            headers.insert(names::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
        }
        if head.method == Method::OPTIONS {
            headers.insert(
                names::ACCESS_CONTROL_ALLOW_METHODS,
                HeaderValue::from_static("GET, POST, DELETE"),
            );
        }
    }
}
