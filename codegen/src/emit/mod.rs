//! From the model to files. Pure and deterministic: no dates, and no paths outside the output.

pub mod binding;
mod command;
pub mod editor;
pub mod manifest;
pub mod manual;
pub mod markdown;
pub mod rust;
mod sql;
pub mod steps;

use crate::model::Spec;
use crate::shapes::Shapes;
use crate::shapes::names::Namer;
use serde::Serialize;
use toolcharter_common::listing::{self, Shape};
use toolcharter_common::manifest::Manifest;

/// Each file's path within the output folder, and its contents.
pub type GeneratedFiles = Vec<(String, String)>;

const RUST: &str = "server.rs";
const MANIFEST: &str = "manifest.json";

/// Whether the server's crate is compiled from this file.
pub fn is_compiled(path: &str) -> bool {
    path == RUST || path == MANIFEST
}

/// Fails only on a fault in the generator.
pub fn all(spec: &Spec, shapes: &Shapes) -> Result<GeneratedFiles, String> {
    let manifest = manifest::of(spec).map_err(|error| error.to_string())?;
    let rust = rust::module(spec, shapes, &manifest)
        .map_err(|error| format!("toolcharter wrote invalid Rust: {error}"))?;
    let mut output = vec![
        (RUST.into(), rust),
        (MANIFEST.into(), pretty(&manifest)),
        ("README.md".into(), manual::of(spec, &manifest)),
    ];
    output.extend(lists(&manifest));
    // File systems may ignore case, and a tool's name may hold a slash.
    let mut stems = Namer::default();
    for tool in &spec.tools {
        let name = tool.about.name.replace('/', "_");
        let stem = name.clone() + &stems.claim(name.to_lowercase())[name.len()..];
        output.push((format!("schemas/{stem}.input.json"), tool.published.input.to_json_file()));
        output.extend(
            tool.published
                .output
                .as_ref()
                .map(|schema| (format!("schemas/{stem}.output.json"), schema.to_json_file())),
        );
    }
    output.extend(editor::schemas());
    Ok(output)
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// The results of the list methods, without the fields of any one revision.
fn lists(manifest: &Manifest) -> GeneratedFiles {
    fn list<T: Serialize>(
        file: &str,
        key: &str,
        entries: impl Iterator<Item = T>,
    ) -> (String, String) {
        (
            format!("lists/{file}.json"),
            pretty(&std::collections::BTreeMap::from([(key, entries.collect::<Vec<_>>())])),
        )
    }
    let resources = |fixed: bool| {
        let chosen = manifest.resources.iter().filter(move |resource| resource.is_fixed() == fixed);
        chosen.map(|resource| listing::resource(resource, Shape::FULL))
    };
    vec![
        list("tools", "tools", manifest.tools.iter().map(|tool| listing::tool(tool, Shape::FULL))),
        list("resources", "resources", resources(true)),
        list("resource-templates", "resourceTemplates", resources(false)),
        list(
            "prompts",
            "prompts",
            manifest.prompts.iter().map(|prompt| listing::prompt(prompt, Shape::FULL)),
        ),
    ]
}
