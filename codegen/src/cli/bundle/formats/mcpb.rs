//! The MCPB archive: a manifest and one binary.

use super::{Format, Made, Package};
use crate::cli::bundle::executable::{Executable, System};
use crate::cli::bundle::pack::{self, Entry};
use crate::cli::bundle::product::Product;
use crate::cli::bundle::{pretty, without_nulls};
use crate::model::Spec;
use crate::released::words::{capitalized, split};
use serde_json::{Map, Value, json};
use toolcharter_common::manifest::{Setting, SettingKind};

/// Some hosts drop the run bit when they unpack. The path is `$0`, and so no part of the script.
const START: &str = r#"[ -x "$0" ] || command -p chmod u+x "$0"; exec "$0" "$@""#;

pub fn make(product: &Product, executable: &Executable) -> Made<Package> {
    let spec = &product.server.as_ref().ok_or("an MCPB bundle holds a server")?.spec;
    let mut entries = product.program(executable, "server", &product.command);
    let manifest = manifest(spec, product, executable.system, &entries[0].path);
    entries.insert(0, Entry::text("manifest.json", pretty(&manifest)));
    entries.extend(product.licenses("server"));
    let file = format!("{}-{}-{}.mcpb", product.name, product.version, executable.label());
    Ok(Package::new(Format::Mcpb, file, pack::zip(&entries)?))
}

fn manifest(spec: &Spec, product: &Product, system: System, entry: &str) -> Value {
    let server = &spec.server;
    let settings = || server.settings.iter().map(|(_, setting)| setting);
    let variables: Map<_, _> = settings()
        .map(|each| (each.env.clone(), format!("${{user_config.{}}}", each.name).into()))
        .collect();
    let options: Map<_, _> = settings().map(|each| (each.name.clone(), option(each))).collect();
    let tools = spec.tools.iter().map(
        |tool| json!({ "name": &*tool.about.name, "description": tool.published_description() }),
    );
    let author = product.author.as_deref().or(product.github().map(|(owner, _)| owner));
    let binary = format!("${{__dirname}}/{entry}");
    let (command, args) = match system {
        System::Windows => (&*binary, vec![]),
        System::Linux | System::MacOs => ("/bin/sh", vec!["-c", START, &binary]),
    };
    without_nulls(json!({
        "manifest_version": "0.3",
        "name": &*server.name,
        "display_name": server.title.as_deref(),
        "version": product.version,
        "description": server.description.as_deref().unwrap_or(&server.name).trim(),
        "author": { "name": author.unwrap_or(&server.name) },
        "repository": product.repository.as_ref().map(|url| json!({ "type": "git", "url": url })),
        "license": product.license,
        "keywords": product.keywords,
        "server": {
            "type": "binary",
            "entry_point": entry,
            "mcp_config": { "command": command, "args": args, "env": variables },
        },
        "tools": tools.collect::<Vec<_>>(),
        "prompts_generated": (!spec.prompts.is_empty()).then_some(true),
        "compatibility": { "platforms": [system.name()] },
        "user_config": options,
    }))
}

fn option(setting: &Setting) -> Value {
    let is_file = split(&setting.name).iter().any(|word| word == "file");
    let kind = match setting.kind {
        SettingKind::String => "string",
        SettingKind::Integer => "number",
        SettingKind::Boolean => "boolean",
        SettingKind::Path if is_file => "file",
        SettingKind::Path => "directory",
    };
    let default = match &setting.default {
        Some(text) => setting.kind.parse(text).ok(),
        // Without a value a host leaves `${user_config.NAME}` as it stands. Empty counts as unset.
        None => setting.optional.then(|| "".into()),
    };
    without_nulls(json!({
        "type": kind,
        "title": capitalized(&split(&setting.name).join(" ")),
        "description": setting.description,
        "required": default.is_none(),
        "default": default,
        "sensitive": setting.secret.then_some(true),
    }))
}
