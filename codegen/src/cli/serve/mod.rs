//! `toolcharter serve`: lints a spec, and runs the manifest that a build would compile.

pub mod handlers;
pub mod packaged;
mod version;
mod watch;

use super::Outcome;
use super::terminal::{note, render_findings};
use crate::analysis::Analysis;
use crate::finding::Level;
use crate::model::{Demands, Spec};
use crate::{emit, report};
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use toolcharter_common::manifest::Manifest;
use toolcharter_common::text::{one_line, shell_word};
use toolcharter_runtime::support::served::{ServedSpec, Watch};
use watch::{Snapshot, Watcher};

/// Serve a spec that needs no handlers, without compiling it
///
/// It lints as a build does, and is then that spec's server. What follows `--` goes to the server:
/// `toolcharter serve -- --help` lists its flags and commands.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  toolcharter serve                        serve ./spec on stdio
  toolcharter serve --watch -- --http      follow each saved change, on HTTP if `transports` has it
  toolcharter serve -- call TOOL '{}'      make one call
  toolcharter serve -- install vscode      have a host start it")]
pub struct ServeArgs {
    /// Serve each saved change at once; a broken spec leaves the last good one in place
    #[arg(long)]
    watch: bool,
    /// The spec's folder
    #[arg(default_value = "spec")]
    spec: PathBuf,
    /// Taken only to say that they belong after `--`.
    #[arg(hide = true)]
    misplaced: Vec<OsString>,
    /// The server's own flags and command
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

/// A spec that can be served.
struct Servable {
    manifest: Manifest,
    version: String,
    /// One line for each, as a build prints them.
    warnings: Vec<String>,
}

pub fn run(args: ServeArgs) -> Outcome {
    let ServeArgs { watch, spec, misplaced, arguments } = args;
    if !misplaced.is_empty() || !spec.is_dir() {
        return Err(no_spec_at(&spec).into());
    }
    if spec.join("spec/server.yaml").exists() && !spec.join("server.yaml").exists() {
        let inner = one_line(&spec.join("spec").to_string_lossy()).into_owned();
        return Err(format!("name the spec's own folder, which is `{inner}`").into());
    }
    // A host starts the server in a folder of its own choosing.
    let absolute = std::path::absolute(&spec)?;
    let absolute = absolute.to_str().ok_or("the spec's path is not UTF-8")?;
    // Taken first, so that a change that is saved during the lint is not missed.
    let before_reading = watch.then(|| Snapshot::of(&spec));
    let Servable { manifest, version, warnings } = match prepare(&spec) {
        Ok(servable) => servable,
        Err(errors) => {
            note(&errors);
            return Ok(ExitCode::from(2));
        }
    };
    for warning in &warnings {
        note(warning);
    }
    let words = ["serve", "--watch", absolute, "--"];
    let host_arguments = words.into_iter().filter(|word| watch || *word != "--watch");
    let served = ServedSpec {
        manifest,
        version,
        arguments,
        command: format!("toolcharter serve {} --", one_line(&shell_word(absolute))),
        host_arguments: host_arguments.map(str::to_owned).collect(),
        watch: before_reading.map(|served| -> Watch {
            Box::new(move |reloader| Watcher::new(spec, served, warnings, reloader).start())
        }),
    };
    Ok(served.run())
}

/// A spec that has no crate states its own version. It may still stand in some other Rust project.
pub fn is_built_by_a_crate(spec: &Spec, folder: &Path) -> bool {
    spec.server.version.is_none() || version::crate_beside(folder).is_some()
}

fn no_spec_at(path: &Path) -> String {
    let problem = if path.is_dir() {
        "`serve` takes one folder".into()
    } else {
        format!("there is no folder `{}`", one_line(&path.to_string_lossy()))
    };
    format!(
        "{problem}\n  \
         = help: the server's own commands go after `--`, as in `toolcharter serve -- call TOOL`\n  \
         = help: `toolcharter import FILE` makes a spec from an API's description"
    )
}

/// Reads and lints a spec. The error is the report to print.
fn prepare(folder: &Path) -> Result<Servable, String> {
    let analysis = Analysis::of_folder(folder, &Demands::default());
    let mut analysis = analysis.map_err(|error| format!("error: {error}"))?.for_a_build();
    if !analysis.blocks_a_build() {
        analysis.findings.extend(handlers::needed_by(&analysis.spec, folder));
    }
    if analysis.blocks_a_build() {
        analysis.findings.retain(|finding| finding.level == Level::Blocks);
        return Err(render_findings(&analysis));
    }
    // On a terminal they come before each `call` and `approve`, and would push those out of view.
    let most = if std::io::stderr().is_terminal() { 3 } else { report::MOST_BUILD_WARNINGS };
    let warnings = report::as_build_warnings(&analysis, most);
    Ok(Servable {
        manifest: emit::manifest::of(&analysis.spec).map_err(|error| format!("error: {error}"))?,
        version: version::of(&analysis.spec, folder),
        warnings: warnings.iter().map(|warning| format!("warning: {warning}")).collect(),
    })
}
