//! Checks that every `$ref` leads somewhere, and that a value could ever satisfy it.

use super::subschemas::RULE;
use crate::finding::{Finding, Findings};
use crate::model::Spec;
use crate::schema_tree::{Graph, View, walk};
use crate::tree::Text;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Each type in a chain is mapped with all that follow it, so the work grows with its square.
const LONGEST_CHAIN: usize = 500;

/// Returns the names of the definitions whose schemas cannot be evaluated.
pub fn check(spec: &Spec, findings: &mut Findings) -> HashSet<Rc<str>> {
    let mut same_value = Graph::new(|view| view.in_place().chain(view.get("not")).collect());
    let mut broken = Vec::new();
    let mut users: HashMap<Rc<str>, Vec<Rc<str>>> = HashMap::new();
    for (name, schema) in spec.schemas() {
        findings.subject = Some(name.value.clone());
        let root = spec.view(schema);
        walk(schema, &mut |node, place| {
            let Some(reference) = node.get("$ref").and_then(|node| node.as_text()) else { return };
            let view = root.with(node);
            match view.target() {
                Some(target) if same_value.group_of(view).id != same_value.group_of(target).id => {
                    users.entry(reference.value).or_default().push(name.value.clone());
                    return;
                }
                Some(_) => {
                    let message = "this reference leads back to itself without entering a value";
                    findings
                        .error(RULE, reference.span, message)
                        .help("a type can hold itself only under `properties` or `items`")
                        .parameter(&place.dotted());
                }
                // The type may well be in the file that did not parse.
                None if !reference.starts_with('#') && !findings.unreadable.is_empty() => {}
                None => {
                    report_missing(spec, &reference, findings).parameter(&place.dotted());
                }
            }
            broken.push(name.value.clone());
        });
    }
    let mut unsound = HashSet::new();
    while let Some(name) = broken.pop() {
        broken.extend(users.remove(&name).unwrap_or_default());
        unsound.insert(name);
    }
    unsound
}

fn report_missing<'f>(
    spec: &Spec,
    reference: &Text,
    findings: &'f mut Findings,
) -> &'f mut Finding {
    if reference.starts_with('#') {
        return findings
            .error(RULE, reference.span, format!("this schema has nothing at `{reference}`"))
            .help("define it under `$defs`, or write a shared type's bare name");
    }
    findings
        .error(RULE, reference.span, format!("there is no type `{reference}`"))
        .help("define it under `types/`; references to files and URLs are not followed")
        .suggest(reference, spec.types.iter().map(|(name, _)| &**name))
}

/// Refuses a chain of shared types that is too long to give Rust types to.
pub fn check_chains(spec: &Spec, findings: &mut Findings) {
    if spec.types.iter().nth(LONGEST_CHAIN).is_none() || !spec.has_handlers() {
        return;
    }
    let mut extensions = Graph::new(extended_types);
    let mut length = |schema| extensions.group_of(spec.view(schema)).longest_chain;
    let too_long = spec.types.iter().find(|(_, schema)| length(schema) > LONGEST_CHAIN);
    if let Some((name, _)) = too_long {
        findings.subject = Some(name.value.clone());
        let message = format!(
            "`{name}` starts a chain of more than {LONGEST_CHAIN} types that describe one value"
        );
        findings
            .error("schema-size", name.span, message)
            .help("refer to the end of the chain directly");
    }
}

/// The shared types that describe the same value as `schema`, without those that they lead to.
fn extended_types(schema: View<'_>) -> Vec<View<'_>> {
    let is_local =
        |view: &View| view.node.str_at("$ref").is_some_and(|target| target.starts_with('#'));
    let own_parts = schema.closure(|view| {
        let branches = ["allOf", "anyOf", "oneOf"].map(|keyword| view.list(keyword));
        view.target().filter(|_| is_local(&view)).into_iter().chain(branches.into_iter().flatten())
    });
    own_parts.into_iter().filter(|part| !is_local(part)).filter_map(View::target).collect()
}
