//! A spec that was packaged without a crate is this program under the server's name, with the
//! spec's manifest in a file beside it. Adding it to the executable would void a macOS signature.

use crate::cli::Outcome;
use crate::cli::files::failure;
use std::{env, fs};
use toolcharter_common::manifest::{Manifest, manifest_beside};
use toolcharter_runtime::support::served::ServedSpec;

/// The file's first line. The server's version follows, and then the manifest as JSON. A manifest
/// is read only by the release that wrote it, which ships in the same package.
pub const HEADING: &str =
    concat!("A server for toolcharter ", env!("CARGO_PKG_VERSION"), ", format 1");

pub fn file_for(manifest: &Manifest, version: &str) -> Result<String, serde_json::Error> {
    Ok(format!("{HEADING}\n{version}\n{}\n", serde_json::to_string(manifest)?))
}

/// Runs the server that this program was packaged as, if it was.
pub fn run() -> Option<Outcome> {
    // Linux cannot name the executable where `/proc` is not mounted.
    let program = env::current_exe().ok().or_else(|| env::args_os().next().map(Into::into))?;
    // Installers link to it from elsewhere.
    let file = manifest_beside(&program.canonicalize().ok()?);
    if !file.is_file() {
        return None;
    }
    let read = || {
        let text = fs::read_to_string(&file).map_err(|error| error.to_string())?;
        let mut lines = text.lines();
        let (Some(HEADING), Some(version), Some(json)) = (lines.next(), lines.next(), lines.next())
        else {
            return Err("it is from another release; install the server again".into());
        };
        let manifest: Manifest = serde_json::from_str(json).map_err(|error| error.to_string())?;
        Ok::<_, String>((version.to_owned(), manifest))
    };
    Some(match read() {
        Err(reason) => Err(failure("read", &file, reason).into()),
        Ok((version, manifest)) => Ok(ServedSpec {
            command: manifest.name.clone(),
            manifest,
            version,
            arguments: env::args_os().skip(1).collect(),
            host_arguments: Vec::new(),
            watch: None,
        }
        .run()),
    })
}
