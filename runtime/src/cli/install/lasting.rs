//! A host's entry outlives the place that the binary may be running from.

use super::replace;
use crate::platform::state_folder;
use std::path::{Path, PathBuf};
use std::{fs, io};
use toolcharter_common::manifest::manifest_beside;

#[derive(Debug, PartialEq)]
pub enum Place {
    Lasting,
    CargoTarget,
    /// Where `npx` and `uvx` unpack a package.
    PackageCache,
}

pub fn place_of(binary: &Path) -> Place {
    let is_cache = |folder: &Path| folder.join("CACHEDIR.TAG").exists();
    // A binary is in `bin/` of a Python environment, and in `[TRIPLE/]PROFILE/` of a target folder.
    let above: Vec<&Path> = binary.ancestors().skip(2).collect();
    match &above[..] {
        all if all.iter().any(|folder| folder.ends_with("_npx")) => Place::PackageCache,
        // uv marks every environment as a cache, also one that it has installed for good.
        [environment, rest @ ..] if environment.join("pyvenv.cfg").exists() => {
            if rest.iter().copied().any(is_cache) { Place::PackageCache } else { Place::Lasting }
        }
        all if all.iter().copied().take(2).any(is_cache) => Place::CargoTarget,
        _ => Place::Lasting,
    }
}

/// Copies the binary to the server's state folder, with the manifest that it may have beside it.
pub fn keep_a_copy(binary: &Path, server: &str) -> io::Result<PathBuf> {
    let folder = state_folder(server)?.join("toolcharter-bin");
    let copy_of = |file: &Path| folder.join(file.file_name().unwrap_or_default());
    for file in [binary, &manifest_beside(binary)].into_iter().filter(|file| file.exists()) {
        replace(&copy_of(file), &fs::read(file)?)?;
        fs::set_permissions(copy_of(file), fs::metadata(file)?.permissions())?;
    }
    Ok(copy_of(binary))
}

#[test]
fn a_place_is_known_by_its_marks() {
    let root = tempfile::tempdir().unwrap();
    let marks = ["target", "tools/a", "uv", "uv/archive/a"].map(|at| format!("{at}/CACHEDIR.TAG"));
    for mark in
        marks.iter().map(String::as_str).chain(["tools/a/pyvenv.cfg", "uv/archive/a/pyvenv.cfg"])
    {
        let mark = root.path().join(mark);
        fs::create_dir_all(mark.parent().unwrap()).unwrap();
        fs::write(mark, "").unwrap();
    }
    for (binary, place) in [
        ("target/debug/a", Place::CargoTarget),
        ("target/triple/release/a", Place::CargoTarget),
        ("target/x/y/bin/a", Place::Lasting),
        ("tools/a/bin/a", Place::Lasting),
        ("uv/archive/a/bin/a", Place::PackageCache),
        (".npm/_npx/1f/node_modules/a-linux-x64/bin/a", Place::PackageCache),
    ] {
        assert_eq!(place_of(&root.path().join(binary)), place, "{binary}");
    }
}
