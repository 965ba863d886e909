//! `toolcharter scaffold`.

mod method;
mod site;

use super::Outcome;
use super::files::{failure, replace};
use super::terminal::{note_findings, say};
use crate::analysis::Analysis;
use crate::model::{Demands, Knowledge};
use crate::shapes::Shapes;
use site::Site;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use toolcharter_common::text::{counted, series};
use walkdir::{DirEntry, WalkDir};

/// Folders whose Rust is not the server's own.
const FOREIGN: [&str; 5] = ["target", "generated", "tests", "benches", "examples"];

/// Add the handler methods that the spec needs to your `impl Handlers`
///
/// Each new method answers `not_implemented`. Nothing else in the file changes. Methods whose
/// definition is gone are named, and left for you to remove.
#[derive(clap::Args)]
pub struct ScaffoldArgs {
    /// The spec's folder, which stands beside Cargo.toml
    #[arg(default_value = "spec")]
    spec: PathBuf,
    /// The file with the `impl`, where the project has several
    #[arg(long)]
    file: Option<PathBuf>,
}

pub fn run(args: ScaffoldArgs) -> Outcome {
    let analysis = Analysis::of_folder(&args.spec, &Demands::default())?;
    if analysis.spec.knowledge != Knowledge::Whole {
        note_findings(&analysis);
        return Ok(ExitCode::FAILURE);
    }
    let project = args.spec.parent().filter(|parent| !parent.as_os_str().is_empty());
    let project = project.unwrap_or(Path::new("."));
    let mut lines = add_handlers(project, args.file.as_deref(), &analysis.shapes)?.lines();
    if lines.is_empty() {
        lines.push("Every definition has its handler.".into());
    }
    lines.iter().try_for_each(|line| say(line))?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Default)]
pub struct Scaffolded {
    file: PathBuf,
    added: Vec<String>,
    /// The methods that the trait no longer has, each with its line.
    orphans: Vec<(String, usize)>,
}

impl Scaffolded {
    pub fn lines(&self) -> Vec<String> {
        let file = self.file.strip_prefix(".").unwrap_or(&self.file).display();
        let names: Vec<_> = self.added.iter().map(|name| format!("`{name}`")).collect();
        let added = match names.len() {
            0 => None,
            1..=8 => Some(series(&names, "and")),
            many => Some(counted(many, "method")),
        };
        let orphans = self.orphans.iter().map(|(name, line)| {
            format!("{file}:{line}: no definition needs `{name}` any more; remove or rename it.")
        });
        added.map(|added| format!("Added {added} to {file}.")).into_iter().chain(orphans).collect()
    }
}

pub fn add_handlers(
    project: &Path,
    file: Option<&Path>,
    shapes: &Shapes,
) -> Result<Scaffolded, String> {
    let files = match file {
        Some(file) => vec![file.into()],
        None => rust_files(project)?,
    };
    let mut found = Vec::new();
    for file in files {
        let bytes = fs::read(&file).map_err(|error| failure("read", &file, error))?;
        let Some(text) = String::from_utf8(bytes).ok().filter(|text| text.contains("Handlers"))
        else {
            continue;
        };
        let sites = Site::all_in(&text).map_err(|error| {
            let at = error.span().start();
            format!(
                "{}:{}:{}: this is not valid Rust: {error}",
                file.display(),
                at.line,
                at.column + 1
            )
        })?;
        found.extend(sites.into_iter().map(|site| (file.clone(), text.clone(), site)));
    }
    if found.len() > 1 {
        let files: Vec<_> = found.iter().map(|(file, ..)| file.display().to_string()).collect();
        let files = series(&files, "and");
        return Err(format!("`Handlers` is implemented in {files}; choose one with `--file`"));
    }
    let Some((file, mut text, site)) = found.pop() else {
        return match shapes.methods.is_empty() {
            true => Ok(Scaffolded::default()),
            false => {
                Err("nothing implements `Handlers`; write `impl spec::Handlers for Server {}` \
                          for a type of yours, and run `toolcharter scaffold`"
                    .into())
            }
        };
    };
    let is_written = |name: &str| site.methods.iter().any(|(own, _)| own == name);
    let missing: Vec<_> = shapes.methods.iter().filter(|each| !is_written(&each.name)).collect();
    if !missing.is_empty() {
        let methods = missing.iter().map(|each| method::stub(shapes, each, &site));
        let (at, insertion) = site.insertion(&text, methods.collect());
        text.insert_str(at, &insertion);
        replace(&file, text.as_bytes())?;
    }
    let mut orphans = site.methods;
    orphans.retain(|(name, _)| !shapes.methods.iter().any(|method| method.name == *name));
    Ok(Scaffolded { file, added: missing.iter().map(|each| each.name.clone()).collect(), orphans })
}

fn rust_files(project: &Path) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    let walk = WalkDir::new(project).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_foreign(entry)) {
        let entry = entry.map_err(|error| failure("read", project, error))?;
        if !entry.file_type().is_dir() && entry.path().extension().is_some_and(|end| end == "rs") {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Whether `entry` is hidden, generated, another package, or a cache such as a renamed `target`.
fn is_foreign(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.')
        || entry.depth() == 1 && FOREIGN.contains(&&*name)
        || ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| entry.path().join(mark).exists())
}
