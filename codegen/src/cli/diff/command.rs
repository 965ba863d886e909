use super::{baseline, between, report, revision};
use crate::cli::{Outcome, input, status, terminal};
use crate::finding::Level;
use crate::model::{Demands, Knowledge, Spec};
use std::path::{Path, PathBuf};
use toolcharter_common::text::counted;

const EXAMPLES: &str = "\
Examples:
  toolcharter diff v1.2.0                     ./spec, against its state at a tag
  toolcharter diff main:api/spec api/spec     a spec elsewhere in the repository
  toolcharter diff old.json new.json          two `tools/list` results
  toolcharter diff v1.2.0 --baseline accepted-changes.json --accept

Exit status: 0 compatible, 1 a change breaks callers or widens reach, 2 could not run.";

/// Compare two versions of a server, and fail on a change that breaks callers or widens reach
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DiffArgs {
    /// A spec's folder, a JSON file of tools, or a git REVISION or REVISION:PATH
    old: PathBuf,
    /// Likewise
    #[arg(default_value = "spec")]
    new: PathBuf,
    /// How changes are printed; `human` is Markdown
    #[arg(long, value_enum, default_value_t)]
    format: DiffFormat,
    /// A file of reviewed changes, which pass
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write today's changes into that file, in place of what it holds
    #[arg(long, requires = "baseline")]
    accept: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum DiffFormat {
    #[default]
    Human,
    Json,
}

pub fn run(args: DiffArgs) -> Outcome {
    let mut changes = between(&load(&args.old, &args.new)?, &load(&args.new, &args.old)?);
    if let Some(path) = &args.baseline {
        if args.accept {
            baseline::write(path, &changes)?;
        }
        if let gone @ 1.. = baseline::apply(path, &mut changes)? {
            let (gone, path) = (counted(gone, "change"), path.display());
            terminal::note(&format!(
                "note: {path} holds {gone} not seen here; `--accept` drops what is gone."
            ));
        }
    }
    let needs_review =
        changes.iter().any(|change| change.impact.needs_review() && change.accepted != Some(true));
    terminal::print(&match args.format {
        DiffFormat::Human => report::markdown(&changes),
        DiffFormat::Json => report::json(changes),
    })?;
    status(needs_review)
}

fn load(side: &Path, other: &Path) -> Result<Spec, String> {
    let failed = |reason: String| format!("cannot compare `{}`: {reason}", side.display());
    if side.exists() {
        return loaded(side).map_err(failed);
    }
    let scratch = tempfile::tempdir().map_err(|error| failed(error.to_string()))?;
    let copy = from_git(&side.to_string_lossy(), other, scratch.path()).map_err(failed)?;
    let prefix = format!("{}/", scratch.path().display()).replace('\\', "/");
    loaded(&copy).map_err(|reason| failed(reason.replace(&prefix, "")))
}

/// A revision without a path means the path of the other side, or else `spec`.
fn from_git(side: &str, other: &Path, scratch: &Path) -> Result<PathBuf, String> {
    let here = Path::new(".");
    if let Some((revision, path)) = side.split_once(':') {
        return revision::extract(revision, path, here, scratch);
    }
    match other.canonicalize() {
        Ok(folder) if folder.is_dir() => revision::extract(side, "./", &folder, scratch),
        Ok(file) => {
            let name = format!("./{}", file.file_name().unwrap_or_default().display());
            revision::extract(side, &name, file.parent().unwrap_or(here), scratch)
        }
        Err(_) => {
            let other = other.to_string_lossy();
            let path = other.split_once(':').map_or("./spec", |(_, path)| path);
            revision::extract(side, path, here, scratch)
        }
    }
}

/// Findings of lint do not matter here, but a definition that did not load would seem removed.
fn loaded(path: &Path) -> Result<Spec, String> {
    let analysis = input::analyse_path(path, &Demands::default())?;
    // A listing's tool without a name, or with another's, cannot be matched.
    let can_match = analysis.findings.iter().all(|finding| finding.rule != "spec-format");
    if analysis.is_listing && can_match || analysis.spec.knowledge == Knowledge::Whole {
        return Ok(analysis.spec);
    }
    let mut faults = analysis.findings;
    let is_of_loader = |id| crate::lint::rule(id).is_some_and(|rule| rule.check.is_none());
    faults.retain(|finding| finding.level == Level::Blocks);
    faults.sort_by_key(|finding| !is_of_loader(finding.rule));
    let first = crate::report::entries(&analysis.sources, &faults[..faults.len().min(1)]);
    Err(first.iter().fold("it does not load".into(), |text, at| format!("{text}\n  {at}")))
}
