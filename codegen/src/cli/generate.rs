use super::{Outcome, status, terminal};
use crate::analysis::Analysis;
use crate::model::Demands;
use crate::{emit, mirror};
use std::path::{Path, PathBuf};
use toolcharter_common::text::counted;

/// Write the Rust, the schemas and the manual of a spec, as `cargo build` does
#[derive(clap::Args)]
pub struct GenerateArgs {
    /// The spec's folder
    #[arg(default_value = "spec")]
    spec: PathBuf,
    /// Where to write [default: `generated`, beside the spec]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing, and exit with 1 if the output is not up to date
    #[arg(long)]
    check: bool,
}

pub fn run(args: GenerateArgs) -> Outcome {
    let analysis = Analysis::of_folder(&args.spec, &Demands::default())?.for_a_build();
    if !analysis.findings.is_empty() {
        terminal::note_findings(&analysis);
    }
    if analysis.blocks_a_build() {
        return status(true);
    }
    let output = emit::all(&analysis.spec, &analysis.shapes)?;
    let out = args.out.unwrap_or_else(|| beside(&args.spec));
    let changed = if args.check {
        let stale = mirror::stale(&out, &output);
        for path in &stale {
            terminal::print(&format!("{} is out of date\n", out.join(path).display()))?;
        }
        stale.len()
    } else {
        mirror::write(&out, &output)?
    };
    terminal::print(&match changed {
        0 => format!("{} is up to date.\n", out.display()),
        _ if args.check => "Run `cargo build` or `toolcharter generate`.\n".into(),
        _ => format!("Updated {} in {}.\n", counted(changed, "file"), out.display()),
    })?;
    status(args.check && changed > 0)
}

fn beside(spec: &Path) -> PathBuf {
    match spec.file_name() {
        Some(_) => spec.with_file_name("generated"),
        None => spec.join("../generated"),
    }
}
