//! From OpenAPI 3 and Swagger 2.0 to tools that are bound to the API.

mod answer;
mod api;
mod arguments;
mod body;
mod effect;
mod failure;
mod form;
mod media;
mod names;
mod oauth;
mod operations;
mod parameters;
mod path;
mod place;
mod security;
mod servers;
mod settings;
mod style;
mod tool;
mod upload;

pub use api::{ImportedApi, Needs};

use super::document::Document;
use super::shared::schemas_mut;
use super::translator::{Translator, UNRESOLVED};
use super::wording::first_paragraph;
use super::{Draft, DraftTool, Remark, Selection};
use crate::model::Spec;
use crate::schema_tree::walk;
use crate::tree::Node;
use failure::Failure;
use operations::Operation;
use security::Security;
use servers::ServerUrl;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

/// How many copies of types the published inputs may hold, for each imported tool or type.
const MOST_COPIES_A_DEFINITION: usize = 50;

pub fn read(
    document: &Document,
    only: &Selection,
    spec: &Spec,
    draft: &mut Draft,
) -> Result<(), String> {
    let root = &document.root;
    let version = root.get("openapi").or(root.get("swagger")).and_then(Node::as_text);
    let version = version.unwrap_or_default();
    if !matches!(version.split('.').next(), Some("2" | "3")) {
        return Err(format!("version `{version}` is neither OpenAPI 3 nor Swagger 2.0"));
    }
    let operations = operations::all(document, &spec.server.name, draft)?;
    let labels: Vec<_> = operations.iter().map(Operation::labels).collect();
    only.check(labels.iter().flatten())?;
    let info = document.get(root, "info").unwrap_or_default();
    for key in ["title", "description"] {
        draft
            .about
            .extend(document.text_at(&info, key).map(|text| (key, first_paragraph(&text).into())));
    }
    let security = Security::of(document, &operations);
    let address = ServerUrl::of_api(document, &operations);
    let mut api = ImportedApi::new(address, Failure::throughout(&operations), spec);
    // The commonest credential gets the plainest name, whatever `--only` says.
    let sent = operations.iter().filter_map(|each| security.access(each).ok());
    for credential in by_frequency(sent.flat_map(|access| access.sent)) {
        api.means(&credential);
    }
    let mut translator = Translator::new(document, "Document");
    for (operation, labels) in operations.iter().zip(&labels) {
        if only.takes(labels) && !is_present(operation, draft) {
            match tool::build(operation, &mut translator, &security, &mut api) {
                Ok(tool) => draft.tools.push(tool),
                Err(reason) => draft.skipped.push(Remark::new(&operation.name, reason)),
            }
        }
    }
    let types = translator.finish(schemas(&mut draft.tools), &mut draft.notes);
    draft.types.adopt(types, schemas(&mut draft.tools));
    skip_unresolved(draft);
    check_entanglement(draft)?;
    name_credentials(&mut draft.tools, &mut api);
    note_the_rest(document, &security, &api, draft);
    draft.api = Some(api);
    Ok(())
}

fn schemas(tools: &mut [DraftTool]) -> impl Iterator<Item = &mut Node> {
    tools.iter_mut().flat_map(|tool| schemas_mut(&mut tool.definition))
}

fn is_present(operation: &Operation, draft: &mut Draft) -> bool {
    if draft.is_present(&operation.name) {
        return true;
    }
    let former = operation.former_name.as_deref().filter(|name| draft.is_present(name));
    let text = "kept under the name of an earlier import; delete its file to import it anew";
    draft.notes.extend(former.map(|name| Remark::new(name, text)));
    former.is_some()
}

/// Gives up the tools whose arguments lead to a schema that could not be read.
fn skip_unresolved(draft: &mut Draft) {
    let reason_in = |schema: &Node| {
        let mut reason = None;
        walk(schema, &mut |node, _| reason = reason.or(node.str_at(UNRESOLVED)));
        reason.map(str::to_owned)
    };
    let Draft { tools, types, skipped, .. } = draft;
    let broken: HashMap<_, _> =
        types.new.iter().filter_map(|(name, schema)| Some((&**name, reason_in(schema)?))).collect();
    tools.retain(|tool| {
        let Some(input) = tool.definition.get("input") else { return true };
        let in_a_type =
            || types.reached_from([input]).into_iter().find_map(|name| broken.get(name).cloned());
        let reason =
            reason_in(input).or_else(|| if broken.is_empty() { None } else { in_a_type() });
        skipped.extend(reason.as_deref().map(|reason| Remark::new(&tool.name, reason)));
        reason.is_none()
    });
}

/// A published input stands alone, so it holds a copy of every type that it leads to. Where most
/// types lead to most others, the list of tools grows with the square of the description.
fn check_entanglement(draft: &Draft) -> Result<(), String> {
    let limit = MOST_COPIES_A_DEFINITION * (draft.tools.len() + draft.types.new.len());
    let mut copies = 0;
    for tool in &draft.tools {
        let reached = draft.types.reached_from(tool.definition.get("input")).len();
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

/// Makes the commonest credentials the default, and names those of the tools that differ.
fn name_credentials(tools: &mut [DraftTool], api: &mut ImportedApi) {
    if api.is_new() {
        let sent = tools.iter().map(|tool| &tool.needs.credentials).filter(|all| !all.is_empty());
        api.defaults = commonest(sent).cloned().unwrap_or_default();
    }
    for tool in tools.iter_mut().filter(|tool| tool.needs.credentials != api.defaults) {
        let names = Node::list(tool.needs.credentials.iter().map(|name| name.as_str().into()));
        if let Some(http) = tool.definition.get_mut("http") {
            http.set("credentials", names);
        }
    }
}

fn note_the_rest(document: &Document, security: &Security, api: &ImportedApi, draft: &mut Draft) {
    let mut note = |subject: &str, text| draft.notes.push(Remark::new(subject, text));
    for (name, _) in ["webhooks", "x-webhooks"].iter().flat_map(|key| document.root.entries_at(key))
    {
        note(&format!("webhook {name}"), "no tool, since it is the API that sends this request");
    }
    for file in document.files_elsewhere() {
        note(&file, "read from outside the description's folder");
    }
    // A parameter may stand for a scheme, which is then sent after all.
    if security.is_unused() && draft.tools.iter().all(|tool| tool.needs.credentials.is_empty()) {
        note("security", "no operation asks for the description's schemes, so none is sent");
    }
    if !api.is_new() && !draft.tools.is_empty() {
        note("api", "the new tools call the address that the spec has");
    }
}

/// Each value once, the commonest first, and among equals the earliest.
fn by_frequency<T: Eq + Hash>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut ranks = HashMap::new();
    for (index, value) in values.enumerate() {
        ranks.entry(value).or_insert((Reverse(0), index)).0.0 += 1;
    }
    let mut ranked: Vec<_> = ranks.into_iter().collect();
    ranked.sort_by_key(|(_, rank)| *rank);
    ranked.into_iter().map(|(value, _)| value).collect()
}

fn commonest<T: Eq + Hash>(values: impl Iterator<Item = T>) -> Option<T> {
    by_frequency(values).into_iter().next()
}
