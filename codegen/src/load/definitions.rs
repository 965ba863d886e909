//! Reads tools, resources and prompts.

use super::http::binding::{self, Unplaced};
use super::{
    Assets, appearance, check_name, examples, flag, server, steps, subschemas, text, texts,
};
use crate::finding::Findings;
use crate::jinja;
use crate::model::{About, Action, Appearance, Argument, Binding, Content, Prompt, Resource, Tool};
use crate::source::Kind;
use crate::tree::{Node, Text};
use toolcharter_common::manifest::{Confirm, Effect, Fit, Role, TaskMode};
use toolcharter_common::uri_template::UriTemplate;

pub fn about(name: Text, node: &Node, http: Option<&Binding>) -> About {
    let distinct = |all: Vec<Text>| {
        let mut seen = std::collections::HashSet::new();
        all.into_iter().filter(|each| seen.insert(each.value.clone())).collect()
    };
    let mut refusals = texts(node, "refusals");
    refusals.extend(http.into_iter().flat_map(Binding::codes).cloned());
    About {
        name,
        title: text(node, "title"),
        description: text(node, "description"),
        use_cases: distinct(texts(node, "use_cases")),
        permissions: distinct(texts(node, "permissions")),
        refusals: distinct(refusals),
        appearance: Appearance::default(),
    }
}

pub fn tool(name: Text, node: &Node, findings: &mut Findings) -> Tool {
    let effect = node.get("effect").and_then(|effect| {
        let all = [Effect::Read, Effect::Write, Effect::Destructive];
        all.into_iter()
            .find(|each| effect.as_str() == Some(each.key()))
            .map(|each| (each, effect.span))
    });
    let confirm =
        node.get("confirm").map(|confirm| match (confirm.as_bool(), text(node, "confirm")) {
            (Some(false), _) => (Confirm::Waived, confirm.span),
            (None, Some(question)) => {
                (Confirm::Question(jinja::as_text(question.trim(), &[])), confirm.span)
            }
            _ => (Confirm::Title, confirm.span),
        });
    if let (Some((Effect::Read, _)), Some((confirm, span))) = (effect, &confirm)
        && *confirm != Confirm::Waived
    {
        let finding = findings.malformed(*span, "a read is never confirmed");
        finding.help("remove `confirm`, or write `effect: write`");
    }
    let input = root_schema(node, "input", findings)
        .unwrap_or_else(|| Node::map([("type", "object".into())]).at(name.span));
    let output = root_schema(node, "output", findings);
    let http = node.get("http").and_then(|http| binding::read(http, Unplaced::AreSent, findings));
    if let Some(http) = &http {
        check_binding_suits_tool(http, effect.map(|(effect, _)| effect), &output, findings);
    }
    let aliases = texts(node, "aliases");
    aliases.iter().for_each(|alias| check_name(Kind::Tool, alias, findings));
    let mut tool = Tool {
        about: About {
            appearance: appearance::read(node, findings),
            ..about(name, node, http.as_ref())
        },
        effect,
        side_effects: texts(node, "side_effects")
            .into_iter()
            .filter(|each| !each.trim().is_empty())
            .collect(),
        idempotent: node.bool_at("idempotent"),
        open_world: node.bool_at("open_world"),
        confirm,
        input,
        output,
        output_fit: output_fit(node, findings),
        verbatim: node.str_at("publish") == Some("verbatim"),
        http,
        limits: node
            .get("limits")
            .map(|own| server::tool_limits(own, findings))
            .unwrap_or_default(),
        app: text(node, "app"),
        aliases,
        examples: node
            .items_at("examples")
            .iter()
            .map(|each| examples::read(each, findings))
            .collect(),
        ..Tool::default()
    };
    steps::read(&mut tool, node, findings);
    tool.task = node.get("task").and_then(|task| task_mode(task, tool.has_handler(), findings));
    tool
}

fn task_mode(task: &Node, has_handler: bool, findings: &mut Findings) -> Option<TaskMode> {
    match task.as_str() {
        Some("required") => Some(TaskMode::Required),
        Some("from_handler") if has_handler => Some(TaskMode::FromHandler),
        Some("from_handler") => {
            findings.malformed(task.span, "this tool has no handler").help("write `task: true`");
            None
        }
        _ => (task.as_bool() == Some(true)).then_some(TaskMode::WhereOffered),
    }
}

fn root_schema(node: &Node, key: &str, findings: &mut Findings) -> Option<Node> {
    let mut schema = subschemas::checked(node.get(key)?, findings);
    if schema.as_bool() == Some(true) {
        schema = Node::map([]).at(schema.span);
    }
    if !schema.has("type") && (key == "input" || schema.has("properties")) {
        schema.set("type", "object");
    }
    Some(schema)
}

fn output_fit(node: &Node, findings: &mut Findings) -> Fit {
    let Some(loose) = text(node, "output_fit").filter(|fit| &**fit == "loose") else {
        return Fit::Strict;
    };
    if !node.has("output") {
        findings
            .malformed(loose.span, "there is no `output` to fit")
            .help("write `output: {}` to hand over any answer");
    } else if !node.has("steps") && !node.has_any(&steps::ACTIONS) {
        findings
            .malformed(loose.span, "only what is fetched can fit loosely")
            .help("remove `output_fit`: a handler's result has the type of `output`");
    }
    Fit::Loose
}

fn check_binding_suits_tool(
    http: &Binding,
    effect: Option<Effect>,
    output: &Option<Node>,
    findings: &mut Findings,
) {
    if let Some(reason) = http.only_reads.as_ref().filter(|_| effect.is_some_and(Effect::writes)) {
        findings
            .malformed(reason.span, "this tool is declared a write, but its request only reads")
            .help("write `effect: read`, or remove `only_reads`");
    }
    if let Some(answer) = http.gives_content.as_ref().filter(|_| output.is_some()) {
        findings
            .malformed(answer.span, "a tool gives its `output` or content, not both")
            .help("keep `output` or `answer: content`");
    }
}

pub fn resource(name: Text, node: &Node, assets: Assets, findings: &mut Findings) -> Resource {
    let uri = node.get("uri").and_then(Node::as_text);
    let variables = uri.as_ref().map_or(Vec::new(), |uri| variables(uri, node, findings));
    let mut sources = node
        .entries()
        .iter()
        .filter(|(key, _)| matches!(&**key, "text" | "file") || steps::ACTIONS.contains(&&**key));
    let content = match sources.next() {
        Some((key, value)) if &**key == "http" => binding::read(value, Unplaced::AreSent, findings)
            .map_or(Content::Handler, |http| Content::Http(Box::new(http))),
        Some((key, value)) if &**key == "file" => {
            file(value.as_text().unwrap_or_default(), assets, findings)
        }
        Some((key, value)) if &**key == "text" => {
            Content::Text(value.as_text().unwrap_or_default())
        }
        Some(_) => steps::alone(node, steps::Standing::InARead, findings)
            .map_or(Content::Handler, |step| Content::Step(Box::new(step))),
        None => Content::Handler,
    };
    if let Some((second, _)) = sources.next() {
        let finding = findings.malformed(second.span, "a resource has one content");
        finding.help("keep one of its keys, such as `text`, `file` or `http`");
    }
    let http = if let Content::Http(http) = &content { Some(&**http) } else { None };
    if let Some(http) = http.filter(|http| !http.is_read()) {
        let finding =
            findings.malformed(http.method.span, "reading a resource must change nothing");
        finding.help("write `method: GET`, or make this a tool");
    }
    if let Some(pages) = http.and_then(|http| http.pages.as_ref()) {
        findings.malformed(pages.key.span, "a resource has no pages").help("make this a tool");
    }
    if let Some((key, _)) = node.entry("output").filter(|_| !node.has_any(&steps::ACTIONS)) {
        findings
            .malformed(key.span, "only what is fetched is cut to an `output`")
            .help("remove it, or bind the resource with `http`, `sql` or `command`");
    }
    if let Some(list) = node.get("list").filter(|_| flag(node, "list") && variables.is_empty()) {
        findings
            .malformed(list.span, "only a template has instances to list")
            .help("remove `list`");
    }
    let mut about =
        About { appearance: appearance::read(node, findings), ..about(name, node, http) };
    if let Content::Step(step) = &content {
        steps::add_codes(&mut about, step.action.codes().into_iter().cloned().collect());
    }
    let is_rows = matches!(&content, Content::Step(step) if matches!(step.action, Action::Sql(_)));
    let of_rows = is_rows.then(|| Text { value: "application/json".into(), span: node.span });
    Resource {
        about,
        uri: uri.unwrap_or_default(),
        variables,
        mime_type: text(node, "mime_type").or(of_rows),
        content,
        output: root_schema(node, "output", findings),
        output_fit: output_fit(node, findings),
        list: flag(node, "list"),
    }
}

fn file(path: Text, assets: Assets, findings: &mut Findings) -> Content {
    let bytes = assets(path.span, &path).unwrap_or_else(|error| {
        let finding = findings.malformed(path.span, format!("cannot read `{path}`: {error}"));
        finding.help("name a file in the spec folder, from this file's folder or from the spec's");
        Vec::new()
    });
    Content::File { path, bytes }
}

/// The URI's variables, in its order, with what `variables` says of each.
fn variables(uri: &Text, node: &Node, findings: &mut Findings) -> Vec<Argument> {
    let scheme = uri.split_once(':').map_or("", |(scheme, _)| scheme);
    let has_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    let parsed = UriTemplate::parse(uri).and_then(|template| {
        let mut seen = std::collections::HashSet::new();
        if !has_scheme {
            Err("it has no scheme".into())
        } else if uri.contains(|c: char| c.is_whitespace() || c.is_control()) {
            Err("it holds a space".into())
        } else if !template.variables().all(|name| seen.insert(name)) {
            Err("it repeats a variable".into())
        } else {
            Ok(template.clone())
        }
    });
    let template = match parsed {
        Ok(template) => template,
        Err(reason) => {
            let finding = findings.malformed(uri.span, format!("this is not a URI: {reason}"));
            finding.help("write one such as `notes://folders/{name}`");
            return Vec::new();
        }
    };
    let described = node.entries_at("variables");
    for (name, _) in
        described.iter().filter(|(name, _)| !template.variables().any(|own| own == &**name))
    {
        let finding =
            findings.error("template-variables", name.span, format!("the URI has no `{{{name}}}`"));
        finding.help("add it to `uri`, or remove it here").suggest(name, template.variables());
    }
    let variable = |name: &str| {
        let undescribed = (Text { value: name.into(), span: uri.span }, Node::default());
        let entry = described.iter().find(|(own, _)| &**own == name).unwrap_or(&undescribed);
        Argument { required: template.required().any(|own| own == name), ..argument(entry) }
    };
    template.variables().map(variable).collect()
}

pub fn argument((name, node): &(Text, Node)) -> Argument {
    Argument {
        name: name.clone(),
        description: text(node, "description"),
        required: flag(node, "required"),
        values: texts(node, "values"),
        complete: flag(node, "complete"),
    }
}

pub fn prompt(name: Text, node: &Node, findings: &mut Findings) -> Prompt {
    let message = |message: &Node| {
        let role =
            if message.str_at("role") == Some("assistant") { Role::Assistant } else { Role::User };
        Some((role, message.get("text")?.as_text()?))
    };
    Prompt {
        about: About { appearance: appearance::read(node, findings), ..about(name, node, None) },
        arguments: node.entries_at("arguments").iter().map(argument).collect(),
        messages: node.get("messages").map(|all| all.items().iter().filter_map(message).collect()),
    }
}
