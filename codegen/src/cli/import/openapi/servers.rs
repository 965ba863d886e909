//! The addresses that a description gives for the API, and for single operations.

use super::commonest;
use super::operations::Operation;
use crate::cli::import::document::Document;
use crate::lint::sensitive::masked;
use crate::tree::Node;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ServerUrl {
    /// Scheme and host. Empty for a relative address.
    pub origin: String,
    /// Without a final slash.
    pub path: String,
}

impl ServerUrl {
    fn parse(url: &str) -> Self {
        let url = url.trim().split(['?', '#']).next().unwrap_or("");
        let url = if url.starts_with("//") { format!("https:{url}") } else { url.into() };
        let host = match url.find("://") {
            Some(scheme) => Some(scheme + 3),
            // A variable without a default, or a host without a scheme.
            None => {
                (url.starts_with('{') || url.split('/').next().is_some_and(is_host)).then_some(0)
            }
        };
        let end =
            host.map_or(0, |host| url[host..].find('/').map_or(url.len(), |slash| host + slash));
        let segments = url[end..].split('/').filter(|segment| !matches!(*segment, "" | "." | ".."));
        Self {
            origin: url[..end].into(),
            path: segments.flat_map(|segment| ["/", segment]).collect(),
        }
    }

    /// The entries of `holder`'s `servers`, with the defaults of their variables.
    fn listed(document: &Document, holder: &Node) -> Vec<Self> {
        let of_server = |server: Node| {
            let mut url = server.str_at("url")?.to_owned();
            for (name, variable) in server.entries_at("variables") {
                let default = variable.get("default").and_then(Node::as_text);
                if let Some(value) = default.filter(|value| !value.contains('{')) {
                    url = url.replace(&format!("{{{name}}}"), &value);
                }
            }
            Some(Self::parse(&url))
        };
        let servers = document.get(holder, "servers").unwrap_or_default();
        servers
            .items()
            .iter()
            .filter_map(|server| of_server(document.resolve(server).ok()?))
            .collect()
    }

    /// The operation's own servers, or else its path's.
    pub fn of_operation(operation: &Operation) -> Vec<Self> {
        let lists =
            [&operation.node, &operation.item].map(|at| Self::listed(operation.document, at));
        lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default()
    }

    /// The document's first server, or else the one that most operations have.
    pub fn of_api(document: &Document, operations: &[Operation]) -> Self {
        let root = &document.root;
        let first = Self::listed(document, root).into_iter().next();
        let own = operations.iter().filter_map(|each| Self::of_operation(each).into_iter().next());
        first.or_else(|| commonest(own)).unwrap_or_else(|| {
            let offers =
                |name| root.items_at("schemes").iter().any(|each| each.as_str() == Some(name));
            let scheme = if offers("http") && !offers("https") { "http" } else { "https" };
            let origin = root.str_at("host").map(|host| format!("{scheme}://{host}"));
            let path = root.str_at("basePath").unwrap_or("").trim_start_matches('/');
            Self::parse(&format!("{}/{path}", origin.unwrap_or_default()))
        })
    }

    /// The whole address, where it is fit to be a setting's default.
    pub fn absolute(&self) -> Option<String> {
        let host = self.origin.strip_prefix("https://").or(self.origin.strip_prefix("http://"))?;
        let whole = format!("{}{}", self.origin, self.path);
        (!host.is_empty() && !whole.contains(['{', '@']) && masked(&whole) == whole)
            .then_some(whole)
    }

    pub fn literal_path(&self) -> Option<&str> {
        Some(&*self.path).filter(|path| !path.contains('{'))
    }
}

fn is_host(segment: &str) -> bool {
    segment.contains(':')
        || segment.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
}
