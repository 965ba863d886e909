//! The MCPB archive: a manifest and one binary.

use super::cargo::Package;
use super::{pretty, without_nulls};
use crate::model::Spec;
use crate::released::words::{capitalized, split};
use serde_json::{Map, Value, json};
use std::env::consts;
use std::io::{Cursor, Write};
use toolcharter_common::manifest::{Setting, SettingKind};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

/// Each system as a target triple or Rust spells it, and as MCPB does.
const SYSTEMS: [(&str, &str); 4] =
    [("linux", "linux"), ("darwin", "darwin"), ("macos", "darwin"), ("windows", "win32")];

pub struct Platform {
    system: &'static str,
    architecture: String,
}

impl Platform {
    pub fn of(triple: Option<&str>) -> Result<Self, String> {
        let host = format!("{}-{}", consts::ARCH, consts::OS);
        let parts: Vec<&str> = triple.unwrap_or(&host).split('-').collect();
        let (_, system) = (SYSTEMS.iter().find(|(name, _)| parts.contains(name)))
            .ok_or("a bundle is for Linux, macOS or Windows; choose one with `--target`")?;
        Ok(Self { system, architecture: parts[0].into() })
    }

    pub fn label(&self) -> String {
        format!("{}-{}", self.system, self.architecture)
    }
}

/// The same binary gives the same bytes: the archive holds no time of day.
pub fn archive(
    spec: &Spec,
    package: &Package,
    platform: &Platform,
    binary: &str,
    executable: &[u8],
) -> ZipResult<Vec<u8>> {
    let entry = format!("server/{binary}{}", if platform.system == "win32" { ".exe" } else { "" });
    let manifest = pretty(&manifest(spec, package, platform, &entry));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes, mode) in
        [("manifest.json", manifest.as_bytes(), 0o644), (&entry, executable, 0o755)]
    {
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        zip.start_file(path, options.unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn manifest(spec: &Spec, package: &Package, platform: &Platform, entry: &str) -> Value {
    let server = &spec.server;
    let settings = || server.settings.iter().map(|(_, setting)| setting);
    let variables: Map<_, _> = settings()
        .map(|each| (each.env.clone(), format!("${{user_config.{}}}", each.name).into()))
        .collect();
    let options: Map<_, _> = settings().map(|each| (each.name.clone(), option(each))).collect();
    let tools = spec.tools.iter().map(
        |tool| json!({ "name": &*tool.about.name, "description": tool.published_description() }),
    );
    let author = package.authors.first().and_then(|author| author.split('<').next());
    let author = author.map(str::trim).or(package.github().map(|(owner, _)| owner));
    without_nulls(json!({
        "manifest_version": "0.3",
        "name": &*server.name,
        "display_name": server.title.as_deref(),
        "version": package.version,
        "description": server.description.as_deref().unwrap_or(&server.name).trim(),
        "author": { "name": author.unwrap_or(&server.name) },
        "repository": package.repository.as_ref().map(|url| json!({ "type": "git", "url": url })),
        "license": package.license,
        "keywords": package.keywords,
        "server": {
            "type": "binary",
            "entry_point": entry,
            "mcp_config": { "command": format!("${{__dirname}}/{entry}"), "args": [], "env": variables },
        },
        "tools": tools.collect::<Vec<_>>(),
        "prompts_generated": (!spec.prompts.is_empty()).then_some(true),
        "compatibility": { "platforms": [platform.system] },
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
