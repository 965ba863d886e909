//! What a file is, going by the conventions of its path and first lines.

use super::{file_name, parent, split_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    /// Style sheets, templates and scripts.
    Support,
    Test,
    Example,
    Documentation,
    Data,
    /// Made by a program, or copied from another project.
    Generated,
}

/// The families whose imports are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Rust,
    Python,
    JavaScript,
    Go,
    Java,
    C,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Language {
    pub name: &'static str,
    pub family: Family,
    pub kind: Kind,
}

impl Language {
    pub fn of(path: &str) -> Self {
        let source = |name, family| Self { name, family, kind: Kind::Source };
        let other = |name, kind| Self { name, family: Family::Other, kind };
        match &*split_extension(path).1.to_ascii_lowercase() {
            "rs" => source("Rust", Family::Rust),
            "py" | "pyi" | "pyx" => source("Python", Family::Python),
            "js" | "jsx" | "mjs" | "cjs" => source("JavaScript", Family::JavaScript),
            "ts" | "tsx" | "mts" | "cts" => source("TypeScript", Family::JavaScript),
            "vue" => source("Vue", Family::JavaScript),
            "svelte" => source("Svelte", Family::JavaScript),
            "go" => source("Go", Family::Go),
            "java" => source("Java", Family::Java),
            "kt" | "kts" => source("Kotlin", Family::Java),
            "scala" => source("Scala", Family::Java),
            "c" | "h" => source("C", Family::C),
            "cc" | "cpp" | "cxx" | "hh" | "hpp" | "cu" => source("C++", Family::C),
            "m" | "mm" => source("Objective-C", Family::C),
            "cs" => source("C#", Family::Other),
            "rb" => source("Ruby", Family::Other),
            "php" => source("PHP", Family::Other),
            "swift" => source("Swift", Family::Other),
            "dart" => source("Dart", Family::Other),
            "ex" | "exs" => source("Elixir", Family::Other),
            "erl" => source("Erlang", Family::Other),
            "clj" | "cljs" => source("Clojure", Family::Other),
            "hs" => source("Haskell", Family::Other),
            "ml" | "mli" => source("OCaml", Family::Other),
            "jl" => source("Julia", Family::Other),
            "lua" => source("Lua", Family::Other),
            "pl" | "pm" => source("Perl", Family::Other),
            "r" => source("R", Family::Other),
            "zig" => source("Zig", Family::Other),
            "sh" | "bash" | "zsh" | "ps1" | "bat" => other("Shell", Kind::Support),
            "sql" => other("SQL", Kind::Support),
            "proto" => other("Protocol Buffers", Kind::Support),
            "tf" => other("Terraform", Kind::Support),
            "css" | "scss" | "sass" | "less" => other("CSS", Kind::Support),
            "html" | "htm" => other("HTML", Kind::Support),
            "md" | "mdx" | "markdown" => other("Markdown", Kind::Documentation),
            "rst" => other("reStructuredText", Kind::Documentation),
            "txt" | "adoc" => other("Text", Kind::Documentation),
            "json" | "jsonc" | "jsonl" => other("JSON", Kind::Data),
            "yaml" | "yml" => other("YAML", Kind::Data),
            "toml" => other("TOML", Kind::Data),
            "xml" | "svg" => other("XML", Kind::Data),
            _ => other("Other", Kind::Data),
        }
    }
}

const TEST_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "__mocks__", "__snapshots__", "testdata", "fixtures", "e2e"];
const TEST_ENDINGS: &[&str] = &["_test", "_tests", ".test", ".spec", "_spec", "Test", "Tests"];
const EXAMPLE_FOLDERS: &[&str] =
    &["example", "examples", "samples", "demo", "demos", "benches", "benchmarks", "doc", "docs"];
const COPIED_FOLDERS: &[&str] =
    &["vendor", "_vendor", "vendored", "third_party", "dist", "generated"];
const MACHINE_ENDINGS: &[&str] =
    &[".lock", "-lock.json", "-lock.yaml", ".sum", ".map", ".min.js", ".min.css", ".po", ".pot"];

impl Kind {
    pub fn of(path: &str, language: Language, text: &str) -> Self {
        let within = |names: &[&str]| parent(path).split('/').any(|folder| names.contains(&folder));
        let stem = split_extension(file_name(path)).0;
        let is_code = language.kind == Self::Source;
        let has_test_name = stem.starts_with("test_")
            || ["test", "tests", "conftest"].contains(&stem)
            || TEST_ENDINGS.iter().any(|ending| stem.ends_with(ending));
        if within(TEST_FOLDERS) || is_code && has_test_name {
            Self::Test
        } else if within(COPIED_FOLDERS)
            || MACHINE_ENDINGS.iter().any(|ending| path.ends_with(ending))
            || is_code && looks_generated(text)
        {
            Self::Generated
        } else if within(EXAMPLE_FOLDERS) && matches!(language.kind, Self::Source | Self::Support) {
            Self::Example
        } else {
            language.kind
        }
    }
}

fn looks_generated(text: &str) -> bool {
    let is_marked = text
        .lines()
        .take(5)
        .any(|line| line.contains("@generated") || line.contains("DO NOT EDIT"));
    let is_minified = text.len() > 4000 && text.len() / text.lines().count() > 400;
    is_marked || is_minified
}
