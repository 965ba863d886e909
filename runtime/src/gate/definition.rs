//! A tool, resource, prompt or completion, in the one form that the stages work on.

use super::rate::RateLimit;
use super::record::Subject;
use crate::call::{Contract, Kind};
#[cfg(feature = "api-oauth")]
use crate::credentials::Needs;
use crate::engines::{Engines, formats_of_arguments};
use crate::sources::{Source, Sources};
use serde_json::{Map, Value, json};
use std::sync::Arc;
use toolcharter_common::limits::ToolLimits;
use toolcharter_common::manifest::{
    Confirm, Effect, Fit, Json, Manifest, Prompt, Reach, Resource, TaskMode, Tool,
};
use toolcharter_common::schema::{Id, Schemas};

/// A request that has found its definition.
pub struct Attempt<'a> {
    pub definition: &'a Definition,
    pub arguments: Value,
}

/// What the spec declares, and the source that does the work.
pub struct Definition {
    pub subject: Arc<Subject>,
    pub effect: Effect,
    /// Its use cases and permissions. `None` for what no flag of the operator's can shut out.
    pub reach: Option<Reach>,
    pub contract: Contract,
    /// What its preview runs as, if its source has one: a read.
    pub preview: Option<Arc<Subject>>,
    pub confirmation: ConfirmationRule,
    pub output_kind: OutputKind,
    /// Those that take the place of the server's.
    pub limits: ToolLimits,
    /// Its own `calls_per_second`.
    pub rate: RateLimit,
    pub starts_as_task: bool,
    #[cfg(feature = "api-oauth")]
    pub needs: Needs,
    pub source: Box<dyn Source>,
}

/// What it takes for a source to run.
pub enum ConfirmationRule {
    /// It only reads.
    NotNeeded,
    /// An exception in the spec lets it write unasked, or lets a read use any HTTP method.
    Waived,
    /// It writes, after a person has read what this tool declares and said yes.
    AskThePerson(Box<Tool>),
}

pub enum OutputKind {
    /// JSON that fits the contract's output. A result that is no object goes under `wrapper`.
    Structure {
        wrapper: Option<String>,
    },
    Content,
    Resource {
        mime_type: Option<String>,
    },
    Instances,
    Messages {
        description: String,
    },
    Completions,
}

impl Definition {
    /// A read without schemas.
    #[cfg_attr(not(feature = "api-oauth"), expect(unused_variables))]
    pub fn read_only(
        manifest: &Manifest,
        kind: Kind,
        name: &str,
        reach: Option<&Reach>,
        output_kind: OutputKind,
        source: Box<dyn Source>,
    ) -> Self {
        Self {
            subject: Arc::new(Subject { kind, name: name.to_owned().into(), writes: false }),
            effect: Effect::Read,
            reach: reach.cloned(),
            contract: Contract::without_schemas(),
            preview: None,
            confirmation: ConfirmationRule::NotNeeded,
            output_kind,
            limits: ToolLimits::default(),
            rate: RateLimit::new(0),
            starts_as_task: false,
            #[cfg(feature = "api-oauth")]
            needs: Needs::of_what_there_is(manifest),
            source,
        }
    }

    pub fn of_tool(tool: &Tool, manifest: &Manifest, sources: &Sources) -> Self {
        let subject =
            |writes| Arc::new(Subject { kind: Kind::Tool, name: tool.name.clone().into(), writes });
        let source = sources.for_tool(tool);
        Self {
            subject: subject(tool.effect.writes()),
            preview: source.has_preview().then(|| subject(false)),
            effect: tool.effect,
            reach: Some(tool.reach.clone()),
            contract: tool_contract(tool, manifest, &sources.engines),
            confirmation: match tool.confirm {
                Confirm::Never => ConfirmationRule::NotNeeded,
                Confirm::Waived => ConfirmationRule::Waived,
                Confirm::Title | Confirm::Question(_) => {
                    ConfirmationRule::AskThePerson(Box::new(tool.clone()))
                }
            },
            output_kind: match &tool.output {
                Some(output) => OutputKind::Structure { wrapper: output.wrapper.clone() },
                None => OutputKind::Content,
            },
            limits: tool.limits,
            starts_as_task: tool.task.is_some_and(|mode| mode != TaskMode::FromHandler),
            #[cfg(feature = "api-oauth")]
            needs: Needs::of_tool(tool, manifest),
            rate: RateLimit::new(tool.limits.calls_per_second.unwrap_or(0)),
            source,
        }
    }

    pub fn of_resource(resource: &Resource, manifest: &Manifest, sources: &Sources) -> Self {
        let output_kind = OutputKind::Resource { mime_type: resource.mime_type.clone() };
        let source = sources.for_resource(resource);
        let read = Self::read_only(
            manifest,
            Kind::Resource,
            &resource.name,
            Some(&resource.reach),
            output_kind,
            source,
        );
        #[cfg(feature = "api-oauth")]
        let read = Self { needs: Needs::of_resource(resource, manifest), ..read };
        let Some((schema, fit)) = &resource.output else { return read };
        let mut schemas = (sources.engines.new_schemas)();
        let output = Some(compile(schema, manifest, &mut schemas));
        Self {
            contract: Contract { schemas, output, fit: *fit, ..Contract::without_schemas() },
            ..read
        }
    }

    pub fn of_prompt(prompt: &Prompt, manifest: &Manifest, sources: &Sources) -> Self {
        let output_kind = OutputKind::Messages { description: prompt.description.clone() };
        let read = Self::read_only(
            manifest,
            Kind::Prompt,
            &prompt.name,
            None,
            output_kind,
            sources.for_prompt(prompt),
        );
        Self { contract: prompt_contract(prompt), ..read }
    }
}

fn compile(schema: &Json, manifest: &Manifest, schemas: &mut Schemas) -> Id {
    let parse = |json: &Json| serde_json::from_str(json.get()).unwrap_or(Value::Bool(false));
    schemas.add(&parse(schema), &|name| manifest.types.get(name).map(parse)).root
}

fn tool_contract(tool: &Tool, manifest: &Manifest, engines: &Engines) -> Contract {
    let mut schemas = (engines.new_schemas)();
    let output = tool.output.as_ref().map(|output| compile(&output.schema, manifest, &mut schemas));
    schemas.set_formats(formats_of_arguments(tool, manifest));
    let input = compile(&tool.input, manifest, &mut schemas);
    let input_type = engines.own_types.input_of(&tool.name);
    let fit = tool.output.as_ref().map_or(Fit::Strict, |output| output.fit);
    Contract { input: Some(schemas.closed(input)), input_type, output, fit, schemas }
}

/// A prompt's arguments are strings.
fn prompt_contract(prompt: &Prompt) -> Contract {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for argument in &prompt.arguments {
        properties.insert(argument.name.clone(), json!({ "type": "string" }));
        if argument.required {
            required.push(&argument.name);
        }
    }
    let mut schemas = Schemas::without_patterns();
    let schema = json!({ "properties": properties, "required": required });
    let input = schemas.add(&schema, &|_| None).root;
    Contract { input: Some(schemas.closed(input)), schemas, ..Contract::without_schemas() }
}
