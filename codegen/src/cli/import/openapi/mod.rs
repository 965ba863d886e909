//! From OpenAPI 3.0, 3.1 and Swagger 2.0 to tools that are bound to the API.

mod answer;
mod api;
mod arguments;
mod body;
mod parameters;

pub use api::{Credentials, ImportedApi};

use super::shared::{Translator, follow, schemas_mut};
use super::wording::{self, first_paragraph, identifier, text_at};
use super::{Draft, DraftTool, Remark, Selection, map_of};
use crate::model::Spec;
use crate::released::words::split;
use crate::shapes::names::Namer;
use crate::tree::Node;
use arguments::Arguments;

const METHODS: [&str; 8] = ["get", "head", "post", "put", "patch", "delete", "options", "trace"];
const LONGEST_CHAIN: usize = 32;
/// How many copies of types the published schemas may hold, for each imported tool or type.
const MOST_COPIES_A_DEFINITION: usize = 50;

/// Why an operation cannot be imported.
type Reason = String;

struct Operation<'a> {
    document: &'a Node,
    path: &'a str,
    method: String,
    /// What the operations of one path share.
    item: &'a Node,
    node: &'a Node,
    name: String,
}

pub fn read(root: &Node, only: &Selection, spec: &Spec, draft: &mut Draft) -> Result<(), String> {
    let version = root.get("openapi").or(root.get("swagger")).and_then(Node::as_text);
    let version = version.unwrap_or_default();
    if !matches!(version.split('.').next(), Some("2" | "3")) {
        return Err(format!("version `{version}` is neither OpenAPI 3 nor Swagger 2.0"));
    }
    let operations = operations(root, &mut draft.skipped);
    let labels: Vec<_> = operations.iter().map(Operation::labels).collect();
    only.check(labels.iter().flatten())?;
    let info = root.get("info").cloned().unwrap_or_default();
    for key in ["title", "description"] {
        draft.about.extend(text_at(&info, key).map(|text| (key, first_paragraph(&text).into())));
    }
    let mut translator = Translator::new(root, "Document", true);
    for (operation, labels) in operations.iter().zip(&labels) {
        if only.takes(labels) && !draft.is_present(&operation.name, spec) {
            match operation.tool(&mut translator) {
                Ok(tool) => draft.tools.push(tool),
                Err(reason) => draft.skipped.push(Remark::new(&operation.name, reason)),
            }
        }
    }
    let users = draft.tools.iter_mut().flat_map(|tool| schemas_mut(&mut tool.definition));
    draft.types.adopt(translator.finish(&mut draft.notes), users);
    check_entanglement(draft)?;
    if spec.server.api.is_some() && !draft.tools.is_empty() {
        draft.notes.push(Remark::new("api", "the new tools call the address that the spec has"));
    }
    draft.api = Some(ImportedApi::of(root));
    Ok(())
}

/// A published schema stands alone, so it holds a copy of every type that it leads to. Where most
/// types lead to most others, the list of tools grows with the square of the description.
fn check_entanglement(draft: &Draft) -> Result<(), String> {
    let limit = MOST_COPIES_A_DEFINITION * (draft.tools.len() + draft.types.new.len());
    let mut copies = 0;
    for tool in &draft.tools {
        let reached = draft.types.reached_by(&tool.definition).len();
        copies += reached;
        if copies > limit {
            return Err(format!(
                "its schemas link to each other so much that {} tools would publish more than {limit} \
                 copies of them (`{}` leads to {reached}); choose fewer tools with `--only`",
                draft.tools.len(),
                tool.name
            ));
        }
    }
    Ok(())
}

/// Names do not depend on `--only`, so that a later import recognises its tools.
fn operations<'a>(document: &'a Node, skipped: &mut Vec<Remark>) -> Vec<Operation<'a>> {
    let (mut all, mut namer) = (Vec::new(), Namer::default());
    for (path, item) in document.entries_at("paths").iter().filter(|(p, _)| !p.starts_with("x-")) {
        let item = match resolve(document, item) {
            Ok(item) => item,
            Err(reason) => {
                skipped.push(Remark::new(path, reason));
                continue;
            }
        };
        for (method, node) in item.entries().iter().filter(|(key, _)| METHODS.contains(&&**key)) {
            let id = node.get("operationId").and_then(Node::as_text).filter(|id| !id.is_empty());
            let id = id
                .map_or_else(|| split(&format!("{method} {path}")).join("_"), |id| id.to_string());
            let (name, method) = (namer.claim(identifier(&id, "_-./")), method.to_uppercase());
            all.push(Operation { document, path, method, item, node, name });
        }
    }
    all
}

/// Follows the `$ref` of a path, parameter, body or answer.
fn resolve<'a>(document: &'a Node, mut node: &'a Node) -> Result<&'a Node, Reason> {
    for _ in 0..LONGEST_CHAIN {
        let Some(reference) = node.str_at("$ref") else { return Ok(node) };
        node = follow(document, reference).ok_or_else(|| match reference.starts_with('#') {
            true => format!("the document has nothing at `{reference}`"),
            false => format!("`{reference}` is in another file; bundle the document into one"),
        })?;
    }
    Err("one of its references leads back to itself".into())
}

fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or("").trim().to_ascii_lowercase()
}

fn is_json(media_type: &str) -> bool {
    let essence = essence(media_type);
    essence.ends_with("/json") || essence.ends_with("+json") || essence == "*/*"
}

impl<'a> Operation<'a> {
    fn tags(&self) -> impl Iterator<Item = String> {
        self.node.items_at("tags").iter().filter_map(Node::as_text).map(|tag| tag.to_string())
    }

    /// What `--only` can choose it by.
    fn labels(&self) -> Vec<String> {
        let id = self.node.str_at("operationId").map(str::to_owned);
        self.tags().chain(id).chain([self.name.clone()]).collect()
    }

    /// The operation's own value of `key`, or else the document's.
    fn inherited(&self, key: &str) -> &'a [Node] {
        self.node.get(key).or(self.document.get(key)).map_or(&[], Node::items)
    }

    fn only_reads(&self) -> bool {
        matches!(&*self.method, "GET" | "HEAD")
    }

    fn tool(&self, translator: &mut Translator) -> Result<DraftTool, Reason> {
        if self.method == "TRACE" {
            return Err("TRACE would echo the credentials".into());
        }
        let address = |node: &'a Node| node.items_at("servers").first()?.str_at("url");
        if address(self.node)
            .or(address(self.item))
            .is_some_and(|own| address(self.document).is_some_and(|shared| shared != own))
        {
            return Err("it has a server of its own, and a spec has one `api`".into());
        }
        let (credentials, permissions) = api::security(self, &mut translator.notes);
        let mut arguments = Arguments::new(self, translator);
        let parameters = parameters::declared(self)?;
        parameters::add(&parameters, &credentials, &mut arguments)?;
        body::add(&parameters, &mut arguments)?;
        let (input, http) = arguments.finish();
        let output = answer::output(self, translator)?;
        let use_cases = self.use_cases();
        let ids = |all: &[(String, String)]| {
            (!all.is_empty()).then(|| Node::list(all.iter().map(|(id, _)| id.as_str().into())))
        };
        let effect = match &*self.method {
            "GET" | "HEAD" => "read",
            "DELETE" => "destructive",
            _ => "write",
        };
        let (summary, details) = (text_at(self.node, "summary"), text_at(self.node, "description"));
        let description = wording::description(summary.as_deref(), details.as_deref());
        if self.node.bool_at("deprecated") == Some(true) {
            translator.notes.push(Remark::new(&self.name, "the API has deprecated it"));
        }
        // A name made of method and path is no title.
        let id = self.node.str_at("operationId").unwrap_or("");
        let definition = map_of([
            ("name", Some(self.name.as_str().into())),
            ("title", wording::title(summary.as_deref(), id).map(Node::from)),
            ("description", description.map(Node::from)),
            ("use_cases", ids(&use_cases)),
            ("permissions", ids(&permissions)),
            ("effect", Some(effect.into())),
            ("idempotent", matches!(&*self.method, "PUT" | "DELETE").then(|| true.into())),
            ("input", input),
            ("output", output),
            ("http", Some(http)),
        ]);
        Ok(DraftTool { name: self.name.clone(), definition, use_cases, permissions, credentials })
    }

    fn use_cases(&self) -> Vec<(String, String)> {
        let use_case = |tag: String| {
            let all = self.document.items_at("tags");
            let declared = all.iter().find(|each| each.str_at("name") == Some(&tag));
            let sentence = declared.and_then(|tag| text_at(tag, "description"));
            let words = tag.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            let id = words.collect::<Vec<_>>().join("-").to_lowercase();
            let fallback = || format!("What the API files under `{id}`.");
            (id.clone(), sentence.map_or_else(fallback, |text| first_paragraph(&text)))
        };
        self.tags().map(use_case).filter(|(id, _)| !id.is_empty()).collect()
    }
}
