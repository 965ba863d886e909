//! From an operation's successful answers to its `output`.

use super::{Operation, Reason, essence, is_json, resolve};
use crate::cli::import::Remark;
use crate::cli::import::shared::Translator;
use crate::tree::Node;

enum AnswerBody {
    Empty,
    Binary,
    Described(Node),
}

pub fn output(operation: &Operation, translator: &mut Translator) -> Result<Option<Node>, Reason> {
    let all = operation.node.entries_at("responses");
    let mut answers: Vec<_> = all.iter().filter(|(status, _)| status.starts_with('2')).collect();
    // Beside a success, `default` describes the failures; alone, it describes everything.
    if answers.is_empty() {
        answers.extend(all.iter().filter(|(status, _)| &**status == "default"));
    }
    let mut schemas: Vec<Node> = Vec::new();
    let (mut may_be_empty, mut is_binary) = (false, false);
    for (_, answer) in answers.into_iter().filter(|_| operation.method != "HEAD") {
        match body(operation, resolve(operation.document, answer)?) {
            AnswerBody::Empty => may_be_empty = true,
            AnswerBody::Binary => is_binary = true,
            AnswerBody::Described(schema)
                if schemas.iter().any(|s| s.to_value() == schema.to_value()) => {}
            AnswerBody::Described(schema) => schemas.push(schema),
        }
    }
    if schemas.is_empty() && is_binary {
        let text = "it returns only its status: the answer is neither JSON nor text";
        translator.notes.push(Remark::new(&operation.name, text));
    }
    // An answer without a body passes for an empty list or object, but lacks required fields.
    let demands_content = |schema: &Node| {
        resolve(operation.document, schema).is_ok_and(|own| own.has_any(&["required", "allOf"]))
    };
    if may_be_empty && schemas.iter().any(demands_content) {
        schemas.push(Node::map([("type", "null".into())]));
    }
    let schema = match schemas.len() {
        0 | 1 => schemas.pop(),
        _ => Some(Node::map([("anyOf", Node::list(schemas))])),
    };
    Ok(schema.map(|schema| translator.translate(&schema, &operation.name)))
}

fn body(operation: &Operation, answer: &Node) -> AnswerBody {
    let content = answer.entries_at("content").iter();
    let mut offers: Vec<_> =
        content.map(|(media_type, body)| (&**media_type, body.get("schema"))).collect();
    if let Some(schema) = answer.get("schema") {
        let produced = operation.inherited("produces").iter().filter_map(Node::as_str);
        offers.extend(produced.map(|media_type| (media_type, Some(schema))));
        offers.extend(offers.is_empty().then_some(("application/json", Some(schema))));
    }
    if offers.is_empty() {
        return AnswerBody::Empty;
    }
    let is_file = |schema: &Node| {
        schema.str_at("type") == Some("file") || schema.str_at("format") == Some("binary")
    };
    offers.retain(|(_, schema)| !schema.is_some_and(is_file));
    match offers.iter().find(|(media_type, _)| is_json(media_type)) {
        Some((_, schema)) => {
            AnswerBody::Described(schema.cloned().unwrap_or_else(|| Node::map([])))
        }
        None if offers.iter().any(|(media_type, _)| essence(media_type).starts_with("text/")) => {
            AnswerBody::Described(Node::map([("type", "string".into())]))
        }
        None => AnswerBody::Binary,
    }
}
