//! The addresses that tokens travel to.

use reqwest::Url;
use std::net::IpAddr;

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
