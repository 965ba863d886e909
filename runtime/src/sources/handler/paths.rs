//! Turns a caller's text into a path that stays in its folder.

use super::Refusal;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

/// Joins `relative` to `folder`, or refuses with `Needs:` if the result could lie outside it: by
/// `..`, by being absolute, or through a symbolic link. The file itself need not exist.
///
/// Use it for every name that a caller chose. The variables of a resource's URI arrive decoded, so
/// `..%2Fx` is `../x` by the time a handler sees it. A link that is made after this call is not seen.
///
/// ```
/// use toolcharter_runtime::join_within;
///
/// let folder = std::env::temp_dir();
/// assert_eq!(join_within(&folder, "notes/a.md").unwrap(), folder.join("notes/a.md"));
/// assert!(join_within(&folder, "../a.md").is_err());
/// ```
#[track_caller]
pub fn join_within(folder: impl AsRef<Path>, relative: &str) -> Result<PathBuf, Refusal> {
    let outside = || Refusal::needs("", "must name a path inside the folder, without `..`");
    let is_plain = |step| matches!(step, Component::Normal(_) | Component::CurDir);
    if relative.contains('\0') || !Path::new(relative).components().all(is_plain) {
        return Err(outside());
    }
    let folder = folder.as_ref();
    let real_folder = match folder.canonicalize() {
        // A folder that is not there yet holds no links.
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(folder.join(relative)),
        other => other?,
    };
    let mut walked = real_folder.clone();
    for step in Path::new(relative).components() {
        walked.push(step);
        match walked.symlink_metadata() {
            Ok(metadata) if metadata.is_symlink() => {
                let target = walked.canonicalize().ok();
                walked =
                    target.filter(|target| target.starts_with(&real_folder)).ok_or_else(outside)?;
            }
            Ok(_) => {}
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                break;
            }
            // A step that cannot be looked at may be a link.
            Err(_) => return Err(outside()),
        }
    }
    Ok(folder.join(relative))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn no_name_leads_out_of_the_folder() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("notes");
        std::fs::create_dir_all(folder.join("old")).unwrap();
        symlink(parent.path(), folder.join("up")).unwrap();
        symlink(parent.path().join("missing"), folder.join("dangling")).unwrap();
        symlink("old", folder.join("archive")).unwrap();
        for name in ["..", "../x", "old/../../x", "/etc/passwd", "up/x", "dangling", "a\0b"] {
            assert!(join_within(&folder, name).is_err(), "{name:?}");
        }
        for name in ["a.md", "./new/a..b", "archive/a.md"] {
            assert_eq!(join_within(&folder, name).unwrap(), folder.join(name));
        }
    }
}
