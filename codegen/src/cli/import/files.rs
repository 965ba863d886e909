//! Reads the files of a description. The only part of an import's planning that touches the disk.

use super::Reason;
use crate::cli::files::failure;
use crate::finding::Findings;
use crate::source::{Sources, read_bounded};
use crate::tree::{Node, json, yaml};
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

const MOST_FILES: usize = 10_000;
const MOST_BYTES: usize = 64 << 20;
const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];

/// The files read so far, by the number that their spans have. The first is the one the user named.
#[derive(Default)]
pub struct Files {
    sources: Sources,
    /// Without links or dots.
    paths: Vec<PathBuf>,
    roots: Vec<Result<Node, Reason>>,
    numbers: HashMap<PathBuf, u32>,
    /// Where references may lead: the description's folder, and then the current one.
    folders: Vec<PathBuf>,
    bytes: usize,
}

impl Files {
    pub fn starting_with(path: &Path) -> Result<Self, String> {
        let bytes = read_bounded(path).map_err(|error| failure("read", path, error))?;
        // A pipe has no folder.
        let real = path.canonicalize().ok().filter(|real| real.is_file()).unwrap_or_default();
        let current = Path::new(".").canonicalize().ok();
        let folders = real.parent().map(Path::to_owned).into_iter().chain(current).collect();
        let mut files = Self { folders, ..Self::default() };
        files.add(real, path.to_string_lossy().into(), bytes);
        Ok(files)
    }

    /// One tree, whose references lead to no file.
    pub fn of_one(root: Node) -> Self {
        Self { roots: vec![Ok(root)], ..Self::default() }
    }

    pub fn root(&self, file: u32) -> Result<Node, Reason> {
        self.roots.get(file as usize).unwrap_or(&self.roots[0]).clone()
    }

    pub fn path(&self, file: u32) -> &Path {
        self.paths.get(file as usize).map_or(Path::new(""), PathBuf::as_path)
    }

    /// The files that references led to outside the description's own folder.
    pub fn elsewhere(&self) -> impl Iterator<Item = String> {
        let is_elsewhere = |path: &&PathBuf| !path.starts_with(&self.folders[0]);
        self.paths.iter().skip(1).filter(is_elsewhere).map(|path| self.shown(path))
    }

    /// The number of the file at `relative`, as seen from the file `from`.
    pub fn open(&mut self, from: u32, relative: &str) -> Result<u32, Reason> {
        let refusal = |why: &str| format!("`{relative}` is not read: {why}");
        let path = without_dots(&self.path(from).with_file_name(relative));
        if let Some(number) = self.numbers.get(&path) {
            return Ok(*number);
        }
        // Checked before the disk is asked, and again for where a link leads.
        self.permits(&path).map_err(refusal)?;
        let real = path.canonicalize().map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => format!("there is no file `{}`", self.shown(&path)),
            _ => refusal(&error.to_string()),
        })?;
        self.permits(&real).map_err(refusal)?;
        if let Some(number) = self.numbers.get(&real) {
            return Ok(*number);
        }
        if !real.is_file() {
            return Err(refusal("it is no regular file"));
        }
        if self.paths.len() >= MOST_FILES || self.bytes >= MOST_BYTES {
            return Err(refusal("a description has at most 10,000 files and 64 MiB"));
        }
        let bytes = read_bounded(&real).map_err(|error| refusal(&error.to_string()))?;
        let shown = self.shown(&real);
        Ok(self.add(real, shown, bytes))
    }

    /// What a file holds may be published, so a stranger's description must not reach any file.
    fn permits(&self, path: &Path) -> Result<(), &'static str> {
        let extension = path.extension().unwrap_or_default();
        if !EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return Err("it does not end in .json, .yaml or .yml");
        }
        let within = self.folders.iter().find_map(|folder| path.strip_prefix(folder).ok());
        let within = within.ok_or("it is below neither the description's folder nor this one")?;
        match within.iter().any(|name| name.as_encoded_bytes().starts_with(b".")) {
            true => Err("it is hidden, or in a hidden folder"),
            false => Ok(()),
        }
    }

    fn shown(&self, path: &Path) -> String {
        let within = self.folders.iter().rev().find_map(|folder| path.strip_prefix(folder).ok());
        within.unwrap_or(path).to_string_lossy().into()
    }

    fn add(&mut self, path: PathBuf, shown: String, bytes: Vec<u8>) -> u32 {
        self.bytes += bytes.len();
        let mut findings = Findings::default();
        let number = self.sources.add(shown, Ok(bytes), &mut findings);
        self.roots.push(parse(&self.sources, number, findings));
        self.numbers.insert(path.clone(), number);
        self.paths.push(path);
        number
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            name => plain.push(name),
        }
    }
    plain
}

/// Parses one of `sources`, as JSON or YAML.
fn parse(sources: &Sources, number: u32, mut findings: Findings) -> Result<Node, Reason> {
    let file = &sources.files[number as usize];
    let start = file.text.trim_start();
    let root = if findings.blocking() > 0 {
        None
    } else if start.starts_with(['{', '[']) || start.starts_with("//") || start.starts_with("/*") {
        json::parse(number, &file.text, &mut findings)
    } else {
        yaml::parse(number, &file.text, &mut findings).documents.into_iter().next()
    };
    match super::first_error(sources, findings) {
        Some(error) => Err(error),
        None => root.ok_or_else(|| format!("{}: the file is empty", file.path)),
    }
}
