//! The folder that the server may read, and the checks that keep it inside.

use super::{LARGEST_FILE, Skip, content};
#[cfg(unix)]
use rustix::fs::{Mode, OFlags, open, openat};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Opens for reading, and fails on a link. Without NONBLOCK, a pipe would wait for its writer.
#[cfg(unix)]
pub(super) const WITHOUT_LINKS: OFlags =
    OFlags::RDONLY.union(OFlags::NOFOLLOW).union(OFlags::NONBLOCK).union(OFlags::CLOEXEC);

pub struct Root {
    real: PathBuf,
    /// As the user named it, since a caller may spell absolute paths that way.
    given: PathBuf,
}

#[derive(Debug, PartialEq, Eq)]
pub enum PathError {
    Outside,
    Missing,
}

impl Root {
    pub fn open(path: &Path) -> io::Result<Self> {
        let real = path.canonicalize()?;
        real.read_dir()?;
        Ok(Self { real, given: std::path::absolute(path)? })
    }

    pub fn path(&self) -> &Path {
        &self.real
    }

    /// A caller's path as the index spells it: relative, with `/`, and empty for the root itself.
    pub fn normalize(&self, path: &str) -> Result<String, PathError> {
        let path = Path::new(path);
        let relative =
            path.strip_prefix(&self.real).or(path.strip_prefix(&self.given)).unwrap_or(path);
        let mut names = Vec::new();
        for component in relative.components() {
            match component {
                Component::CurDir => {}
                Component::Normal(name) => names.push(name.to_string_lossy()),
                Component::ParentDir if names.pop().is_some() => {}
                _ => return Err(PathError::Outside),
            }
        }
        Ok(names.join("/"))
    }

    /// Like [`Self::normalize`], for a path that must exist. Every link counts as outside, so the
    /// answer says nothing about what lies there.
    pub fn existing(&self, path: &str) -> Result<String, PathError> {
        let relative = self.normalize(path)?;
        let mut walked = self.real.clone();
        for name in Path::new(&relative) {
            walked.push(name);
            if walked.symlink_metadata().map_err(|_| PathError::Missing)?.is_symlink() {
                return Err(PathError::Outside);
            }
        }
        Ok(relative)
    }

    /// The text of the file at a normalized path.
    pub fn read(&self, path: &str) -> Result<String, Skip> {
        if content::has_secret_name(path) {
            return Err(Skip::Secret);
        }
        let file = self.open_without_links(path).map_err(|_| Skip::Unreadable)?;
        let size =
            file.metadata().ok().filter(|about| about.is_file()).ok_or(Skip::Unreadable)?.len();
        if size > LARGEST_FILE {
            return Err(Skip::Huge);
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(LARGEST_FILE).read_to_end(&mut bytes).map_err(|_| Skip::Unreadable)?;
        content::decode(&bytes)
    }

    /// Opens one name at a time, so that a link swapped in after the walk is not followed either.
    #[cfg(unix)]
    fn open_without_links(&self, path: &str) -> io::Result<File> {
        let mut opened = open(&self.real, WITHOUT_LINKS, Mode::empty())?;
        for name in path.split('/') {
            opened = openat(opened, name, WITHOUT_LINKS, Mode::empty())?;
        }
        Ok(opened.into())
    }

    #[cfg(not(unix))]
    fn open_without_links(&self, path: &str) -> io::Result<File> {
        let path = self.existing(path).map_err(|_| io::ErrorKind::NotFound)?;
        File::open(self.real.join(path))
    }
}
