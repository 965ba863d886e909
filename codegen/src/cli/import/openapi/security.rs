//! How an operation proves who calls: its security schemes, and parameters that are credentials.

use super::oauth::Flow;
use super::operations::Operation;
use super::place::Place;
use super::{body, parameters};
use crate::cli::import::Reason;
use crate::cli::import::document::{Address, Document};
use crate::cli::import::shape::Shape;
use crate::cli::import::wording::{first_paragraph, identifier, text_at};
use crate::lint::sensitive::names_a_credential;
use crate::load::{is_a_scope, is_header_name};
use crate::released::words::split;
use crate::tree::Node;
use std::collections::{HashMap, HashSet};

/// Parameters that are the caller's credential wherever they stand.
const SURE_NAMES: [&str; 8] = [
    "apikey",
    "apitoken",
    "apisecret",
    "accesstoken",
    "authtoken",
    "oauthtoken",
    "privatetoken",
    "authorization",
];
/// Other ways to give a bearer token.
const BEARER_NAMES: [&str; 5] = ["token", "accesstoken", "authtoken", "oauthtoken", "bearertoken"];
/// Tokens in headers that belong to one call, and not to the caller.
const PASSING_TOKENS: [&str; 8] =
    ["csrf", "xsrf", "lock", "upload", "client", "request", "device", "captcha"];
const SIGNS_IN_PROSE: [&str; 5] =
    ["authentication token", "auth token", "api key", "api token", "authenticate"];

/// In the order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Bearer,
    Authorization,
    Header,
    Basic,
    Query,
    Cookie,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Credential {
    /// Of its scheme or parameter.
    pub name: String,
    pub kind: Kind,
    pub place: Place,
    pub key: String,
    pub about: Option<String>,
    /// How the server can get it by itself.
    pub flow: Option<Flow>,
}

impl Credential {
    pub fn at(place: Place, key: &str, name: &str, about: Option<String>) -> Self {
        let kind = match place {
            Place::Headers if key.eq_ignore_ascii_case("authorization") => Kind::Authorization,
            Place::Headers => Kind::Header,
            Place::Cookies => Kind::Cookie,
            _ => Kind::Query,
        };
        let about = about.map(|text| match first_paragraph(&text) {
            text if text.ends_with(char::is_alphanumeric) => text + ".",
            text => text,
        });
        Self { name: identifier(name, "_-"), kind, place, key: key.into(), about, flow: None }
    }

    fn of_scheme(document: &Document, name: &str, scheme: &Node) -> Option<Self> {
        let at = |place, key| Self::at(place, key, name, document.text_at(scheme, "description"));
        let authorization = |kind| Self { kind, ..at(Place::Headers, "Authorization") };
        let http = scheme.str_at("scheme").unwrap_or("").to_ascii_lowercase();
        let key = scheme.str_at("name").unwrap_or("");
        Some(match (scheme.str_at("type")?, &*http, scheme.str_at("in")) {
            ("oauth2", ..) => Self { flow: Flow::of_scheme(scheme), ..authorization(Kind::Bearer) },
            ("openIdConnect", ..) | ("http", "bearer", _) => authorization(Kind::Bearer),
            ("basic", ..) | ("http", "basic", _) => authorization(Kind::Basic),
            ("apiKey", _, Some("header")) if is_header_name(key) => at(Place::Headers, key),
            ("apiKey", _, Some("cookie")) if is_header_name(key) => at(Place::Cookies, key),
            ("apiKey", _, Some("query")) if !key.is_empty() => at(Place::Query, key),
            _ => return None,
        })
    }

    pub fn is_at(&self, place: Place, key: &str) -> bool {
        self.place == place && self.key.eq_ignore_ascii_case(key)
    }

    /// Whether a parameter of this name is only another way to send it.
    pub fn stands_for(&self, name: &str) -> bool {
        matches!(self.kind, Kind::Bearer | Kind::Authorization)
            && BEARER_NAMES.contains(&&*squeezed(name))
    }
}

/// One operation's way to authenticate.
#[derive(Default)]
pub struct Access {
    pub sent: Vec<Credential>,
    /// Those of its other ways.
    pub passed_over: Vec<Credential>,
    pub is_demanded: bool,
    /// Its scopes, each with a sentence.
    pub permissions: Vec<(String, String)>,
    /// Those of its OAuth scheme, as the API spells them.
    pub scopes: Vec<String>,
}

pub struct Security<'a> {
    document: &'a Document,
    schemes: Node,
    pub credentials: HashMap<String, Credential>,
    /// How many operations accept each scheme.
    reach: HashMap<String, usize>,
    /// The parameters that most operations have.
    pervasive: HashSet<String>,
}

impl<'a> Security<'a> {
    pub fn of(document: &'a Document, operations: &[Operation]) -> Self {
        let places = ["/components/securitySchemes", "/securityDefinitions"].map(Address::in_root);
        let schemes = places.iter().find_map(|at| document.resolve(&document.at(at)?.node).ok());
        let mut schemes = schemes.unwrap_or_default();
        let mut credentials = HashMap::new();
        for (name, scheme) in schemes.entries_mut() {
            *scheme = document.resolve(scheme).unwrap_or_default();
            credentials.extend(
                Credential::of_scheme(document, name, scheme).map(|each| (name.to_string(), each)),
            );
        }
        let (mut reach, mut counts) = (HashMap::new(), HashMap::<_, usize>::new());
        for operation in operations {
            let ways = operation.inherited("security").unwrap_or_default();
            let names =
                ways.items().iter().flat_map(Node::entries).map(|(name, _)| name.to_string());
            names
                .collect::<HashSet<_>>()
                .into_iter()
                .for_each(|name| *reach.entry(name).or_default() += 1);
            keyed_names(operation)
                .unwrap_or_default()
                .into_iter()
                .for_each(|name| *counts.entry(name).or_default() += 1);
        }
        counts.retain(|_, count| *count * 2 > operations.len());
        Self { document, schemes, credentials, reach, pervasive: counts.into_keys().collect() }
    }

    pub fn is_unused(&self) -> bool {
        !self.schemes.entries().is_empty() && self.reach.is_empty()
    }

    /// Of an operation's ways, the one that opens most of the API, so that one secret goes far.
    pub fn access(&self, operation: &Operation) -> Result<Access, Reason> {
        let ways = operation.inherited("security")?;
        let ways = ways.items();
        let is_demanded = !ways.is_empty() && ways.iter().all(|way| !way.entries().is_empty());
        let credential = |name: &str| self.credentials.get(name).cloned();
        let usable = ways.iter().filter(|way| !way.entries().is_empty()).filter_map(|way| {
            Some((
                way,
                way.entries()
                    .iter()
                    .map(|(name, _)| credential(name))
                    .collect::<Option<Vec<_>>>()?,
            ))
        });
        let best = usable.min_by_key(|(way, sent)| {
            let reach = way.entries().iter().map(|(name, _)| self.reach.get(&**name)).min();
            (std::cmp::Reverse(reach), sent.iter().map(|each| each.kind).max())
        });
        let Some((way, mut sent)) = best else {
            return Ok(Access { is_demanded, ..Access::default() });
        };
        // Two schemes that fill one header, such as two OAuth flows, are one token.
        let mut seen = HashSet::new();
        sent.retain(|each| seen.insert((each.place, each.key.to_ascii_lowercase())));
        let mut permissions = Vec::new();
        for (name, scopes) in way.entries() {
            let scopes = scopes.items().iter().filter_map(Node::as_str);
            permissions.extend(scopes.map(|scope| permission(self.schemes.get(name), scope)));
        }
        let has_a_flow = |name: &str| {
            credential(name).is_some_and(|each| each.flow.is_some() && sent.contains(&each))
        };
        let scopes = way.entries().iter().filter(|(name, _)| has_a_flow(name));
        let scopes = scopes.flat_map(|(_, scopes)| scopes.items()).filter_map(Node::as_str);
        let scopes = scopes
            .flat_map(str::split_whitespace)
            .filter(|scope| is_a_scope(scope))
            .map(Into::into)
            .collect();
        let passed_over =
            ways.iter().flat_map(Node::entries).filter_map(|(name, _)| credential(name)).collect();
        Ok(Access { sent, passed_over, is_demanded, permissions, scopes })
    }

    /// The credential that a parameter or a body's field is, if it is the caller's own. A key that an
    /// API stores or checks for someone else stays an argument.
    pub fn in_parameter(&self, place: Place, name: &str, about: &Node) -> Option<Credential> {
        let schemes =
            self.schemes.entries().iter().filter_map(|(name, _)| self.credentials.get(&**name));
        let is_key = |each: &&Credential| !matches!(each.kind, Kind::Bearer | Kind::Basic);
        if let Some(declared) = schemes.filter(is_key).find(|each| each.is_at(place, name)) {
            return Some(declared.clone());
        }
        let description = self.document.text_at(about, "description");
        let prose = description.as_deref().map(first_paragraph).unwrap_or_default().to_lowercase();
        let (words, squeezed) = (split(name), squeezed(name));
        let is_sure = SURE_NAMES.contains(&&*squeezed);
        let is_named = is_sure || names_a_credential(name) || squeezed.ends_with("subscriptionkey");
        let is_described = (is_sure || matches!(&*squeezed, "token" | "key" | "auth" | "appid"))
            && SIGNS_IN_PROSE.iter().any(|sign| prose.contains(sign));
        let is_own = match place {
            Place::Headers => {
                is_named && !words.iter().any(|word| PASSING_TOKENS.contains(&&**word))
            }
            Place::Cookies => {
                is_named || matches!(&*squeezed, "session" | "sessionid" | "jsessionid" | "sid")
            }
            Place::Query if is_sure => true,
            // JSON often holds the keys that an API stores, so one sign is not enough.
            Place::Json => (is_sure || is_described) && self.pervasive.contains(&squeezed),
            _ => (is_sure || squeezed == "token") && self.pervasive.contains(&squeezed),
        };
        let is_text =
            Shape::of(self.document, about.get("schema").unwrap_or(about)).may_be("string");
        (is_text && (is_own || is_described && place != Place::Json))
            .then(|| Credential::at(place, name, name, description))
    }
}

/// A name without case, marks and the `X-` of a header.
pub fn squeezed(name: &str) -> String {
    split(name).into_iter().skip_while(|word| word == "x").collect()
}

/// The names of an operation's parameters, and of its body's fields.
fn keyed_names(operation: &Operation) -> Result<HashSet<String>, Reason> {
    let parameters = parameters::declared(operation, &mut Vec::new())?;
    let keyed = parameters.iter().filter(|each| !matches!(&*each.location, "path" | "body"));
    let mut names: HashSet<_> = keyed.map(|each| squeezed(&each.name)).collect();
    for offer in body::declared(operation, &parameters)?.1 {
        let fields = Shape::of(operation.document, &offer.schema()).fields();
        names.extend(fields.entries().iter().map(|(name, _)| squeezed(name)));
    }
    Ok(names)
}

fn permission(scheme: Option<&Node>, scope: &str) -> (String, String) {
    let flows = scheme.into_iter().flat_map(|scheme| scheme.entries_at("flows"));
    let mut holders = flows.map(|(_, flow)| flow).chain(scheme);
    let sentence = holders.find_map(|holder| text_at(holder.get("scopes")?, scope));
    let id = identifier(scope, "_-.:/*");
    let fallback = || format!("The API's scope `{id}`.");
    (id.clone(), sentence.map_or_else(fallback, |text| first_paragraph(&text)))
}
