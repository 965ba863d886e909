//! The API of a server, and the requests that its definitions are bound to.

use crate::tree::{Node, Text};
use std::collections::{BTreeMap, BTreeSet};
use toolcharter_common::manifest::{BodyFormat, Place, Style};
use toolcharter_common::uri_template::UriTemplate;

pub struct Api {
    pub base_url: Text,
    pub base_path: Option<Text>,
    pub headers: Option<Node>,
    pub query: Option<Node>,
    pub credentials: Vec<Credential>,
    pub files_from: Option<Text>,
    pub refuse_when: Vec<RefusalRule>,
    pub oauth: Option<OAuth>,
}

pub struct OAuth {
    /// The name that a request lists it by.
    pub credential: String,
    pub authorize_url: Option<Text>,
    pub token_url: Text,
    pub scopes: Vec<Text>,
    pub client_id: Text,
    pub client_secret: Option<Text>,
    pub sends_secret_in_body: bool,
}

pub struct Credential {
    pub name: Text,
    pub is_default: bool,
    pub headers: Option<Node>,
    pub query: Option<Node>,
    pub cookies: Option<Node>,
}

/// An entry of `refuse_when`.
pub struct RefusalRule {
    pub condition: Text,
    pub code: Text,
    pub detail: Option<Text>,
}

pub struct Binding {
    pub method: Text,
    /// Why a method that may write changes nothing here.
    pub only_reads: Option<Text>,
    pub base_url: Option<Text>,
    pub credentials: Option<Vec<Text>>,
    pub path: Text,
    pub template: UriTemplate,
    pub query: Option<Node>,
    pub headers: Option<Node>,
    pub cookies: Option<Node>,
    /// The body that is spelled out.
    pub body: Option<(BodyFormat, Node)>,
    pub media_type: Option<Text>,
    pub is_body_optional: bool,
    pub styles: BTreeMap<Place, Vec<(Text, Style)>>,
    /// The key `answer`, where it says `content`.
    pub gives_content: Option<Text>,
    pub refusals: Vec<(u16, Text)>,
    pub refuse_when: Vec<RefusalRule>,
    pub pages: Option<Pages>,
    /// The arguments that the path or an expression names.
    pub placed: BTreeSet<String>,
    /// Whether the other arguments are sent too.
    pub sends_unplaced: bool,
}

pub struct Pages {
    /// The key `pages` itself.
    pub key: Text,
    pub items: Vec<String>,
    /// The query parameters of the next page. `None` for the Link header.
    pub next_query: Option<Node>,
}

/// Where the arguments go that nothing names.
#[derive(Clone, Copy, PartialEq)]
pub enum Rest {
    Query,
    Body,
}

impl Binding {
    /// Whether it changes nothing, by its method or by its author's word.
    pub fn is_read(&self) -> bool {
        matches!(&*self.method, "GET" | "HEAD" | "QUERY") || self.only_reads.is_some()
    }

    /// Nowhere, once that place is spelled out.
    pub fn rest(&self) -> Option<Rest> {
        if !self.sends_unplaced {
            None
        } else if matches!(&*self.method, "GET" | "HEAD" | "DELETE") {
            self.query.is_none().then_some(Rest::Query)
        } else {
            self.body.is_none().then_some(Rest::Body)
        }
    }

    /// The templates that are spelled out for a place.
    pub fn at(&self, place: Place) -> Option<&Node> {
        let body = |wanted| self.body.as_ref().filter(|(format, _)| *format == wanted);
        match place {
            Place::Path => None,
            Place::Query => self.query.as_ref(),
            Place::Headers => self.headers.as_ref(),
            Place::Cookies => self.cookies.as_ref(),
            Place::Form => body(BodyFormat::Form).map(|(_, node)| node),
            Place::Multipart => body(BodyFormat::Multipart).map(|(_, node)| node),
        }
    }

    /// The templates of the request, but for its address.
    pub fn parts(&self) -> impl Iterator<Item = &Node> {
        let body = self.body.as_ref().map(|(_, node)| node);
        [&self.query, &self.headers, &self.cookies].into_iter().flatten().chain(body)
    }

    /// The problem codes that it gives.
    pub fn codes(&self) -> impl Iterator<Item = &Text> {
        let of_statuses = self.refusals.iter().map(|(_, code)| code);
        of_statuses.chain(self.refuse_when.iter().map(|rule| &rule.code))
    }
}
