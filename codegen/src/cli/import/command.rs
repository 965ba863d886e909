//! `toolcharter import`.

use super::document::Document;
use super::{NewServer, Plan, Selection, next_steps, summary};
use crate::analysis::Analysis;
use crate::cli::files::{create, replace};
use crate::cli::terminal::{print, say};
use crate::cli::{Outcome, features, scaffold, status};
use crate::finding::Findings;
use crate::load::is_valid_name;
use crate::model::Demands;
use crate::source::{Kind, Sources};
use crate::{emit, mirror};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use toolcharter_common::text::one_line;

/// Add the tools of an API description, or of another server, to a spec
///
/// It only adds: one file for each tool and type, lines in `server.yaml`, and handlers that answer
/// `not_implemented`. Where the source cannot meet a rule of lint, it writes an exception that is
/// due in 30 days. What it cannot import, it lists with the reason.
#[derive(clap::Args)]
pub struct ImportArgs {
    /// A `tools/list` result, OpenAPI 3.0 to 3.2, or Swagger 2.0, in JSON or YAML
    file: PathBuf,
    /// The spec to add to; it is created if need be
    #[arg(long, value_name = "SPEC", default_value = "spec")]
    into: PathBuf,
    /// Import only what has one of these names or tags; `*` stands for any text
    #[arg(long, value_name = "PATTERN", num_args = 1..)]
    only: Vec<String>,
}

pub fn run(args: ImportArgs) -> Outcome {
    let spec = std::path::absolute(&args.into)?;
    let project = spec.parent().unwrap_or(&spec);
    let folder = project.file_name().map(|name| name.to_string_lossy());
    let name = folder.as_deref().filter(|name| is_valid_name(Kind::Server, name));
    let has_crate = project.join("Cargo.toml").exists();
    let new = NewServer { name: name.unwrap_or("server"), has_crate };
    let plan = plan(&args.file, args.only, &args.into, new)?;
    if !plan.imported.is_empty() {
        apply(&plan, &args.into)?;
    }
    report(&plan)?;
    if !plan.imported.is_empty() {
        let analysis = Analysis::of_folder(&args.into, &Demands::default())?;
        if has_crate {
            complete_project(project, &analysis)?;
        } else {
            write_editor_schemas(&spec)?;
        }
        say_what_is_next(&analysis, &args.into, has_crate)?;
    }
    status(plan.imported.is_empty() && plan.present.is_empty())
}

pub fn plan(file: &Path, only: Vec<String>, spec: &Path, new: NewServer) -> Result<Plan, String> {
    let document = Document::read(file)?;
    let mut findings = Findings::default();
    let existing = match spec.exists() {
        true => Sources::read(spec, &mut findings).map_err(|error| error.to_string())?,
        false => Sources { root: spec.into(), files: Vec::new() },
    };
    if let Some(error) = crate::report::entries(&existing, &findings.list).first() {
        return Err(format!("the spec does not load, so nothing was added to it: {error}"));
    }
    super::plan(&document, &Selection(only), existing, new).map_err(|error| one_line(&error).into())
}

pub fn apply(plan: &Plan, spec: &Path) -> Result<(), String> {
    let mut created = Vec::new();
    let outcome = write_files(plan, spec, &mut created);
    if outcome.is_err() {
        // Half an import would not load, and a second run would take its tools for finished.
        for path in created {
            let _ = fs::remove_file(path);
        }
    }
    outcome
}

fn write_files(plan: &Plan, spec: &Path, created: &mut Vec<PathBuf>) -> Result<(), String> {
    for (path, text) in &plan.files {
        let path = spec.join(path);
        create(&path, text)?;
        created.push(path);
    }
    match &plan.server {
        Some(server) => replace(&spec.join(&server.path), &server.encoded()),
        None => Ok(()),
    }
}

pub fn report(plan: &Plan) -> io::Result<()> {
    summary::lines(plan).iter().try_for_each(|line| say(line))
}

pub fn say_what_is_next(analysis: &Analysis, spec: &Path, has_crate: bool) -> io::Result<()> {
    print(&next_steps::describe(analysis, spec, has_crate))
}

/// Each imported file points an editor at one of these, and no build is going to write them.
fn write_editor_schemas(spec: &Path) -> io::Result<()> {
    // Beside a folder of another name, the user would not expect anything to be written.
    let generated = spec.with_file_name("generated");
    if spec.ends_with("spec") && !generated.exists() {
        mirror::write(&generated, &Vec::from_iter(emit::editor::schemas()))?;
    }
    Ok(())
}

/// Adds to the Rust project what its spec now needs, so that it still builds.
fn complete_project(project: &Path, analysis: &Analysis) -> io::Result<()> {
    let features = features::enable(&project.join("Cargo.toml"), &analysis.spec);
    let handlers = match analysis.shapes.methods.is_empty() {
        true => Ok(Vec::new()),
        false => scaffold::add_handlers(project, None, &analysis.shapes).map(|done| done.lines()),
    };
    for outcome in [features, handlers] {
        let lines = outcome.unwrap_or_else(|error| vec![format!("left to do: {error}")]);
        lines.iter().try_for_each(|line| say(line))?;
    }
    Ok(())
}
