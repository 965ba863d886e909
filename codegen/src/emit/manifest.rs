//! The data that the runtime serves from.

use super::binding::{api, binding};
use super::steps::{Work, step, work};
use crate::jinja;
use crate::model::{About, Appearance, Argument, Content, Resource, Spec, Tool};
use crate::schema_tree::{strip_prose, walk};
use crate::tree::{Node, Text};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Result;
use serde_json::value::RawValue;
use toolcharter_common::manifest as data;

fn strings<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Vec<String> {
    texts.into_iter().map(|text| text.trim().to_owned()).collect()
}

fn string(text: &Option<Text>) -> Option<String> {
    text.as_ref().map(|text| text.trim().to_owned())
}

fn value(node: &Option<Node>) -> Option<serde_json::Value> {
    node.as_ref().map(Node::to_value)
}

/// A schema for validation. Without its prose, a reworded description changes less.
fn bare(schema: &Node) -> Result<data::Json> {
    let mut schema = schema.clone();
    strip_prose(&mut schema);
    json(&schema)
}

fn json(node: &Node) -> Result<data::Json> {
    RawValue::from_string(node.to_json())
}

pub fn of(spec: &Spec) -> Result<data::Manifest> {
    let server = &spec.server;
    let code = |code: &crate::model::Code| {
        (
            code.id.to_string(),
            data::Code { message: code.message.trim().into(), not_found: code.not_found },
        )
    };
    let prompt = |prompt: &crate::model::Prompt| data::Prompt {
        name: prompt.about.name.to_string(),
        appearance: appearance(&prompt.about.appearance),
        title: prompt.about.title().into(),
        description: prompt.about.description().into(),
        arguments: prompt.arguments.iter().map(argument).collect(),
        messages: prompt.messages.as_ref().map(|all| {
            all.iter()
                .map(|(role, text)| data::Message { role: *role, text: jinja::as_text(text, &[]) })
                .collect()
        }),
    };
    Ok(data::Manifest {
        name: server.name.to_string(),
        title: string(&server.title).unwrap_or_else(|| server.name.to_string()),
        description: string(&server.description).unwrap_or_default(),
        icons: appearance(&server.appearance).icons,
        audience: string(&server.audience),
        instructions: string(&server.instructions),
        transports: server.transports.clone(),
        use_cases: strings(server.use_cases.iter().map(|each| &each.id)),
        permissions: strings(server.permissions.iter().map(|each| &each.id)),
        prefixes: server.prefixes.clone(),
        codes: server.codes.iter().map(code).collect(),
        settings: server.settings.iter().map(|(_, setting)| setting.clone()).collect(),
        api: server.api.as_ref().map(api),
        database: server.database.as_ref().map(|url| jinja::as_text(url, &[])),
        limits: server.limits,
        checks_formats: server.checks_formats,
        types: spec
            .types
            .iter()
            .map(|(name, schema)| Ok((name.to_string(), bare(schema)?)))
            .collect::<Result<_>>()?,
        tools: spec.tools.iter().map(|each| tool(spec, each)).collect::<Result<_>>()?,
        resources: spec.resources.iter().map(resource).collect::<Result<_>>()?,
        prompts: spec.prompts.iter().map(prompt).collect(),
    })
}

fn appearance(own: &Appearance) -> data::Appearance {
    let raw = |json| RawValue::from_string(json).ok();
    data::Appearance { icons: own.icons_json().and_then(raw), meta: own.meta_json().and_then(raw) }
}

fn reach(about: &About) -> data::Reach {
    data::Reach { use_cases: strings(&about.use_cases), permissions: strings(&about.permissions) }
}

fn tool(spec: &Spec, tool: &Tool) -> Result<data::Tool> {
    let output =
        tool.output.as_ref().zip(tool.published.output.as_ref()).map(|(schema, published)| {
            let wrapper = tool.published.wrapper.map(str::to_owned);
            Ok(data::Output {
                schema: bare(schema)?,
                published: json(published)?,
                wrapper,
                fit: tool.output_fit,
            })
        });
    let mut header_arguments = Vec::new();
    walk(&tool.published.input, &mut |node, place| {
        if let Some(header) = node.str_at("x-mcp-header") {
            let path = place.properties().into_iter().map(str::to_owned).collect();
            header_arguments.push(data::HeaderArgument { header: header.into(), path });
        }
    });
    let example = |example: &crate::model::Example| data::Example {
        arguments: example.arguments.to_value(),
        contains: example.contains.as_ref().map(Text::to_string),
        output: value(&example.output),
        refusal: string(&example.refusal),
        requests: example.requests.as_ref().map(|(requests, _)| requests.clone()),
    };
    let is_excepted_read = !tool.writes() && spec.takes_confirmed(tool);
    let Work { http, preview, details, steps, result } = work(tool, spec.view(&tool.input));
    Ok(data::Tool {
        name: tool.about.name.to_string(),
        title: tool.about.title().into(),
        description: tool.published_description(),
        aliases: strings(&tool.aliases),
        reach: reach(&tool.about),
        effect: tool.effect().unwrap_or(data::Effect::Write),
        idempotent: tool.idempotent,
        open_world: tool.open_world,
        side_effects: strings(&tool.side_effects),
        confirm: if is_excepted_read { data::Confirm::Waived } else { tool.confirm() },
        input: bare(&tool.input)?,
        published_input: json(&tool.published.input)?,
        output: output.transpose()?,
        header_arguments,
        http,
        preview,
        details,
        steps,
        result,
        limits: tool.limits,
        task: tool.task,
        appearance: appearance(&tool.about.appearance),
        examples: tool.examples.iter().map(example).collect(),
    })
}

fn resource(resource: &Resource) -> Result<data::Resource> {
    let content = match &resource.content {
        Content::Text(text) if resource.variables.is_empty() => {
            data::Content::Text(text.to_string())
        }
        Content::Text(text) => data::Content::Template(jinja::as_text(text, &[])),
        Content::File { bytes, .. } => match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => data::Content::Text(text.into()),
            _ => data::Content::Base64(BASE64_STANDARD.encode(bytes)),
        },
        Content::Http(http) => data::Content::Http(Box::new(binding(http, None, &[]))),
        Content::Step(own) => data::Content::Step(Box::new(step(own, &[], None))),
        Content::Handler => data::Content::Handler,
    };
    let output = resource.output.as_ref().map(bare).transpose()?;
    Ok(data::Resource {
        name: resource.about.name.to_string(),
        appearance: appearance(&resource.about.appearance),
        title: resource.about.title().into(),
        description: resource.about.description().into(),
        reach: reach(&resource.about),
        uri: resource.uri.to_string(),
        variables: resource.variables.iter().map(argument).collect(),
        mime_type: string(&resource.mime_type),
        content,
        output: output.map(|schema| (schema, resource.output_fit)),
        list: resource.list,
    })
}

fn argument(argument: &Argument) -> data::Argument {
    data::Argument {
        name: argument.name.to_string(),
        description: string(&argument.description),
        required: argument.required,
        values: strings(&argument.values),
        complete: argument.complete,
    }
}
