//! A request's body: its fields as arguments where that is unambiguous, and else one argument.

use super::arguments::{Arguments, is_quotable, read, template};
use super::parameters::Parameter;
use super::{Operation, Reason, essence, is_json, resolve};
use crate::cli::import::shared::follow;
use crate::schema_tree::names_type;
use crate::tree::Node;

const FORM: &str = "application/x-www-form-urlencoded";

/// With one of these, an object is more than a list of fields.
const BEYOND_FIELDS: [&str; 7] =
    ["anyOf", "oneOf", "not", "if", "patternProperties", "dependentSchemas", "discriminator"];

struct RequestBody<'a> {
    media_type: String,
    schema: Node,
    /// What describes it, and says whether it is required.
    about: &'a Node,
}

pub fn add(parameters: &[Parameter], arguments: &mut Arguments) -> Result<(), Reason> {
    let operation = arguments.operation;
    let Some(body) = declared(operation, parameters)? else { return Ok(()) };
    let is_required = body.about.bool_at("required") == Some(true);
    if operation.only_reads() {
        let why = format!("a binding sends no body with {}", operation.method);
        arguments.note(format!("left out: its body: {why}"));
        return if is_required { Err(why) } else { Ok(()) };
    }
    let is_form = body.media_type == FORM;
    if body.media_type.ends_with("+json")
        && crate::load::is_header_name(&body.media_type.replace('/', ""))
    {
        arguments.headers.put_text("Content-Type", &body.media_type);
    }
    let is_free = |(name, _): &(String, Node)| is_quotable(name) && !arguments.has(name);
    let fields = Fields::of(operation.document, &body.schema);
    let Some(fields) = fields.filter(|fields| fields.schemas.iter().all(is_free)) else {
        let name = arguments.declare("body", &body.schema, body.about, is_required);
        arguments.whole = Some((if is_form { "form" } else { "body" }, template(&read(&name))));
        return Ok(());
    };
    for (name, schema) in &fields.schemas {
        arguments.declare(name, schema, &Node::default(), fields.required.contains(name));
        if is_form { &mut arguments.form } else { &mut arguments.body }.put(name, &read(name));
    }
    Ok(())
}

fn declared<'a>(
    operation: &Operation<'a>,
    parameters: &[Parameter<'a>],
) -> Result<Option<RequestBody<'a>>, Reason> {
    let consumed = operation.inherited("consumes").iter().filter_map(Node::as_str);
    let (about, offers): (&Node, Vec<(&str, Option<&Node>)>) = if let Some(Parameter {
        node, ..
    }) =
        parameters.iter().find(|each| each.place == "body")
    {
        let mut media_types: Vec<_> = consumed.collect();
        media_types.extend(media_types.is_empty().then_some("application/json"));
        (node, media_types.into_iter().map(|each| (each, node.get("schema"))).collect())
    } else if let Some(body) = operation.node.get("requestBody") {
        let body = resolve(operation.document, body)?;
        (body, body.entries_at("content").iter().map(|(t, b)| (&**t, b.get("schema"))).collect())
    } else {
        let consumed: Vec<_> = consumed.map(essence).collect();
        let is_multipart = parameters.iter().any(|each| each.place == "formData")
            && consumed.iter().any(|each| each.starts_with("multipart/"))
            && !consumed.iter().any(|each| each == FORM);
        return if is_multipart { Err(unsendable("multipart/form-data")) } else { Ok(None) };
    };
    let chosen = (offers.iter().find(|(each, _)| essence(each) == "application/json"))
        .or(offers.iter().find(|(each, _)| is_json(each)))
        .or(offers.iter().find(|(each, _)| essence(each) == FORM));
    match (chosen, offers.first()) {
        (Some((_, Some(schema))), _) if schema.str_at("format") == Some("binary") => {
            Err(unsendable("binary"))
        }
        (Some((media_type, schema)), _) => {
            let schema = schema.cloned().unwrap_or_else(|| Node::map([]));
            Ok(Some(RequestBody { media_type: essence(media_type), schema, about }))
        }
        (None, Some((media_type, _))) => Err(unsendable(media_type)),
        (None, None) => Ok(None),
    }
}

fn unsendable(media_type: &str) -> Reason {
    format!("its body is {media_type}, and a binding sends JSON or a URL-encoded form")
}

/// What `schema` is when it is not null, behind references.
pub fn without_null<'a>(document: &'a Node, schema: &'a Node) -> &'a Node {
    let schema = resolve(document, schema).unwrap_or(schema);
    let inner = optional_branch(schema).unwrap_or(schema);
    resolve(document, inner).unwrap_or(inner)
}

fn optional_branch(schema: &Node) -> Option<&Node> {
    match schema.items_at("anyOf") {
        [one, null] | [null, one] if null.str_at("type") == Some("null") => Some(one),
        _ => None,
    }
}

/// The fields that a caller can send.
struct Fields {
    schemas: Vec<(String, Node)>,
    required: Vec<String>,
}

impl Fields {
    /// `None` unless `schema` is a plain object with declared fields.
    fn of(document: &Node, schema: &Node) -> Option<Self> {
        let mut fields = Self { schemas: Vec::new(), required: Vec::new() };
        let mut parts = vec![optional_branch(schema).unwrap_or(schema)];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            next += 1;
            let is_object = !part.has("type") || names_type(part, "object");
            let is_open =
                part.get("additionalProperties").is_some_and(|rest| rest.as_bool() != Some(false));
            if !is_object || is_open || part.has_any(&BEYOND_FIELDS) {
                return None;
            }
            let target = part.str_at("$ref").map(|reference| follow(document, reference));
            for more in target.into_iter().chain(part.items_at("allOf").iter().map(Some)) {
                let more = more?;
                if !parts.iter().any(|known| std::ptr::eq(*known, more)) {
                    parts.push(more);
                }
            }
            fields.add(part);
        }
        // A required field that nothing declares could not be given.
        let is_declared = |name: &String| fields.schemas.iter().any(|(known, _)| known == name);
        if fields.schemas.is_empty() || !fields.required.iter().all(is_declared) {
            return None;
        }
        fields.schemas.retain(|(_, schema)| schema.bool_at("readOnly") != Some(true));
        Some(fields)
    }

    fn add(&mut self, part: &Node) {
        for (name, schema) in part.entries_at("properties") {
            match self.schemas.iter_mut().find(|(known, _)| *known == **name) {
                Some((_, known)) => {
                    *known = Node::map([("allOf", Node::list([known.clone(), schema.clone()]))]);
                }
                None => self.schemas.push((name.to_string(), schema.clone())),
            }
        }
        let required = part.items_at("required").iter().filter_map(Node::as_text);
        self.required.extend(required.map(|name| name.to_string()));
    }
}
