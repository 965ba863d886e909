//! Reads `server.yaml`.

use super::{appearance, distribution, exceptions, flag, http, rust, text, texts};
use crate::finding::{Findings, Span};
use crate::model::{Code, Demands, Labelled, Server};
use crate::released::names::{RESERVED_CODES, RESERVED_FLAGS};
use crate::tree::{Node, Text};
use toolcharter_common::limits::{Limits, ToolLimits};
use toolcharter_common::manifest::{Prefixes, Setting, SettingKind, Transport};

pub fn check_spec_version(node: &Node, findings: &mut Findings) {
    if let Some(version) = node.get("spec_version").filter(|version| version.as_f64() != Some(1.0))
    {
        let finding =
            findings.malformed(version.span, "this toolcharter does not know that `spec_version`");
        finding.help("write `spec_version: 1`, or update toolcharter");
    }
}

pub fn read(name: Text, node: &Node, findings: &mut Findings) -> Server {
    check_spec_version(node, findings);
    let nothing = Node::default();
    let section = |key| node.get(key).unwrap_or(&nothing);
    let refusals = section("refusals");
    let prefixes = refusals.get("prefixes").unwrap_or(&nothing);
    let prefix = |key, default| prefixes.str_at(key).map_or(default, |own| own.trim().to_owned());
    let budget =
        |key| section("lint").get(key).and_then(Node::as_f64).map(|tokens| tokens as usize);
    let defaults = Prefixes::default();
    Server {
        version: version(node, findings),
        license: text(node, "license"),
        title: text(node, "title"),
        description: text(node, "description"),
        appearance: appearance::read(node, findings),
        audience: text(node, "audience"),
        instructions: text(node, "instructions"),
        transports: transports(node),
        distribution: distribution::read(node, findings),
        use_cases: labelled(section("use_cases"), findings),
        permissions: labelled(section("permissions"), findings),
        codes: refusals
            .entries_at("codes")
            .iter()
            .map(|(id, node)| code(id, node, findings))
            .collect(),
        prefixes: Prefixes {
            input: prefix("input", defaults.input),
            confirmation: prefix("confirmation", defaults.confirmation),
            server: prefix("server", defaults.server),
        },
        prefixes_span: prefixes.span,
        settings: settings(&name, section("settings"), findings),
        api: node.get("api").map(|api| http::api::read(api, findings)),
        database: text(section("database"), "url"),
        limits: limits(section("limits"), findings),
        checks_formats: node.has("formats"),
        rust: rust::read(section("rust"), findings),
        demands: Demands {
            hosts: texts(section("lint"), "hosts").iter().map(Text::to_string).collect(),
            token_budget: budget("token_budget"),
            tool_token_budget: budget("tool_token_budget"),
        },
        exceptions: exceptions::read(node, findings),
        name,
    }
}

/// It must be one that Cargo takes, since `new` copies it into Cargo.toml.
fn version(node: &Node, findings: &mut Findings) -> Option<Text> {
    let version = text(node, "version")?;
    if !is_semantic_version(&version) {
        let finding = findings.malformed(version.span, format!("`{version}` is not a version"));
        finding.help("write three numbers, as in `1.2.0` or `2.0.0-beta.1`");
    }
    Some(version)
}

/// `MAJOR.MINOR.PATCH[-PRE][+BUILD]`, as Semantic Versioning 2.0.0 defines it.
fn is_semantic_version(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |part: &str| is_digits(part) && (part == "0" || !part.starts_with('0'));
    let is_label = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let (text, build) = text.split_once('+').unwrap_or((text, "0"));
    let (numbers, pre_release) = text.split_once('-').unwrap_or((text, "0"));
    numbers.split('.').count() == 3
        && numbers.split('.').all(is_number)
        && pre_release
            .split('.')
            .all(|part| is_label(part) && (is_number(part) || !is_digits(part)))
        && build.split('.').all(is_label)
}

fn transports(node: &Node) -> Vec<Transport> {
    let named = texts(node, "transports");
    let all = [Transport::Stdio, Transport::Http, Transport::Sse].into_iter();
    let chosen: Vec<_> =
        all.filter(|each| named.iter().any(|name| &**name == each.key())).collect();
    if chosen.is_empty() { vec![Transport::Stdio] } else { chosen }
}

/// Ids are passed in comma-separated flags and printed in logs.
fn check_id(id: &Text, findings: &mut Findings) {
    if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "_-.:/*".contains(c)) {
        let finding = findings.malformed(id.span, format!("`{id}` cannot be an id"));
        finding.help("use letters, digits, `_`, `-`, `.`, `:` and `/`");
    }
}

fn labelled(map: &Node, findings: &mut Findings) -> Vec<Labelled> {
    let read = |(id, sentence): &(Text, Node)| {
        check_id(id, findings);
        Labelled { id: id.clone(), sentence: sentence.as_text().unwrap_or_default() }
    };
    map.entries().iter().map(read).collect()
}

fn code(id: &Text, node: &Node, findings: &mut Findings) -> Code {
    check_id(id, findings);
    if RESERVED_CODES.contains(&&**id) {
        let finding = findings.malformed(id.span, format!("`{id}` is a built-in problem code"));
        finding.help("choose another name; a tool can list the built-in code without declaring it");
    }
    let message = node.get("message").unwrap_or(node).as_text();
    let message = message.unwrap_or(Text { value: "".into(), span: id.span });
    Code { id: id.clone(), message, not_found: flag(node, "not_found") }
}

fn settings(server: &str, map: &Node, findings: &mut Findings) -> Vec<(Span, Setting)> {
    let mut all: Vec<(Span, Setting)> = Vec::new();
    for (name, node) in map.entries() {
        let setting = setting(server, name, node, findings);
        if let Some((_, other)) = all.iter().find(|(_, other)| other.env == setting.env) {
            let message =
                format!("`{name}` and `{}` share the variable `{}`", other.name, other.env);
            findings.malformed(name.span, message).help("give one of them another `env`");
        }
        all.push((name.span, setting));
    }
    all
}

fn setting(server: &str, name: &Text, node: &Node, findings: &mut Findings) -> Setting {
    let is_word = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let (env, default) = (text(node, "env"), node.get("default").and_then(Node::as_text));
    let derived_env = format!("{server}_{name}").to_ascii_uppercase().replace(['-', '.'], "_");
    let setting = Setting {
        name: name.to_string(),
        description: node.str_at("description").unwrap_or("").trim().into(),
        kind: match node.str_at("type") {
            Some("integer") => SettingKind::Integer,
            Some("boolean") => SettingKind::Boolean,
            Some("path") => SettingKind::Path,
            _ => SettingKind::String,
        },
        default: default.as_ref().map(Text::to_string),
        env: env.as_ref().map_or(derived_env, Text::to_string),
        secret: flag(node, "secret") || flag(node, "per_caller"),
        per_caller: flag(node, "per_caller"),
        optional: flag(node, "optional"),
    };
    if !is_word(name) {
        let finding = findings.malformed(name.span, format!("`{name}` cannot name a setting"));
        finding.help("use ASCII letters, digits and `_`, as in `api_url`");
    } else if !setting.secret && RESERVED_FLAGS.contains(&&*setting.flag()) {
        let finding = findings
            .malformed(name.span, format!("every server has the flag `--{}`", setting.flag()));
        finding.help(format!("choose another name, such as `api_{name}`"));
    }
    if let Some(env) = env.filter(|env| !is_word(env)) {
        let finding = findings.malformed(env.span, format!("`{env}` cannot name a variable"));
        finding.help("use ASCII letters, digits and `_`, as in `API_URL`");
    }
    if let Some(default) = default
        && let Err(wanted) = setting.kind.parse(&default)
    {
        let finding = findings
            .malformed(default.span, format!("the default of `{name}` is not of its `type`"));
        finding.help(format!("write {wanted}"));
    }
    if setting.per_caller && (node.bool_at("secret") == Some(false) || setting.default.is_some()) {
        let finding =
            findings.malformed(name.span, "a `per_caller` setting is a secret without a default");
        finding.help("remove its `default`, or `secret: false`");
    }
    if setting.secret && setting.kind != SettingKind::String {
        findings.malformed(name.span, "a secret setting is a string").help("remove its `type`");
    }
    setting
}

fn limits(node: &Node, findings: &mut Findings) -> Limits {
    let mut limits = Limits::default();
    for (key, value) in node.entries() {
        let (limit, least) = match &**key {
            "message_bytes" => (&mut limits.message_bytes, 1),
            "result_bytes" => (&mut limits.result_bytes, 1),
            "result_tokens" => (&mut limits.result_tokens, 0),
            "calls_in_flight" => (&mut limits.calls_in_flight, 1),
            "call_seconds" => (&mut limits.call_seconds, 1),
            "calls_per_second" => (&mut limits.calls_per_second, 0),
            "waiting_confirmations" => (&mut limits.waiting_confirmations, 1),
            "http_sessions" => (&mut limits.http_sessions, 1),
            "tasks" => (&mut limits.tasks, 1),
            "task_kept_seconds" => (&mut limits.task_kept_seconds, 1),
            _ => (&mut limits.page_size, 1),
        };
        *limit = value.as_f64().unwrap_or(0.0) as usize;
        if !(least..=1 << 30).contains(limit) {
            let finding = findings.malformed(value.span, format!("`{key}` is out of range"));
            finding.help(format!("write a number from {least} to {}", 1 << 30));
        }
    }
    limits
}

pub fn tool_limits(node: &Node, findings: &mut Findings) -> ToolLimits {
    let all = limits(node, findings);
    let own = |key, limit| node.has(key).then_some(limit);
    ToolLimits {
        call_seconds: own("call_seconds", all.call_seconds),
        calls_per_second: own("calls_per_second", all.calls_per_second),
        result_bytes: own("result_bytes", all.result_bytes),
        result_tokens: own("result_tokens", all.result_tokens),
    }
}
