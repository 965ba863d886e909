//! Checks that every `$ref` leads somewhere, and that a value could ever satisfy it.

use super::subschemas::RULE;
use crate::finding::Findings;
use crate::model::Spec;
use crate::schema_tree::{View, walk};
use std::collections::HashSet;
use std::rc::Rc;

/// Returns the names of the definitions whose schemas cannot be evaluated.
pub fn check(spec: &Spec, findings: &mut Findings) -> HashSet<Rc<str>> {
    let mut unsound = HashSet::new();
    let mut uses = Vec::new();
    for (name, schema) in spec.schemas() {
        findings.subject = Some(name.value.clone());
        let root = spec.view(schema);
        walk(schema, &mut |node, place| {
            let Some(reference) = node.get("$ref").and_then(|node| node.as_text()) else { return };
            let view = root.with(node);
            let finding = match view.target() {
                Some(target) if !returns_to(view, target) => {
                    return uses.push((name.value.clone(), reference.value));
                }
                Some(_) => findings
                    .error(
                        RULE,
                        reference.span,
                        "this reference leads back to itself without entering a value",
                    )
                    .help("a type can hold itself only under `properties` or `items`"),
                None if reference.starts_with('#') => findings
                    .error(
                        RULE,
                        reference.span,
                        format!("this schema has nothing at `{reference}`"),
                    )
                    .help("define it under `$defs`, or write a shared type's bare name"),
                // It may well be in the file that did not parse.
                None if !findings.unreadable.is_empty() => {
                    return unsound.extend([name.value.clone()]);
                }
                None => findings
                    .error(RULE, reference.span, format!("there is no type `{reference}`"))
                    .help("define it under `types/`; references to files and URLs are not followed")
                    .suggest(&reference, spec.types.iter().map(|(name, _)| &**name)),
            };
            finding.parameter(&place.dotted());
            unsound.insert(name.value.clone());
        });
    }
    while let Some((user, _)) =
        uses.iter().find(|(user, used)| unsound.contains(used) && !unsound.contains(user))
    {
        unsound.insert(user.clone());
    }
    unsound
}

fn returns_to(reference: View, target: View) -> bool {
    let same_value = target.closure(|view| view.in_place().chain(view.get("not")));
    same_value.iter().any(|view| view.identity() == reference.identity())
}
