//! Where clients and browsers reach a hosted server.

use super::address::secure_url;
use reqwest::Url;

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

/// The address of the MCP endpoint, without a final slash.
#[derive(Clone)]
pub struct PublicUrl(Url);

impl PublicUrl {
    /// The error says what `text` must be.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let url = secure_url(text.trim_end_matches('/'))?;
        if url.query().is_some() || !["/mcp", "/sse"].iter().any(|end| url.path().ends_with(end)) {
            return Err("the whole address that clients use, which ends in `/mcp` or `/sse`");
        }
        Ok(Self(url))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// Without the port.
    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or("")
    }

    /// That of the protected-resource metadata (RFC 9728, section 3.1).
    pub fn of_metadata(&self) -> String {
        format!("{}{WELL_KNOWN}{}", self.origin(), self.0.path())
    }

    /// Clients also try the well-known path alone.
    pub fn is_path_of_metadata(&self, path: &str) -> bool {
        let Some(rest) = path.strip_prefix(WELL_KNOWN) else { return false };
        matches!(rest, "" | "/") || matches!(self.below_endpoint(rest), Some("" | "/"))
    }

    /// What follows the endpoint's path in `path`. A proxy may have taken off all but its last part.
    pub fn below_endpoint<'p>(&self, path: &'p str) -> Option<&'p str> {
        let whole = self.0.path();
        let last_part = &whole[whole.rfind('/')?..];
        let rests = [whole, last_part].into_iter().filter_map(|start| path.strip_prefix(start));
        rests.into_iter().find(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}
