//! The API of `server.yaml`, with the settings filled in.

use super::cursor::CursorKey;
use super::file::Files;
use super::request::no_usable_api;
use super::standing::{Filler, StandingParts};
use crate::call::Denial;
use crate::redact::Redactor;
use crate::settings::Settings;
use crate::util::StartError;
use reqwest::Url;
use reqwest::header::HeaderValue;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{Api, Binding, Manifest};
use toolcharter_common::template::Scope;

pub struct Upstream {
    manifest: Arc<Manifest>,
    pub api: Api,
    /// The server's.
    pub settings: Arc<Settings>,
    /// Without a final slash.
    pub base: String,
    /// The address that each `base_url` of a binding gives, if its settings have values.
    other_bases: BTreeMap<String, String>,
    /// What the server's settings give.
    pub standing: StandingParts,
    user_agent: HeaderValue,
    #[cfg(feature = "api-oauth")]
    pub credentials: Option<Arc<crate::credentials::Credentials>>,
    /// What `api.refuse_when` sees.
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

fn without_final_slash(url: &Url) -> String {
    url.as_str().trim_end_matches('/').into()
}

impl Upstream {
    /// `None` for a spec without an `api`.
    pub fn of(
        manifest: &Arc<Manifest>,
        version: &str,
        settings: &Arc<Settings>,
        #[cfg(feature = "api-oauth")] credentials: Option<Arc<crate::credentials::Credentials>>,
    ) -> Result<Option<Self>, StartError> {
        let Some(api) = &manifest.api else { return Ok(None) };
        let filler = Filler::new(manifest, settings);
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
        let user_agent = HeaderValue::try_from(format!("{}/{version}", manifest.name))?;
        let root = api.files_from.as_ref().and_then(|setting| settings.all[setting].as_str());
        Ok(Some(Self {
            base,
            other_bases,
            manifest: manifest.clone(),
            api: api.clone(),
            settings: settings.clone(),
            standing: StandingParts::of(api, &filler, &user_agent)?,
            user_agent,
            #[cfg(feature = "api-oauth")]
            credentials,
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

    /// `None` where `settings` are the server's.
    pub fn standing_parts_of_a_caller(
        &self,
        settings: &Settings,
    ) -> Result<Option<StandingParts>, Denial> {
        if std::ptr::eq(settings, &*self.settings) {
            return Ok(None);
        }
        let own =
            StandingParts::of(&self.api, &Filler::new(&self.manifest, settings), &self.user_agent);
        own.map(Some).map_err(|error| {
            Denial::built_in(BuiltIn::NotConnected)
                .with(format!("What they gave cannot be sent: {error}."))
        })
    }

    pub fn client(&self) -> Option<&reqwest::Client> {
        self.client.get_or_init(crate::outbound::http_client).as_ref()
    }
}
