//! What `build.rs` does: lint, generate into `OUT_DIR`, and mirror the output for reviewers.

pub mod features;

use crate::analysis::Analysis;
use crate::emit::{self, GeneratedFiles};
use crate::model::{Demands, Spec};
use crate::{mirror, report};
use std::path::{Path, PathBuf};
use std::{env, fmt};

/// Builds the server in `spec/`, and mirrors the output into `generated/`. Call it from `build.rs`.
///
/// A spec with errors stops the build with all of them, and leaves `generated/` as it was.
pub fn build() {
    Build::new().run();
}

/// [`build`], with other folders.
///
/// ```
/// # let project = tempfile::tempdir()?;
/// # let (spec, out) = (project.path().join("spec"), project.path().join("out"));
/// # std::fs::create_dir(&spec)?;
/// std::fs::write(spec.join("server.yaml"), "
/// spec_version: 1
/// name: notes
/// description: Keeps notes.
/// audience: People who take notes.
/// distribution: { install: cargo install notes, update: cargo install notes }
/// ")?;
/// toolcharter::Build::new().spec(&spec).generate(&out)?;
/// assert!(out.join("README.md").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    spec: PathBuf,
    mirror: Option<PathBuf>,
}

/// Why nothing was generated. It prints as rustc's errors do.
#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

fn failure(message: impl fmt::Display) -> Error {
    Error(format!("error: {message}"))
}

impl Default for Build {
    fn default() -> Self {
        Self::new()
    }
}

impl Build {
    /// Reads `spec/` and mirrors into `generated/`.
    pub fn new() -> Self {
        Self { spec: "spec".into(), mirror: Some("generated".into()) }
    }

    /// Reads the spec from `folder`.
    pub fn spec(mut self, folder: impl AsRef<Path>) -> Self {
        self.spec = folder.as_ref().into();
        self
    }

    /// Mirrors the output into `folder`.
    pub fn mirror(mut self, folder: impl AsRef<Path>) -> Self {
        self.mirror = Some(folder.as_ref().into());
        self
    }

    /// Writes to `OUT_DIR` only.
    pub fn without_mirror(mut self) -> Self {
        self.mirror = None;
        self
    }

    /// Runs as a build script. On an error, it prints it and exits.
    pub fn run(self) {
        println!("cargo::rerun-if-changed={}", self.spec.display());
        // Cargo shows a build script's stderr only when it fails.
        if let Err(error) = self.run_in_cargo() {
            eprintln!("{error}");
            std::process::exit(1);
        }
    }

    /// Lints the spec and writes all output to `folder`, outside any build script.
    pub fn generate(self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let output = emit(&self.analyse()?)?;
        mirror::write(folder.as_ref(), &output).map(drop).map_err(failure)
    }

    fn analyse(&self) -> Result<Analysis, Error> {
        let mut analysis =
            Analysis::of_folder(&self.spec, &Demands::default()).map_err(failure)?.for_a_build();
        if analysis.blocks_a_build() {
            analysis.findings.retain(|finding| finding.level == crate::finding::Level::Blocks);
            return Err(Error(report::human::render(&analysis, report::human::Style::default())));
        }
        Ok(analysis)
    }

    fn run_in_cargo(&self) -> Result<(), Error> {
        let out_dir = env::var_os("OUT_DIR")
            .ok_or_else(|| failure("`OUT_DIR` is not set: call this from `build.rs`"))?;
        let analysis = self.analyse()?;
        features::check_features(
            &analysis.spec,
            env::var("DEP_TOOLCHARTER_RUNTIME_FEATURES").ok().as_deref(),
        )?;
        let output = emit(&analysis)?;
        let compiled: GeneratedFiles =
            output.iter().filter(|(path, _)| emit::is_compiled(path)).cloned().collect();
        mirror::write(&Path::new(&out_dir).join("toolcharter"), &compiled).map_err(failure)?;
        if let Some(Err(error)) = self.mirror.as_ref().map(|folder| mirror::write(folder, &output))
        {
            println!("cargo::warning=the generated files were not mirrored: {error}");
        }
        let warnings = report::as_build_warnings(&analysis, report::MOST_BUILD_WARNINGS);
        for warning in warnings.into_iter().chain(version_conflict(&analysis.spec)) {
            println!("cargo::warning={warning}");
        }
        Ok(())
    }
}

/// A spec that has gained a crate keeps its own `version`, which may then be bumped by mistake.
fn version_conflict(spec: &Spec) -> Option<String> {
    let own = spec.server.version.as_deref()?;
    let of_crate = env::var("CARGO_PKG_VERSION").ok().filter(|of_crate| of_crate != own)?;
    Some(format!(
        "the server's version is its crate's, {of_crate}; remove `version: {own}` from server.yaml"
    ))
}

fn emit(analysis: &Analysis) -> Result<GeneratedFiles, Error> {
    emit::all(&analysis.spec, &analysis.shapes).map_err(failure)
}
