//! `toolcharter lint`.

pub mod fix;
pub mod formats;

use super::{Outcome, files, input, status, terminal};
use crate::analysis::Analysis;
use crate::cli::remote::{self, Address, Header};
use crate::finding::Level;
use crate::lint::{self, RULES};
use crate::model::Demands;
use crate::model::host_limits;
use crate::report::{self, human};
use clap::builder::PossibleValuesParser;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};
use toolcharter_common::text::counted;

const EXAMPLES: &str = "\
Examples:
  toolcharter lint                     the spec in ./spec
  toolcharter lint tools.json          a saved `tools/list` result
  toolcharter lint -- node server.js   a server on stdio
  toolcharter lint --url http://127.0.0.1:8080/mcp

Exit status: 0 clean, 1 errors found, 2 could not run.";

/// Check a spec, a JSON file of tools, or any running server
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct LintArgs {
    /// A spec's folder, or a JSON file of tools
    #[arg(default_value = "spec", conflicts_with = "server")]
    path: PathBuf,
    /// The command that starts a server on stdio
    #[arg(last = true, group = "server")]
    command: Vec<OsString>,
    /// How findings are printed
    #[arg(long, value_enum, default_value_t)]
    format: LintFormat,
    /// Make the safe edits in place, and report what is left
    #[arg(long, conflicts_with = "server")]
    fix: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Show every finding in full, also the repeats of one rule
    #[arg(long)]
    all: bool,
    /// Apply only these hosts' limits
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(host_limits::NAMES))]
    hosts: Vec<String>,
    /// The estimated tokens that all tools may cost [default: 20000]
    #[arg(long, value_name = "N")]
    token_budget: Option<usize>,
    /// The estimated tokens that one tool may cost [default: 2000]
    #[arg(long, value_name = "N")]
    tool_token_budget: Option<usize>,

    /// The endpoint of a server on HTTP
    #[arg(long, group = "server", help_heading = "A running server")]
    url: Option<String>,
    /// A header for every request, as "Name: value"
    #[arg(long, requires = "url", help_heading = "A running server")]
    header: Vec<String>,
    /// How long the server has for all its answers
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    #[arg(help_heading = "A running server")]
    timeout: Duration,
    /// Keep what the server publishes in a file, at which the findings then point
    #[arg(long, value_name = "FILE", requires = "server", help_heading = "A running server")]
    save: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum LintFormat {
    #[default]
    Human,
    Json,
    Sarif,
    Github,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds, from 0.001 to 86400")
}

pub fn run(args: LintArgs) -> Outcome {
    let mut analysis = analyse(&args)?;
    if args.fix {
        let fixed = fix::files(&analysis);
        for file in &fixed.files {
            files::replace(&analysis.sources.root.join(&file.path), &file.encoded())?;
        }
        let (findings, files) = (counted(fixed.count, "finding"), fixed.files.len());
        terminal::note(&format!("Fixed {findings} in {}.", counted(files, "file")));
        analysis = analyse(&args)?;
    }
    let entries = || report::entries(&analysis.sources, &analysis.findings);
    terminal::print(&match args.format {
        LintFormat::Human => for_people(&analysis, &args),
        LintFormat::Json => formats::json(&entries()),
        LintFormat::Sarif => formats::sarif(&entries()),
        LintFormat::Github => formats::github(&entries()),
    })?;
    status(analysis.findings.iter().any(|each| args.deny_warnings || each.level != Level::Warns))
}

fn analyse(args: &LintArgs) -> Result<Analysis, Box<dyn Error>> {
    let demands = Demands {
        hosts: args.hosts.clone(),
        token_budget: args.token_budget,
        tool_token_budget: args.tool_token_budget,
    };
    let address = match (&args.url, args.command.split_first()) {
        (Some(url), _) => {
            let headers = args.header.iter().map(|header| Header::parse(header));
            Address::Http { url, headers: headers.collect::<Result<_, _>>()? }
        }
        (None, Some((program, arguments))) => Address::Stdio { program, arguments },
        (None, None) => return Ok(input::analyse_path(&args.path, &demands)?),
    };
    let listing = format!("{:#}\n", remote::listing(address, args.timeout)?);
    if let Some(path) = &args.save {
        fs::write(path, &listing).map_err(|error| files::failure("write", path, error))?;
    }
    let name = args.save.as_deref().unwrap_or(Path::new("<server>"));
    Ok(input::analyse_listing(name, listing.into_bytes(), &demands)?)
}

fn for_people(analysis: &Analysis, args: &LintArgs) -> String {
    let style = human::Style { color: terminal::takes_color(&io::stdout()), all: args.all };
    let mut lines = vec![human::render(analysis, style)];
    let can_edit = args.url.is_none() && args.command.is_empty();
    if let count @ 1.. = if can_edit { fix::files(analysis).count } else { 0 } {
        lines.push(format!("`--fix` can mend {count}."));
    }
    let tools = &analysis.spec.tools;
    let tokens: usize = tools.iter().map(lint::tokens).sum();
    lines.push(format!(
        "{}, about {} of context.",
        counted(tools.len(), "tool"),
        counted(tokens, "token")
    ));
    if analysis.is_listing {
        let silent = RULES.iter().filter(|rule| rule.needs > analysis.spec.knowledge);
        let silent: Vec<_> = silent.map(|rule| rule.id).collect();
        lines.push(format!("These rules need a spec, and stayed silent: {}.", silent.join(", ")));
    }
    lines.join("\n") + "\n"
}
