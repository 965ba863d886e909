//! What Cargo knows of the package, and its build.

use serde::Deserialize;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use toolcharter_common::text::series;

#[derive(Deserialize)]
pub struct Package {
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
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
}

/// Returns what Cargo printed to stdout. Its progress and errors go to the terminal.
fn cargo(manifest: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let program = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let mut command = Command::new(program);
    command.args(arguments).args([OsStr::new("--manifest-path"), manifest.as_os_str()]);
    // Cargo finds its configuration and its toolchain from where it runs.
    command.current_dir(manifest.parent().unwrap_or(manifest)).stderr(Stdio::inherit());
    let output = command.output().map_err(|error| format!("cannot run cargo: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(format!("`cargo {}` failed", arguments[0])),
    }
}

impl Package {
    pub fn read(manifest: &Path) -> Result<Self, String> {
        let found =
            manifest.canonicalize().map_err(|error| super::failure("read", manifest, error))?;
        let printed = cargo(&found, &["metadata", "--no-deps", "--format-version=1"])?;
        let metadata: Metadata = serde_json::from_slice(&printed)
            .map_err(|error| format!("cannot read what `cargo metadata` printed: {error}"))?;
        let mut packages = metadata.packages.into_iter();
        packages
            .find(|package| package.manifest_path.canonicalize().is_ok_and(|own| own == found))
            .ok_or_else(|| format!("{} has no `[package]`", manifest.display()))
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
        target: Option<&str>,
    ) -> Result<PathBuf, String> {
        let mut arguments = vec!["build", "--message-format=json-render-diagnostics"];
        arguments.extend(["--bin", binary, "--profile", profile]);
        arguments.extend(target.into_iter().flat_map(|triple| ["--target", triple]));
        let printed = cargo(&self.manifest_path, &arguments)?;
        let mut lines = printed.rsplit(|byte| *byte == b'\n');
        let artifact = lines.find_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        artifact.map(|built| built.executable).ok_or_else(|| "cargo built no executable".into())
    }

    /// The owner and the name of the repository, if that is on GitHub.
    pub fn github(&self) -> Option<(&str, &str)> {
        let mut steps = self.repository.as_ref()?.strip_prefix("https://github.com/")?.split('/');
        Some((steps.next()?, steps.next()?.trim_end_matches(".git")))
    }
}
