//! From what another server publishes to the model.

use super::definitions::{about, argument};
use super::text;
use crate::finding::Findings;
use crate::model::{Content, Definition, Prompt, Resource, Spec, Tool};
use crate::schema_tree::keywords::{self, ANNOTATIONS};
use crate::schema_tree::publish::Published;
use crate::schema_tree::{SharedTypes, View, for_each_child_mut, walk};
use crate::source::Kind;
use crate::tree::{Node, Text};
use toolcharter_common::manifest::Effect;

/// The tools of a `tools/list` result, of a JSON-RPC answer that holds one, or of a bare array.
pub fn tools_of(root: &Node) -> Option<&[Node]> {
    let tools =
        if root.is_list() { root } else { root.get("result").unwrap_or(root).get("tools")? };
    tools.is_list().then(|| tools.items())
}

/// Loads the tools, and whatever else of the server `root` holds beside them.
pub fn load(root: &Node, findings: &mut Findings) -> Option<Spec> {
    let mut spec = Spec::default();
    let mut names = std::collections::HashSet::new();
    for node in tools_of(root)? {
        let Some(name) = named(Kind::Tool, node, &mut spec, findings) else { continue };
        if !names.insert(name.value.clone()) {
            let finding =
                findings.malformed(name.span, format!("there is already a tool `{name}`"));
            finding.help("rename or remove one of the two");
        }
        spec.tools.push(tool(name, node, findings));
    }
    for node in root.items_at("resources").iter().chain(root.items_at("resourceTemplates")) {
        let Some(name) = named(Kind::Resource, node, &mut spec, findings) else { continue };
        let uri = text(node, "uri").or(text(node, "uriTemplate")).unwrap_or_default();
        let (about, content) = (about(name, node, None), Content::Handler);
        spec.resources.push(Resource {
            about,
            uri,
            variables: Vec::new(),
            mime_type: text(node, "mimeType"),
            content,
            output: None,
            output_fit: Default::default(),
            list: false,
        });
    }
    for node in root.items_at("prompts") {
        let Some(name) = named(Kind::Prompt, node, &mut spec, findings) else { continue };
        let arguments = node.items_at("arguments").iter();
        let arguments =
            arguments.filter_map(|each| Some(argument(&(text(each, "name")?, each.clone()))));
        spec.prompts.push(Prompt {
            about: about(name, node, None),
            arguments: arguments.collect(),
            messages: None,
        });
    }
    spec.server.name =
        root.get("serverInfo").and_then(|info| text(info, "name")).unwrap_or_default();
    spec.server.instructions = text(root, "instructions");
    if let Some(instructions) = root.get("instructions") {
        let node = Node::map([("instructions", instructions.clone())]);
        spec.documents.push(Definition {
            kind: Kind::Server,
            name: spec.server.name.clone(),
            node,
        });
    }
    findings.subject = None;
    Some(spec)
}

fn named(kind: Kind, node: &Node, spec: &mut Spec, findings: &mut Findings) -> Option<Text> {
    let name = text(node, "name");
    findings.subject = name.as_ref().map(|name| name.value.clone());
    match &name {
        Some(name) => {
            spec.documents.push(Definition { kind, name: name.clone(), node: node.clone() })
        }
        None => {
            findings
                .malformed(node.span, format!("this {} has no `name`", kind.noun()))
                .help("add one");
        }
    }
    name
}

fn tool(name: Text, node: &Node, findings: &mut Findings) -> Tool {
    let input = node.get("inputSchema").filter(|schema| schema.is_map()).cloned();
    if input.as_ref().is_none_or(|schema| schema.str_at("type") != Some("object")) {
        let at = input.as_ref().map_or(name.span, |schema| schema.span);
        let finding = findings.error(
            super::subschemas::RULE,
            at,
            "`inputSchema` must be a schema with `type: object`",
        );
        finding.help("a tool without arguments has `{\"type\": \"object\", \"properties\": {}}`");
    }
    let input = input.unwrap_or_else(|| Node::map([]).at(name.span));
    let output = node.get("outputSchema").filter(|schema| schema.is_map()).cloned();
    std::iter::once(&input).chain(&output).for_each(|schema| check_schema(schema, findings));
    let annotations = node.get("annotations").filter(|all| all.is_map());
    let hint =
        |key| annotations.and_then(|all| all.get(key)).and_then(|n| Some((n.as_bool()?, n.span)));
    let effect = match (hint("readOnlyHint"), hint("destructiveHint")) {
        (Some((true, span)), _) => Some((Effect::Read, span)),
        (_, Some((true, span))) => Some((Effect::Destructive, span)),
        (Some((false, span)), _) => Some((Effect::Write, span)),
        _ => None,
    };
    let mut about = about(name, node, None);
    about.title = about.title.or(annotations.and_then(|all| text(all, "title")));
    Tool {
        about,
        effect,
        idempotent: hint("idempotentHint").map(|(flag, _)| flag),
        open_world: hint("openWorldHint").map(|(flag, _)| flag),
        annotations: annotations.cloned(),
        verbatim: true,
        published: Published {
            input_bytes: input.to_json().len(),
            input: input.clone(),
            output: output.clone(),
            wrapper: None,
        },
        input,
        output,
        ..Tool::default()
    }
}

/// Reports what is wrong in every dialect. Another server's schema may be of an older draft, have
/// keywords of its own, and patterns for another engine.
fn check_schema(schema: &Node, findings: &mut Findings) {
    fn to_common_ground(schema: &mut Node) {
        schema.retain(|keyword, value| match &**keyword {
            "items" => !value.is_list(),
            "exclusiveMinimum" | "exclusiveMaximum" => value.as_bool().is_none(),
            "pattern" | "patternProperties" | "enum" => false,
            known => keywords::takes(known).is_some() && !ANNOTATIONS.contains(&known),
        });
        for_each_child_mut(schema, |_, child| to_common_ground(child));
    }
    let mut common = schema.clone();
    to_common_ground(&mut common);
    super::subschemas::checked(&common, findings);
    let types = SharedTypes::default();
    walk(schema, &mut |node, place| {
        let reference = node.get("$ref").and_then(Node::as_text);
        if let Some(reference) = reference.filter(|reference| reference.starts_with("#/"))
            && View::new(schema, &types).with(node).target().is_none()
        {
            let message = format!("this schema has nothing at `{reference}`");
            let finding = findings.error(super::subschemas::RULE, reference.span, message);
            finding
                .help("publish the definition within the same schema")
                .parameter(&place.dotted());
        }
    });
}
