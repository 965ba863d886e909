//! Finds a description's operations, and names them.

use super::names;
use crate::cli::import::document::{Document, reference_in};
use crate::cli::import::wording::identifier;
use crate::cli::import::{Draft, Reason, Remark};
use crate::released::words::split;
use crate::shapes::names::Namer;
use crate::tree::Node;

/// The methods that a path had before OpenAPI 3.2.
const METHODS: [&str; 8] = ["get", "head", "post", "put", "patch", "delete", "options", "trace"];
/// The keys of a path that are no operations.
const SHARED: [&str; 5] = ["$ref", "summary", "description", "servers", "parameters"];

pub struct Operation<'a> {
    pub document: &'a Document,
    pub path: String,
    pub method: String,
    /// What the operations of one path share.
    pub item: Node,
    pub node: Node,
    pub name: String,
    /// What the first release called it.
    pub former_name: Option<String>,
}

/// Names do not depend on `--only`, so that a later import recognises its tools.
pub fn all<'a>(
    document: &'a Document,
    server: &str,
    draft: &mut Draft,
) -> Result<Vec<Operation<'a>>, Reason> {
    let (mut all, mut former_names) = (Vec::new(), Namer::default());
    let paths = document.get(&document.root, "paths")?;
    // Azure keeps the paths that hold a query apart.
    let paths = paths.entries().iter().chain(document.root.entries_at("x-ms-paths"));
    for (path, given) in paths.filter(|(path, _)| !path.starts_with("x-")) {
        let mut item = match document.resolve(given) {
            Ok(item) => item,
            Err(reason) => {
                draft.skipped.push(Remark::new(path, reason));
                continue;
            }
        };
        if reference_in(given).is_some() {
            given.entries().iter().for_each(|(key, value)| item.set(key, value.clone()));
        }
        let was_read = given.str_at("$ref").is_none_or(|reference| reference.starts_with('#'));
        let own = item.entries().iter().filter(|(key, _)| {
            !key.starts_with("x-") && !SHARED.contains(&&**key) && &**key != "additionalOperations"
        });
        for (method, given) in own.chain(item.entries_at("additionalOperations")) {
            let former_name = (was_read && METHODS.contains(&&**method))
                .then(|| former_names.claim(identifier(&id(given, method, path), "_-./")));
            let (path, method, item) = (path.to_string(), method.to_uppercase(), item.clone());
            match document.resolve(given) {
                Ok(node) if node.is_map() => {
                    let name = id(&node, &method, &path);
                    all.push(Operation { document, path, method, item, node, name, former_name });
                }
                other => {
                    let reason = other.err().unwrap_or_else(|| "it is no operation".into());
                    draft.skipped.push(Remark::new(&format!("{method} {path}"), reason));
                }
            }
        }
    }
    let ids: Vec<_> = all
        .iter()
        .map(|each| (each.name.clone(), format!("{} {}", each.path, each.method.to_lowercase())))
        .collect();
    for (operation, name) in all.iter_mut().zip(names::of_tools(&ids, server)) {
        operation.name = name;
    }
    Ok(all)
}

fn id(operation: &Node, method: &str, path: &str) -> String {
    let given = operation.get("operationId").and_then(Node::as_text).filter(|id| !id.is_empty());
    given.map_or_else(|| split(&format!("{method} {path}")).join("_"), |id| id.to_string())
}

impl Operation<'_> {
    pub fn id(&self) -> Option<&str> {
        self.node.str_at("operationId").filter(|id| !id.is_empty())
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.document.text_at(&self.node, key)
    }

    pub fn tags(&self) -> Vec<String> {
        let tags = self.document.get(&self.node, "tags").unwrap_or_default();
        tags.items().iter().filter_map(Node::as_text).map(|tag| tag.to_string()).collect()
    }

    /// What `--only` can choose it by.
    pub fn labels(&self) -> Vec<String> {
        let names = [self.id(), Some(&self.name), self.former_name.as_deref()];
        self.tags().into_iter().chain(names.into_iter().flatten().map(str::to_owned)).collect()
    }

    /// The operation's own value of `key`, or else the document's.
    pub fn inherited(&self, key: &str) -> Result<Node, Reason> {
        self.document.get(if self.node.has(key) { &self.node } else { &self.document.root }, key)
    }

    pub fn takes_no_body(&self) -> bool {
        matches!(&*self.method, "GET" | "HEAD")
    }
}
