//! Holds the order of both crates' modules, as `docs/architecture.md` gives it.
//!
//! A crate's `lib.rs` declares its modules in groups, from the top layer down, with an empty line
//! between groups. A module may name only those of a later group.

use std::fs;
use std::path::{Path, PathBuf};

/// The line in `lib.rs` after which the groups begin.
const MARK: &str = "// The layers, from top to bottom.";

fn source_folder(package: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(package).join("src")
}

/// The name in a line such as `pub mod name;`.
fn declared_module(line: &str) -> Option<&str> {
    line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')
}

fn layers(lib: &str) -> Vec<Vec<&str>> {
    let (before, groups) = lib.split_once(MARK).expect("lib.rs says where its layers begin");
    assert_eq!(before.lines().find_map(declared_module), None, "a module outside the layers");
    let groups = groups.split("\n\n").map(|group| group.lines().filter_map(declared_module));
    groups.map(Vec::from_iter).filter(|group| !group.is_empty()).collect()
}

/// The Rust files at or below `path`.
fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path.into()],
        Err(_) => Vec::new(),
    }
}

fn files_of_module(source: &Path, module: &str) -> Vec<PathBuf> {
    let mut all = files(&source.join(module));
    all.extend(Some(source.join(format!("{module}.rs"))).filter(|file| file.exists()));
    assert!(!all.is_empty(), "the module `{module}` has no file");
    all
}

/// A file's text without its comments.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn first_name(path: &str) -> &str {
    path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("")
}

/// The first name of each path in a group such as `{a::{b, c}, d}`, given the text after its brace.
fn names_in_group(group: &str) -> Vec<&str> {
    let mut names = vec![first_name(group)];
    let mut depth = 0;
    for (at, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => names.push(first_name(&group[at + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// What `code` names in the crate's root. `depth` is how many `super`s lead there from its file.
fn names_from_the_root(code: &str, depth: usize) -> Vec<&str> {
    // Within `mod tests`, it takes one more.
    let (outside_tests, tests) = code.split_once("mod tests {").unwrap_or((code, ""));
    let ways = [
        (code, "crate::".to_owned()),
        (outside_tests, "super::".repeat(depth)),
        (tests, "super::".repeat(depth + 1)),
    ];
    let mut names = Vec::new();
    for (text, way) in ways {
        for (at, _) in text.match_indices(&way) {
            // `$crate::` in a macro is resolved in the user's crate, through public names.
            // In backticks, it is advice on the user's own code.
            let is_advice = text[..at].rsplit('\n').next().unwrap().matches('`').count() % 2 == 1;
            if text[..at].ends_with('$') || is_advice {
                continue;
            }
            let path = &text[at + way.len()..];
            names.extend(path.strip_prefix('{').map_or(vec![first_name(path)], names_in_group));
        }
    }
    names
}

/// Each place where a module names one that is not below it.
fn violations(source: &Path) -> Vec<String> {
    let lib = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers = layers(&lib);
    let mut found = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let below = layers[index + 1..].concat();
        for module in layer {
            for file in files_of_module(source, module) {
                let place = file.strip_prefix(source).unwrap();
                let depth = place.components().count() - usize::from(place.ends_with("mod.rs"));
                for name in names_from_the_root(&code_of(&file), depth) {
                    if name != *module && !below.contains(&name) {
                        found.push(format!("{} names `{name}`", place.display()));
                    }
                }
            }
        }
    }
    found.sort();
    found
}

/// The files of the runtime whose code holds `text`.
fn runtime_files_with(text: &str) -> Vec<String> {
    let source = source_folder("runtime");
    let mut holding = files(&source);
    holding.retain(|file| code_of(file).contains(text));
    let name =
        |file: &PathBuf| file.strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
    holding.iter().map(name).collect()
}

#[track_caller]
fn assert_only_in(text: &str, places: &[&str]) {
    let holding = runtime_files_with(text);
    assert!(!holding.is_empty(), "`{text}` is nowhere, so this check is out of date");
    let is_in_place = |file: &String| places.iter().any(|place| file.starts_with(place));
    assert!(holding.iter().all(is_in_place), "`{text}` is in {holding:?}");
}

#[test]
fn a_module_names_only_the_layers_below_it() {
    for package in ["runtime", "codegen"] {
        assert_eq!(violations(&source_folder(package)), [""; 0], "in {package}");
    }
}

#[test]
fn each_way_of_naming_a_higher_layer_is_found() {
    let source = tempfile::tempdir().unwrap();
    fs::create_dir(source.path().join("low")).unwrap();
    let lib = format!("{MARK}\n\npub mod high;\nmod beside;\n\nmod low;\n");
    for (file, code) in [
        ("lib.rs", &*lib),
        ("high.rs", "use crate::low::A; use super::beside::B;"),
        ("beside.rs", "// crate::high\nmod tests { use super::*; }"),
        ("low/mod.rs", "use crate::{low::{a, b}, high::C}; fn f(_: crate::Exported) {}"),
        ("low/inner.rs", "use super::A; use super::super::high;"),
    ] {
        fs::write(source.path().join(file), code).unwrap();
    }
    let found: Vec<_> =
        violations(source.path()).iter().map(|line| line.replace('\\', "/")).collect();
    let expected = [
        "high.rs names `beside`",
        "low/inner.rs names `high`",
        "low/mod.rs names `Exported`",
        "low/mod.rs names `high`",
    ];
    assert_eq!(found, expected);
}

#[test]
fn only_the_transport_knows_http_and_only_the_protocol_knows_wire_shapes() {
    assert_only_in("hyper::", &["transport/http/"]);
    assert_only_in("reqwest::", &["sources/http/", "oauth/", "outbound.rs"]);
    for shape in
        ["\"jsonrpc\"", "\"tools/call\"", "elicitation/", "\"action\"", "\"_meta\"", "Revision"]
    {
        assert_only_in(shape, &["protocol/"]);
    }
}

#[test]
fn only_the_gate_permits_a_write() {
    assert_only_in("Confirmed::granted_to(", &["gate/confirmation.rs"]);
    assert_only_in("source.run(", &["gate/run.rs"]);
    assert_only_in("source.preview(", &["gate/run.rs"]);
}

#[test]
fn no_crate_allows_dead_code_as_a_whole() {
    for package in ["runtime", "codegen", "common"] {
        let lib = code_of(&source_folder(package).join("lib.rs"));
        assert!(!lib.contains("dead_code") && !lib.contains("unused"), "in {package}");
    }
}
