//! An `impl Handlers` in the author's source, and what the names around it mean.

use crate::source::encoding::without_marks;
use syn::ext::IdentExt;
use syn::{ImplItem, Item, ItemImpl, UseTree};

pub const RUNTIME: &str = "toolcharter_runtime";

pub struct Site {
    /// The path of the generated module, as the `impl` can name it.
    pub module: Vec<String>,
    pub imports: Vec<Import>,
    /// Whether `Result` means something else here.
    pub hides_result: bool,
    /// Each method's name and line.
    pub methods: Vec<(String, usize)>,
    /// The offsets of the keyword `impl`, and of the braces.
    keyword: usize,
    opening: usize,
    closing: usize,
}

/// One name that a `use` brings in, or `*`.
pub struct Import {
    pub path: Vec<String>,
    pub name: String,
}

impl Site {
    /// The implementations in a file, but for those that only tests compile.
    pub fn all_in(text: &str) -> syn::Result<Vec<Self>> {
        let code = without_marks(text);
        let file = syn::parse_file(code)?;
        let skipped = text.len() - code.len() + file.shebang.as_ref().map_or(0, String::len);
        let mut sites = Vec::new();
        collect(&file.items, skipped, &mut sites);
        Ok(sites)
    }

    fn of(block: &ItemImpl, neighbours: &[Item], skipped: usize) -> Option<Self> {
        let mut imports = Vec::new();
        for item in neighbours {
            if let Item::Use(item) = item {
                flatten(&item.tree, Vec::new(), &mut imports);
            }
        }
        let written = &block.trait_.as_ref()?.0.segments;
        let mut path: Vec<_> = written.iter().map(|segment| segment.ident.to_string()).collect();
        if let [alone] = &path[..]
            && let Some(import) = imports.iter().find(|import| import.name == *alone)
        {
            path.clone_from(&import.path);
        }
        path.pop().filter(|name| name == "Handlers")?;
        let is_result = |item: &Item| matches!(item, Item::Type(alias) if alias.ident == "Result");
        let methods = block.items.iter().filter_map(|item| match item {
            ImplItem::Fn(method) => Some(&method.sig.ident),
            _ => None,
        });
        let braces = block.brace_token.span;
        Some(Self {
            module: path,
            hides_result: neighbours.iter().any(is_result)
                || imports.iter().any(|import| import.name == "Result"),
            imports,
            methods: methods
                .map(|name| (name.unraw().to_string(), name.span().start().line))
                .collect(),
            keyword: skipped + block.impl_token.span.byte_range().start,
            opening: skipped + braces.open().byte_range().start,
            closing: skipped + braces.close().byte_range().start,
        })
    }

    /// Where to insert what, so that `methods` end the block, laid out like the rest of the file.
    pub fn insertion(&self, text: &str, methods: Vec<String>) -> (usize, String) {
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let before = &text[line_start(self.keyword)..self.keyword];
        let outer = &before[..before.len() - before.trim_start().len()];
        let step = if text.contains("\n\t") { "\t" } else { "    " };
        let indented = |line: &str| format!("{outer}{step}{}\n", line.replace("    ", step));
        let methods: Vec<String> =
            methods.iter().map(|m| m.lines().map(indented).collect()).collect();
        let gap = if text[self.opening + 1..self.closing].trim().is_empty() { "" } else { "\n" };
        let lines = format!("{gap}{}", methods.join("\n"));
        let last_line = line_start(self.closing);
        let (at, lines) = match text[last_line..self.closing].trim().is_empty() {
            true => (last_line, lines),
            false => (self.closing, format!("\n{lines}{outer}")),
        };
        (at, if text.contains("\r\n") { lines.replace('\n', "\r\n") } else { lines })
    }
}

fn collect(items: &[Item], skipped: usize, sites: &mut Vec<Site>) {
    let is_for_tests = |attributes: &[syn::Attribute]| {
        let mut lists = attributes.iter().filter_map(|each| each.meta.require_list().ok());
        lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
    };
    for item in items {
        match item {
            Item::Impl(block) if !is_for_tests(&block.attrs) => {
                sites.extend(Site::of(block, items, skipped));
            }
            Item::Mod(module) if !is_for_tests(&module.attrs) => {
                module.content.iter().for_each(|(_, inner)| collect(inner, skipped, sites));
            }
            _ => {}
        }
    }
}

fn flatten(tree: &UseTree, mut path: Vec<String>, imports: &mut Vec<Import>) {
    let (last, alias) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return flatten(&step.tree, path, imports);
        }
        UseTree::Group(group) => {
            return group.items.iter().for_each(|tree| flatten(tree, path.clone(), imports));
        }
        UseTree::Name(leaf) => (leaf.ident.to_string(), None),
        UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
        UseTree::Glob(_) => ("*".into(), None),
    };
    path.extend((last != "self").then_some(last));
    let name = alias.or(path.last().cloned()).unwrap_or_default();
    imports.push(Import { path, name });
}
