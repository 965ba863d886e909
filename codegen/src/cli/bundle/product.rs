//! What is packaged, apart from its executables: names, version, manual and licences.

use super::BundleArgs;
use super::cargo::Crate;
use super::executable::Executable;
use super::formats::Format;
use super::pack::Entry;
use super::registry::Listing;
use crate::cli::files::failure;
use crate::cli::serve::packaged;
use crate::emit;
use crate::model::Spec;
use crate::tree::Text;
use std::fs;
use std::path::Path;
use toolcharter_common::manifest::MANIFEST_SUFFIX;
use toolcharter_common::text::unwrapped;

const OWN_LICENSES: [(&str, &str); 3] = [
    ("LICENSE-APACHE", include_str!("../../../LICENSE-APACHE")),
    ("LICENSE-MIT", include_str!("../../../LICENSE-MIT")),
    ("LICENSE-WORDNET", include_str!("../../../LICENSE-WORDNET")),
];

#[derive(Default)]
pub struct Product {
    pub name: String,
    /// The executable's name.
    pub command: String,
    pub npm_name: String,
    pub pypi_name: String,
    pub version: String,
    /// One line.
    pub description: String,
    pub author: Option<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub keywords: Vec<String>,
    pub readme: String,
    /// Each file's name and text.
    license_files: Vec<(String, Vec<u8>)>,
    /// For a spec that no crate builds: the file that makes toolcharter this server.
    manifest: Option<String>,
    /// `None` for toolcharter itself.
    pub server: Option<Server>,
}

pub struct Server {
    pub spec: Spec,
    pub listing: Listing,
}

impl Product {
    pub fn toolcharter() -> Self {
        let name = env!("CARGO_PKG_NAME");
        Self {
            name: name.into(),
            command: name.into(),
            npm_name: name.into(),
            pypi_name: name.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            description: env!("CARGO_PKG_DESCRIPTION").into(),
            license: Some(env!("CARGO_PKG_LICENSE").into()),
            readme: include_str!("../../../README.md").into(),
            license_files: OWN_LICENSES.map(|(name, text)| (name.into(), text.into())).into(),
            ..Self::default()
        }
    }

    pub fn server(
        mut spec: Spec,
        own_crate: Option<&Crate>,
        project: &Path,
        args: &BundleArgs,
    ) -> Result<Self, String> {
        let manifest = emit::manifest::of(&spec).map_err(|error| error.to_string())?;
        let server = &spec.server;
        let name = server.name.to_string();
        let package_name = |stated: &Option<Text>| match stated {
            Some(stated) => stated.to_string(),
            None => name.to_lowercase().trim_matches(['_', '-', '.']).into(),
        };
        let mut product = Self {
            command: name.clone(),
            npm_name: package_name(&server.distribution.npm),
            pypi_name: package_name(&server.distribution.pypi),
            description: unwrapped(server.description.as_deref().unwrap_or(&name)),
            license_files: license_files(project)?,
            name,
            ..Self::default()
        };
        if let Some(own) = own_crate {
            product.command = own.choose_binary(args.bin.as_deref(), &product.name)?.into();
            product.version = own.version.clone();
            let author = own.authors.first().and_then(|author| author.split('<').next());
            product.author = author.map(|author| author.trim().into());
            product.license = own.license.clone();
            product.repository = own.repository.clone();
            product.keywords = own.keywords.clone();
        } else {
            let version = server.version.as_ref().ok_or(
                "a package needs a version, and no Cargo.toml gives one; \
                 write `version: 0.1.0` in server.yaml",
            )?;
            product.version = version.to_string();
            product.license = server.license.as_deref().map(unwrapped);
            product.manifest =
                Some(packaged::file_for(&manifest, version).map_err(|error| error.to_string())?);
            let own = OWN_LICENSES.map(|(name, text)| (format!("toolcharter-{name}"), text.into()));
            product.license_files.extend(own);
        }
        let listing = Listing::of(&spec, &product)?;

        // The manual inside a package names the packages, even where the spec does not yet.
        let distribution = &mut spec.server.distribution;
        for (format, stated, name) in [
            (Format::Npm, &mut distribution.npm, &product.npm_name),
            (Format::Wheel, &mut distribution.pypi, &product.pypi_name),
        ] {
            if args.format.contains(&format) {
                *stated = Some(Text { value: name.as_str().into(), ..Text::default() });
            }
        }
        // Whoever has a package needs no word on serving the spec without one.
        spec.server.version = None;
        product.readme = emit::manual::of(&spec, &manifest);
        Ok(Self { server: Some(Server { spec, listing }), ..product })
    }

    /// The mark by which the MCP registry knows that a package is this server's.
    pub fn registry_name(&self) -> Option<&str> {
        self.server.as_ref().map(|server| &*server.listing.name)
    }

    /// The image's name and tag. A tag cannot hold a version's `+`.
    pub fn image_reference(&self) -> String {
        let name = self.server.as_ref().map_or(&self.name, |server| &server.listing.image);
        format!("{name}:{}", self.version.replace('+', "_"))
    }

    /// The owner and the name of the repository, if that is on GitHub.
    pub fn github(&self) -> Option<(&str, &str)> {
        let mut steps = self.repository.as_ref()?.strip_prefix("https://github.com/")?.split('/');
        Some((steps.next()?, steps.next()?.trim_end_matches(".git")))
    }

    /// The executable as `FOLDER/NAME`, and what it needs beside it.
    pub fn program<'a>(
        &'a self,
        executable: &'a Executable,
        folder: &str,
        name: &str,
    ) -> Vec<Entry<'a>> {
        let path = format!("{folder}/{}", executable.system.program(name));
        let manifest = (self.manifest.iter())
            .map(|text| Entry::file(format!("{folder}/{name}{MANIFEST_SUFFIX}"), text.as_bytes()));
        [Entry::file(path, &*executable.bytes).executable()].into_iter().chain(manifest).collect()
    }

    pub fn licenses(&self, folder: &str) -> Vec<Entry<'_>> {
        let entry = |(name, text): &'_ (String, Vec<u8>)| {
            Entry::file(format!("{folder}/{name}"), text.clone())
        };
        self.license_files.iter().map(entry).collect()
    }
}

/// The project's `LICENSE`, `COPYING` and `NOTICE` files, with any ending.
fn license_files(project: &Path) -> Result<Vec<(String, Vec<u8>)>, String> {
    let folder = project.join(".");
    let mut files = Vec::new();
    for entry in fs::read_dir(&folder).map_err(|error| failure("read", &folder, error))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let mut openings = ["LICENSE", "LICENCE", "COPYING", "NOTICE"].into_iter();
        if is_plain && openings.any(|opening| name.starts_with(opening)) && path.is_file() {
            files.push((name, fs::read(&path).map_err(|error| failure("read", &path, error))?));
        }
    }
    files.sort();
    Ok(files)
}
