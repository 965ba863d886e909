//! What Cargo knows of the crate, and its build.

use super::toolchain::{Toolchain, cargo_program};
use crate::cli::files::failure;
use crate::cli::origin::Origin;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use toolcharter_common::text::series;

#[derive(Deserialize)]
pub struct Crate {
    pub version: String,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub keywords: Vec<String>,
    manifest_path: PathBuf,
    targets: Vec<CargoTarget>,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
}

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

/// Returns what Cargo printed to stdout. Its progress and errors go to the terminal.
fn run(cargo: &mut Command, doing: &str) -> Result<Vec<u8>, String> {
    let output = cargo.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot run cargo: {error}"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(format!("`cargo {doing}` failed")) }
}

/// Builds this release of toolcharter into `root`, from where it was installed. Returns its path.
pub fn install_toolcharter(
    root: &Path,
    profile: &str,
    toolchain: &Toolchain,
) -> Result<PathBuf, String> {
    let mut install = toolchain.cargo("install");
    install.args(Origin::of_this_command().install_arguments());
    install.args(["--no-track", "--profile", profile, "--root"]).arg(root);
    run(&mut install, "install").map_err(|error| error + &toolchain.advice_on_failure())?;
    Ok(root.join("bin").join(toolchain.system.program("toolcharter")))
}

impl Crate {
    pub fn read(manifest: &Path) -> Result<Self, String> {
        let found = manifest.canonicalize().map_err(|error| failure("read", manifest, error))?;
        let mut cargo = Command::new(cargo_program());
        cargo.args(["metadata", "--no-deps", "--format-version=1"]);
        let printed = run(cargo.current_dir(found.parent().unwrap_or(&found)), "metadata")?;
        let metadata: Metadata = serde_json::from_slice(&printed)
            .map_err(|error| format!("cannot read what `cargo metadata` printed: {error}"))?;
        let mut packages = metadata.packages.into_iter();
        packages
            .find(|package| package.manifest_path.canonicalize().is_ok_and(|own| own == found))
            .ok_or_else(|| format!("{} has no `[package]`", manifest.display()))
    }

    /// Cargo finds the crate, its configuration and its toolchain from where it runs.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// The binary that was asked for, or the only one, or the one named like the server.
    pub fn choose_binary(&self, asked: Option<&str>, server: &str) -> Result<&str, String> {
        let binaries = self.targets.iter().filter(|target| target.kind == ["bin"]);
        let names: Vec<&str> = binaries.map(|target| &*target.name).collect();
        match (asked, &names[..]) {
            (_, []) => Err("the package has no binary".into()),
            (None, [only]) => Ok(only),
            _ => (names.iter().copied().find(|name| *name == asked.unwrap_or(server)))
                .ok_or_else(|| format!("choose {} with `--bin`", series(&names, "or"))),
        }
    }

    /// Returns the path of the executable.
    pub fn build(
        &self,
        binary: &str,
        profile: &str,
        toolchain: &Toolchain,
    ) -> Result<PathBuf, String> {
        let mut build = toolchain.cargo("build");
        build.args(["--message-format=json-render-diagnostics", "--bin", binary]);
        build.args(["--profile", profile, "--manifest-path"]).arg(&self.manifest_path);
        let printed = run(build.current_dir(self.folder()), "build")
            .map_err(|error| error + &toolchain.advice_on_failure())?;
        let mut lines = printed.rsplit(|byte| *byte == b'\n');
        let artifact = lines.find_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        artifact.map(|built| built.executable).ok_or_else(|| "cargo built no executable".into())
    }
}
