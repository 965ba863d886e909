//! Where this command came from, and so where a project or another build gets toolcharter.

use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Value};
use toolcharter_common::text::shell_word;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy)]
pub enum Crate {
    Generator,
    Runtime,
}

#[derive(Debug, PartialEq)]
pub enum Origin {
    Registry,
    Git {
        url: String,
        revision: Option<String>,
    },
    /// `common` is set for unpacked archives, which name that crate by its version alone.
    Folders {
        generator: PathBuf,
        runtime: PathBuf,
        common: Option<PathBuf>,
    },
}

impl Origin {
    /// By Cargo's record of the installation, or else by where the command was compiled.
    pub fn of_this_command() -> Self {
        let compiled_in = Path::new(env!("CARGO_MANIFEST_DIR"));
        let record = || {
            let command = std::env::current_exe().ok()?.canonicalize().ok()?;
            fs::read_to_string(command.parent()?.parent()?.join(".crates.toml")).ok()
        };
        // Cargo marks the crates that it unpacked from a registry.
        let is_download = compiled_in.join(".cargo-ok").exists();
        (record().and_then(|record| Self::recorded(&record)))
            .or_else(|| Self::within(compiled_in.parent().filter(|_| !is_download)?))
            .unwrap_or(Self::Registry)
    }

    /// Keys read `toolcharter 1.2.3 (git+URL?branch=main#REVISION)`. `None` for a path.
    fn recorded(record: &str) -> Option<Self> {
        let record: DocumentMut = record.parse().ok()?;
        let opening = format!("toolcharter {VERSION} (");
        let mut keys = record.get("v1")?.as_table()?.iter();
        let source = keys.find_map(|(key, _)| key.strip_prefix(&opening)?.strip_suffix(')'))?;
        match source.split_once('+')? {
            ("git", address) => Some(Self::git(address)),
            ("path", _) => None,
            _ => Some(Self::Registry),
        }
    }

    /// The value of `--source`.
    pub fn named(source: &str) -> Result<Self, String> {
        if source.contains("://") {
            return Ok(Self::git(source.strip_prefix("git+").unwrap_or(source)));
        }
        let found = std::path::absolute(source).and_then(|folder| folder.canonicalize());
        if let (Err(_), Some((host, path))) = (&found, source.split_once(':'))
            && host.contains('@')
        {
            return Ok(Self::git(&format!("ssh://{host}/{path}")));
        }
        let folder = found.map_err(|error| format!("cannot read {source}: {error}"))?;
        Self::within(&folder).or_else(|| Self::within(folder.parent()?)).ok_or_else(|| {
            format!("{source} does not hold the crates `toolcharter` and `toolcharter-runtime`")
        })
    }

    fn git(address: &str) -> Self {
        let (url, revision) =
            address.split_once('#').map_or((address, None), |(u, r)| (u, Some(r)));
        let (scheme, rest) =
            url.split('?').next().and_then(|url| url.split_once("://")).unwrap_or(("", url));
        // A password or token in the address must not be committed with the project.
        let authority = rest.split('/').next().unwrap_or("");
        let user = authority.rfind('@').filter(|_| scheme.starts_with("http"));
        let rest = user.map_or(rest, |at| &rest[at + 1..]);
        Self::Git { url: format!("{scheme}://{rest}"), revision: revision.map(str::to_owned) }
    }

    /// Finds the crates among the folders of a checkout, or of unpacked archives.
    fn within(folder: &Path) -> Option<Self> {
        let mut folders: Vec<_> = fs::read_dir(folder).ok()?.flatten().map(|e| e.path()).collect();
        folders.sort();
        let find = |name: &str| {
            let is_it = |folder: &&PathBuf| {
                let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
                manifest.parse::<DocumentMut>().is_ok_and(|manifest| {
                    manifest.get("package").and_then(|p| p.get("name")?.as_str()) == Some(name)
                })
            };
            folders.iter().rfind(is_it).cloned()
        };
        let (generator, runtime) = (find("toolcharter")?, find("toolcharter-runtime")?);
        let common =
            find("toolcharter-common").filter(|_| runtime.join("Cargo.toml.orig").exists());
        Some(Self::Folders { generator, runtime, common })
    }

    /// The keys of a dependency in Cargo.toml.
    pub fn dependency(&self, of: Crate) -> String {
        match (self, of) {
            (Self::Registry, _) => format!("version = {}", quoted(VERSION)),
            (Self::Git { url, revision }, _) => {
                let revision = revision.as_ref().map(|rev| format!(", rev = {}", quoted(rev)));
                format!("git = {}{}", quoted(url), revision.unwrap_or_default())
            }
            (Self::Folders { generator: folder, .. }, Crate::Generator)
            | (Self::Folders { runtime: folder, .. }, Crate::Runtime) => path_key(folder),
        }
    }

    /// Whether only this machine can reach it.
    pub fn is_local(&self) -> bool {
        match self {
            Self::Registry => false,
            Self::Git { url, .. } => url.starts_with("file:"),
            Self::Folders { .. } => true,
        }
    }

    pub fn patch(&self) -> String {
        let Self::Folders { common: Some(common), .. } = self else { return String::new() };
        format!("\n[patch.crates-io]\ntoolcharter-common = {{ {} }}\n", path_key(common))
    }

    /// What `cargo install` takes to install the same command.
    pub fn install_arguments(&self) -> Vec<String> {
        let folder;
        let place = match self {
            Self::Registry => vec!["--version", VERSION, "toolcharter"],
            Self::Git { url, revision: None } => vec!["--git", url, "toolcharter"],
            Self::Git { url, revision: Some(revision) } => {
                vec!["--git", url, "--rev", revision, "toolcharter"]
            }
            Self::Folders { generator, .. } => {
                folder = generator.to_string_lossy();
                vec!["--path", &folder]
            }
        };
        ["--locked"].into_iter().chain(place).map(str::to_owned).collect()
    }

    pub fn install_command(&self) -> String {
        let words: Vec<_> = self.install_arguments().iter().map(|word| shell_word(word)).collect();
        format!("cargo install {}", words.join(" "))
    }
}

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn path_key(folder: &Path) -> String {
    let path = folder.to_string_lossy();
    // Cargo does not read the long form in which Windows gives a canonical path.
    format!("path = {}", quoted(path.strip_prefix(r"\\?\").unwrap_or(&path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_record_of_an_installation_gives_the_dependency() {
        let dependency = |source: &str| {
            let record = format!("[v1]\n\"toolcharter {VERSION} ({source})\" = [\"toolcharter\"]");
            Origin::recorded(&record).map(|origin| origin.dependency(Crate::Runtime))
        };
        assert_eq!(
            dependency("git+https://user:word@example.com/a.git?branch=b#c0ffee").unwrap(),
            r#"git = "https://example.com/a.git", rev = "c0ffee""#
        );
        assert_eq!(
            dependency("sparse+https://example.com/"),
            Some(format!("version = \"{VERSION}\""))
        );
        assert_eq!(dependency("path+file:///somewhere"), None);
    }
}
