//! What the imported tools need in `server.yaml`: settings, and the `api` section.

use super::arguments::template;
use super::failure::Failure;
use super::oauth::{ClientSettings, Flow};
use super::place::Place;
use super::security::{Credential, Kind, squeezed};
use super::servers::ServerUrl;
use super::settings::Settings;
use crate::cli::import::map_of;
use crate::model::Spec;
use crate::released::words::split;
use crate::shapes::names::Namer;
use crate::source;
use crate::tree::Node;
use std::collections::{BTreeSet, HashMap};

/// What one tool needs.
#[derive(Default)]
pub struct Needs {
    /// The entries of `api.credentials` that it sends.
    pub credentials: BTreeSet<String>,
    /// Each setting, and whether no call succeeds without it.
    pub settings: HashMap<String, bool>,
    /// Those that its OAuth token must have.
    pub scopes: Vec<String>,
    pub uploads: bool,
}

/// How a credential is sent.
#[derive(Clone, Default)]
pub struct Means {
    /// `None` where `api` sends it with every request, or where it is a field of a body.
    pub entry: Option<String>,
    /// `None` where the spec has all that it takes.
    pub setting: Option<String>,
}

pub struct ImportedApi {
    address: ServerUrl,
    /// The spec's `api`, as it was written.
    known: Option<Node>,
    settings: Settings,
    credential_names: Namer,
    /// All that any tool may need.
    credentials: Node,
    means: HashMap<(String, Place, String), Means>,
    /// The entries of `credentials` that a flow can fill, the commonest first.
    flows: Vec<(String, Flow)>,
    client_settings: ClientSettings,
    address_setting: String,
    folder_setting: String,
    /// The credentials of a tool that names none.
    pub defaults: BTreeSet<String>,
    failure: Option<Failure>,
}

impl ImportedApi {
    /// `failure` is the one that holds for the whole API.
    pub fn new(address: ServerUrl, failure: Option<Failure>, spec: &Spec) -> Self {
        let server = spec.documents.iter().find(|each| each.kind == source::Kind::Server);
        let section = |key| server?.node.get(key).filter(|node| node.is_map()).cloned();
        let known = section("api");
        let mut settings = Settings::beside(section("settings").unwrap_or_default());
        let credentials = known.as_ref().map_or(&[][..], |api| api.entries_at("credentials"));
        let mut credential_names = Namer::default();
        credentials.iter().for_each(|(name, _)| drop(credential_names.claim(name.to_string())));
        let defaults = credentials.iter().filter(|(_, each)| each.bool_at("default") == Some(true));
        Self {
            address,
            address_setting: settings.names.claim("api_url".into()),
            folder_setting: settings.names.claim("files_folder".into()),
            flows: Vec::new(),
            client_settings: ClientSettings::named_among(&mut settings),
            defaults: defaults.map(|(name, _)| name.to_string()).collect(),
            failure: failure.filter(|_| known.is_none()),
            known,
            credential_names,
            settings,
            credentials: Node::map([]),
            means: HashMap::new(),
        }
    }

    /// Whether the spec has no `api` yet. If it has one, what its own tools send must not change.
    pub fn is_new(&self) -> bool {
        self.known.is_none()
    }

    /// Whether `api.refuse_when` covers this failure.
    pub fn refuses(&self, failure: Failure) -> bool {
        let own = self.failure.map(Failure::condition);
        let known = self.known.iter().flat_map(|api| api.items_at("refuse_when"));
        let mut conditions = known.filter_map(|each| each.get("if")).chain(&own);
        conditions.any(|condition| condition.as_str() == failure.condition().as_str())
    }

    /// The `base_url` of an operation with these servers.
    pub fn base_url(&mut self, own: &[ServerUrl], needs: &mut Needs) -> Option<Node> {
        let server = own.first().filter(|_| !own.contains(&self.address))?;
        let is_here =
            server.origin.is_empty() || server.origin.eq_ignore_ascii_case(&self.address.origin);
        if let Some(path) = server.literal_path().filter(|_| is_here) {
            return (path != self.address.path)
                .then(|| if path.is_empty() { "/" } else { path }.into());
        }
        let host = server.origin.split_once("://").map_or(&*server.origin, |(_, host)| host);
        let is_telling = |word: &String| {
            word.starts_with(char::is_alphabetic) && !matches!(&**word, "api" | "www" | "url")
        };
        let word = split(host).into_iter().find(is_telling).unwrap_or("other".into());
        let shown = crate::lint::sensitive::masked(&format!(
            "{}{}",
            host.rsplit('@').next().unwrap_or(""),
            server.path
        ));
        let shown = if shown.is_empty() { &server.origin } else { &shown };
        let setting = map_of([
            (
                "description",
                Some(format!("Address of the operations whose server is `{shown}`.").into()),
            ),
            ("default", server.absolute().map(Node::from)),
        ]);
        let name = self.settings.shared(
            &format!("{}{}", server.origin, server.path),
            &[&format!("{word}_url")],
            setting,
        );
        needs.settings.insert(name.clone(), true);
        Some(template(&format!("settings.{name}")))
    }

    /// Declares a credential, unless the spec has it. Parameters of one name share a setting.
    pub fn means(&mut self, credential: &Credential) -> Means {
        let Credential { name, kind, place, key, .. } = credential;
        let identity = (name.clone(), *place, key.to_ascii_lowercase());
        if let Some(means) =
            self.means.get(&identity).cloned().or_else(|| self.known_means(credential))
        {
            return means;
        }
        let (usual, meaning) = match kind {
            Kind::Bearer => ("api_token", "Bearer token that the server acts with.".into()),
            Kind::Authorization | Kind::Header => {
                ("api_key", format!("Whole value of the header `{key}`."))
            }
            Kind::Basic => {
                ("api_credentials", "Name and password, joined by a colon, in Base64.".into())
            }
            Kind::Query | Kind::Cookie => {
                ("api_key", format!("Value of `{key}` that the server acts with."))
            }
        };
        let description = [Some(meaning), credential.about.clone()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ");
        let setting = Node::map([("description", description.into()), ("secret", true.into())]);
        let names =
            [usual, &format!("api_{}", name.trim_start_matches("X-").trim_start_matches("api_"))];
        let setting = match name == key {
            true => self.settings.shared(&squeezed(key), &names, setting),
            false => self.settings.add(&names, setting),
        };
        let entry = matches!(place, Place::Headers | Place::Query | Place::Cookies).then(|| {
            let value = format!("{}{{{{ settings.{setting} }}}}", prefix(*kind));
            let entry = self.credential_names.claim(name.clone());
            self.credentials
                .set(&entry, Node::map([(place.key(), Node::map([(&**key, value.into())]))]));
            entry
        });
        self.flows.extend(entry.clone().zip(credential.flow.clone()));
        let means = Means { entry, setting: Some(setting) };
        self.means.insert(identity, means.clone());
        means
    }

    fn known_means(&self, credential: &Credential) -> Option<Means> {
        let api = self.known.as_ref()?;
        let sends = |holder: &Node, place: Place, key: &str, start: &str| {
            let mut entries = holder.entries_at(place.key()).iter();
            entries.any(|(known, value)| {
                known.eq_ignore_ascii_case(key)
                    && value.as_str().is_some_and(|text| text.starts_with(start))
            })
        };
        let sends_it = |holder: &Node| {
            sends(holder, credential.place, &credential.key, prefix(credential.kind))
        };
        let is_namesake = |name: &str| {
            name.trim_end_matches(|c: char| c.is_ascii_digit()) == credential.name
                || name == credential.name
        };
        let mut named = api.entries_at("credentials").iter();
        let entry = named
            .find(|(name, each)| is_namesake(name) && sends_it(each))
            .map(|(name, _)| name.to_string());
        // The first release wrote a cookie as a header.
        let as_header = credential.kind == Kind::Cookie
            && sends(api, Place::Headers, "Cookie", &format!("{}=", credential.key));
        (entry.is_some() || sends_it(api) || as_header).then_some(Means { entry, setting: None })
    }

    fn known_oauth(&self) -> Option<&Node> {
        self.known.as_ref()?.get("oauth")
    }

    /// A spec has one `api.oauth`, so any further scheme stays a token in a setting.
    fn flow_for(&self, tools: &[&Needs]) -> Option<&(String, Flow)> {
        let is_sent = |(entry, _): &&(String, Flow)| {
            tools.iter().any(|tool| tool.credentials.contains(entry))
        };
        self.flows.iter().find(is_sent).filter(|_| self.known_oauth().is_none())
    }

    /// Those of the tools that send `entry`, unless the spec has them all.
    fn new_scopes(&self, entry: &str, tools: &[&Needs]) -> Option<Node> {
        let known = self.known_oauth().map_or(&[][..], |oauth| oauth.items_at("scopes"));
        let senders = tools.iter().filter(|tool| tool.credentials.contains(entry));
        let mut scopes: BTreeSet<&str> =
            senders.flat_map(|tool| &tool.scopes).map(String::as_str).collect();
        scopes.retain(|scope| !known.iter().any(|each| each.as_str() == Some(scope)));
        (!scopes.is_empty()).then(|| Node::list(scopes.into_iter().map(Node::from)))
    }

    /// The `settings`, and the entries of `api`, that the spec lacks for these tools.
    pub fn declarations(&self, tools: &[&Needs]) -> (Node, Node) {
        let (mut settings, mut api) = (Node::map([]), Node::map([]));
        if self.is_new() {
            let default = self.address.absolute();
            let path =
                self.address.literal_path().filter(|path| default.is_none() && !path.is_empty());
            let description = Some("Address of the API.".into());
            settings.set(
                &self.address_setting,
                map_of([("description", description), ("default", default.map(Node::from))]),
            );
            api.set("base_url", template(&format!("settings.{}", self.address_setting)));
            path.into_iter().for_each(|path| api.set("base_path", path));
        }
        let flow = self.flow_for(tools);
        let is_got_by_oauth = |setting: &str| {
            let mut all =
                self.means.values().filter(|means| means.setting.as_deref() == Some(setting));
            flow.is_some_and(|(entry, _)| all.any(|means| means.entry.as_ref() == Some(entry)))
        };
        for (name, setting) in self.settings.new.entries() {
            let mut setting = setting.clone();
            let is_needed = self.is_new()
                && !is_got_by_oauth(name)
                && tools.iter().all(|tool| tool.settings.get(&**name) == Some(&true));
            if !is_needed && !setting.has("default") {
                setting.set("optional", true);
            }
            if tools.iter().any(|tool| tool.settings.contains_key(&**name)) {
                settings.set(name, setting);
            }
        }
        let mut credentials = self.credentials.clone();
        credentials.retain(|name, _| tools.iter().any(|tool| tool.credentials.contains(&**name)));
        for (_, credential) in
            credentials.entries_mut().iter_mut().filter(|(name, _)| self.defaults.contains(&**name))
        {
            credential.set("default", true);
        }
        if !credentials.entries().is_empty() {
            api.set("credentials", credentials);
        }
        if let Some((entry, flow)) = flow {
            let scopes = self.new_scopes(entry, tools);
            api.set("oauth", self.client_settings.declare(&mut settings, flow, entry, scopes));
        } else if let Some(oauth) = self.known_oauth()
            && let Some(scopes) =
                self.new_scopes(oauth.str_at("credential").unwrap_or("oauth"), tools)
        {
            api.set("oauth", Node::map([("scopes", scopes)]));
        }
        if tools.iter().any(|tool| tool.uploads)
            && !self.known.as_ref().is_some_and(|api| api.has("files_from"))
        {
            let description = "Folder whose files the tools may upload by their path.".into();
            let setting =
                [("description", description), ("type", "path".into()), ("optional", true.into())];
            settings.set(&self.folder_setting, Node::map(setting));
            api.set("files_from", self.folder_setting.as_str());
        }
        self.failure.into_iter().for_each(|failure| api.set("refuse_when", failure.refuse_when()));
        (settings, api)
    }
}

fn prefix(kind: Kind) -> &'static str {
    match kind {
        Kind::Bearer => "Bearer ",
        Kind::Basic => "Basic ",
        _ => "",
    }
}
