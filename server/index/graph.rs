//! Which file imports which.

use super::Document;
use super::imports::{Import, join, module_of};
use crate::files::language::{Family, Kind};
use crate::files::{below, file_name, parent};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Files are known by their position among the documents. A module is the files that one import
/// reaches: usually one, but a whole folder in Go.
#[derive(Default)]
pub struct Graph {
    modules: Vec<Vec<usize>>,
    imports: Vec<Vec<usize>>,
    /// For each file, how many others import it, tests aside.
    pub importers: Vec<usize>,
}

impl Graph {
    pub fn new(documents: &[Arc<Document>]) -> Self {
        let (resolver, modules) = Resolver::new(documents);
        let mut counts = vec![0; modules.len()];
        let mut imports = Vec::with_capacity(documents.len());
        for (file, document) in documents.iter().enumerate() {
            let mut reached: Vec<_> = document
                .imports
                .iter()
                .filter_map(|import| resolver.resolve(document, import))
                .collect();
            reached.sort_unstable();
            reached.dedup();
            reached.retain(|&module| modules[module].binary_search(&file).is_err());
            if document.kind != Kind::Test {
                reached.iter().for_each(|&module| counts[module] += 1);
            }
            imports.push(reached);
        }
        let mut importers = vec![0; documents.len()];
        for (files, count) in modules.iter().zip(counts) {
            files.iter().for_each(|&file| importers[file] = count);
        }
        Self { modules, imports, importers }
    }

    pub fn imported_by(&self, file: usize) -> impl Iterator<Item = usize> {
        self.imports[file].iter().flat_map(|&module| self.modules[module].iter().copied())
    }
}

#[derive(Default)]
struct Resolver<'a> {
    by_path: FxHashMap<(Family, &'a str), usize>,
    /// Modules by each ending of their path; `None` where two share it.
    by_ending: FxHashMap<(Family, &'a str), Option<usize>>,
    crates: FxHashSet<&'a str>,
    /// The name of the Go module in each folder that has one, and the reverse.
    go_names: FxHashMap<&'a str, &'a str>,
    go_folders: FxHashMap<&'a str, &'a str>,
}

/// `a/b/c`, `a/b` and `a`.
fn beginnings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.rsplit_once('/').map(|(folder, _)| folder))
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    beginnings(path).skip(1).chain([""])
}

impl<'a> Resolver<'a> {
    fn new(documents: &'a [Arc<Document>]) -> (Self, Vec<Vec<usize>>) {
        let (mut resolver, mut modules) = (Self::default(), Vec::<Vec<usize>>::new());
        for (file, document) in documents.iter().enumerate() {
            let (path, family) = (&*document.path, document.language.family);
            if let [Import::GoModule(name)] = &document.imports[..] {
                resolver.go_names.insert(parent(path), name);
                resolver.go_folders.insert(name, parent(path));
            }
            if ["lib.rs", "main.rs"].contains(&file_name(path)) {
                resolver.crates.insert(parent(path));
            }
            if family == Family::Other || document.kind == Kind::Test {
                continue;
            }
            let name = if family == Family::Go { parent(path) } else { module_of(path) };
            let module = *resolver.by_path.entry((family, name)).or_insert(modules.len());
            if module == modules.len() {
                modules.push(Vec::new());
                for (slash, _) in name.match_indices('/') {
                    let ending = resolver.by_ending.entry((family, &name[slash + 1..]));
                    ending.and_modify(|shared| *shared = None).or_insert(Some(module));
                }
            }
            modules[module].push(file);
        }
        (resolver, modules)
    }

    fn resolve(&self, from: &Document, import: &Import) -> Option<usize> {
        let family = from.language.family;
        let at = |path: &str| self.by_path.get(&(family, path)).copied();
        // An import may name an item, and a variant of that, within its module.
        let item_names = match family {
            Family::Rust => 2,
            Family::Python | Family::Java => 1,
            _ => 0,
        };
        let around = |path: &str| beginnings(path).take(1 + item_names).find_map(at);
        match import {
            Import::Exact(path) => around(path),
            Import::InCrate(path) => around(&join(
                folders_above(&from.path).find(|folder| self.crates.contains(folder))?,
                path,
            )),
            Import::Unanchored(path) => beginnings(path).take(1 + item_names).find_map(|path| {
                // A Python package is no source folder: `import json` within it is not its own `json.py`.
                let is_package = |folder: &str| family == Family::Python && at(folder).is_some();
                let mut source_folders =
                    folders_above(&from.path).filter(|folder| !is_package(folder));
                let unique = || self.by_ending.get(&(family, path)).copied().flatten();
                let is_specific = family != Family::Python || path.contains('/');
                source_folders
                    .find_map(|folder| at(&join(folder, path)))
                    .or_else(|| unique().filter(|_| is_specific))
            }),
            Import::GoPackage(package) => {
                let own = folders_above(&from.path)
                    .find_map(|folder| Some((*self.go_names.get(folder)?, folder)));
                let others = beginnings(package)
                    .filter_map(|name| Some((name, *self.go_folders.get(name)?)));
                own.into_iter()
                    .chain(others)
                    .find_map(|(name, folder)| at(&join(folder, below(name, package)?)))
            }
            Import::GoModule(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::terms::Splitter;

    /// What the first file imports, among the others.
    fn imported(path: &str, text: &str, others: &[&str]) -> Vec<String> {
        let files = [(path, text)]
            .into_iter()
            .chain(others.iter().map(|&other| (other, "module example.org/app")));
        let documents: Vec<_> = files
            .map(|(path, text)| Arc::new(Document::new(path, text, &mut Splitter::default())))
            .collect();
        Graph::new(&documents).imported_by(0).map(|file| documents[file].path.clone()).collect()
    }

    #[test]
    fn rust_imports_resolve() {
        let text = "use crate::{db::Pool, log};\nuse super::auth::Kind::Basic;\npub(crate) mod page;\nuse std::io;";
        let reached = ["src/db/mod.rs", "src/log.rs", "src/web/auth.rs", "src/web/view/page.rs"];
        assert_eq!(
            imported(
                "src/web/view.rs",
                text,
                &[&reached[..], &["src/lib.rs", "src/io.rs"]].concat()
            ),
            reached
        );
    }

    #[test]
    fn python_imports_resolve() {
        let text = "import json\nfrom app.db import Pool\nfrom . import views as v\nfrom .util.text import (\n";
        let reached = ["src/app/db/__init__.py", "src/app/views.py", "src/app/util/text.py"];
        let others = [&reached[..], &["src/app/json.py", "src/app/__init__.py"]].concat();
        assert_eq!(imported("src/app/main.py", text, &others), reached);
    }

    #[test]
    fn javascript_and_typescript_imports_resolve() {
        let text = "import a from './a.js'\n} from \"../b\"\nconst c = require('./c.util')\n\
            import '@/ui/d'\nimport e from 'e'";
        let reached = ["src/x/a.ts", "src/b/index.tsx", "src/x/c.util.js", "src/ui/d.ts"];
        assert_eq!(
            imported("src/x/main.ts", text, &[&reached[..], &["src/e.ts"]].concat()),
            reached
        );
    }

    #[test]
    fn go_imports_reach_a_whole_package() {
        let text = "import (\n\t\"errors\"\n\tstore \"example.org/app/db\"\n)";
        let others = ["db/a.go", "db/b.go", "db/a_test.go", "errors/errors.go", "go.mod"];
        assert_eq!(imported("cmd/main.go", text, &others), others[..2]);
    }
}
