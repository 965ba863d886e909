//! Copies a folder or a file out of a git revision, and leaves the work tree and the index alone.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use toolcharter_common::text::excerpt;

const LINK: &str = "120000";

/// Copies `path` as of `revision` into `scratch`, and returns the copy's path. Git runs in `within`.
pub fn extract(
    revision: &str,
    path: &str,
    within: &Path,
    scratch: &Path,
) -> Result<PathBuf, String> {
    let git = |arguments: &[&str]| run(within, arguments, Stdio::null());
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).trim().to_owned();
    let name = format!("{revision}:{path}");
    let object =
        text(git(&["rev-parse", "--verify", "--end-of-options", &name]).map_err(|error| {
            let is_known = git(&["rev-parse", "--verify", "--end-of-options", revision]).is_ok();
            if is_known { format!("that revision has no `{path}`") } else { error }
        })?);
    let copy = scratch.join(Path::new(path).file_name().unwrap_or("spec".as_ref()));
    let unwritable = |error: std::io::Error| format!("cannot write a temporary copy: {error}");
    if text(git(&["cat-file", "-t", &object])?) == "blob" {
        fs::write(&copy, git(&["cat-file", "blob", &object])?).map_err(unwritable)?;
        return Ok(copy);
    }
    let tree = git(&["ls-tree", "-r", "-z", "--full-tree", &object])?;
    let tree = String::from_utf8_lossy(&tree);
    let mut requests = tempfile::tempfile().map_err(unwritable)?;
    let mut paths = Vec::new();
    for (about, path) in tree.split('\0').filter_map(|entry| entry.split_once('\t')) {
        let is_inside = Path::new(path).components().all(|c| matches!(c, Component::Normal(_)));
        match about.split(' ').collect::<Vec<_>>()[..] {
            [mode, "blob", id] if mode != LINK && is_inside => {
                writeln!(requests, "{id}").map_err(unwritable)?;
                paths.push(copy.join(path));
            }
            _ => {
                let path = excerpt(path, 200);
                return Err(format!("`{path}` is a link or a submodule; check the revision out"));
            }
        }
    }
    requests.rewind().map_err(unwritable)?;
    let blobs = run(within, &["cat-file", "--batch=%(objectsize)"], requests.into())?;
    let mut rest = &blobs[..];
    fs::create_dir_all(&copy).map_err(unwritable)?;
    for path in paths {
        let blob = next_blob(&mut rest).ok_or("git lacks one of the revision's files")?;
        fs::create_dir_all(path.parent().unwrap_or(&copy)).map_err(unwritable)?;
        fs::write(path, blob).map_err(unwritable)?;
    }
    Ok(copy)
}

/// Reads a line with a size, that many bytes, and a line feed.
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let line = rest.iter().position(|&byte| byte == b'\n')?;
    let size = str::from_utf8(&rest[..line]).ok()?.parse().ok()?;
    let (blob, after) = rest[line + 1..].split_at_checked(size)?;
    *rest = after.get(1..)?;
    Some(blob)
}

fn run(within: &Path, arguments: &[&str], stdin: Stdio) -> Result<Vec<u8>, String> {
    let output = Command::new("git").current_dir(within).args(arguments).stdin(stdin).output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = excerpt(String::from_utf8_lossy(&output.stderr).trim(), 300);
    Err(format!("it is neither a path nor a git revision (git: {said})"))
}
