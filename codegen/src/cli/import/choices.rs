//! Generators narrow a named set of values by putting an `enum` beside a reference to all of it.
//! Published, each such field would repeat the whole set.

use super::document::{Document, reference_in};
use super::shape::Shape;
use super::wording::text_at;
use crate::schema_tree::keywords::ANNOTATIONS;
use crate::tree::Node;

/// The keywords of a schema that only lists values.
const OF_A_SET: [&str; 8] = ["$ref", "allOf", "type", "format", "enum", "const", "oneOf", "anyOf"];

/// Drops the reference where the schema's own values are all in the set, and keeps their meanings.
pub fn narrow(document: &Document, schema: &mut Node) {
    let own = match (schema.get("const"), schema.get("enum")) {
        (Some(one), _) => vec![one.clone()],
        (_, Some(several)) => several.items().to_vec(),
        _ => return,
    };
    let reference = match (reference_in(schema), schema.items_at("allOf")) {
        (Some(reference), []) => Node::map([("$ref", reference.clone())]),
        (None, [part]) => part.clone(),
        _ => return,
    };
    let set = Shape::with_branches(document, &reference);
    let is_idle = |keyword: &str| {
        OF_A_SET.contains(&keyword)
            || ANNOTATIONS.contains(&keyword) && !keyword.ends_with("Only")
            || keyword.starts_with("x-")
    };
    let only_lists = set.parts.iter().flat_map(Node::entries).all(|(keyword, _)| is_idle(keyword));
    let holder_of = |value: &Node| {
        set.parts.iter().find(|part| {
            let mut values = part.items_at("enum").iter().chain(part.get("const"));
            values.any(|known| known.to_json() == value.to_json())
        })
    };
    let holders: Option<Vec<_>> = own.iter().map(holder_of).collect();
    let Some(holders) = holders.filter(|_| set.is_known && only_lists) else { return };
    let meanings = own.iter().zip(holders).filter_map(|(value, holder)| {
        let words: Vec<_> =
            ["title", "description"].iter().filter_map(|key| text_at(holder, key)).collect();
        (holder.has("const") && !words.is_empty())
            .then(|| format!("{}: {}", value.to_json(), words.join(", ")))
    });
    let whole = Shape::of(document, &reference);
    let about =
        [&*schema].into_iter().chain(&whole.parts).find_map(|part| text_at(part, "description"));
    let lines: Vec<_> = about.into_iter().chain(meanings).collect();
    // The values say more than a format's bounds.
    schema.retain(|keyword, _| !matches!(&**keyword, "$ref" | "allOf" | "format"));
    if let Some(kind) = whole.get("type").filter(|_| !schema.has("type")) {
        schema.set("type", kind.clone());
    }
    if !lines.is_empty() {
        schema.set("description", lines.join("\n"));
    }
}
