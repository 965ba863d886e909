//! The parts of a request that depend on the settings alone.

use super::encoding::{encoded_pairs, header_value, scalar};
use super::style::Pair;
use crate::settings::Settings;
use crate::util::StartError;
use reqwest::Url;
use reqwest::header::{ACCEPT, HeaderMap, HeaderName, HeaderValue, USER_AGENT};
use serde_json::Value;
use std::collections::BTreeMap;
use toolcharter_common::manifest::{Api, Manifest, Parameters};
use toolcharter_common::template::{Lookup, Scope, Template, TextTemplate};

pub struct StandingParts {
    of_every_request: Standing,
    by_credential: BTreeMap<String, Standing>,
}

pub struct Standing {
    pub headers: HeaderMap,
    /// Encoded.
    pub query: Vec<Pair>,
    pub cookies: Vec<Pair>,
}

impl StandingParts {
    pub fn of(api: &Api, filler: &Filler, user_agent: &HeaderValue) -> Result<Self, StartError> {
        let mut of_every_request =
            filler.standing(&api.headers, api.query.as_ref(), &Parameters::new())?;
        of_every_request.headers.entry(USER_AGENT).or_insert(user_agent.clone());
        let accepted = HeaderValue::from_static("application/json, */*;q=0.5");
        of_every_request.headers.entry(ACCEPT).or_insert(accepted);
        let oauth_in_use =
            api.oauth.as_ref().filter(|oauth| !filler.text(&oauth.client_id).is_empty());
        let mut by_credential = BTreeMap::new();
        for (name, own) in &api.credentials {
            if oauth_in_use.is_none_or(|oauth| oauth.credential != *name) {
                let standing = filler.standing(&own.headers, own.query.as_ref(), &own.cookies)?;
                by_credential.insert(name.clone(), standing);
            }
        }
        Ok(Self { of_every_request, by_credential })
    }

    /// What a request carries that lists `named`, or else no credentials.
    pub fn sent(&self, api: &Api, named: Option<&[String]>) -> impl Iterator<Item = &Standing> {
        let sent = self.by_credential.iter().filter(move |(name, _)| api.sends(name, named));
        std::iter::once(&self.of_every_request).chain(sent.map(|(_, standing)| standing))
    }
}

/// Fills in the templates of `api`.
pub struct Filler<'a> {
    manifest: &'a Manifest,
    scope: Scope,
}

impl<'a> Filler<'a> {
    pub fn new(manifest: &'a Manifest, settings: &Settings) -> Self {
        Self { manifest, scope: Scope::new(&Value::Null, &settings.all) }
    }

    /// An error that names the variables behind a template, and never its value.
    fn blame_settings(&self, reads: &[&Lookup], error: &str) -> StartError {
        let read = self.manifest.settings_in(reads.iter().copied());
        let checks: String = read.map(|setting| format!("; check {}", setting.env)).collect();
        format!("{error}{checks}").into()
    }

    pub fn text(&self, address: &TextTemplate) -> String {
        self.scope.prose(address).unwrap_or_default().trim().into()
    }

    /// With a `base`, the template may give a path in place of its path.
    pub fn url(&self, template: &TextTemplate, base: Option<&Url>) -> Result<Url, StartError> {
        let text = self.text(template);
        let base = base.filter(|_| text.starts_with('/') && !text.starts_with("//"));
        let is_usable = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.query().is_none()
                && url.fragment().is_none()
        };
        Url::options().base_url(base).parse(&text).ok().filter(is_usable).ok_or_else(|| {
            let error = "the API's address must be an http or https URL without a query";
            self.blame_settings(&Vec::from_iter(&template.reads), error)
        })
    }

    /// Those of `templates` whose settings have values.
    fn lines(&self, templates: &Parameters, kind: &str) -> Result<Vec<Pair>, StartError> {
        let mut lines = Vec::new();
        for (name, template) in templates {
            let broken = || {
                let error = format!("the API's {kind} `{name}` must be one line of text");
                self.blame_settings(&template.reads(), &error)
            };
            if let Some(value) = self.scope.fill(template).map_err(|_| broken())? {
                let text = scalar(&value);
                header_value(&text).ok_or_else(broken)?;
                lines.push((name.clone(), text));
            }
        }
        Ok(lines)
    }

    fn standing(
        &self,
        headers: &Parameters,
        query: Option<&Template>,
        cookies: &Parameters,
    ) -> Result<Standing, StartError> {
        let mut all = HeaderMap::new();
        for (name, text) in self.lines(headers, "header")? {
            if let Some(value) = header_value(&text) {
                all.insert(HeaderName::try_from(name)?, value);
            }
        }
        let query = query.map(|query| self.scope.fill(query)).transpose();
        let query = query.map_err(|_| "a template in `api.query` failed")?.flatten();
        let cookies_sent = self.lines(cookies, "cookie")?;
        if let Some((name, _)) = cookies_sent.iter().find(|(_, text)| text.contains(';')) {
            let error = format!("the API's cookie `{name}` must not have a `;`");
            return Err(self.blame_settings(&cookies[name].reads(), &error));
        }
        Ok(Standing {
            headers: all,
            query: encoded_pairs(&query.unwrap_or_default()),
            cookies: cookies_sent,
        })
    }
}
