//! The files of a spec, as text. The only layer that reads them.

pub mod encoding;

use crate::finding::{Findings, Span};
use encoding::{Encoding, Unreadable, decode};
use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use walkdir::WalkDir;

const LARGEST_FILE: u64 = 16 << 20;

/// What a file defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Server,
    Type,
    Tool,
    Resource,
    Prompt,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Server, Self::Type, Self::Tool, Self::Resource, Self::Prompt];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::Type => "type",
            Self::Tool => "tool",
            Self::Resource => "resource",
            Self::Prompt => "prompt",
        }
    }

    /// What the file at `path` within a spec defines.
    pub fn of(path: &str) -> Option<Self> {
        let lower = path.to_ascii_lowercase();
        let stem = lower.strip_suffix(".yaml").or(lower.strip_suffix(".yml"))?;
        let Some((folder, _)) = path.split_once('/') else {
            return (stem == "server").then_some(Self::Server);
        };
        let mut in_folders = Self::ALL.into_iter().filter(|kind| *kind != Self::Server);
        in_folders.find(|kind| folder.strip_suffix('s') == Some(kind.noun()))
    }
}

#[derive(Clone, Debug)]
pub struct File {
    /// Within the spec, with forward slashes.
    pub path: String,
    pub text: String,
    /// How to save it again.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "a build saves no spec"))]
    pub encoding: Encoding,
}

/// The files that spans point into.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The folder that the paths start from, as the user named it.
    pub root: PathBuf,
    pub files: Vec<File>,
}

impl Sources {
    /// Reads every YAML file under `root`, in a fixed order.
    pub fn read(root: &Path, findings: &mut Findings) -> io::Result<Self> {
        let paths = yaml_files(root)?;
        let mut sources = Self { root: root.into(), files: Vec::with_capacity(paths.len()) };
        for path in paths {
            let bytes = read_bounded(&root.join(&path));
            sources.add(path, bytes, findings);
        }
        Ok(sources)
    }

    /// Adds a file. One that is not text is reported, and left empty.
    pub fn add(
        &mut self,
        path: String,
        bytes: io::Result<Vec<u8>>,
        findings: &mut Findings,
    ) -> u32 {
        let file = self.files.len() as u32;
        let decoded = match bytes {
            Ok(bytes) => decode(&bytes),
            Err(error) => Err(Unreadable { readable: String::new(), reason: error.to_string() }),
        };
        let (text, encoding) = decoded.unwrap_or_else(|Unreadable { readable, reason }| {
            let at = Span::new(file, readable.len()..readable.len());
            findings.error("yaml-syntax", at, format!("cannot read this file: {reason}"));
            findings.unreadable.push(file);
            (readable, Encoding::default())
        });
        self.files.push(File { path, text, encoding });
        file
    }

    pub fn file(&self, span: Span) -> Option<&File> {
        self.files.get(span.file as usize)
    }

    /// The path that a person can open.
    pub fn shown_path(&self, span: Span) -> String {
        let path = self.file(span).map_or("server.yaml", |file| &file.path);
        self.root.join(path).to_string_lossy().replace('\\', "/")
    }

    /// The bytes of a resource's `file`: beside the definition at `from`, or else from the root.
    pub fn asset(&self, from: Span, path: &str) -> io::Result<Vec<u8>> {
        let definition = self.root.join(self.file(from).map_or("", |file| &file.path));
        let beside = definition.with_file_name(path);
        let found = beside.canonicalize().or_else(|_| self.root.join(path).canonicalize())?;
        if !found.starts_with(self.root.canonicalize()?) {
            return Err(io::Error::other("it is outside the spec folder"));
        }
        read_bounded(&found)
    }
}

/// The sorted paths within `root`, with forward slashes.
fn yaml_files(root: &Path) -> io::Result<Vec<String>> {
    let failure = |path: &Path, reason: &dyn Display| {
        io::Error::other(format!("{}: {reason}", path.display()))
    };
    // A walk would take a file for an empty folder.
    fs::read_dir(root).map_err(|error| failure(root, &error))?;
    let mut paths = Vec::new();
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.path())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => match (error.path().unwrap_or(root), error.io_error()) {
                (path, _) if error.depth() > 0 && is_hidden(path) => continue,
                // A broken link matters only if it is named like a definition: then reading it fails.
                (path, _) if !path.is_dir() => path.into(),
                (path, Some(reason)) => return Err(failure(path, reason)),
                (path, None) => return Err(failure(path, &"this link is circular")),
            },
        };
        let extension = path.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml") {
            let within = path.strip_prefix(root).unwrap_or(&path);
            paths.push(within.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        }
    }
    paths.sort();
    Ok(paths)
}

/// Editors and macOS leave hidden companions that end in `.yaml`.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4096);
    fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 16 MiB"));
    }
    Ok(bytes)
}

#[cfg(feature = "cli")]
impl File {
    /// The bytes of the text in the file's own encoding.
    pub fn encoded(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }
}
