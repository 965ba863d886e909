//! Chooses the folder to serve.

use crate::files::Root;
use std::env;
use std::path::Path;
use toolcharter_runtime::StartError;

const PATH_VARIABLE: &str = "REPO_CONTEXT_PATH";

/// Opens the folder in the setting `path`.
///
/// The default is the working folder. A host that knows of no project starts its servers in a
/// folder that holds far more than one, and that folder is served only when it is named.
pub fn open_root(path: &Path) -> Result<Root, StartError> {
    let root = Root::open(path).map_err(|error| {
        format!("the setting `path` must be a readable folder: {path:?}: {error}")
    })?;
    if is_no_project(root.path()) && !is_path_given() {
        return Err(format!(
            "it was started in {:?}, which is not a project's folder\n\
             name the folder to serve: pass `--path FOLDER`, or set {PATH_VARIABLE}",
            root.path()
        )
        .into());
    }
    Ok(root)
}

/// Whether this is the top of a disk, the user's home or Windows' own folder, and no repository.
fn is_no_project(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    let windows = env::var_os("SystemRoot").and_then(|path| Path::new(&path).canonicalize().ok());
    let is_general = folder.parent().is_none()
        || home.is_some_and(|home| folder == home)
        || windows.is_some_and(|windows| folder.starts_with(windows));
    is_general && !folder.join(".git").exists()
}

/// The resolved setting is an absolute path, and does not tell a given value from the default.
fn is_path_given() -> bool {
    let has_flag = env::args_os()
        .any(|word| word == "--path" || word.as_encoded_bytes().starts_with(b"--path="));
    has_flag || env::var_os(PATH_VARIABLE).is_some_and(|value| !value.is_empty())
}
