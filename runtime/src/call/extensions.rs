//! What comes with an HTTP request beside its message.

use toolcharter_common::manifest::Reach;

/// Empty on stdio and in the shell.
#[derive(Clone, Default)]
pub struct Extensions {
    /// What an embedding app has attached.
    #[cfg(feature = "http")]
    pub of_app: http::Extensions,
    #[cfg(feature = "oauth")]
    pub token: Option<std::sync::Arc<AccessToken>>,
    /// What its headers say of the client's trace.
    #[cfg(feature = "otel")]
    pub trace: Option<Box<crate::telemetry::Parent>>,
}

/// What a valid token from the server's issuer says. The token itself is not kept.
#[cfg(feature = "oauth")]
pub struct AccessToken {
    pub principal: super::Principal,
    pub scopes: Vec<String>,
    pub claims: serde_json::Map<String, serde_json::Value>,
}

impl Extensions {
    pub fn permissions(&self) -> Permissions<'_> {
        #[cfg(feature = "oauth")]
        if let Some(token) = &self.token {
            return Permissions(Some(&token.scopes));
        }
        Permissions::ALL
    }
}

/// Those that one request has: its token's scopes, or all. They belong to the request and not to
/// its session, since a client may come back with another token.
#[derive(Clone, Copy)]
pub struct Permissions<'a>(Option<&'a [String]>);

impl Permissions<'_> {
    pub const ALL: Self = Self(None);

    pub fn include(self, id: &str) -> bool {
        self.0.is_none_or(|scopes| scopes.iter().any(|scope| scope == id))
    }

    pub fn cover(self, reach: &Reach) -> bool {
        reach.permissions.iter().all(|id| self.include(id))
    }
}
