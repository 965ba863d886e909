//! The OAuth client that `api.oauth` describes, with the settings filled in.

use crate::oauth::{Client, Registration};
use crate::settings::Settings;
use oauth2::url::Url;
use serde_json::Value;
use toolcharter_common::manifest::Manifest;
use toolcharter_common::template::{Scope, TextTemplate};

/// `None` for a spec without `api.oauth`, and while the client's id has no value.
pub fn of(manifest: &Manifest, settings: &Settings) -> Result<Option<Client>, String> {
    let Some((api, oauth)) = manifest.api.as_ref().zip(manifest.api_oauth()) else {
        return Ok(None);
    };
    let scope = Scope::new(&Value::Null, &settings.all);
    let text = |template: &TextTemplate| {
        scope
            .prose(template)
            .ok()
            .map(|text| text.trim().to_owned())
            .filter(|text| !text.is_empty())
    };
    let Some(id) = text(&oauth.client_id) else { return Ok(None) };
    let url = |key: &str, template: &TextTemplate| {
        let address = text(template).unwrap_or_default();
        let base = text(&api.base_url).filter(|_| address.starts_with('/'));
        let base = base.and_then(|base| Url::parse(&base).ok());
        let url = Url::options().base_url(base.as_ref()).parse(&address).ok();
        url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            let checks: String = manifest.settings_in(&template.reads).map(|each| format!("; check {}", each.env)).collect();
            format!("`api.oauth.{key}` must be an http or https URL, or a path on the API's host{checks}")
        })
    };
    let authorize_url = oauth.authorize_url.as_ref().map(|template| url("authorize_url", template));
    let secret = oauth.client_secret.as_ref().and_then(text);
    let registration =
        Registration { id, secret, sends_secret_in_body: oauth.sends_secret_in_body };
    let token_url = url("token_url", &oauth.token_url)?;
    Ok(Some(Client::new(registration, authorize_url.transpose()?, token_url, &oauth.scopes)))
}

/// The end of a sentence, for a spec with `api.oauth` whose client's id has no value.
pub fn how_to_turn_on(manifest: &Manifest) -> Option<String> {
    let read = manifest.settings_in(&manifest.api_oauth()?.client_id.reads);
    let variables: Vec<&str> = read.map(|setting| &*setting.env).collect();
    Some(format!(
        "{} holds the id of a client that is registered with the API",
        variables.join(" and ")
    ))
}
