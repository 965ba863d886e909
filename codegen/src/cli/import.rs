//! `toolcharter import`.

use super::{Outcome, scaffold, terminal};
use crate::analysis::Analysis;
use crate::build_step::needed_features;
use crate::date::Date;
use crate::finding::Findings;
use crate::import::{self, Plan, Selection};
use crate::load::is_valid_name;
use crate::model::{Demands, Spec};
use crate::source::{Kind, Sources, read_bounded};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use toml_edit::{DocumentMut, InlineTable, Item, Value};
use toolcharter_common::text::{counted, one_line};

const RUNTIME: &str = "toolcharter-runtime";

/// Add the tools of an API description, or of another server, to a spec
///
/// It only adds: one file for each tool and type, lines in `server.yaml`, and handlers that answer
/// `not_implemented`. Where the source cannot meet a rule of lint, it writes an exception that is
/// due in 30 days. What it cannot import, it lists with the reason.
#[derive(clap::Args)]
pub struct Args {
    /// A `tools/list` result, OpenAPI 3.0 or 3.1, or Swagger 2.0, in JSON or YAML
    file: PathBuf,
    /// The spec to add to; it is created if need be
    #[arg(long, value_name = "SPEC", default_value = "spec")]
    into: PathBuf,
    /// Import only what has one of these names or tags; `*` stands for any text
    #[arg(long, value_name = "PATTERN", num_args = 1..)]
    only: Vec<String>,
}

pub fn run(args: Args) -> Outcome {
    let spec = std::path::absolute(&args.into)?;
    let project = spec.parent().unwrap_or(&spec);
    let folder = project.file_name().map(|name| name.to_string_lossy());
    let name = folder.as_deref().filter(|name| is_valid_name(Kind::Server, name));
    let plan = plan(&args.file, args.only, &args.into, name.unwrap_or("server"))?;
    if !plan.imported.is_empty() {
        apply(&plan, &args.into)?;
    }
    report(&plan)?;
    if !plan.imported.is_empty() && project.join("Cargo.toml").exists() {
        complete_project(project, &Analysis::of_folder(&args.into, &Demands::default())?)?;
    }
    Ok(ExitCode::from(u8::from(plan.imported.is_empty() && plan.present.is_empty())))
}

pub fn plan(file: &Path, only: Vec<String>, spec: &Path, name: &str) -> Result<Plan, String> {
    let bytes = read_bounded(file).map_err(|error| failure("read", file, error))?;
    let (mut source, mut findings) = (Sources::default(), Findings::default());
    source.add(file.to_string_lossy().into(), Ok(bytes), &mut findings);
    let root = import::parse(&source, findings)?;
    let mut findings = Findings::default();
    let existing = match spec.exists() {
        true => Sources::read(spec, &mut findings).map_err(|error| error.to_string())?,
        false => Sources { root: spec.into(), files: Vec::new() },
    };
    if let Some(error) = crate::report::entries(&existing, &findings.list).first() {
        return Err(format!("the spec does not load, so nothing was added to it: {error}"));
    }
    import::plan(&root, &Selection(only), existing, name, Date::today())
        .map_err(|error| one_line(&error).into())
}

pub fn apply(plan: &Plan, spec: &Path) -> Result<(), String> {
    let mut created = Vec::new();
    let outcome = plan.files.iter().try_for_each(|(path, text)| {
        create(&spec.join(path), text).map(|()| created.push(spec.join(path)))
    });
    let outcome = outcome.and_then(|()| {
        plan.server.iter().try_for_each(|file| replace(&spec.join(&file.path), &file.encoded()))
    });
    // Half an import would not load, and a second run would take its tools for finished.
    outcome.inspect_err(|_| created.iter().for_each(|path| drop(fs::remove_file(path))))
}

pub fn report(plan: &Plan) -> io::Result<()> {
    let mut lines = Vec::new();
    let labelled = [("not imported", &plan.skipped), ("note", &plan.notes)];
    for (label, remarks) in labelled {
        lines
            .extend(remarks.iter().map(|each| format!("{label}: {}: {}", each.subject, each.text)));
    }
    let (tools, present, skipped) = (plan.imported.len(), plan.present.len(), plan.skipped.len());
    let mut summary = format!("Imported {}", counted(tools, "tool"));
    let types = plan.files.len() - tools;
    summary.extend((types > 0).then(|| format!(" and {}", counted(types, "type"))));
    summary.extend((present > 0).then(|| format!("; {present} already in the spec")));
    summary.extend((skipped > 0).then(|| format!("; {skipped} not imported")));
    lines.push(summary + ".");
    if tools > 0 && plan.exceptions > 0 {
        let exceptions = counted(plan.exceptions, "exception");
        lines.push(format!("Wrote {exceptions} to `server.yaml`, due for review in 30 days."));
    }
    lines.iter().try_for_each(|line| say(line))
}

/// Prints one line, whatever the names in it hold.
pub fn say(line: &str) -> io::Result<()> {
    terminal::print(&format!("{}\n", one_line(line)))
}

/// Adds to the Rust project what its spec now needs, so that it still builds.
fn complete_project(project: &Path, analysis: &Analysis) -> io::Result<()> {
    let features = enable_features(&project.join("Cargo.toml"), &analysis.spec);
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

pub fn enable_features(manifest: &Path, spec: &Spec) -> Result<Vec<String>, String> {
    let text = fs::read_to_string(manifest).map_err(|error| failure("read", manifest, error))?;
    let mut document: DocumentMut =
        text.parse().map_err(|error| failure("read", manifest, error))?;
    let runtime = document.get_mut("dependencies").and_then(|all| all.get_mut(RUNTIME));
    let Some(runtime) = runtime.filter(|item| !item.is_none()) else { return Ok(Vec::new()) };
    let enabled = runtime.get("features").and_then(Item::as_array).cloned().unwrap_or_default();
    let mut missing = needed_features(spec);
    missing.retain(|(feature, _)| !enabled.iter().any(|known| known.as_str() == Some(feature)));
    if missing.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(version) = runtime.as_value().filter(|value| value.is_str()).cloned() {
        let mut table = InlineTable::from_iter([("version", version.clone().decorated(" ", ""))]);
        *table.decor_mut() = version.decor().clone();
        *runtime = Item::Value(table.into());
    }
    // The space before a closing brace belongs to the last value.
    if let Some(table) = runtime.as_inline_table_mut().filter(|t| !t.contains_key("features")) {
        table.iter_mut().last().into_iter().for_each(|(_, last)| last.decor_mut().set_suffix(""));
    }
    let unusable = || format!("in Cargo.toml, add the feature `{}` to `{RUNTIME}`", missing[0].0);
    let table = runtime.as_table_like_mut().ok_or_else(unusable)?;
    let features = table.entry("features").or_insert(Item::Value(Value::Array(<_>::default())));
    let features = features.as_array_mut().ok_or_else(unusable)?;
    missing.iter().for_each(|(feature, _)| features.push(*feature));
    let mut edited = document.to_string();
    if text.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    replace(manifest, edited.as_bytes())?;
    Ok(missing
        .iter()
        .map(|(name, _)| format!("Added the feature `{name}` to Cargo.toml."))
        .collect())
}

pub fn failure(verb: &str, path: &Path, error: impl std::fmt::Display) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, text: &str) -> Result<(), String> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::File::create_new(path)?.write_all(text.as_bytes()))
        .map_err(|error| failure("write", path, error))
}

/// Writes all of `bytes` or nothing, and keeps a link a link.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || {
        let Ok(path) = path.canonicalize() else { return fs::write(path, bytes) };
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        draft.write_all(bytes)?;
        draft.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
        draft.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|error| failure("write", path, error))
}
