//! `toolcharter new`.

mod repository;

use super::diff::baseline;
use super::files::create;
use super::import::NewServer;
use super::origin::{Crate, Origin, quoted};
use super::terminal::{note_findings, say};
use super::{Outcome, features, import, scaffold, status};
use crate::analysis::Analysis;
use crate::model::{Demands, Server};
use crate::tree::write;
use crate::{emit, mirror};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Cargo keeps these for itself, or the project would hide a crate that it needs.
const RESERVED: [&str; 8] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "test",
    "toolcharter",
    "toolcharter-common",
    "toolcharter-runtime",
];

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/", $name, ".in"))
    };
}

/// Make a project that builds, lints clean and serves
///
/// Where the folder holds a `spec/` already, the project is made around it, and the spec is not
/// touched. The project depends on the place that this command was installed from. No file is overwritten.
/// Outside a git repository, it starts one.
#[derive(clap::Args)]
pub struct NewArgs {
    /// The project's folder, after which the binary is named
    dir: PathBuf,
    /// Start from a `tools/list` result or an OpenAPI description, as `import` reads them
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Import only what has one of these names or tags; `*` stands for any text
    #[arg(long, value_name = "PATTERN", num_args = 1.., requires = "from")]
    only: Vec<String>,
    /// Depend on the toolcharter in this folder or git repository
    #[arg(long, value_name = "PATH|GIT_URL")]
    source: Option<String>,
}

/// A folder that holds a spec may have these too, and keeps its own.
const NOT_NEEDED_TO_BUILD: [&str; 5] = [
    "README.md",
    ".gitignore",
    ".github/workflows/ci.yml",
    ".github/workflows/release.yml",
    "accepted-changes.json",
];

pub fn run(args: NewArgs) -> Outcome {
    let (dir, spec) = (&args.dir, args.dir.join("spec"));
    let origin =
        args.source.as_deref().map_or_else(|| Ok(Origin::of_this_command()), Origin::named)?;
    if spec.is_dir() && args.from.is_none() {
        return around_a_spec(dir, &origin);
    }
    let name = name_of(dir)?;
    let files = files(&name, &Server::default(), &origin, args.from.is_none());
    check_vacant(dir, files.iter().map(|(path, _)| *path).chain(["spec", "generated"]))?;
    if let Some(file) = &args.from {
        let new = NewServer { name: &name, has_crate: true };
        let plan = import::command::plan(file, args.only, &spec, new)?;
        import::command::report(&plan)?;
        if plan.imported.is_empty() {
            say("No project was made.")?;
            return Ok(ExitCode::FAILURE);
        }
        import::command::apply(&plan, &spec)?;
    }
    let analysis = write_project(dir, &name, &files, &origin)?;
    if args.from.is_some() {
        import::command::say_what_is_next(&analysis, &spec, true)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Makes the project for a spec that has been served without one.
fn around_a_spec(dir: &Path, origin: &Origin) -> Outcome {
    check_vacant(dir, ["Cargo.toml", "build.rs", "src/main.rs"])?;
    let analysis = Analysis::of_folder(&dir.join("spec"), &Demands::default())?.for_a_build();
    if analysis.blocks_a_build() {
        note_findings(&analysis);
        say("No project was made.")?;
        return status(true);
    }
    // A server's refusals and its manual call the binary by the server's name.
    let server = &analysis.spec.server;
    let name = checked_name(&server.name).or_else(|_| name_of(dir))?;
    let mut files = files(&name, server, origin, false);
    let is_kept = |path: &str| NOT_NEEDED_TO_BUILD.contains(&path) && exists(&dir.join(path));
    for (path, _) in files.iter().filter(|(path, _)| is_kept(path)) {
        let advice =
            if *path == ".gitignore" { "; it should list `/target` and `/dist`" } else { "" };
        say(&format!("note: kept your {path}{advice}."))?;
    }
    files.retain(|(path, _)| !is_kept(path));
    if server.distribution.install.as_ref().is_some_and(|step| step.contains("toolcharter serve")) {
        say("note: `distribution.install` in spec/server.yaml still names `toolcharter serve`. \
             The binary installs with `cargo install --locked --path .`.")?;
    }
    write_project(dir, &name, &files, origin).map(|_| ExitCode::SUCCESS)
}

/// A broken link counts too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn check_vacant<'a>(dir: &Path, paths: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    match paths.into_iter().map(|path| dir.join(path)).find(|path| exists(path)) {
        Some(taken) => Err(format!("{} exists already; choose another folder", taken.display())),
        None => Ok(()),
    }
}

fn write_project(
    dir: &Path,
    name: &str,
    files: &[(&str, String)],
    origin: &Origin,
) -> Result<Analysis, Box<dyn std::error::Error>> {
    files.iter().try_for_each(|(path, text)| create(&dir.join(path), text))?;
    let analysis = Analysis::of_folder(&dir.join("spec"), &Demands::default())?;
    features::enable(&dir.join("Cargo.toml"), &analysis.spec)?;
    scaffold::add_handlers(dir, None, &analysis.shapes)?;
    mirror::write(&dir.join("generated"), &emit::all(&analysis.spec, &analysis.shapes)?)?;
    let place = if dir == Path::new(".") { "this folder".into() } else { dir.to_string_lossy() };
    say(&format!("Made `{name}` in {place}. There, `cargo run -- --help` shows what it can do."))?;
    if let Some(note) = repository::start(dir) {
        say(&note)?;
    }
    if origin.is_local() {
        say(
            "note: Cargo.toml and the workflows take toolcharter from this machine. For a project \
             that builds elsewhere, give `--source` the repository's URL.",
        )?;
    }
    Ok(analysis)
}

fn name_of(dir: &Path) -> Result<String, String> {
    let whole = dir.canonicalize().unwrap_or_else(|_| dir.into());
    checked_name(&whole.file_name().unwrap_or_default().to_string_lossy())
}

fn checked_name(name: &str) -> Result<String, String> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.len() <= 64
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    if !is_valid {
        Err(format!(
            "`{name}` cannot name a binary; use up to 64 ASCII letters, digits, `-` and `_`, \
             starting with a letter"
        ))
    } else if RESERVED.contains(&&*name.replace('_', "-")) {
        Err(format!("`{name}` is taken by Cargo or toolcharter; try `{name}-server`"))
    } else {
        Ok(name.into())
    }
}

/// `server` gives the version and the licence, where it states them.
fn files(
    name: &str,
    server: &Server,
    origin: &Origin,
    with_example: bool,
) -> Vec<(&'static str, String)> {
    let if_example = |text: &str| if with_example { text.to_owned() } else { String::new() };
    let values = [
        ("NAME", name.to_owned()),
        ("VERSION", quoted(server.version.as_deref().unwrap_or("0.1.0"))),
        (
            "LICENSE",
            server
                .license
                .as_ref()
                .map_or(String::new(), |license| format!("license = {}\n", quoted(license.trim()))),
        ),
        ("PACKAGE", name.to_lowercase()),
        ("YAML_NAME", write::string(name, false)),
        ("RUNTIME", origin.dependency(Crate::Runtime)),
        ("GENERATOR", origin.dependency(Crate::Generator)),
        ("PATCH", origin.patch()),
        ("INSTALL", write::string(&origin.install_command(), false)),
        ("HANDLERS", if_example(template!("greet.rs"))),
        // Examples of imported tools would need the API, or handlers that are yet to be written.
        ("EXAMPLES", if_example("      - run: cargo run -- test\n")),
    ];
    let project = [
        ("Cargo.toml", template!("Cargo.toml")),
        ("build.rs", template!("build.rs")),
        ("src/main.rs", template!("main.rs")),
        ("README.md", template!("README.md")),
        (".gitignore", template!("gitignore")),
        (".github/workflows/ci.yml", template!("workflow.yml")),
        (".github/workflows/release.yml", template!("release.yml")),
    ];
    let example = [
        ("spec/server.yaml", template!("server.yaml")),
        ("spec/tools/greet.yaml", template!("greet.yaml")),
    ];
    let all = project.into_iter().chain(example.into_iter().filter(|_| with_example));
    let baseline = ("accepted-changes.json", baseline::text_of(&[]));
    all.map(|(path, template)| (path, fill(template, &values))).chain([baseline]).collect()
}

/// Replaces each `@KEY@` in one pass, so that no value is read as a template.
fn fill(template: &str, values: &[(&str, String)]) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('@') {
        let known = values
            .iter()
            .find_map(|(key, value)| Some((&**value, after.strip_prefix(key)?.strip_prefix('@')?)));
        let (value, after) = known.unwrap_or(("@", after));
        filled.extend([before, value]);
        rest = after;
    }
    filled.push_str(rest);
    filled.truncate(filled.trim_end().len());
    filled + "\n"
}
