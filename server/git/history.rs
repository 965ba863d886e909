//! The recent commits, in the form that ranking needs.

use super::{Commit, Range};
use crate::files::Root;
use crate::index::terms::{Splitter, Term};
use crate::work::{Cancelled, Watcher};
use rustc_hash::FxHashMap;

const COMMITS: usize = 2000;
/// Counted in commits, not days, so that quiet and busy projects behave alike.
const HALF_LIFE: f32 = 300.0;

#[derive(Default)]
pub struct History {
    head: Option<String>,
    /// Newest first.
    pub commits: Vec<Commit>,
    /// The terms of each commit's subject.
    pub subjects: Vec<Box<[Term]>>,
    files: FxHashMap<String, FileHistory>,
}

#[derive(Default)]
pub struct FileHistory {
    /// Positions among the commits, newest first.
    pub commits: Vec<usize>,
    /// The commits, each counting less the older and the wider it is.
    pub activity: f32,
}

impl Commit {
    /// How much the commit says about each of its files. A sweep over hundreds says little.
    pub fn focus(&self) -> f32 {
        1.0 / (self.paths.len().max(1) as f32).sqrt()
    }
}

impl History {
    pub fn refresh(&mut self, root: &Root, watcher: &dyn Watcher) -> Result<(), Cancelled> {
        let head = super::head(root);
        if head != self.head {
            let commits = super::log(root, &Range { most: COMMITS, ..Range::default() }, watcher)?;
            *self = Self::new(head, commits.unwrap_or_default());
        }
        Ok(())
    }

    fn new(head: Option<String>, commits: Vec<Commit>) -> Self {
        let mut splitter = Splitter::default();
        let subjects = commits.iter().map(|commit| splitter.set(&commit.subject)).collect();
        let mut files = FxHashMap::<String, FileHistory>::default();
        for (age, commit) in commits.iter().enumerate() {
            let weight = commit.focus() * 0.5_f32.powf(age as f32 / HALF_LIFE);
            for path in &commit.paths {
                let file = files.entry(path.clone()).or_default();
                file.commits.push(age);
                file.activity += weight;
            }
        }
        Self { head, commits, subjects, files }
    }

    pub fn of(&self, path: &str) -> Option<&FileHistory> {
        self.files.get(path)
    }
}
