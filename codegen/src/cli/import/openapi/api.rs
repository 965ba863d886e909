//! The API's address and credentials, as settings and the `api` section.

use super::{Operation, resolve};
use crate::cli::import::wording::{first_paragraph, identifier, text_at};
use crate::cli::import::{Remark, map_of};
use crate::lint::sensitive::masked;
use crate::load::is_header_name;
use crate::model::Server;
use crate::shapes::names::Namer;
use crate::tree::Node;

const ADDRESS: &str = "api_url";

pub struct ImportedApi {
    /// Absolute, or else only a path.
    address: String,
}

/// How one operation proves who calls.
#[derive(Default)]
pub struct Credentials {
    sent: Vec<Credential>,
    demanded: bool,
}

#[derive(Clone)]
struct Credential {
    /// The lower, the more it is preferred to its alternatives.
    rank: u8,
    /// `headers` or `query`.
    place: &'static str,
    key: String,
    prefix: String,
    setting: &'static str,
    description: String,
}

impl Credential {
    fn is_at(&self, place: &str, key: &str) -> bool {
        self.place == place && self.key.eq_ignore_ascii_case(key)
    }

    fn of(scheme: &Node) -> Option<Self> {
        let (kind, key) = (scheme.str_at("type")?, scheme.str_at("name").unwrap_or(""));
        let http = scheme.str_at("scheme").unwrap_or("").to_ascii_lowercase();
        let (rank, place, key, prefix) = match (kind, &*http, scheme.str_at("in")) {
            ("oauth2" | "openIdConnect", ..) | ("http", "bearer", _) => {
                (0, "headers", "Authorization", "Bearer ".into())
            }
            ("apiKey", _, Some("header")) if is_header_name(key) => {
                (2 - u8::from(key.eq_ignore_ascii_case("authorization")), "headers", key, "".into())
            }
            ("basic", ..) | ("http", "basic", _) => {
                (3, "headers", "Authorization", "Basic ".into())
            }
            ("apiKey", _, Some("query")) if is_header_name(key) => (4, "query", key, "".into()),
            ("apiKey", _, Some("cookie")) if is_header_name(key) => {
                (5, "headers", "Cookie", format!("{key}="))
            }
            _ => return None,
        };
        let (setting, meaning) = match rank {
            0 => ("api_token", "Bearer token that the server acts with.".into()),
            1 | 2 => ("api_key", format!("Whole value of the header `{key}`.")),
            3 => ("api_credentials", "Name and password, joined by a colon, in Base64.".into()),
            _ => ("api_key", "Key that the server acts with.".to_owned()),
        };
        let own = text_at(scheme, "description").map(|text| format!(" {}", first_paragraph(&text)));
        let description = meaning + &own.unwrap_or_default();
        Some(Self { rank, place, key: key.into(), prefix, setting, description })
    }
}

impl Credentials {
    /// Whether a parameter is one of these, and so no argument.
    pub fn include(&self, place: &str, key: &str) -> bool {
        self.sent.iter().any(|credential| credential.is_at(place, key))
    }
}

/// The best of an operation's ways to authenticate, and its scopes as permissions.
pub(super) fn security(
    operation: &Operation,
    notes: &mut Vec<Remark>,
) -> (Credentials, Vec<(String, String)>) {
    let document = operation.document;
    let schemes =
        document.pointer("/components/securitySchemes").or(document.get("securityDefinitions"));
    let scheme = |name: &str| resolve(document, schemes?.get(name)?).ok();
    let ways = operation.inherited("security");
    let usable = ways.iter().filter(|way| !way.entries().is_empty()).filter_map(|way| {
        let sent = way.entries().iter().map(|(name, _)| Credential::of(scheme(name)?));
        Some((way, sent.collect::<Option<Vec<_>>>()?))
    });
    let demanded = !ways.is_empty() && ways.iter().all(|way| !way.entries().is_empty());
    let Some((way, sent)) = usable.min_by_key(|(_, sent)| sent.iter().map(|c| c.rank).max()) else {
        let text = "none of its security schemes is a token, a key or Basic; set up `api` by hand";
        notes.extend(demanded.then(|| Remark::new(&operation.name, text)));
        return Default::default();
    };
    let permissions = way.entries().iter().flat_map(|(name, scopes)| {
        scopes.items().iter().filter_map(Node::as_str).map(|scope| permission(scheme(name), scope))
    });
    (Credentials { sent, demanded }, permissions.collect())
}

fn permission(scheme: Option<&Node>, scope: &str) -> (String, String) {
    let flows = scheme.into_iter().flat_map(|scheme| scheme.entries_at("flows"));
    let mut holders = flows.map(|(_, flow)| flow).chain(scheme);
    let sentence = holders.find_map(|holder| text_at(holder.get("scopes")?, scope));
    let id = identifier(scope, "_-.:/*");
    let fallback = || format!("The API's scope `{id}`.");
    (id.clone(), sentence.map_or_else(fallback, |text| first_paragraph(&text)))
}

impl ImportedApi {
    pub fn of(document: &Node) -> Self {
        let of_paths = document.entries_at("paths").iter().map(|(_, item)| item);
        let mut holders = std::iter::once(document).chain(of_paths);
        let address = match holders.find_map(|holder| holder.items_at("servers").first()) {
            Some(server) => {
                let url = server.str_at("url").unwrap_or("").to_owned();
                server.entries_at("variables").iter().fold(url, |url, (name, variable)| {
                    let default = variable.get("default").and_then(Node::as_text);
                    default.map_or(url.clone(), |value| url.replace(&format!("{{{name}}}"), &value))
                })
            }
            None => {
                let schemes = document.items_at("schemes");
                let offers = |name| schemes.iter().any(|scheme| scheme.as_str() == Some(name));
                let scheme = if offers("http") && !offers("https") { "http" } else { "https" };
                let origin = document.str_at("host").map(|host| format!("{scheme}://{host}"));
                origin.unwrap_or_default() + document.str_at("basePath").unwrap_or("")
            }
        };
        Self { address: address.trim_end_matches('/').into() }
    }

    /// The default of the setting, where the address is fit to be one; otherwise its path.
    fn default_or_path(&self) -> (Option<&str>, Option<&str>) {
        let address = &*self.address;
        let is_absolute = address.starts_with("https://") || address.starts_with("http://");
        if is_absolute && !address.contains(['{', '@']) && masked(address) == address {
            return (Some(address), None);
        }
        let after_scheme = address.split_once("//").map_or(address, |(_, rest)| rest);
        let path = after_scheme.find('/').map(|slash| &after_scheme[slash..]);
        (None, path.filter(|path| !path.contains('{')))
    }

    /// The `settings`, and the entries of `api`, that `server` lacks for these tools.
    pub fn declarations(&self, tools: &[&Credentials], server: &Server) -> (Node, Node) {
        let (mut settings, mut api) = (Node::map([]), Node::map([]));
        let mut names = Namer::default();
        for (_, setting) in &server.settings {
            names.claim(setting.name.clone());
        }
        if server.api.is_none() {
            let (name, (default, path)) = (names.claim(ADDRESS.into()), self.default_or_path());
            let description = Some("Address of the API.".into());
            let default = default.map(Node::from);
            settings.set(&name, map_of([("description", description), ("default", default)]));
            api = map_of([
                ("base_url", Some(format!("{{{{ settings.{name} }}}}").into())),
                ("base_path", path.map(Node::from)),
            ]);
        }
        let mut wanted: Vec<&Credential> = tools.iter().flat_map(|tool| &tool.sent).collect();
        wanted.sort_by_key(|credential| credential.rank);
        for Credential { place, key, prefix, setting, description, .. } in wanted {
            let existing = server.api.as_ref().and_then(|api| match *place {
                "query" => api.query.as_ref(),
                _ => api.headers.as_ref(),
            });
            let mut entries = api.get(place).cloned().unwrap_or_else(|| Node::map([]));
            let has_it =
                |map: &Node| map.entries().iter().any(|(k, _)| k.eq_ignore_ascii_case(key));
            if existing.is_some_and(has_it) || has_it(&entries) {
                continue;
            }
            let name = names.claim((*setting).into());
            let is_needed = server.api.is_none()
                && tools.iter().all(|tool| tool.demanded && tool.include(place, key));
            let setting = map_of([
                ("description", Some(description.as_str().into())),
                ("secret", Some(true.into())),
                ("optional", (!is_needed).then(|| true.into())),
            ]);
            settings.set(&name, setting);
            entries.set(key, format!("{prefix}{{{{ settings.{name} }}}}"));
            api.set(place, entries);
        }
        (settings, api)
    }
}
