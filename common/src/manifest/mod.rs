//! The data that the generator hands to the runtime: everything in a spec but its Rust types.

mod command;
mod example;
mod http;
mod setting;
mod sql;
mod steps;
mod tool;

pub use command::*;
pub use example::*;
pub use http::*;
pub use setting::*;
pub use sql::*;
pub use steps::*;
pub use tool::*;

use crate::limits::Limits;
use crate::template::{Lookup, TextTemplate};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The field of a result that says what was cut from it.
pub const LEFT_OUT: &str = "_left_out";

/// JSON on one line, kept as text until it is needed.
pub type Json = Box<RawValue>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Ends the name of the file that holds the manifest of a server that was packaged without a crate.
pub const MANIFEST_SUFFIX: &str = ".toolcharter";

/// Where that file stands for this executable.
pub fn manifest_beside(program: &Path) -> PathBuf {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(&name);
    program.with_file_name(format!("{name}{MANIFEST_SUFFIX}"))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub name: String,
    pub title: String,
    pub description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub icons: Option<Json>,
    pub audience: Option<String>,
    pub instructions: Option<String>,
    pub transports: Vec<Transport>,
    pub use_cases: Vec<String>,
    pub permissions: Vec<String>,
    pub prefixes: Prefixes,
    pub codes: BTreeMap<String, Code>,
    pub settings: Vec<Setting>,
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    pub api: Option<Api>,
    /// The database's address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub database: Option<TextTemplate>,
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checks_formats: bool,
    pub types: BTreeMap<String, Json>,
    pub tools: Vec<Tool>,
    pub resources: Vec<Resource>,
    pub prompts: Vec<Prompt>,
}

impl Manifest {
    /// Every request that it declares.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        let of_resources = self.resources.iter().filter_map(|resource| match &resource.content {
            Content::Http(binding) => Some(&**binding),
            _ => None,
        });
        let of_steps =
            self.tools.iter().flat_map(Tool::all_steps).filter_map(|step| step.action.http());
        self.tools.iter().filter_map(|tool| tool.http.as_ref()).chain(of_steps).chain(of_resources)
    }

    pub fn api_oauth(&self) -> Option<&OAuth> {
        self.api.as_ref()?.oauth.as_ref()
    }

    pub fn per_caller_settings(&self) -> impl Iterator<Item = &Setting> {
        self.settings.iter().filter(|setting| setting.per_caller)
    }

    /// Those that `reads` name.
    pub fn settings_in<'a>(
        &self,
        reads: impl IntoIterator<Item = &'a Lookup>,
    ) -> impl Iterator<Item = &Setting> {
        let names: Vec<&str> = reads.into_iter().filter_map(Lookup::setting).collect();
        let read: Vec<_> =
            self.settings.iter().filter(|setting| names.contains(&&*setting.name)).collect();
        read.into_iter()
    }

    /// Those that getting a token depends on. An address of `api.oauth` may start from the API's.
    pub fn settings_of_oauth(&self) -> impl Iterator<Item = &Setting> {
        let own = self.api_oauth().into_iter().flat_map(OAuth::templates);
        let templates = own.chain(self.api.iter().map(|api| &api.base_url));
        self.settings_in(templates.flat_map(|template| &template.reads))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Stdio,
    Http,
    Sse,
}

impl Transport {
    pub fn key(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::Http => "http",
            Self::Sse => "sse",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::Http => "Streamable HTTP",
            Self::Sse => "HTTP+SSE",
        }
    }
}

/// What a refusal starts with, by whose move it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prefixes {
    pub input: String,
    pub confirmation: String,
    pub server: String,
}

impl Default for Prefixes {
    fn default() -> Self {
        Self {
            input: "Needs:".into(),
            confirmation: "Needs confirmation:".into(),
            server: "Refused:".into(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Code {
    pub message: String,
    pub not_found: bool,
}

/// That of a resource which hosts with the Apps extension show.
pub const APP_MEDIA_TYPE: &str = "text/html;profile=mcp-app";

/// A definition's `icons` and `_meta`, as they are published.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Appearance {
    pub icons: Option<Json>,
    pub meta: Option<Json>,
}

impl Appearance {
    fn is_plain(&self) -> bool {
        self.icons.is_none() && self.meta.is_none()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resource {
    pub name: String,
    #[serde(default, skip_serializing_if = "Appearance::is_plain")]
    pub appearance: Appearance,
    pub title: String,
    pub description: String,
    pub reach: Reach,
    pub uri: String,
    /// Empty for a fixed resource.
    pub variables: Vec<Argument>,
    pub mime_type: Option<String>,
    pub content: Content,
    /// The schema that a bound resource's answer is cut to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<(Json, Fit)>,
    /// Whether a handler lists the template's instances.
    pub list: bool,
}

impl Resource {
    pub fn is_fixed(&self) -> bool {
        self.variables.is_empty()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Text(String),
    Template(TextTemplate),
    Base64(String),
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    Http(Box<Binding>),
    /// Any other read.
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    Step(Box<Step>),
    Handler,
}

/// A prompt's argument or a URI's variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    pub description: Option<String>,
    pub required: bool,
    pub values: Vec<String>,
    /// Whether a handler completes it.
    pub complete: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prompt {
    pub name: String,
    #[serde(default, skip_serializing_if = "Appearance::is_plain")]
    pub appearance: Appearance,
    pub title: String,
    pub description: String,
    pub arguments: Vec<Argument>,
    /// `None` where a handler writes them.
    pub messages: Option<Vec<Message>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub text: TextTemplate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}
