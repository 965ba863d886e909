//! The API of `server.yaml`, with the settings filled in.

use super::cursor::CursorKey;
use super::encoding::{encoded_pairs, header_value, scalar};
use super::file::Files;
use super::request::no_usable_api;
use super::style::Pair;
use crate::call::Denial;
use crate::redact::Redactor;
use crate::settings::Settings;
use crate::util::StartError;
use reqwest::Url;
use reqwest::header::{ACCEPT, HeaderMap, HeaderName, HeaderValue, USER_AGENT};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::OnceLock;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{Binding, Manifest, Parameters, RefusalRule};
use toolcharter_common::template::{Lookup, Scope, Template, TextTemplate};

pub struct Upstream {
    /// Without a final slash.
    pub base: String,
    /// The address that each `base_url` of a binding gives, if its settings have values.
    other_bases: BTreeMap<String, String>,
    of_every_request: Standing,
    /// Each by its name, and whether it is a default one.
    credentials: BTreeMap<String, (Standing, bool)>,
    pub refuse_when: Vec<RefusalRule>,
    /// What those rules see.
    pub shown_settings: Scope,
    pub files: Files,
    pub cursor_key: CursorKey,
    pub limits: Limits,
    /// For the API's error messages. It finds every secret setting, however short, and a password
    /// in the address.
    pub redactor: Redactor,
    /// Made on first use, since loading the system's certificates is slow.
    client: OnceLock<Option<reqwest::Client>>,
}

/// Parts of a request that depend on the settings alone.
pub struct Standing {
    pub headers: HeaderMap,
    /// Encoded.
    pub query: Vec<Pair>,
    pub cookies: Vec<Pair>,
}

/// Fills in the templates of `api`.
struct Filler<'a> {
    manifest: &'a Manifest,
    scope: Scope,
}

impl Filler<'_> {
    /// An error that names the variables behind a template, and never its value.
    fn blame_settings(&self, reads: &[&Lookup], error: &str) -> StartError {
        let mut message = error.to_owned();
        for setting in &self.manifest.settings {
            if reads.iter().any(|read| read.setting() == Some(&setting.name)) {
                message.push_str(&format!("; check {}", setting.env));
            }
        }
        message.into()
    }

    fn text(&self, address: &TextTemplate) -> String {
        self.scope.prose(address).unwrap_or_default().trim().into()
    }

    /// With a `base`, the template may give a path in place of its path.
    fn url(&self, template: &TextTemplate, base: Option<&Url>) -> Result<Url, StartError> {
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

fn without_final_slash(url: &Url) -> String {
    url.as_str().trim_end_matches('/').into()
}

impl Upstream {
    /// `None` for a spec without an `api`.
    pub fn of(
        manifest: &Manifest,
        version: &str,
        settings: &Settings,
    ) -> Result<Option<Self>, StartError> {
        let Some(api) = &manifest.api else { return Ok(None) };
        let filler = Filler { manifest, scope: Scope::new(&Value::Null, &settings.all) };
        let url = filler.url(&api.base_url, None)?;
        let mut base = without_final_slash(&url);
        let base_path = format!("/{}", api.base_path.as_deref().unwrap_or("").trim_matches('/'));
        if base_path != "/" && !base.ends_with(&base_path) {
            base.push_str(&base_path);
        }
        let mut redactor = Redactor::default().with(&settings.secrets).with(url.password());
        let mut other_bases = BTreeMap::new();
        for template in manifest.bindings().filter_map(|binding| binding.base_url.as_ref()) {
            if !other_bases.contains_key(&template.text) && !filler.text(template).is_empty() {
                let own = filler.url(template, Some(&url))?;
                redactor = redactor.with(own.password());
                other_bases.insert(template.text.clone(), without_final_slash(&own));
            }
        }
        let mut of_every_request =
            filler.standing(&api.headers, api.query.as_ref(), &Parameters::new())?;
        let agent = HeaderValue::try_from(format!("{}/{version}", manifest.name))?;
        of_every_request.headers.entry(USER_AGENT).or_insert(agent);
        let accepted = HeaderValue::from_static("application/json, */*;q=0.5");
        of_every_request.headers.entry(ACCEPT).or_insert(accepted);
        let mut credentials = BTreeMap::new();
        for (name, own) in &api.credentials {
            let standing = filler.standing(&own.headers, own.query.as_ref(), &own.cookies)?;
            credentials.insert(name.clone(), (standing, own.is_default));
        }
        let root = api.files_from.as_ref().and_then(|setting| settings.all[setting].as_str());
        Ok(Some(Self {
            base,
            other_bases,
            of_every_request,
            credentials,
            refuse_when: api.refuse_when.clone(),
            shown_settings: Scope::new(&Value::Null, &settings.shown),
            files: Files { root: root.map(Into::into), most_bytes: manifest.limits.message_bytes },
            cursor_key: CursorKey::of_server(&manifest.name),
            limits: manifest.limits,
            redactor,
            client: OnceLock::new(),
        }))
    }

    /// Where the requests of `binding` go, without a final slash.
    pub fn base_of(&self, binding: &Binding) -> Result<&str, Denial> {
        let Some(own) = &binding.base_url else { return Ok(&self.base) };
        let unset = || no_usable_api().with("The setting for this tool's address has no value.");
        self.other_bases.get(&own.text).map(String::as_str).ok_or_else(unset)
    }

    /// The path of `url` after the longest of the API's addresses that it starts with.
    pub fn path_after_address<'u>(&self, url: &'u Url) -> &'u str {
        let whole = url.as_str().split(['?', '#']).next().unwrap_or_default();
        let bases = std::iter::once(&self.base).chain(self.other_bases.values());
        let rests = bases.filter_map(|base| whole.strip_prefix(base.as_str()));
        rests
            .filter(|rest| rest.starts_with('/'))
            .min_by_key(|rest| rest.len())
            .unwrap_or(url.path())
    }

    /// What a request carries that names these credentials, or none.
    pub fn standing_parts(&self, named: Option<&[String]>) -> impl Iterator<Item = &Standing> {
        let is_sent = move |(name, (_, is_default)): &(&String, &(Standing, bool))| {
            named.map_or(*is_default, |named| named.contains(name))
        };
        let credentials =
            self.credentials.iter().filter(is_sent).map(|(_, (standing, _))| standing);
        std::iter::once(&self.of_every_request).chain(credentials)
    }

    pub fn client(&self) -> Option<&reqwest::Client> {
        self.client.get_or_init(crate::outbound::http_client).as_ref()
    }
}
