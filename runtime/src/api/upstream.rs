//! The API of `server.yaml`, with the settings filled in.

use super::encoding::{header_value, pairs};
use crate::builder::StartError;
use crate::settings::Settings;
use reqwest::Url;
use reqwest::header::{ACCEPT, HeaderMap, HeaderName, HeaderValue, USER_AGENT};
use serde_json::Value;
use std::sync::OnceLock;
use std::time::Duration;
use toolcharter_common::manifest::{Api, Manifest};
use toolcharter_common::template::{Lookup, Scope};

const CONNECT_WITHIN: Duration = Duration::from_secs(10);

pub struct Upstream {
    /// Without a final slash.
    pub base: String,
    pub headers: HeaderMap,
    pub query: Vec<(String, String)>,
    /// Made on first use, since loading the system's certificates is slow.
    client: OnceLock<Option<reqwest::Client>>,
}

impl Upstream {
    pub fn new(
        api: &Api,
        manifest: &Manifest,
        version: &str,
        settings: &Settings,
    ) -> Result<Self, StartError> {
        let scope = Scope::new(&Value::Null, &settings.all);
        // Errors name the variables behind a template, and never its value.
        let blame = |reads: Vec<&Lookup>, fault: &str| {
            let used = manifest
                .settings
                .iter()
                .filter(|setting| reads.iter().any(|read| read.setting() == Some(&setting.name)));
            let hint: String = used.map(|setting| format!("; check {}", setting.env)).collect();
            StartError::from(format!("{fault}{hint}"))
        };
        let url =
            scope.prose(&api.base_url.text).ok().and_then(|text| Url::parse(text.trim()).ok());
        let url = url.filter(|url| {
            matches!(url.scheme(), "http" | "https")
                && url.query().is_none()
                && url.fragment().is_none()
        });
        let url = url.ok_or_else(|| {
            blame(
                api.base_url.reads.iter().collect(),
                "the API's address must be an http or https URL without a query",
            )
        })?;
        let mut base = url.as_str().trim_end_matches('/').to_owned();
        if let Some(path) = api
            .base_path
            .as_ref()
            .map(|path| format!("/{}", path.trim_matches('/')))
            .filter(|path| path != "/" && !base.ends_with(path))
        {
            base.push_str(&path);
        }
        let mut headers = HeaderMap::new();
        headers.insert(USER_AGENT, HeaderValue::try_from(format!("{}/{version}", manifest.name))?);
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, */*;q=0.5"));
        for (name, template) in &api.headers {
            let broken = || {
                blame(
                    template.reads(),
                    &format!("the API's header `{name}` must be one line of text"),
                )
            };
            if let Some(value) = scope.fill(template).map_err(|_| broken())? {
                headers
                    .insert(HeaderName::try_from(name)?, header_value(&value).ok_or_else(broken)?);
            }
        }
        let query = api
            .query
            .as_ref()
            .map_or(Ok(None), |query| scope.fill(query))
            .map_err(|_| "a template in `api.query` failed")?;
        Ok(Self {
            base,
            headers,
            query: query.as_ref().map_or(Vec::new(), pairs),
            client: OnceLock::new(),
        })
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
                builder.connect_timeout(CONNECT_WITHIN).pool_idle_timeout(Duration::from_secs(4))
            };
            // A machine without certificates can still reach a plain HTTP API.
            builder().build().or_else(|_| builder().tls_certs_only([]).build()).ok()
        };
        self.client.get_or_init(build).as_ref()
    }
}
