//! What `server.yaml` says.

use super::date::Date;
use super::{Api, Appearance, rust};
use crate::finding::Span;
use crate::tree::Text;
use toolcharter_common::limits::Limits;
use toolcharter_common::manifest::{Prefixes, Setting, Transport};

#[derive(Default)]
pub struct Server {
    pub name: Text,
    pub version: Option<Text>,
    pub license: Option<Text>,
    pub title: Option<Text>,
    pub description: Option<Text>,
    pub appearance: Appearance,
    pub audience: Option<Text>,
    pub instructions: Option<Text>,
    pub transports: Vec<Transport>,
    pub distribution: Distribution,
    pub use_cases: Vec<Labelled>,
    pub permissions: Vec<Labelled>,
    pub codes: Vec<Code>,
    pub prefixes: Prefixes,
    pub prefixes_span: Span,
    pub settings: Vec<(Span, Setting)>,
    pub api: Option<Api>,
    /// The database's address.
    pub database: Option<Text>,
    pub limits: Limits,
    pub checks_formats: bool,
    pub rust: rust::RustOptions,
    pub demands: Demands,
    pub exceptions: Vec<Exception>,
}

/// The options of lint: whose limits apply, and the token budgets.
#[derive(Clone, Default)]
pub struct Demands {
    /// Empty for all of them.
    pub hosts: Vec<String>,
    pub token_budget: Option<usize>,
    pub tool_token_budget: Option<usize>,
}

#[derive(Default)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only `bundle` reads the registry's keys")
)]
pub struct Distribution {
    pub span: Option<Span>,
    pub install: Option<Text>,
    pub update: Option<Text>,
    /// The names of its packages.
    pub npm: Option<Text>,
    pub pypi: Option<Text>,
    pub image: Option<Text>,
    pub registry_name: Option<Text>,
    pub bundle_url: Option<Text>,
}

impl Distribution {
    pub fn names_a_package(&self) -> bool {
        self.npm.is_some() || self.pypi.is_some() || self.image.is_some()
    }
}

/// An id and its one sentence.
pub struct Labelled {
    pub id: Text,
    pub sentence: Text,
}

pub struct Code {
    pub id: Text,
    pub message: Text,
    pub not_found: bool,
}

pub struct Exception {
    pub rule: Text,
    /// Empty for every definition.
    pub subjects: Vec<Text>,
    pub reason: Text,
    pub review_by: Date,
    pub review_span: Span,
}
