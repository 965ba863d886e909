//! The API of a server, and the requests that its definitions are bound to.

use crate::template::{Condition, Template, TextTemplate};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The argument that a tool with `pages` gains.
pub const CURSOR: &str = "cursor";
/// The field that its output gains.
pub const NEXT_CURSOR: &str = "next_cursor";

/// Templates by the name that their value is sent under.
pub type Parameters = BTreeMap<String, Template>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Api {
    pub base_url: TextTemplate,
    pub base_path: Option<String>,
    pub headers: Parameters,
    pub query: Option<Template>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub credentials: BTreeMap<String, Credential>,
    /// The setting that names the folder from which files may be sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files_from: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refuse_when: Vec<RefusalRule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub oauth: Option<OAuth>,
}

impl Api {
    /// Whether a request that lists `named`, or else none, carries the credential `name`. One that
    /// has no entry is the OAuth token, which is a default one.
    pub fn sends(&self, name: &str, named: Option<&[String]>) -> bool {
        match named {
            Some(named) => named.iter().any(|each| each == name),
            None => self.credentials.get(name).is_none_or(|entry| entry.is_default),
        }
    }

    pub fn sends_oauth_token(&self, named: Option<&[String]>) -> bool {
        self.oauth.as_ref().is_some_and(|oauth| self.sends(&oauth.credential, named))
    }

    /// Its own that go into such a request.
    pub fn templates_sent(&self, named: Option<&[String]>) -> impl Iterator<Item = &Template> {
        let sent = self.credentials.iter().filter(move |(name, _)| self.sends(name, named));
        let of_credentials = sent.flat_map(|(_, own)| {
            own.headers.values().chain(&own.query).chain(own.cookies.values())
        });
        self.headers.values().chain(&self.query).chain(of_credentials)
    }
}

/// How the server gets a token for the API.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OAuth {
    /// The name that a request lists it by. It takes the place of a credential of that name.
    pub credential: String,
    /// `None` for client credentials.
    pub authorize_url: Option<TextTemplate>,
    pub token_url: TextTemplate,
    pub scopes: Vec<String>,
    pub client_id: TextTemplate,
    pub client_secret: Option<TextTemplate>,
    pub sends_secret_in_body: bool,
}

impl OAuth {
    pub fn templates(&self) -> impl Iterator<Item = &TextTemplate> {
        [&self.token_url, &self.client_id]
            .into_iter()
            .chain(&self.authorize_url)
            .chain(&self.client_secret)
    }
}

/// One way to prove who calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Credential {
    /// Whether a request that names no credentials carries it.
    pub is_default: bool,
    pub headers: Parameters,
    pub query: Option<Template>,
    pub cookies: Parameters,
}

/// An entry of `refuse_when`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RefusalRule {
    pub condition: Condition,
    pub code: String,
    pub detail: Option<TextTemplate>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub method: String,
    /// An address in place of the API's, or a path in place of that address's path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<TextTemplate>,
    /// `None` for the default ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credentials: Option<Vec<String>>,
    pub path: String,
    /// The variables of the path that come from an answer, such as `key.uid`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub path_lookups: Parameters,
    pub query: Option<Template>,
    pub headers: Parameters,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cookies: Parameters,
    pub body: Option<Body>,
    /// Whether the arguments that nothing names go to the query.
    pub has_rest_in_query: bool,
    /// The arguments that something names.
    pub placed: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub styles: BTreeMap<Place, Styles>,
    pub refusals: BTreeMap<u16, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refuse_when: Vec<RefusalRule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pages: Option<Pages>,
    /// Whether a tool without an output gives the answer as content, and not only its status.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gives_content: bool,
}

impl Binding {
    /// The templates that decide what is sent.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let named = [&self.path_lookups, &self.headers, &self.cookies];
        let body = self.body.iter().flat_map(|body| &body.template);
        named.into_iter().flat_map(Parameters::values).chain(&self.query).chain(body)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub format: BodyFormat,
    /// `None` where it is made of the arguments that nothing names.
    pub template: Option<Template>,
    /// In place of the format's usual one.
    pub media_type: Option<String>,
    /// Whether it is left out when none of its fields has a value.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyFormat {
    Json,
    Form,
    Multipart,
    Text,
    File,
}

/// A part of a request that holds named values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Path,
    Query,
    Headers,
    Cookies,
    Form,
    Multipart,
}

pub type Styles = BTreeMap<String, Style>;

/// How one named value is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    Expanded {
        expansion: Expansion,
        explode: bool,
        allow_reserved: bool,
    },
    /// As a document of a media type. With `explode`, each item of a list is one.
    Document {
        media_type: String,
        explode: bool,
    },
    /// As a part with a file name. The media type is for a file that states none.
    File {
        media_type: Option<String>,
    },
    /// With this between the items of a list, as `| join(...)` asks.
    Joined(String),
}

/// OpenAPI's styles, of which the first four are RFC 6570's, and Swagger's `tsv`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expansion {
    Simple,
    Label,
    Matrix,
    Form,
    Cookie,
    SpaceDelimited,
    PipeDelimited,
    TabDelimited,
    DeepObject,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pages {
    /// The fields that lead from the answer to its list.
    pub items: Vec<String>,
    pub next: NextPage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NextPage {
    /// The Link header has its address.
    Link,
    /// These query parameters, filled from the answer, lead to it.
    Query(Parameters),
}

/// Whether a media type, which may have parameters, is JSON (RFC 6839).
pub fn is_json(media_type: &str) -> bool {
    let essence = essence(media_type);
    essence.ends_with("/json") || essence.ends_with("+json")
}

/// A media type in lower case, without its parameters.
pub fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or("").trim().to_ascii_lowercase()
}
