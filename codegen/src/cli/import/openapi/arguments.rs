//! Collects an operation's arguments, and where each goes in the request.

use super::Operation;
use crate::cli::import::dialect::{is_sensitive, sort};
use crate::cli::import::shared::Translator;
use crate::cli::import::wording::{identifier, text_at};
use crate::cli::import::{Remark, map_of};
use crate::lint::sensitive::names_a_credential;
use crate::shapes::names::Namer;
use crate::tree::Node;
use toolcharter_common::template::{ARGUMENTS, SETTINGS};

/// Words that a template does not read as the argument of that name.
const TEMPLATE_WORDS: [&str; 20] = [
    "and",
    "or",
    "not",
    "in",
    "is",
    "if",
    "else",
    "true",
    "false",
    "none",
    "True",
    "False",
    "None",
    "self",
    "loop",
    "super",
    "range",
    "dict",
    "debug",
    "namespace",
];

/// One part of a request, key by key.
#[derive(Default)]
pub struct RequestPart {
    entries: Vec<(String, Node)>,
}

impl RequestPart {
    pub fn put(&mut self, key: &str, expression: &str) {
        self.entries.push((key.into(), template(expression)));
    }

    pub fn put_text(&mut self, key: &str, text: &str) {
        self.entries.push((key.into(), text.into()));
    }

    /// Whether each key is an argument as it stands, which is what a binding does unasked.
    fn is_plain(&self) -> bool {
        self.entries.iter().all(|(key, value)| value.as_str() == template(&read(key)).as_str())
    }

    fn spelled_out(&self) -> Option<Node> {
        let entries = self.entries.iter().map(|(key, value)| (&**key, value.clone()));
        (!self.entries.is_empty()).then(|| Node::map(entries))
    }
}

pub fn template(expression: &str) -> Node {
    format!("{{{{ {expression} }}}}").into()
}

/// The expression that reads an argument.
pub fn read(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && name != SETTINGS && !TEMPLATE_WORDS.contains(&name) {
        name.into()
    } else {
        format!("{ARGUMENTS}['{name}']")
    }
}

/// Whether a name can stand between quotes in a template.
pub fn is_quotable(name: &str) -> bool {
    !name.is_empty()
        && !name.contains(|c: char| matches!(c, '\'' | '"' | '\\' | '{' | '}') || c.is_control())
}

pub struct Arguments<'a, 'd> {
    pub operation: &'a Operation<'a>,
    translator: &'a mut Translator<'d>,
    namer: Namer,
    properties: Node,
    required: Vec<Node>,
    pub path: String,
    pub query: RequestPart,
    pub headers: RequestPart,
    pub form: RequestPart,
    pub body: RequestPart,
    /// `body` or `form`, where one argument is all of it.
    pub whole: Option<(&'static str, Node)>,
}

impl<'a, 'd> Arguments<'a, 'd> {
    pub fn new(operation: &'a Operation<'a>, translator: &'a mut Translator<'d>) -> Self {
        let (namer, required, query, headers, form, body, whole) = Default::default();
        let (properties, path) = (Node::map([]), operation.path.to_owned());
        Self {
            operation,
            translator,
            namer,
            properties,
            required,
            path,
            query,
            headers,
            form,
            body,
            whole,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.properties.has(name)
    }

    pub fn note(&mut self, text: String) {
        self.translator.notes.push(Remark::new(&self.operation.name, text));
    }

    /// Declares an argument, and returns its name: `wanted`, unless that is taken or unusable.
    /// `about` is the parameter or body whose description and example it takes.
    pub fn declare(&mut self, wanted: &str, schema: &Node, about: &Node, required: bool) -> String {
        let usable = if is_quotable(wanted) { wanted.into() } else { identifier(wanted, "_-.") };
        let name = self.namer.claim(usable);
        if name != wanted {
            self.note(format!("`{wanted}` is the argument `{name}`"));
        }
        let mut schema = self.translator.translate(schema, &self.operation.name);
        if !schema.is_map() {
            schema = Node::map([]);
        }
        if let Some(description) = text_at(about, "description") {
            schema.set("description", description);
        }
        if let Some(example) = about.get("example").filter(|example| !is_sensitive(example)) {
            schema.set("examples", Node::list([example.clone()]));
        }
        // Sending a parameter's default changes nothing, which is not so for a field of a body.
        let default = about.get("schema").unwrap_or(about).get("default");
        let is_parameter = matches!(about.str_at("in"), Some("query" | "header" | "path"));
        if let Some(default) = default.filter(|value| is_parameter && !value.is_null()) {
            schema.set("default", default.clone());
        }
        if schema.str_at("title").is_some_and(|title| {
            crate::released::words::split(title) == crate::released::words::split(wanted)
        }) {
            schema.remove("title");
        }
        if about.str_at("in") == Some("header") && names_a_credential(wanted) {
            schema.set("writeOnly", true);
        }
        sort(&mut schema);
        self.properties.set(&name, schema);
        self.required.extend(required.then(|| name.as_str().into()));
        name
    }

    /// The tool's `input` and `http`.
    pub fn finish(self) -> (Option<Node>, Node) {
        let method = &*self.operation.method;
        let rest_is_query = matches!(method, "GET" | "HEAD" | "DELETE");
        let unless_default = |part: &RequestPart, is_default: bool| {
            part.spelled_out().filter(|_| !(is_default && part.is_plain()))
        };
        let mut http = map_of([
            ("method", Some(method.into())),
            ("path", Some(self.path.as_str().into())),
            ("query", unless_default(&self.query, rest_is_query)),
            ("headers", self.headers.spelled_out()),
            ("form", self.form.spelled_out()),
            ("body", unless_default(&self.body, !rest_is_query)),
        ]);
        if let Some((key, value)) = self.whole {
            http.set(key, value);
        }
        let input = (!self.properties.entries().is_empty()).then(|| {
            map_of([
                ("type", Some("object".into())),
                ("required", (!self.required.is_empty()).then(|| Node::list(self.required))),
                ("properties", Some(self.properties)),
            ])
        });
        (input, http)
    }
}
