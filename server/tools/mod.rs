//! The tools that look at files: from a tool's input to its output.

mod chronicle;
mod examine;
mod search;

pub use chronicle::chronicle;
pub use examine::examine;
pub use search::{distill, rank_files};

use crate::failure::Failure;
use crate::files::{Root, Skip, below};
use crate::index::Index;
use crate::spec::Skipped;
use crate::work::Watcher;

/// What a call has to itself while it runs.
pub struct Workspace<'a> {
    pub root: &'a Root,
    pub index: &'a mut Index,
    pub watcher: &'a dyn Watcher,
}

impl Workspace<'_> {
    fn locate(&self, path: &str) -> Result<String, Failure> {
        self.root.existing(path).map_err(|error| Failure::of_path(path, error))
    }

    fn refresh(&mut self, with_git: bool) -> Result<(), Failure> {
        Ok(self.index.refresh(self.root, with_git, self.watcher)?)
    }

    fn skipped(&self, folder: &str) -> Skipped {
        let skipped =
            || self.index.skipped.iter().filter(|(path, _)| below(folder, path).is_some());
        let count = |cause| skipped().filter(|(_, reason)| *reason == cause).count() as u64;
        Skipped {
            binary: count(Skip::Binary),
            huge: count(Skip::Huge),
            unreadable: count(Skip::Unreadable),
            sensitive: count(Skip::Secret),
            links: count(Skip::Link),
        }
    }
}

/// The paths as the index spells them, if `distill` could include each.
pub fn pinnable(mut workspace: Workspace, paths: &[String]) -> Result<Vec<String>, Failure> {
    let located: Vec<_> =
        paths.iter().map(|path| workspace.locate(path)).collect::<Result<_, _>>()?;
    workspace.refresh(false)?;
    match located.iter().find(|path| workspace.index.document(path).is_none()) {
        Some(path) if workspace.root.path().join(path).is_dir() => {
            Err(Failure::Needs("paths", format!("must name files, and {path:?} is a folder")))
        }
        Some(path) => Err(Failure::FileSkipped(path.clone())),
        None => Ok(located),
    }
}

/// The `count` items with the largest keys. Equals keep their order.
fn top<T>(items: impl IntoIterator<Item = T>, count: u64, key: impl Fn(&T) -> u64) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_by_key(|item| std::cmp::Reverse(key(item)));
    items.truncate(count as usize);
    items
}
