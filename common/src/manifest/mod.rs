//! The data that the generator hands to the runtime: everything in a spec but its Rust types.

mod command;
mod example;
mod http;
mod sql;
mod steps;

pub use command::*;
pub use example::*;
pub use http::*;
pub use sql::*;
pub use steps::*;

use crate::limits::{Limits, ToolLimits};
use crate::template::{Lookup, Template, TextTemplate};
use serde::{Deserialize, Serialize};
use serde_json::Value;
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub description: String,
    pub kind: SettingKind,
    pub default: Option<String>,
    pub env: String,
    pub secret: bool,
    pub optional: bool,
    /// A secret that each caller has their own of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per_caller: bool,
}

impl Setting {
    /// The long option, without its dashes.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.optional
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SettingKind {
    String,
    Integer,
    Boolean,
    Path,
}

impl SettingKind {
    /// Reads a value as a flag or variable spells it. The error says what it must be.
    pub fn parse(self, text: &str) -> Result<Value, &'static str> {
        match self {
            Self::String | Self::Path => Ok(text.into()),
            Self::Integer => {
                let number = text.trim().parse::<i64>();
                number.map(Value::from).map_err(|_| "a whole number")
            }
            Self::Boolean => match text.trim().to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Ok(true.into()),
                "false" | "0" | "no" | "off" => Ok(false.into()),
                _ => Err("true or false"),
            },
        }
    }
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

/// When a call becomes a task.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskMode {
    /// At its start, if the client has the extension.
    WhereOffered,
    /// At its start. A client without the extension is refused.
    Required,
    /// When its handler says so.
    FromHandler,
}

/// The use cases and permissions that a definition reaches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub use_cases: Vec<String>,
    pub permissions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Read,
    Write,
    Destructive,
}

impl Effect {
    pub fn writes(self) -> bool {
        self != Self::Read
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    #[serde(default, skip_serializing_if = "Appearance::is_plain")]
    pub appearance: Appearance,
    pub title: String,
    /// As published, side effects included.
    pub description: String,
    pub aliases: Vec<String>,
    pub reach: Reach,
    pub effect: Effect,
    pub idempotent: Option<bool>,
    pub open_world: Option<bool>,
    pub side_effects: Vec<String>,
    pub confirm: Confirm,
    /// As the author wrote it.
    pub input: Json,
    pub published_input: Json,
    pub output: Option<Output>,
    pub header_arguments: Vec<HeaderArgument>,
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    pub http: Option<Binding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<PreviewBy>,
    /// Each line's label and value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<(String, Template)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Template>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub limits: ToolLimits,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskMode>,
    pub examples: Vec<Example>,
}

impl Tool {
    pub fn has_handler(&self) -> bool {
        self.http.is_none() && self.steps.is_empty()
    }

    /// Those of its preview, and then those of its work.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let previewing =
            if let Some(PreviewBy::Steps(steps)) = &self.preview { &steps[..] } else { &[] };
        previewing.iter().chain(&self.steps)
    }

    /// Whether its work and its preview are requests to the API, and nothing else.
    pub fn only_sends_requests(&self) -> bool {
        !self.has_handler()
            && !matches!(self.preview, Some(PreviewBy::Handler))
            && self.all_steps().all(|step| step.action.http().is_some())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confirm {
    /// A read, which has nothing to confirm.
    Never,
    /// An exception lets the tool act without a yes.
    Waived,
    /// The question is built from the title.
    Title,
    Question(TextTemplate),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output {
    /// As the author wrote it.
    pub schema: Json,
    pub published: Json,
    /// The key that holds a result whose root is no object.
    pub wrapper: Option<String>,
    #[serde(default, skip_serializing_if = "Fit::is_strict")]
    pub fit: Fit,
}

/// How closely an API's answer must fit an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    #[default]
    Strict,
    /// The schema only chooses the fields.
    Loose,
}

impl Fit {
    pub fn is_strict(&self) -> bool {
        *self == Self::Strict
    }
}

/// An argument that HTTP clients repeat in an `Mcp-Param-*` header.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeaderArgument {
    pub header: String,
    pub path: Vec<String>,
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
