//! The version that a served spec reports. It is the one that a build of it would, found without
//! Cargo.

use crate::model::Spec;
use std::path::Path;
use toml_edit::DocumentMut;

/// What Cargo gives a package that states none.
const UNSTATED: &str = "0.0.0";

pub fn of(spec: &Spec, folder: &Path) -> String {
    let version = match crate_beside(folder) {
        Some(manifest) => version_of_crate(&manifest, folder),
        None => spec.server.version.as_ref().map(ToString::to_string),
    };
    version.unwrap_or(UNSTATED.into())
}

fn cargo_manifest_in(folder: &Path) -> Option<DocumentMut> {
    std::fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()
}

/// The Cargo.toml of the project that builds this spec. Any other crate beside it does not count.
pub fn crate_beside(spec: &Path) -> Option<DocumentMut> {
    let manifest = cargo_manifest_in(spec.canonicalize().ok()?.parent()?)?;
    manifest.get("dependencies")?.get("toolcharter-runtime")?;
    Some(manifest)
}

fn version_of_crate(manifest: &DocumentMut, spec: &Path) -> Option<String> {
    let own = manifest.get("package")?.get("version")?;
    if let Some(version) = own.as_str() {
        return Some(version.into());
    }
    // It says `version.workspace = true`.
    let spec = spec.canonicalize().ok()?;
    let mut above = spec.ancestors().skip(1).filter_map(cargo_manifest_in);
    let root = above.find(|manifest| manifest.contains_key("workspace"))?;
    Some(root.get("workspace")?.get("package")?.get("version")?.as_str()?.into())
}
