//! What a resource server tells a client that lacks a token or a scope (RFC 6750 and RFC 9728).

use super::{Body, Rejection, Response, empty, json};
use crate::call::{Denial, Permissions};
use crate::oauth::{ResourceServer, Unverified};
use crate::protocol::{Edition, Verdict};
use hyper::header::{self as names, HeaderValue};
use hyper::{Method, StatusCode};
use toolcharter_common::codes::BuiltIn;

pub struct Challenger<'a> {
    pub server: &'a ResourceServer,
    pub edition: &'a Edition,
}

impl Challenger<'_> {
    /// The protected-resource metadata. It is public, so a page of any origin may read it.
    pub fn metadata(&self, method: &Method) -> Response {
        let mut response = match *method {
            Method::GET | Method::HEAD => {
                let document = serde_json::json!({
                    "resource": self.server.address.as_str(),
                    "resource_name": self.edition.manifest.title,
                    "authorization_servers": [self.server.issuer.id],
                    "scopes_supported": self.edition.scopes,
                    "bearer_methods_supported": ["header"],
                });
                json(StatusCode::OK, Body::whole(document.to_string().into()))
            }
            Method::OPTIONS => empty(StatusCode::NO_CONTENT),
            _ => empty(StatusCode::METHOD_NOT_ALLOWED),
        };
        for (name, value) in [
            (names::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
            (names::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
            (names::ALLOW, "GET, HEAD, OPTIONS"),
        ] {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    pub fn without_a_token(&self) -> Rejection {
        let wanted = "an access token in the `Authorization` header.".into();
        Rejection::Challenged(wanted, self.challenge("", &self.edition.scopes))
    }

    pub fn with_a_bad_token(&self, fault: Unverified) -> Rejection {
        let reason = fault.reason();
        // A 401 would have the client throw away a token that may be good.
        if fault == Unverified::IssuerUnavailable {
            let denial =
                Denial::built_in(BuiltIn::InternalError).with(format!("The token {reason}."));
            return Rejection::Denied(StatusCode::SERVICE_UNAVAILABLE, denial);
        }
        let error = format!(r#"error="invalid_token", error_description="The token {reason}.", "#);
        let wanted = format!("another access token: this one {reason}.");
        Rejection::Challenged(wanted, self.challenge(&error, &self.edition.scopes))
    }

    /// It also names the scopes that the token has, since older clients ask for exactly those named.
    pub fn of(&self, verdict: &Verdict, held: Permissions) -> Option<HeaderValue> {
        let Verdict::InsufficientScope(needed) = verdict else { return None };
        let mut scopes = self.edition.scopes.clone();
        scopes.retain(|id| needed.contains(id) || held.include(id));
        Some(self.challenge(r#"error="insufficient_scope", "#, &scopes))
    }

    /// Neither a permission's id nor a parsed address can hold a quote.
    fn challenge(&self, error: &str, scopes: &[String]) -> HeaderValue {
        let metadata = self.server.address.of_metadata();
        let mut challenge = format!(r#"Bearer {error}resource_metadata="{metadata}""#);
        if !scopes.is_empty() {
            challenge.push_str(&format!(r#", scope="{}""#, scopes.join(" ")));
        }
        challenge.try_into().unwrap_or(HeaderValue::from_static("Bearer"))
    }
}
