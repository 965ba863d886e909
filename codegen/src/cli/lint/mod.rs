//! `toolcharter lint`.

mod accept;
pub mod fix;
pub mod formats;
mod locate;

use super::{Outcome, files, input, status, terminal};
use crate::analysis::Analysis;
use crate::cli::remote::{self, Address, Header};
use crate::finding::Level;
use crate::lint::{self, Concern, RULES};
use crate::model::Demands;
use crate::model::host_limits;
use crate::report::{self, Entry, human};
use crate::source::read_bounded;
use clap::builder::PossibleValuesParser;
use std::collections::BTreeMap;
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
  toolcharter lint --exceptions lint.yaml --accept \"Older than lint.\" -- node server.js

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
    /// A file of exceptions, for a server that has no spec
    #[arg(long, value_name = "FILE")]
    exceptions: Option<PathBuf>,
    /// Write an exception with this reason, due in 30 days, for each of today's errors
    #[arg(long, value_name = "REASON", value_parser = reason)]
    accept: Option<String>,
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

fn reason(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("say why these may stay")
}

/// Stands for the file of a running server's findings.
const RUNNING: &str = "<server>";

pub fn run(args: LintArgs) -> Outcome {
    let has_spec = args.url.is_none() && args.command.is_empty() && args.path.is_dir();
    if has_spec && args.exceptions.is_some() {
        return Err(
            "a spec keeps its exceptions in server.yaml, where a build finds them too".into()
        );
    } else if !has_spec && args.accept.is_some() && args.exceptions.is_none() {
        return Err("a server without a spec keeps its exceptions in a file; \
                    name one, as in `--exceptions lint.yaml`"
            .into());
    }
    let published = ask_a_running_server(&args)?;
    let analyse = |args| analyse(args, published.as_deref());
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
    if let Some(reason) = &args.accept {
        terminal::note(&accept::write(&analysis, reason, args.deny_warnings)?);
        analysis = analyse(&args)?;
    }
    let entries = || report::entries(&analysis.sources, &analysis.findings);
    let in_files = || in_files(entries(), &args, published.as_deref());
    terminal::print(&match args.format {
        LintFormat::Human => for_people(&analysis, &args),
        LintFormat::Json => formats::json(&entries()),
        LintFormat::Sarif => formats::sarif(&in_files()?),
        LintFormat::Github => formats::github(&in_files()?),
    })?;
    status(analysis.findings.iter().any(|each| args.deny_warnings || each.level != Level::Warns))
}

/// What it publishes, as JSON. `None` where the arguments name no such server.
fn ask_a_running_server(args: &LintArgs) -> Result<Option<String>, Box<dyn Error>> {
    let address = match (&args.url, args.command.split_first()) {
        (Some(url), _) => {
            let headers = args.header.iter().map(|header| Header::parse(header));
            Address::Http { url, headers: headers.collect::<Result<_, _>>()? }
        }
        (None, Some((program, arguments))) => Address::Stdio { program, arguments },
        (None, None) => return Ok(None),
    };
    let listing = format!("{:#}\n", remote::listing(address, args.timeout)?);
    if let Some(path) = &args.save {
        fs::write(path, &listing).map_err(|error| files::failure("write", path, error))?;
    }
    Ok(Some(listing))
}

fn analyse(args: &LintArgs, published: Option<&str>) -> Result<Analysis, String> {
    let demands = Demands {
        hosts: args.hosts.clone(),
        token_budget: args.token_budget,
        tool_token_budget: args.tool_token_budget,
    };
    let read =
        |path: &Path| read_bounded(path).map_err(|error| files::failure("read", path, error));
    let exceptions = match args.exceptions.as_deref() {
        Some(path) if args.accept.is_some() && !path.exists() => {
            Some(input::ExceptionsFile { path, bytes: accept::NEW_FILE.into() })
        }
        Some(path) => Some(input::ExceptionsFile { path, bytes: read(path)? }),
        None => None,
    };
    let (name, bytes) = match published {
        Some(listing) => (args.save.as_deref().unwrap_or(Path::new(RUNNING)), listing.into()),
        None if exceptions.is_some() => (&*args.path, read(&args.path)?),
        None => return input::analyse_path(&args.path, &demands),
    };
    input::analyse_listing(name, bytes, exceptions, &demands)
}

/// Gives each finding of a running server a file that exists.
fn in_files(
    mut entries: Vec<Entry>,
    args: &LintArgs,
    published: Option<&str>,
) -> Result<Vec<Entry>, String> {
    let mut adrift: Vec<_> = entries.iter_mut().filter(|entry| entry.file == RUNNING).collect();
    if let Some(listing) = published.filter(|_| !adrift.is_empty())
        && !locate::in_the_source(&mut adrift, &args.command, args.exceptions.as_deref())
    {
        let saved = "toolcharter-listing.json";
        files::replace(Path::new(saved), listing.as_bytes())?;
        terminal::note(&format!("note: there is no source here, so findings point into {saved}."));
        for entry in adrift {
            entry.file = saved.into();
        }
    }
    Ok(entries)
}

/// A line for each concern, the gravest first, with the count of each rule's findings.
fn by_concern(analysis: &Analysis) -> Vec<String> {
    let mut counts: BTreeMap<Concern, BTreeMap<(bool, &str), usize>> = BTreeMap::new();
    for finding in &analysis.findings {
        let of_concern = counts.entry(lint::concern_of(finding.rule)).or_default();
        *of_concern.entry((finding.level == Level::Warns, finding.rule)).or_default() += 1;
    }
    let line = |(concern, rules): (Concern, BTreeMap<(bool, &str), usize>)| {
        let label = match concern {
            Concern::Safety => "Unsafe:",
            Concern::Breakage => "Breaks a host:",
            Concern::Upkeep => "Upkeep:",
            Concern::Wording => "Wording:",
        };
        let rules = rules.into_iter().map(|((warns, rule), count)| {
            format!("{rule} ({})", counted(count, if warns { "warning" } else { "error" }))
        });
        format!("  {label:<15}{}", rules.collect::<Vec<_>>().join(", "))
    };
    counts.into_iter().map(line).collect()
}

fn for_people(analysis: &Analysis, args: &LintArgs) -> String {
    let style = human::Style { color: terminal::takes_color(&io::stdout()), all: args.all };
    let mut lines = vec![human::render(analysis, style)];
    lines.extend(by_concern(analysis));
    let can_edit = args.url.is_none() && args.command.is_empty();
    if let count @ 1.. = if can_edit { fix::files(analysis).count } else { 0 } {
        lines.push(format!("`--fix` can mend {count}."));
    }
    if args.accept.is_none() && accept::covers_any(analysis) {
        let file = if analysis.is_listing && args.exceptions.is_none() {
            "--exceptions FILE "
        } else {
            ""
        };
        lines
            .push(format!("`{file}--accept REASON` writes exceptions for what must stay for now."));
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
