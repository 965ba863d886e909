//! `toolcharter bundle`.

mod cargo;
mod mcpb;
mod registry;

use super::Outcome;
use super::files::{failure, replace};
use super::terminal::{note_findings, say};
use crate::analysis::Analysis;
use crate::model::Demands;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use toolcharter_common::manifest::Transport;

/// Build the server, and write an MCPB bundle and the registry's server.json
///
/// Settings become the bundle's user configuration, with secrets marked sensitive. Nothing is
/// uploaded.
#[derive(clap::Args)]
pub struct BundleArgs {
    /// The spec's folder, which stands beside Cargo.toml
    #[arg(default_value = "spec")]
    spec: PathBuf,
    /// Where to write; `dist` beside Cargo.toml by default
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The binary to bundle, where the package has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Build for this target triple
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Build with this Cargo profile
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
}

pub fn run(args: BundleArgs) -> Outcome {
    let analysis = Analysis::of_folder(&args.spec, &Demands::default())?.for_a_build();
    if analysis.blocks_a_build() {
        note_findings(&analysis);
        return Ok(ExitCode::FAILURE);
    }
    let (spec, project) = (&analysis.spec, args.spec.parent().unwrap_or(Path::new("")));
    if !spec.server.transports.contains(&Transport::Stdio) {
        return Err("a host runs a bundle on stdio; add `stdio` to `transports`".into());
    }
    let platform = mcpb::Platform::of(args.target.as_deref())?;
    let package = cargo::Package::read(&project.join("Cargo.toml"))?;
    let file = format!("{}-{}-{}.mcpb", spec.server.name, package.version, platform.label());
    let listing = registry::Listing::of(spec, &package, &file)?;
    let binary = package.choose_binary(args.bin.as_deref(), &spec.server.name)?;
    let built = package.build(binary, &args.profile, args.target.as_deref())?;
    let executable = fs::read(&built).map_err(|error| failure("read", &built, error))?;
    let archive = mcpb::archive(spec, &package, &platform, binary, &executable)?;
    let digest: String =
        Sha256::digest(&archive).iter().map(|byte| format!("{byte:02x}")).collect();

    let out = args.out.unwrap_or_else(|| project.join("dist"));
    fs::create_dir_all(&out).map_err(|error| failure("create", &out, error))?;
    let earlier = fs::read(out.join("server.json")).unwrap_or_default();
    let server_json = listing.server_json(spec, &package, &digest, &earlier);
    for (name, bytes) in [(&*file, archive), ("server.json", server_json.into_bytes())] {
        replace(&out.join(name), &bytes)?;
        say(&format!("Wrote {}.", out.join(name).display()))?;
    }
    listing.placeholders.iter().try_for_each(|key| {
        say(&format!(
            "note: server.json holds a placeholder; before you publish it, set \
             `distribution.{key}` in the spec, or a GitHub `repository` in Cargo.toml"
        ))
    })?;
    Ok(ExitCode::SUCCESS)
}

fn pretty(value: &serde_json::Value) -> String {
    format!("{value:#}\n")
}

/// An object without its null members, which neither format allows.
fn without_nulls(mut object: serde_json::Value) -> serde_json::Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}
