//! `server.json`, by which the MCP registry lists a server.

use super::cargo::Package;
use super::{pretty, without_nulls};
use crate::model::Spec;
use serde_json::{Value, json};
use toolcharter_common::manifest::{Setting, SettingKind};
use toolcharter_common::text::unwrapped;
use toolcharter_common::uri_template::encode;

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
/// The registry's limit on a title and a description.
const LONGEST_TEXT: usize = 100;

/// What the registry calls the server, and where the bundle is downloaded.
pub struct Listing {
    name: String,
    url: String,
    /// The keys under `distribution` for which nothing gave a value.
    pub placeholders: Vec<&'static str>,
}

impl Listing {
    pub fn of(spec: &Spec, package: &Package, file: &str) -> Result<Self, String> {
        let (server, given) = (&spec.server.name, &spec.server.distribution);
        let mut placeholders = Vec::new();
        let mut placeholder = |key, value: String| {
            placeholders.push(key);
            value
        };
        let name = (given.registry_name.as_ref().map(|name| name.trim().to_owned()))
            .or(package.github().map(|(owner, _)| format!("io.github.{owner}/{server}")))
            .unwrap_or_else(|| placeholder("registry_name", format!("com.example/{server}")));
        let of_github = |(owner, repository)| {
            format!(
                "https://github.com/{owner}/{repository}/releases/download/v{{version}}/{{file}}"
            )
        };
        let url = (given.bundle_url.as_ref().map(|url| url.trim().to_owned()))
            .or(package.github().map(of_github))
            .unwrap_or_else(|| placeholder("bundle_url", "https://example.com/{file}".into()));
        let url =
            url.replace("{version}", &encode(&package.version)).replace("{file}", &encode(file));
        let is_made_of = |text: &str, marks: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let parts = name.split_once('/').filter(|_| name.len() <= 200);
        if !parts.is_some_and(|(space, own)| is_made_of(space, ".-") && is_made_of(own, "._-")) {
            return Err(format!(
                "the registry does not take the name `{name}`; under `distribution`, write a \
                 `registry_name` such as `io.github.OWNER/{server}`"
            ));
        }
        if !url.starts_with("https://") || url.contains(['{', '}', ' ']) {
            return Err("`bundle_url` must be an `https://` address, whose only variables are \
                        `{version}` and `{file}`"
                .into());
        }
        Ok(Self { name, url, placeholders })
    }

    /// Keeps the bundles for other platforms that an `earlier` file of this version lists.
    pub fn server_json(
        &self,
        spec: &Spec,
        package: &Package,
        digest: &str,
        earlier: &[u8],
    ) -> String {
        let server = &spec.server;
        let earlier: Value = serde_json::from_slice(earlier).unwrap_or_default();
        let is_this_release =
            earlier["name"] == *self.name && earlier["version"] == *package.version;
        let mut packages =
            earlier["packages"].as_array().filter(|_| is_this_release).cloned().unwrap_or_default();
        let file = |url: &str| url.rsplit('/').next().map(str::to_owned);
        packages.retain(|other| other["identifier"].as_str().and_then(file) != file(&self.url));
        packages.push(json!({
            "registryType": "mcpb",
            "identifier": self.url,
            "version": package.version,
            "fileSha256": digest,
            "transport": { "type": "stdio" },
            "environmentVariables": server.settings.iter().map(|(_, s)| variable(s)).collect::<Vec<_>>(),
        }));
        let repository = package.github().map(|(owner, name)| {
            json!({ "url": format!("https://github.com/{owner}/{name}"), "source": "github" })
        });
        pretty(&without_nulls(json!({
            "$schema": SCHEMA,
            "name": self.name,
            "title": server.title.as_deref().map(shortened),
            "description": shortened(server.description.as_deref().unwrap_or(&server.name)),
            "version": package.version,
            "repository": repository,
            "packages": packages,
        })))
    }
}

fn variable(setting: &Setting) -> Value {
    without_nulls(json!({
        "name": setting.env,
        "description": setting.description,
        "format": match setting.kind {
            SettingKind::String => "string",
            SettingKind::Integer => "number",
            SettingKind::Boolean => "boolean",
            SettingKind::Path => "filepath",
        },
        "default": setting.default,
        "isRequired": setting.is_required(),
        "isSecret": setting.secret,
    }))
}

/// The whole text if it fits, or else its first sentence, cut at a word if need be.
fn shortened(text: &str) -> String {
    let text = unwrapped(text);
    let sentence = text.find(". ").map_or(&*text, |stop| &text[..=stop]);
    match [&*text, sentence].into_iter().find(|text| text.chars().count() <= LONGEST_TEXT) {
        Some(fitting) => fitting.into(),
        None => {
            let cut: String = text.chars().take(LONGEST_TEXT - 1).collect();
            format!("{}…", cut.rsplit_once(' ').map_or(&*cut, |(words, _)| words))
        }
    }
}
