//! Definitions as the list methods publish them.

use crate::manifest::{Appearance, Effect, Prompt, Resource, Tool};
use serde::Serialize;
use serde_json::value::RawValue;

/// Which optional fields a reader knows.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub annotations: bool,
    pub titles: bool,
    pub output_schemas: bool,
    pub icons: bool,
}

impl Shape {
    pub const FULL: Self =
        Self { annotations: true, titles: true, output_schemas: true, icons: true };
}

#[derive(Serialize)]
struct ListedAppearance<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    icons: Option<&'a RawValue>,
    /// In every revision, since hosts of older ones show apps too.
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<&'a RawValue>,
}

fn appearance(Appearance { icons, meta }: &Appearance, shape: Shape) -> ListedAppearance<'_> {
    ListedAppearance { icons: icons.as_deref().filter(|_| shape.icons), meta: meta.as_deref() }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedTool<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    description: &'a str,
    input_schema: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Annotations<'a>>,
    #[serde(flatten)]
    appearance: ListedAppearance<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Annotations<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    read_only_hint: bool,
    destructive_hint: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    idempotent_hint: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open_world_hint: Option<bool>,
}

pub fn tool(tool: &Tool, shape: Shape) -> ListedTool<'_> {
    let output = tool.output.as_ref().filter(|_| shape.output_schemas);
    ListedTool {
        name: &tool.name,
        appearance: appearance(&tool.appearance, shape),
        title: shape.titles.then_some(&tool.title),
        description: &tool.description,
        input_schema: &tool.published_input,
        output_schema: output.map(|output| &*output.published),
        annotations: shape.annotations.then_some(Annotations {
            title: (!shape.titles).then_some(&tool.title),
            read_only_hint: tool.effect == Effect::Read,
            destructive_hint: tool.effect == Effect::Destructive,
            idempotent_hint: tool.idempotent,
            open_world_hint: tool.open_world,
        }),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedResource<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    uri: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uri_template: Option<&'a str>,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    description: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    mime_type: Option<&'a str>,
    #[serde(flatten)]
    appearance: ListedAppearance<'a>,
}

/// A fixed resource, or a template.
pub fn resource(resource: &Resource, shape: Shape) -> ListedResource<'_> {
    let fixed = resource.is_fixed();
    ListedResource {
        uri: fixed.then_some(&resource.uri),
        uri_template: (!fixed).then_some(&resource.uri),
        name: &resource.name,
        appearance: appearance(&resource.appearance, shape),
        title: shape.titles.then_some(&resource.title),
        description: &resource.description,
        mime_type: resource.mime_type.as_deref(),
    }
}

/// One instance of a template.
pub struct Instance<'a> {
    pub template: &'a Resource,
    pub uri: String,
    pub title: String,
}

pub fn instance<'a>(instance: &'a Instance, shape: Shape) -> ListedResource<'a> {
    ListedResource {
        uri: Some(&instance.uri),
        uri_template: None,
        name: &instance.uri,
        title: shape.titles.then_some(&instance.title),
        ..resource(instance.template, shape)
    }
}

#[derive(Serialize)]
pub struct ListedPrompt<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    description: &'a str,
    arguments: Vec<ListedArgument<'a>>,
    #[serde(flatten)]
    appearance: ListedAppearance<'a>,
}

#[derive(Serialize)]
struct ListedArgument<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    required: bool,
}

pub fn prompt(prompt: &Prompt, shape: Shape) -> ListedPrompt<'_> {
    let arguments = prompt.arguments.iter().map(|argument| ListedArgument {
        name: &argument.name,
        description: argument.description.as_deref(),
        required: argument.required,
    });
    ListedPrompt {
        name: &prompt.name,
        appearance: appearance(&prompt.appearance, shape),
        title: shape.titles.then_some(&prompt.title),
        description: &prompt.description,
        arguments: arguments.collect(),
    }
}
