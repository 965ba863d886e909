//! From a `tools/list` result to tools that need handlers.

use super::direction::Use;
use super::document::Document;
use super::translator::Translator;
use super::wording::{self, text_at};
use super::{Draft, DraftTool, Remark, Selection, map_of};
use crate::tree::Node;

pub fn read(
    root: &Node,
    tools: &[Node],
    only: &Selection,
    draft: &mut Draft,
) -> Result<(), String> {
    let names: Vec<String> =
        tools.iter().map(|tool| tool.str_at("name").unwrap_or("").to_owned()).collect();
    only.check(names.iter())?;
    draft.about.extend(text_at(root, "instructions").map(|text| ("instructions", text.into())));
    if root.get("result").unwrap_or(root).str_at("nextCursor").is_some() {
        draft.notes.push(Remark::new("nextCursor", "this is one page of a list; import the rest"));
    }
    for (index, (tool, name)) in tools.iter().zip(&names).enumerate() {
        if !only.takes(std::slice::from_ref(name)) {
            continue;
        }
        if name.is_empty() {
            draft.skipped.push(Remark::new(&format!("tool {}", index + 1), "it has no `name`"));
        } else if names[..index].contains(name) {
            draft.skipped.push(Remark::new(name, "an earlier tool has this name"));
        } else if !tool.get("inputSchema").is_some_and(Node::is_map) {
            draft.skipped.push(Remark::new(name, "it has no `inputSchema`"));
        } else if !draft.is_present(name) {
            let definition = definition(tool, name, draft);
            let (use_cases, permissions, needs) = Default::default();
            let name = name.clone();
            draft.tools.push(DraftTool { name, definition, use_cases, permissions, needs });
        }
    }
    Ok(())
}

fn definition(tool: &Node, name: &str, draft: &mut Draft) -> Node {
    let annotations = tool.get("annotations").cloned().unwrap_or_default();
    let hint = |key| annotations.bool_at(key);
    let effect = match (hint("readOnlyHint"), hint("destructiveHint")) {
        (Some(true), _) => "read",
        (_, Some(false)) => "write",
        // As the protocol's default says.
        _ => "destructive",
    };
    let mut schema = |key| {
        let source = tool.get(key).filter(|schema| schema.is_map())?;
        let document = Document::of_one(source);
        let mut translator = Translator::new(&document, name);
        let mut schema = translator.translate(source, Use::Listed, name);
        let types = translator.finish(std::iter::once(&mut schema), &mut draft.notes);
        draft.types.adopt(types, std::iter::once(&mut schema));
        Some(schema)
    };
    let title = text_at(tool, "title").or_else(|| text_at(&annotations, "title"));
    let description = wording::description(None, text_at(tool, "description").as_deref());
    map_of([
        ("name", Some(name.into())),
        ("title", wording::title(title.as_deref(), name).or(title).map(Node::from)),
        ("description", description.map(Node::from)),
        ("effect", Some(effect.into())),
        ("idempotent", hint("idempotentHint").map(Node::from)),
        ("open_world", hint("openWorldHint").map(Node::from)),
        ("input", schema("inputSchema")),
        ("output", schema("outputSchema")),
    ])
}
