//! `server.json`, by which the MCP registry lists a server.

use super::formats::{Format, Package, python_version};
use super::product::Product;
use super::{pretty, without_nulls};
use crate::model::{Server, Spec};
use serde_json::{Value, json};
use toolcharter_common::manifest::{Setting, SettingKind, Transport};
use toolcharter_common::text::unwrapped;
use toolcharter_common::uri_template::encode;

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
/// The one key under `_meta` that the registry keeps.
const PUBLISHERS_OWN: &str = "io.modelcontextprotocol.registry/publisher-provided";
/// The registry's limit on a title and a description.
const LONGEST_TEXT: usize = 100;

/// What the registry calls the server, and where its packages are found.
pub struct Listing {
    pub name: String,
    /// The image's name, without a tag.
    pub image: String,
    /// With `{file}` still to be filled in.
    download_url: String,
    /// The keys under `distribution` for which nothing gave a value.
    placeholders: Vec<&'static str>,
    /// Those for which the server's name stands in, or the repository's.
    unstated: Vec<&'static str>,
}

impl Listing {
    pub fn of(spec: &Spec, product: &Product) -> Result<Self, String> {
        let (server, given, github) = (&product.name, &spec.server.distribution, product.github());
        let mut placeholders = Vec::new();
        let mut choose = |key, stated: Option<&str>, of_github: Option<String>, placeholder| {
            stated.map(|stated| stated.trim().to_owned()).or(of_github).unwrap_or_else(|| {
                placeholders.push(key);
                placeholder
            })
        };
        let name = choose(
            "registry_name",
            given.registry_name.as_deref(),
            github.map(|(owner, _)| format!("io.github.{owner}/{server}")),
            format!("com.example/{server}"),
        );
        let releases = "releases/download/v{version}/{file}";
        let download_url = choose(
            "bundle_url",
            given.bundle_url.as_deref(),
            github.map(|(owner, name)| format!("https://github.com/{owner}/{name}/{releases}")),
            "https://example.com/{file}".into(),
        );
        let image = choose(
            "image",
            given.image.as_deref(),
            github.map(|(owner, _)| format!("ghcr.io/{owner}/{server}").to_lowercase()),
            format!("example.com/{server}").to_lowercase(),
        );
        let download_url = download_url.replace("{version}", &encode(&product.version));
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
        if !download_url.starts_with("https://")
            || download_url.replace("{file}", "").contains(['{', '}', ' '])
        {
            return Err("`bundle_url` must be an `https://` address, whose only variables are \
                        `{version}` and `{file}`"
                .into());
        }
        let names = [("npm", &given.npm), ("pypi", &given.pypi), ("image", &given.image)];
        let unstated = names.iter().filter(|(_, name)| name.is_none()).map(|(key, _)| *key);
        Ok(Self { name, image, download_url, placeholders, unstated: unstated.collect() })
    }

    fn url_of(&self, package: &Package) -> String {
        self.download_url.replace("{file}", &encode(&package.file))
    }
}

/// What is left to do before these packages are published.
pub fn advice(product: &Product, packages: &[Package]) -> Vec<String> {
    let Some(listing) = product.server.as_ref().map(|server| &server.listing) else {
        return Vec::new();
    };
    let made = |format| packages.iter().find(|package| package.format == format);
    let mut advice = Vec::new();
    for (key, value, is_used) in [
        ("registry_name", &listing.name, true),
        (
            "bundle_url",
            &listing.download_url,
            made(Format::Mcpb).or(made(Format::Archive)).is_some(),
        ),
        ("npm", &product.npm_name, made(Format::Npm).is_some()),
        ("pypi", &product.pypi_name, made(Format::Wheel).is_some()),
        ("image", &listing.image, made(Format::Oci).is_some()),
    ] {
        if is_used && listing.placeholders.contains(&key) {
            advice.push(format!(
                "server.json holds a placeholder; before you publish it, set `distribution.{key}` \
                 in the spec, or a GitHub `repository` in Cargo.toml"
            ));
        } else if is_used && listing.unstated.contains(&key) {
            advice.push(format!(
                "once that name is yours, write `{key}: {value}` under `distribution`, and the \
                 generated manual says how to install from there"
            ));
        }
    }
    if let Some(url) = made(Format::Mcpb).map(|bundle| listing.url_of(bundle))
        && !listing.placeholders.contains(&"bundle_url")
        && !is_a_release_asset(&url)
    {
        advice.push(format!(
            "the MCP registry will refuse {url}: it takes a bundle only from a release on GitHub \
             or GitLab. Write `bundle_url: \
             https://github.com/OWNER/NAME/releases/download/v{{version}}/{{file}}`"
        ));
    }
    advice
}

fn is_a_release_asset(url: &str) -> bool {
    let address = url.trim_start_matches("https://").trim_start_matches("www.");
    matches!(
        address.split('/').collect::<Vec<_>>()[..],
        ["github.com", _, _, "releases", "download", _, _]
            | ["gitlab.com", _, .., "-", "releases", _, "downloads", _]
            | ["gitlab.com", _, .., "-", "package_files", _, "download"]
    )
}

/// The flag that a server needs if it does not serve stdio.
pub fn listening_flag(server: &Server) -> Option<&'static str> {
    let serves = |transport| server.transports.contains(&transport);
    (!serves(Transport::Stdio)).then(|| if serves(Transport::Http) { "--http" } else { "--sse" })
}

/// Keeps what an `earlier` file of this version lists for other platforms and formats.
pub fn server_json(product: &Product, packages: &[Package], earlier: &str) -> Option<String> {
    let own = product.server.as_ref()?;
    let (server, listing) = (&own.spec.server, &own.listing);
    let mut earlier: Value = serde_json::from_str(earlier).unwrap_or_default();
    if earlier["name"] != *listing.name || earlier["version"] != *product.version {
        earlier = Value::Null;
    }
    let list = |earlier: &Value| earlier.as_array().cloned().unwrap_or_default();
    let mut listed = list(&earlier["packages"]);
    let mut archives = list(&earlier["_meta"][PUBLISHERS_OWN]["archives"]);
    for package in packages {
        let entry = entry(product, server, listing, package);
        // The registry has no type for a plain archive.
        let list = if package.format == Format::Archive { &mut archives } else { &mut listed };
        list.retain(|other| identity(other) != identity(&entry));
        list.push(entry);
    }
    let repository = product.github().map(|(owner, name)| {
        json!({ "url": format!("https://github.com/{owner}/{name}"), "source": "github" })
    });
    Some(pretty(&without_nulls(json!({
        "$schema": SCHEMA,
        "name": listing.name,
        "title": server.title.as_deref().map(shortened),
        "description": shortened(&product.description),
        "version": product.version,
        "repository": repository,
        "packages": listed,
        "_meta": (!archives.is_empty()).then(|| json!({ PUBLISHERS_OWN: { "archives": archives } })),
    }))))
}

/// A download is listed once for each file, and a package registry once for all platforms.
fn identity(entry: &Value) -> Option<&str> {
    match entry.get("fileSha256") {
        Some(_) => entry["identifier"].as_str()?.rsplit('/').next(),
        None => entry["registryType"].as_str(),
    }
}

fn entry(product: &Product, server: &Server, listing: &Listing, package: &Package) -> Value {
    let (url, version) = (listing.url_of(package), &product.version);
    let mut entry = match package.format {
        Format::Archive => return json!({ "identifier": url, "fileSha256": package.sha256 }),
        Format::Mcpb => json!({
            "registryType": "mcpb", "identifier": url, "version": version, "fileSha256": package.sha256,
        }),
        Format::Npm => json!({
            "registryType": "npm", "identifier": product.npm_name, "version": version, "runtimeHint": "npx",
        }),
        Format::Wheel => json!({
            "registryType": "pypi",
            "identifier": product.pypi_name,
            "version": python_version(version).ok(),
            "runtimeHint": "uvx",
        }),
        // The registry refuses a `version` beside the tag.
        Format::Oci => json!({ "registryType": "oci", "identifier": product.image_reference() }),
    };
    let mut variables: Vec<_> = server.settings.iter().map(|(_, each)| variable(each)).collect();
    entry["transport"] = match listening_flag(server) {
        None => json!({ "type": "stdio" }),
        Some("--http") => json!({ "type": "streamable-http", "url": "http://127.0.0.1:8080/mcp" }),
        Some(_) => json!({ "type": "sse", "url": "http://127.0.0.1:8080/sse" }),
    };
    match listening_flag(server) {
        None => {}
        // An image starts with the flag, and listens beyond loopback, which takes a token.
        Some(_) if package.format == Format::Oci => {
            let secret = |name, description| json!({ "name": name, "description": description, "isRequired": true, "isSecret": true });
            variables.push(secret("TOOLCHARTER_HTTP_TOKEN", "The token that callers must send."));
            entry["transport"]["headers"] =
                json!([secret("Authorization", "`Bearer`, and then TOOLCHARTER_HTTP_TOKEN.")]);
            entry["runtimeArguments"] =
                json!([{ "type": "named", "name": "-p", "value": "127.0.0.1:8080:8080" }]);
        }
        Some(flag) => entry["packageArguments"] = json!([{ "type": "positional", "value": flag }]),
    }
    entry["environmentVariables"] = variables.into();
    entry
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
