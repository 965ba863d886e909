//! The addresses that callers' tokens travel between: the issuer's, and the server's own.

use reqwest::Url;
use std::net::IpAddr;

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

/// The error says what `text` must be.
pub fn secure_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).map_err(|_| "an address that starts with `https://`")?;
    let host = url.host_str().unwrap_or("").trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback) {
        return Err("an address that starts with `https://`; `http://` works on loopback only");
    }
    if !url.username().is_empty() || url.password().is_some() || url.fragment().is_some() {
        return Err("an address without a login or a fragment");
    }
    Ok(url)
}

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

    /// That of one of the server's pages. `path` starts with a slash.
    pub fn of_page(&self, path: &str) -> String {
        format!("{}{path}", self.0)
    }

    pub fn is_https(&self) -> bool {
        self.0.scheme() == "https"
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
