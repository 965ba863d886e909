//! The API of `server.yaml`, with the settings filled in.

use super::encoding::{header_value, pairs};
use crate::redact::Redactor;
use crate::settings::Settings;
use crate::util::StartError;
use reqwest::Url;
use reqwest::header::{ACCEPT, HeaderMap, HeaderName, HeaderValue, USER_AGENT};
use serde_json::Value;
use std::sync::OnceLock;
use std::time::Duration;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{Api, Manifest};
use toolcharter_common::template::{Lookup, Scope};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Upstream {
    /// Without a final slash.
    pub base: String,
    pub headers: HeaderMap,
    pub query: Vec<(String, String)>,
    pub limits: Limits,
    /// For the API's error messages. It finds every secret setting, however short, and a password
    /// in the address.
    pub redactor: Redactor,
    /// Made on first use, since loading the system's certificates is slow.
    client: OnceLock<Option<reqwest::Client>>,
}

/// An error that names the variables behind a template, and never its value.
fn blame_settings(manifest: &Manifest, reads: &[&Lookup], error: &str) -> StartError {
    let mut message = error.to_owned();
    for setting in &manifest.settings {
        if reads.iter().any(|read| read.setting() == Some(&setting.name)) {
            message.push_str(&format!("; check {}", setting.env));
        }
    }
    message.into()
}

fn base_url(api: &Api, manifest: &Manifest, scope: &Scope) -> Result<Url, StartError> {
    let text = scope.prose(&api.base_url.text).ok();
    let url = text.and_then(|text| Url::parse(text.trim()).ok());
    let is_usable = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.query().is_none()
            && url.fragment().is_none()
    };
    url.filter(is_usable).ok_or_else(|| {
        let error = "the API's address must be an http or https URL without a query";
        blame_settings(manifest, &Vec::from_iter(&api.base_url.reads), error)
    })
}

fn headers(
    api: &Api,
    manifest: &Manifest,
    version: &str,
    scope: &Scope,
) -> Result<HeaderMap, StartError> {
    let mut headers = HeaderMap::new();
    headers.insert(USER_AGENT, HeaderValue::try_from(format!("{}/{version}", manifest.name))?);
    headers.insert(ACCEPT, HeaderValue::from_static("application/json, */*;q=0.5"));
    for (name, template) in &api.headers {
        let broken = || {
            let error = format!("the API's header `{name}` must be one line of text");
            blame_settings(manifest, &template.reads(), &error)
        };
        if let Some(value) = scope.fill(template).map_err(|_| broken())? {
            headers.insert(HeaderName::try_from(name)?, header_value(&value).ok_or_else(broken)?);
        }
    }
    Ok(headers)
}

impl Upstream {
    /// `None` for a spec without an `api`.
    pub fn of(
        manifest: &Manifest,
        version: &str,
        settings: &Settings,
    ) -> Result<Option<Self>, StartError> {
        let Some(api) = &manifest.api else { return Ok(None) };
        let scope = Scope::new(&Value::Null, &settings.all);
        let url = base_url(api, manifest, &scope)?;
        let mut base = url.as_str().trim_end_matches('/').to_owned();
        let base_path = format!("/{}", api.base_path.as_deref().unwrap_or("").trim_matches('/'));
        if base_path != "/" && !base.ends_with(&base_path) {
            base.push_str(&base_path);
        }
        let query = match &api.query {
            Some(query) => scope.fill(query).map_err(|_| "a template in `api.query` failed")?,
            None => None,
        };
        Ok(Some(Self {
            base,
            headers: headers(api, manifest, version, &scope)?,
            query: pairs(&query.unwrap_or_default()),
            limits: manifest.limits,
            redactor: Redactor::default().with(&settings.secrets).with(url.password()),
            client: OnceLock::new(),
        }))
    }

    /// Honours the proxy variables and the system's certificates. Redirects and retries are ours.
    pub fn client(&self) -> Option<&reqwest::Client> {
        let build = || {
            // ring lacks post-quantum key exchange, but builds in a fraction of the time. A provider
            // that the author has installed stays.
            #[allow(deprecated)]
            let _ = rustls::crypto::ring::default_provider().install_default();
            let builder = || {
                let builder = reqwest::Client::builder()
                    .redirect(reqwest::redirect::Policy::none())
                    .retry(reqwest::retry::never());
                builder.connect_timeout(CONNECT_TIMEOUT).pool_idle_timeout(Duration::from_secs(4))
            };
            // A machine without certificates can still reach a plain HTTP API.
            builder().build().or_else(|_| builder().tls_certs_only([]).build()).ok()
        };
        self.client.get_or_init(build).as_ref()
    }
}
