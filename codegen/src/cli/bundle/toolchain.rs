//! Finds a way to build for a target, or says what to install.

use super::executable::System;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const ZIG: &str = "`pip install cargo-zigbuild ziglang`";

pub struct Toolchain {
    pub system: System,
    /// As it was given, with any glibc version. `None` for this machine.
    target: Option<String>,
    linker: Linker,
}

enum Linker {
    /// Whatever Cargo's configuration says.
    Configured,
    /// A cross compiler on the PATH.
    Gcc(String),
    Zig,
}

pub fn cargo_program() -> OsString {
    env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

fn system_of(target: &str) -> Result<System, String> {
    let named = |part| match part {
        "linux" => Some(System::Linux),
        "darwin" | "macos" => Some(System::MacOs),
        "windows" => Some(System::Windows),
        _ => None,
    };
    target.split('-').find_map(named).ok_or_else(|| {
        format!(
            "a package is for Linux, macOS or Windows, and `{target}` is none of them; \
             write a triple such as `--target aarch64-unknown-linux-gnu`"
        )
    })
}

impl Toolchain {
    pub fn native() -> Result<Self, String> {
        Ok(Self { system: system_of(env::consts::OS)?, target: None, linker: Linker::Configured })
    }

    /// `target` is a triple, perhaps with a glibc version after a dot. Cargo and rustup take their
    /// configuration from `folder`.
    pub fn for_target(target: &str, folder: &Path) -> Result<Self, String> {
        let system = system_of(target)?;
        let (triple, glibc) = target.split_once('.').map_or((target, None), |(t, g)| (t, Some(g)));
        check_standard_library(triple, folder)?;
        let gcc = cross_gcc(triple);
        let linkers = match glibc {
            Some(_) => vec![Linker::Zig],
            None => [Some(Linker::Configured), gcc.clone().map(Linker::Gcc), Some(Linker::Zig)]
                .into_iter()
                .flatten()
                .collect(),
        };
        let mut complaint = None;
        for linker in linkers {
            let toolchain = Self { system, target: Some(target.into()), linker };
            match toolchain.link_an_empty_program(folder) {
                Ok(()) => return Ok(toolchain),
                Err(said) => complaint = complaint.or(Some(said)),
            }
        }
        let remedy = match (system, glibc, gcc) {
            (_, Some(_), _) => format!("a glibc version is chosen through zig: run {ZIG}"),
            (System::MacOs, ..) => "Apple's libraries come only with Xcode's tools: build on \
                 macOS after `xcode-select --install`, and give the result to `--prebuilt`"
                .into(),
            (System::Windows, _, None) => format!(
                "this target needs Visual Studio's C++ build tools: build on Windows, and give \
                 the result to `--prebuilt`. Or take `x86_64-pc-windows-gnu`, and run {ZIG}"
            ),
            (.., Some(gcc)) => format!("run {ZIG}, or `apt install {}`", debian_package(&gcc)),
            (.., None) => format!("run {ZIG}"),
        };
        let complaint = complaint.unwrap_or_default();
        Err(format!("nothing here links for {target}: {complaint}\n  = help: {remedy}"))
    }

    pub fn processor(&self) -> Option<&str> {
        self.target.as_ref()?.split('-').next()
    }

    /// `cargo VERB`, for this target.
    pub fn cargo(&self, verb: &str) -> Command {
        let mut command = match self.linker {
            Linker::Zig => Command::new("cargo-zigbuild"),
            _ => Command::new(cargo_program()),
        };
        let is_zig = matches!(self.linker, Linker::Zig);
        command.arg(if is_zig && verb == "build" { "zigbuild" } else { verb });
        if let Some(target) = &self.target {
            command.args(["--target", target]);
            if let Linker::Gcc(gcc) = &self.linker {
                let name = target.to_uppercase().replace('-', "_");
                command.env(format!("CARGO_TARGET_{name}_LINKER"), gcc);
            }
        }
        command
    }

    /// What may be missing when a build fails though an empty program links.
    pub fn advice_on_failure(&self) -> String {
        let is_musl = self.target.as_ref().is_some_and(|target| target.contains("musl"));
        if is_musl && matches!(self.linker, Linker::Configured) {
            "\n  = help: if no C compiler for musl was found, run `apt install musl-tools`".into()
        } else {
            String::new()
        }
    }

    /// Only Cargo knows all the places where a linker can be configured, so it is asked to link.
    fn link_an_empty_program(&self, folder: &Path) -> Result<(), String> {
        let manifest = "[package]\nname = 'empty'\nedition = '2021'\n\
                        [[bin]]\nname = 'empty'\npath = 'main.rs'\n[workspace]\n";
        let mut build = self.cargo("build");
        let output = tempfile::tempdir().and_then(|scratch| {
            fs::write(scratch.path().join("Cargo.toml"), manifest)?;
            fs::write(scratch.path().join("main.rs"), "fn main() {}")?;
            build.arg("--manifest-path").arg(scratch.path().join("Cargo.toml"));
            build.arg("--target-dir").arg(scratch.path().join("target"));
            build.current_dir(folder).env("CARGO_TERM_COLOR", "never").output()
        });
        let output = output
            .map_err(|error| format!("cannot run {}: {error}", build.get_program().display()))?;
        if output.status.success() { Ok(()) } else { Err(first_error(&output.stderr)) }
    }
}

fn first_error(stderr: &[u8]) -> String {
    let said = String::from_utf8_lossy(stderr);
    let error =
        said.lines().find_map(|line| line.strip_prefix("error: ").or(line.strip_prefix("Error: ")));
    error.unwrap_or("it failed").into()
}

fn check_standard_library(triple: &str, folder: &Path) -> Result<(), String> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.args(["--print", "target-libdir", &format!("--target={triple}")]).current_dir(folder);
    let output = rustc.output().map_err(|error| {
        format!(
            "`--target` needs Rust, and rustc does not run: {error}\n  \
             = help: install it from https://rustup.rs, or give `--prebuilt` what was built elsewhere"
        )
    })?;
    if !output.status.success() {
        return Err(format!(
            "rustc does not take the target `{triple}`: {}\n  \
             = help: `rustc --print target-list` lists them all",
            first_error(&output.stderr)
        ));
    }
    if !Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir() {
        return Err(format!(
            "Rust's standard library for {triple} is not installed\n  \
             = help: run `rustup target add {triple}`"
        ));
    }
    Ok(())
}

/// The name that distributions give to GCC for this target.
fn cross_gcc(triple: &str) -> Option<String> {
    let processor = triple.split('-').next()?;
    if triple.ends_with("-linux-gnu") {
        Some(format!("{}-linux-gnu-gcc", processor.trim_end_matches("gc")))
    } else {
        triple.ends_with("-windows-gnu").then(|| format!("{processor}-w64-mingw32-gcc"))
    }
}

fn debian_package(gcc: &str) -> String {
    let prefix = gcc.trim_end_matches("-gcc").replace('_', "-");
    match prefix.strip_suffix("-w64-mingw32") {
        Some(processor) => format!("gcc-mingw-w64-{processor}"),
        None => format!("gcc-{prefix}"),
    }
}
