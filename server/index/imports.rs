//! Reads the imports of a file, as paths.

use crate::files::language::Family;
use crate::files::{file_name, parent, split_extension};

#[derive(Debug, PartialEq, Eq)]
pub enum Import {
    /// A path from the root, which may end in names of items.
    Exact(String),
    /// The same, from a source folder that is not known.
    Unanchored(String),
    /// The same, from the folder of the Rust crate.
    InCrate(String),
    GoPackage(String),
    /// Not an import: the name that a `go.mod` gives to its folder.
    GoModule(String),
}

/// The path by which a file is imported: `a/b.py` and `a/b/__init__.py` are both `a/b`.
pub fn module_of(path: &str) -> &str {
    let stem = split_extension(path).0;
    let stands_for_folder =
        ["__init__", "index", "mod"].contains(&file_name(stem)) && stem.contains('/');
    if stands_for_folder { parent(path) } else { stem }
}

pub fn join(folder: &str, relative: &str) -> String {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    names.join("/")
}

pub fn find(path: &str, family: Family, text: &str) -> Vec<Import> {
    let lines = text.lines().map(str::trim);
    match family {
        Family::Rust => lines.flat_map(|line| rust(path, line)).collect(),
        Family::Python => lines.flat_map(|line| python(path, line)).collect(),
        Family::JavaScript => lines.filter_map(|line| javascript(path, line)).collect(),
        Family::Go => go(lines),
        Family::Java => lines
            .filter_map(|line| line.strip_prefix("import "))
            .map(|name| {
                Import::Unanchored(
                    name.trim_start_matches("static ").trim_end_matches(';').replace('.', "/"),
                )
            })
            .collect(),
        Family::C => lines
            .filter_map(|line| quoted(line.strip_prefix("#include")?))
            .map(|header| Import::Unanchored(join("", module_of(header))))
            .collect(),
        Family::Other if file_name(path) == "go.mod" => lines
            .filter_map(|line| line.strip_prefix("module "))
            .map(|name| Import::GoModule(name.trim().into()))
            .collect(),
        Family::Other => Vec::new(),
    }
}

fn quoted(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}

/// The first word of each item in `a as b, c`.
fn listed(names: &str) -> impl Iterator<Item = &str> {
    names.split(',').filter_map(|item| item.split_whitespace().next()).take(32)
}

fn rust(path: &str, line: &str) -> Vec<Import> {
    let line = line
        .strip_prefix("pub")
        .and_then(|rest| rest.split_once(' '))
        .map_or(line, |(_, rest)| rest);
    let own = || {
        if ["lib.rs", "main.rs"].contains(&file_name(path)) {
            parent(path)
        } else {
            module_of(path)
        }
    };
    if let Some(name) = line.strip_prefix("mod ").and_then(|rest| rest.strip_suffix(';')) {
        return vec![Import::Exact(join(own(), name))];
    }
    let Some(used) = line.strip_prefix("use ") else { return Vec::new() };
    let (stem, group) = used.split_once('{').unwrap_or(("", used));
    let names = listed(group)
        .map(|name| format!("{stem}{}", name.trim_matches(['{', '}', ';'])).replace("::", "/"));
    let import = |name: String| match name.split_once('/')? {
        ("crate", rest) => Some(Import::InCrate(rest.into())),
        ("self" | "super", _) => {
            Some(Import::Exact(join(own(), &name.replace("super/", "../").replace("self/", ""))))
        }
        _ => None,
    };
    names.filter_map(import).collect()
}

fn python(path: &str, line: &str) -> Vec<Import> {
    if let Some(modules) = line.strip_prefix("import ") {
        return listed(modules)
            .map(|module| Import::Unanchored(module.replace('.', "/")))
            .collect();
    }
    let Some((module, names)) =
        line.strip_prefix("from ").and_then(|rest| rest.split_once(" import "))
    else {
        return Vec::new();
    };
    let bare = module.trim_start_matches('.');
    let import = |name: &str| {
        let target = join(&bare.replace('.', "/"), name.trim_matches(['(', ')']));
        match module.len() - bare.len() {
            0 => Import::Unanchored(target),
            dots => Import::Exact(join(path, &format!("{}{target}", "../".repeat(dots)))),
        }
    };
    listed(names).map(import).collect()
}

fn javascript(path: &str, line: &str) -> Option<Import> {
    let is_statement =
        ["import ", "export ", "} from "].iter().any(|start| line.starts_with(start));
    let target = match is_statement {
        true => quoted(
            line.rsplit_once(" from ").map(|(_, rest)| rest).or(line.strip_prefix("import "))?,
        )?,
        false => quoted(line.split_once("require(").or_else(|| line.split_once("import("))?.1)?,
    };
    let is_file = crate::files::language::Language::of(target).family == Family::JavaScript;
    let target =
        if is_file { split_extension(target).0 } else { target }.trim_end_matches("/index");
    if target.starts_with('.') {
        return Some(Import::Exact(join(parent(path), target)));
    }
    // The usual aliases of the source folder.
    target
        .strip_prefix("@/")
        .or(target.strip_prefix("~/"))
        .map(|rest| Import::Unanchored(rest.into()))
}

fn go<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Import> {
    let mut in_group = false;
    let mut imports = Vec::new();
    for line in lines.take_while(|line| !line.starts_with("func ")) {
        in_group = line.starts_with("import (") || in_group && !line.starts_with(')');
        if in_group || line.starts_with("import ") {
            imports.extend(quoted(line).map(|package| Import::GoPackage(package.into())));
        }
    }
    imports
}
