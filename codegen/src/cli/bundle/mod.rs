//! `toolcharter bundle`: gets one executable for each platform, and packs them in each format.

mod cargo;
mod executable;
mod formats;
mod pack;
mod product;
mod registry;
mod toolchain;

use super::Outcome;
use super::files::{failure, replace};
use super::serve::{self, packaged};
use super::terminal::{note, note_findings, say};
use crate::analysis::Analysis;
use crate::model::Demands;
use executable::{Executable, System};
use formats::{Format, Package};
use product::Product;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use toolchain::Toolchain;

/// Build the server, and write its packages and the registry's server.json
///
/// A spec without a Cargo.toml beside it is packaged with this program inside. Nothing is uploaded.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  toolcharter bundle                                           an MCPB bundle for this machine
  toolcharter bundle --format npm,wheel,oci,archive            for npx, uvx, containers and download
  toolcharter bundle --target aarch64-unknown-linux-gnu.2.17   for glibc 2.17 or later, through zig
  toolcharter bundle --prebuilt linux/app macos/app app.exe    of binaries that were built elsewhere")]
pub struct BundleArgs {
    /// The spec's folder
    #[arg(default_value = "spec")]
    spec: PathBuf,
    /// What to make
    #[arg(long, value_name = "A,B", value_enum, value_delimiter = ',', default_value = "mcpb")]
    format: Vec<Format>,
    /// Build for this target triple; may be repeated
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,
    /// Package these executables, which are built already
    #[arg(long, value_name = "FILE", num_args = 1..)]
    prebuilt: Vec<PathBuf>,
    /// Where to write; `dist` beside the spec by default
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The binary to bundle, where the package has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Build with this Cargo profile
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// Package toolcharter itself, and no server
    #[arg(long = "self", hide = true, conflicts_with_all = ["spec", "bin"], requires = "format")]
    itself: bool,
}

pub fn run(args: BundleArgs) -> Outcome {
    let project = args.spec.parent().unwrap_or(Path::new(""));
    let cargo_toml = project.join("Cargo.toml");
    let mut own_crate = None;
    let product = if args.itself {
        Product::toolcharter()
    } else {
        let mut analysis = Analysis::of_folder(&args.spec, &Demands::default())?.for_a_build();
        if !analysis.blocks_a_build() {
            if cargo_toml.is_file() && serve::is_built_by_a_crate(&analysis.spec, &args.spec) {
                own_crate = Some(cargo::Crate::read(&cargo_toml)?);
            } else {
                analysis.findings.extend(serve::handlers::needed_by(&analysis.spec, &args.spec));
            }
        }
        if analysis.blocks_a_build() {
            note_findings(&analysis);
            return Ok(ExitCode::FAILURE);
        }
        Product::server(analysis.spec, own_crate.as_ref(), project, &args)?
    };
    let formats: Vec<Format> =
        Format::ALL.into_iter().filter(|f| args.format.contains(f)).collect();
    for format in &formats {
        format.check(&product)?;
    }

    let executables = executables(&args, &formats, &product, own_crate.as_ref())?;
    let out = args.out.unwrap_or_else(|| project.join("dist"));
    let mut packages = Vec::new();
    for format in &formats {
        packages.extend(format.make(&product, &executables, &out)?);
    }
    write(&out, &product, &packages)?;
    let of_packages = packages.iter().flat_map(|package| package.warning.clone());
    for advice in of_packages.chain(registry::advice(&product, &packages)) {
        say(&format!("note: {advice}"))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// One for each platform. Whatever can fail quickly does so before the first build.
fn executables(
    args: &BundleArgs,
    formats: &[Format],
    product: &Product,
    own_crate: Option<&cargo::Crate>,
) -> Result<Vec<Executable>, Box<dyn Error>> {
    let folder = own_crate.map_or(Path::new("."), cargo::Crate::folder);
    let toolchains = args.target.iter().map(|triple| Toolchain::for_target(triple, folder));
    let mut toolchains = toolchains.collect::<Result<Vec<_>, _>>()?;
    let given = args.prebuilt.iter().map(|path| Executable::read(path, None));
    let mut executables = given.collect::<Result<Vec<_>, _>>()?;
    if toolchains.is_empty() && executables.is_empty() {
        match own_crate {
            Some(_) => toolchains.push(Toolchain::native()?),
            None => executables.push(Executable::read(&std::env::current_exe()?, None)?),
        }
    }
    let mut systems =
        (executables.iter().map(|each| each.system)).chain(toolchains.iter().map(|t| t.system));
    if formats.contains(&Format::Oci) && !systems.any(|system| system == System::Linux) {
        return Err(
            "an image holds a Linux binary; add `--target x86_64-unknown-linux-musl`".into()
        );
    }

    for toolchain in &toolchains {
        let scratch = tempfile::tempdir()?;
        let built = match own_crate {
            Some(own) => own.build(&product.command, &args.profile, toolchain)?,
            None => {
                note("Building toolcharter itself for that target.");
                cargo::install_toolcharter(scratch.path(), &args.profile, toolchain)?
            }
        };
        executables.push(Executable::read(&built, toolchain.processor())?);
    }
    for (index, executable) in executables.iter().enumerate() {
        let (path, label) = (executable.path.display(), executable.label());
        if executables[..index].iter().any(|earlier| earlier.label() == label) {
            return Err(format!("{path} is a second binary for {label}; packages hold one").into());
        }
        if own_crate.is_none() && !executable.holds(packaged::HEADING) {
            let version = env!("CARGO_PKG_VERSION");
            return Err(format!(
                "{path} is not toolcharter {version}, which is what runs where no crate builds the spec"
            )
            .into());
        }
    }
    Ok(executables)
}

fn write(out: &Path, product: &Product, packages: &[Package]) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(out).map_err(|error| failure("create", out, error))?;
    let earlier = |name: &str| fs::read_to_string(out.join(name)).unwrap_or_default();
    let checksums = checksums(&earlier(CHECKSUMS), out, packages);
    let server_json = registry::server_json(product, packages, &earlier("server.json"));
    let files = (packages.iter().map(|package| (&*package.file, &*package.bytes)))
        .chain([(CHECKSUMS, checksums.as_bytes())])
        .chain(server_json.iter().map(|text| ("server.json", text.as_bytes())));
    for (name, bytes) in files {
        replace(&out.join(name), bytes)?;
        say(&format!("Wrote {}.", out.join(name).display()))?;
    }
    Ok(())
}

const CHECKSUMS: &str = "SHA256SUMS";

/// In the form that `sha256sum --check` reads. Lines of earlier runs stay while their files do.
fn checksums(earlier: &str, out: &Path, packages: &[Package]) -> String {
    let earlier = earlier.lines().filter_map(|line| line.split_once("  "));
    let digests: BTreeMap<&str, &str> = (earlier.filter(|(_, file)| out.join(file).is_file()))
        .map(|(digest, file)| (file, digest))
        .chain(packages.iter().map(|package| (&*package.file, &*package.sha256)))
        .collect();
    digests.iter().map(|(file, digest)| format!("{digest}  {file}\n")).collect()
}

fn pretty(value: &serde_json::Value) -> String {
    format!("{value:#}\n")
}

/// An object without its null members, which no format allows.
fn without_nulls(mut object: serde_json::Value) -> serde_json::Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}
