//! Parameters of the path, the query, the headers and Swagger's forms.

use super::arguments::{Arguments, is_quotable, read};
use super::{Credentials, Operation, Reason, resolve};
use crate::cli::import::wording::identifier;
use crate::load::is_header_name;
use crate::schema_tree::names_type;
use crate::tree::Node;

/// The client sets these, whatever a document says.
const CLIENT_HEADERS: [&str; 7] = [
    "accept",
    "content-type",
    "authorization",
    "host",
    "content-length",
    "transfer-encoding",
    "connection",
];

/// What a Swagger parameter holds beside the keywords of its schema.
const NOT_SCHEMA: [&str; 9] = [
    "name",
    "in",
    "required",
    "collectionFormat",
    "allowEmptyValue",
    "style",
    "explode",
    "content",
    "allowReserved",
];

pub struct Parameter<'a> {
    pub name: String,
    pub place: &'a str,
    pub node: &'a Node,
}

impl Parameter<'_> {
    fn is_required(&self) -> bool {
        self.place == "path" || self.node.bool_at("required") == Some(true)
    }

    fn schema(&self) -> Node {
        let content = self.node.entries_at("content").first();
        let given = self.node.get("schema").or(content.and_then(|(_, body)| body.get("schema")));
        given.cloned().unwrap_or_else(|| {
            let mut schema = self.node.clone();
            schema.retain(|key, _| !NOT_SCHEMA.contains(&&**key));
            schema
        })
    }

    /// What joins the items of a list, unless each goes under a key of its own.
    fn separator(&self) -> Option<&'static str> {
        let (format, style) = (self.node.str_at("collectionFormat"), self.node.str_at("style"));
        let explodes = match self.node.has("schema") {
            true => self.node.bool_at("explode").unwrap_or(style.is_none_or(|s| s == "form")),
            false => format == Some("multi"),
        };
        match format.or(style) {
            _ if explodes && self.place != "header" => None,
            Some("ssv" | "spaceDelimited") => Some(" "),
            Some("pipes" | "pipeDelimited") => Some("|"),
            Some("tsv") => Some("\\t"),
            _ => Some(","),
        }
    }
}

/// The path's parameters and the operation's own, which replace them; those of the path first.
pub fn declared<'a>(operation: &Operation<'a>) -> Result<Vec<Parameter<'a>>, Reason> {
    let mut all: Vec<Parameter> = Vec::new();
    for node in [operation.item, operation.node].iter().flat_map(|n| n.items_at("parameters")) {
        let node = resolve(operation.document, node)?;
        let (name, place) = (node.get("name").and_then(Node::as_text), node.str_at("in"));
        let (name, place) = name.zip(place).ok_or("a parameter lacks its `name` or its `in`")?;
        all.retain(|known| known.name != *name || known.place != place);
        all.push(Parameter { name: name.to_string(), place, node });
    }
    all.sort_by_key(|parameter| parameter.place != "path");
    Ok(all)
}

pub fn add(
    parameters: &[Parameter],
    credentials: &Credentials,
    arguments: &mut Arguments,
) -> Result<(), Reason> {
    add_path(parameters, arguments)?;
    for parameter in parameters {
        let (name, place) = (&*parameter.name, parameter.place);
        let obstacle = match place {
            "path" | "body" => None,
            "header" if CLIENT_HEADERS.contains(&&*name.to_ascii_lowercase()) => None,
            "header" if credentials.include("headers", name) => None,
            "query" if credentials.include("query", name) => None,
            "header" if !is_header_name(name) => Some("no header can have its name"),
            "formData" if parameter.node.str_at("type") == Some("file") => {
                return Err(format!("it uploads the file `{name}`, which a binding cannot send"));
            }
            "query" | "header" | "formData" => add_keyed(parameter, arguments).err(),
            "cookie" => Some("a binding sends no cookies"),
            _ => Some("a request has no such place"),
        };
        match obstacle {
            Some(why) if parameter.is_required() => {
                return Err(format!("it needs the {place} parameter `{name}`, and {why}"));
            }
            Some(why) => arguments.note(format!("left out: the {place} parameter `{name}`: {why}")),
            None => {}
        }
    }
    Ok(())
}

fn add_path(parameters: &[Parameter], arguments: &mut Arguments) -> Result<(), Reason> {
    let mut pieces = arguments.operation.path.split('{');
    let mut path = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let (variable, rest) = piece.split_once('}').ok_or("a `{` in its path has no `}`")?;
        // Gateways write `{key+}` for a value that may hold slashes.
        let bare = variable.trim_matches(['+', '*']);
        let declared = parameters
            .iter()
            .find(|each| each.place == "path" && (each.name == variable || each.name == bare));
        if let Some(style @ ("label" | "matrix")) = declared.and_then(|p| p.node.str_at("style")) {
            return Err(format!("`{bare}` has the style `{style}`, which a binding cannot write"));
        }
        let name = identifier(bare, if bare.starts_with("settings.") { "_-" } else { "_-." });
        if !arguments.has(&name) {
            let text = Node::map([("type", "string".into())]);
            let schema = declared.map_or(text, Parameter::schema);
            arguments.declare(&name, &schema, declared.map_or(&Node::default(), |p| p.node), true);
        }
        path.push_str(&format!("{{{}{name}}}{rest}", if bare == variable { "" } else { "+" }));
    }
    arguments.path = path;
    Ok(())
}

fn add_keyed(parameter: &Parameter, arguments: &mut Arguments) -> Result<(), &'static str> {
    let (schema, key) = (parameter.schema(), &*parameter.name);
    let shape = super::body::without_null(arguments.operation.document, &schema);
    let is = |name| names_type(shape, name);
    let is_json = parameter.node.has("content");
    let spreads = is("object") && !is_json && parameter.node.str_at("style") != Some("deepObject");
    let fields = shape.entries_at("properties");
    let has_names = !fields.is_empty() && fields.iter().all(|(field, _)| is_quotable(field));
    if spreads && (parameter.separator().is_some() || !has_names) {
        return Err("a binding cannot write an object in its style");
    }
    let wanted = if arguments.has(key) { format!("{key}_{}", parameter.place) } else { key.into() };
    let name = arguments.declare(&wanted, &schema, parameter.node, parameter.is_required());
    if wanted != key {
        arguments
            .note(format!("the {} parameter `{key}` is the argument `{name}`", parameter.place));
    }
    let part = match parameter.place {
        "query" => &mut arguments.query,
        "header" => &mut arguments.headers,
        _ => &mut arguments.form,
    };
    let value = read(&name);
    match parameter.separator().filter(|_| is("array")) {
        _ if is_json => part.put(key, &format!("{value} | tojson")),
        Some(separator) => part.put(key, &format!("{value} | join('{separator}')")),
        None if spreads => {
            fields.iter().for_each(|(field, _)| part.put(field, &format!("{value}['{field}']")));
        }
        None => part.put(key, &value),
    }
    Ok(())
}
