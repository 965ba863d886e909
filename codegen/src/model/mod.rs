//! The resolved spec. A listing of some other server's tools loads into the same model.

mod command;
pub mod date;
pub mod host_limits;
mod http;
pub mod rust;
mod server;
mod sql;
mod steps;

pub use command::Command;
pub use http::{Api, Binding, Credential, OAuth, Pages, RefusalRule, Rest};
pub use server::{Code, Demands, Distribution, Exception, Labelled, Server};
pub use sql::Sql;
pub use steps::{Action, Preview, Step};

use crate::finding::Span;
use crate::schema_tree::publish::Published;
use crate::schema_tree::{SharedTypes, View};
use crate::source::Kind;
use crate::tree::{Node, Text};
use toolcharter_common::codes::BuiltIn;
use toolcharter_common::limits::ToolLimits;
use toolcharter_common::manifest::{Confirm, Effect, ExpectedRequest, Fit, Role, TaskMode};

#[derive(Default)]
pub struct Spec {
    pub server: Server,
    pub types: SharedTypes,
    pub tools: Vec<Tool>,
    pub resources: Vec<Resource>,
    pub prompts: Vec<Prompt>,
    /// Every definition as it was written, for the rules that read all text.
    pub documents: Vec<Definition>,
    /// The spans of the nodes that a YAML alias repeats.
    pub aliased: Vec<Span>,
    pub knowledge: Knowledge,
}

/// How much is known of a server. Each level includes the ones before.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Knowledge {
    /// What a running server publishes.
    #[default]
    Published,
    /// A spec, of which some definitions may have failed to load.
    Spec,
    /// A spec without load errors.
    Whole,
}

pub struct Definition {
    pub kind: Kind,
    pub name: Text,
    pub node: Node,
}

/// What tools, resources and prompts all have.
#[derive(Default)]
pub struct About {
    pub name: Text,
    pub title: Option<Text>,
    pub description: Option<Text>,
    pub use_cases: Vec<Text>,
    pub permissions: Vec<Text>,
    /// The problem codes that it may return.
    pub refusals: Vec<Text>,
    pub appearance: Appearance,
}

/// A definition's `icons` and `_meta`, as they are published.
#[derive(Default)]
pub struct Appearance {
    pub icons: Vec<Node>,
    pub meta: Option<Node>,
}

impl Appearance {
    pub fn icons_json(&self) -> Option<String> {
        (!self.icons.is_empty()).then(|| Node::list(self.icons.clone()).to_json())
    }

    pub fn meta_json(&self) -> Option<String> {
        self.meta.as_ref().map(Node::to_json)
    }
}

impl About {
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name).trim()
    }

    pub fn description(&self) -> &str {
        self.description.as_deref().unwrap_or("").trim()
    }
}

#[derive(Default)]
pub struct Tool {
    pub about: About,
    /// Unknown for another server's tool without annotations.
    pub effect: Option<(Effect, Span)>,
    pub side_effects: Vec<Text>,
    pub idempotent: Option<bool>,
    pub open_world: Option<bool>,
    /// As another server publishes them.
    pub annotations: Option<Node>,
    pub confirm: Option<(Confirm, Span)>,
    pub input: Node,
    pub output: Option<Node>,
    pub output_fit: Fit,
    pub verbatim: bool,
    pub published: Published,
    pub http: Option<Binding>,
    /// A statement or a command alone is one step, named `answer`.
    pub steps: Option<Vec<Step>>,
    pub result: Option<Node>,
    pub preview: Option<Preview>,
    /// Each line's label and template.
    pub details: Vec<(Text, Node)>,
    pub limits: ToolLimits,
    pub task: Option<TaskMode>,
    /// The name of the resource that hosts show for it.
    pub app: Option<Text>,
    pub aliases: Vec<Text>,
    pub examples: Vec<Example>,
}

impl Tool {
    pub fn effect(&self) -> Option<Effect> {
        self.effect.map(|(effect, _)| effect)
    }

    pub fn writes(&self) -> bool {
        self.effect().is_some_and(Effect::writes)
    }

    pub fn pages(&self) -> Option<&Pages> {
        self.http.as_ref()?.pages.as_ref()
    }

    pub fn confirm(&self) -> Confirm {
        match &self.confirm {
            _ if !self.writes() => Confirm::Never,
            Some((confirm, _)) => confirm.clone(),
            None => Confirm::Title,
        }
    }

    /// The description with the side effects.
    pub fn published_description(&self) -> String {
        let description = self.about.description();
        if self.side_effects.is_empty() {
            return description.into();
        }
        let effects: Vec<_> = self.side_effects.iter().map(|effect| effect.trim()).collect();
        format!("{description}\n\nSide effects: {}", effects.join(" ")).trim_start().into()
    }
}

pub struct Example {
    pub arguments: Node,
    pub contains: Option<Text>,
    pub output: Option<Node>,
    pub refusal: Option<Text>,
    /// With the place of the key.
    pub requests: Option<(Vec<ExpectedRequest>, Span)>,
}

pub struct Resource {
    pub about: About,
    pub uri: Text,
    pub variables: Vec<Argument>,
    pub mime_type: Option<Text>,
    pub content: Content,
    /// What the answer to its binding is cut to.
    pub output: Option<Node>,
    pub output_fit: Fit,
    pub list: bool,
}

impl Resource {
    pub fn http(&self) -> Option<&Binding> {
        if let Content::Http(http) = &self.content { Some(http) } else { None }
    }
}

pub enum Content {
    Text(Text),
    File {
        path: Text,
        bytes: Vec<u8>,
    },
    Http(Box<Binding>),
    /// Any other read.
    Step(Box<Step>),
    Handler,
}

/// A prompt's argument or a URI's variable.
pub struct Argument {
    pub name: Text,
    pub description: Option<Text>,
    pub required: bool,
    pub values: Vec<Text>,
    pub complete: bool,
}

pub struct Prompt {
    pub about: About,
    pub arguments: Vec<Argument>,
    pub messages: Option<Vec<(Role, Text)>>,
}

impl Spec {
    pub fn view<'a>(&'a self, schema: &'a Node) -> View<'a> {
        View::new(schema, &self.types)
    }

    pub fn abouts(&self) -> impl Iterator<Item = &About> {
        let tools = self.tools.iter().map(|tool| &tool.about);
        let resources = self.resources.iter().map(|resource| &resource.about);
        tools.chain(resources).chain(self.prompts.iter().map(|prompt| &prompt.about))
    }

    /// Every schema as its author wrote it, with the name of its definition.
    pub fn schemas(&self) -> impl Iterator<Item = (&Text, &Node)> {
        let of_tools = self.tools.iter().flat_map(|tool| {
            std::iter::once(&tool.input)
                .chain(&tool.output)
                .map(|schema| (&tool.about.name, schema))
        });
        let resources = self.resources.iter();
        let of_resources =
            resources.filter_map(|each| Some((&each.about.name, each.output.as_ref()?)));
        of_tools.chain(of_resources).chain(self.types.iter())
    }

    /// Every command, with the name of its definition.
    pub fn commands(&self) -> impl Iterator<Item = (&Text, &Command)> {
        let of_tools = self
            .tools
            .iter()
            .flat_map(|tool| tool.all_steps().map(|step| (&tool.about.name, step)));
        let of_resources = self.resources.iter().filter_map(|resource| match &resource.content {
            Content::Step(step) => Some((&resource.about.name, &**step)),
            _ => None,
        });
        of_tools.chain(of_resources).filter_map(|(name, step)| match &step.action {
            Action::Command(command) => Some((name, &**command)),
            _ => None,
        })
    }

    /// Every request that the spec declares, with the name of its definition.
    pub fn bindings(&self) -> impl Iterator<Item = (&Text, &Binding)> {
        let of_tools =
            self.tools.iter().flat_map(|tool| tool.bindings().map(|http| (&tool.about.name, http)));
        let of_resources =
            self.resources.iter().filter_map(|each| Some((&each.about.name, each.http()?)));
        of_tools.chain(of_resources)
    }

    /// Whether anything is left to be written by hand, and so needs Rust types.
    pub fn has_handlers(&self) -> bool {
        let completes = |arguments: &[Argument]| arguments.iter().any(|argument| argument.complete);
        let resource_has_one = |resource: &Resource| {
            matches!(resource.content, Content::Handler)
                || resource.list
                || completes(&resource.variables)
        };
        self.tools.iter().any(Tool::has_handler)
            || self.resources.iter().any(resource_has_one)
            || self
                .prompts
                .iter()
                .any(|prompt| prompt.messages.is_none() || completes(&prompt.arguments))
    }

    /// The message of a declared or built-in problem code.
    pub fn message_of(&self, code: &str) -> Option<&str> {
        let declared = self.server.codes.iter().find(|known| &*known.id == code);
        declared.map(|code| &*code.message).or(BuiltIn::named(code).map(BuiltIn::message))
    }

    /// Whether a tool's handler is given a `Confirmed`: a write, or a read that an exception lets
    /// use any HTTP method.
    pub fn takes_confirmed(&self, tool: &Tool) -> bool {
        let names_it = |exception: &Exception| {
            &*exception.rule == "method-matches-effect"
                && exception.subjects.iter().any(|subject| subject.value == tool.about.name.value)
        };
        tool.writes() || self.server.exceptions.iter().any(names_it)
    }
}
