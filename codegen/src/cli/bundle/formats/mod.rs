//! The kinds of package. Each turns a product and its executables into files.

mod archive;
mod libraries;
mod mcpb;
mod npm;
mod oci;
mod wheel;

use super::executable::Executable;
use super::pack::sha256;
use super::product::Product;
use std::path::Path;
use toolcharter_common::manifest::Transport;

pub use wheel::python_version;

type Made<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For hosts that install MCPB bundles
    Mcpb,
    /// For npx: a launcher, and a package for each platform
    Npm,
    /// For uvx and pip
    Wheel,
    /// A container image, as an OCI archive
    Oci,
    /// A tar or zip file for each platform
    Archive,
}

/// A file for `dist/`.
pub struct Package {
    pub format: Format,
    pub file: String,
    pub bytes: Vec<u8>,
    pub sha256: String,
    /// What its author should know before publishing it.
    pub warning: Option<String>,
}

impl Package {
    fn new(format: Format, file: String, bytes: Vec<u8>) -> Self {
        Self { format, file, sha256: sha256(&bytes), bytes, warning: None }
    }
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Mcpb, Self::Npm, Self::Wheel, Self::Oci, Self::Archive];

    /// Refuses, before anything is built, what this format cannot hold.
    pub fn check(self, product: &Product) -> Result<(), String> {
        match (self, &product.server) {
            (Self::Mcpb, None) => Err("an MCPB bundle holds a server; choose other formats".into()),
            (Self::Mcpb, Some(server))
                if !server.spec.server.transports.contains(&Transport::Stdio) =>
            {
                Err("a host runs a bundle on stdio; add `stdio` to `transports`, \
                     or choose another `--format`"
                    .into())
            }
            (Self::Wheel, _) => python_version(&product.version).map(drop),
            _ => Ok(()),
        }
    }

    /// `out` may hold the packages of earlier runs, for other platforms.
    pub fn make(
        self,
        product: &Product,
        executables: &[Executable],
        out: &Path,
    ) -> Made<Vec<Package>> {
        let each = |make: fn(&Product, &Executable) -> Made<Package>| {
            executables.iter().map(|executable| make(product, executable)).collect()
        };
        match self {
            Self::Mcpb => each(mcpb::make),
            Self::Npm => npm::make(product, executables, out),
            Self::Wheel => each(wheel::make),
            Self::Oci => Ok(vec![oci::make(product, executables)?]),
            Self::Archive => each(archive::make),
        }
    }
}
