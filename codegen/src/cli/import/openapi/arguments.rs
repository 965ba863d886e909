//! Collects what a request is made of, names its arguments, and writes `input` and `http`.

use super::names;
use super::place::Place;
use crate::cli::import::dialect::sort;
use crate::cli::import::map_of;
use crate::released::words::split;
use crate::shapes::names::Namer;
use crate::tree::Node;
use toolcharter_common::template::{ARGUMENTS, SETTINGS};

/// Up to this many required fields of an optional body, every other field names them all.
const FEW_REQUIRED: usize = 8;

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

pub struct Argument {
    pub place: Place,
    /// Its name on the wire. If it is all of its place, the name that it would like.
    pub key: String,
    pub is_whole: bool,
    pub schema: Node,
    pub need: Need,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Optional,
    Required,
    /// Required once any field of the optional body is given.
    WithBody,
}

impl Need {
    pub fn required_if(is_required: bool) -> Self {
        if is_required { Self::Required } else { Self::Optional }
    }
}

/// A piece of a path.
pub enum Segment {
    Literal(String),
    Variable { key: String, has_slashes: bool },
}

#[derive(Default)]
pub struct Request {
    pub path: Vec<Segment>,
    pub arguments: Vec<Argument>,
    /// Values that no argument gives.
    pub fixed: Vec<(Place, String, Node)>,
    pub styles: Vec<(Place, String, Node)>,
    /// The place of a body made of fields, which is sent even if it has none.
    pub body: Option<Place>,
    pub media_type: Option<String>,
    /// Whether a body without any value is left out.
    pub is_body_optional: bool,
    /// Names that no argument may have.
    pub reserved: Vec<&'static str>,
}

pub fn template(expression: &str) -> Node {
    format!("{{{{ {expression} }}}}").into()
}

/// The expression that reads an argument.
fn read(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && name != SETTINGS && !TEMPLATE_WORDS.contains(&name) {
        name.into()
    } else {
        format!("{ARGUMENTS}['{name}']")
    }
}

impl Request {
    /// Each argument's name. Those that can keep the API's name choose first.
    fn names(&self) -> Vec<String> {
        let mut namer = Namer::default();
        self.reserved.iter().for_each(|name| drop(namer.claim(name.to_string())));
        let wanted = |argument: &Argument| match names::of_argument(&argument.key) {
            // A path would read this as a setting.
            name if argument.place == Place::Path && name.starts_with("settings.") => {
                name.replace('.', "_")
            }
            name => name,
        };
        let kept = |each: &Argument| wanted(each) == each.key && namer.claim_if_free(&each.key);
        let kept: Vec<bool> = self.arguments.iter().map(kept).collect();
        let name = |(argument, is_kept): (&Argument, bool)| match wanted(argument) {
            name if is_kept || namer.claim_if_free(&name) => name,
            name => namer.claim(format!("{name}_{}", argument.place.noun())),
        };
        self.arguments.iter().zip(kept).map(name).collect()
    }

    /// The tool's `input` and `http`.
    pub fn finish(&self, method: &str, mut note: impl FnMut(String)) -> (Option<Node>, Node) {
        let names = self.names();
        let named: Vec<_> = names.iter().map(String::as_str).zip(&self.arguments).collect();
        for (name, Argument { key, place, .. }) in named.iter().filter(|(name, a)| *name != a.key) {
            note(format!("`{key}` in the {} is the argument `{name}`", place.noun()));
        }
        let variable = |key: &str| {
            let found = named.iter().find(|(_, each)| each.place == Place::Path && each.key == key);
            found.map_or(key, |(name, _)| name).to_owned()
        };
        let path = self.path.iter().map(|segment| match segment {
            Segment::Literal(text) => text.clone(),
            Segment::Variable { key, has_slashes } => {
                format!("{{{}{}}}", if *has_slashes { "+" } else { "" }, variable(key))
            }
        });
        let mut http =
            Node::map([("method", method.into()), ("path", String::from_iter(path).into())]);
        let rest =
            if matches!(method, "GET" | "HEAD" | "DELETE") { Place::Query } else { Place::Json };
        let mut styles = Node::map([]);
        for place in Place::ALL {
            if let Some(part) = self.part(place, &named, place == rest) {
                http.set(place.key(), part);
            }
            let mut own = Node::map([]);
            for (_, key, style) in self.styles.iter().filter(|(at, ..)| *at == place) {
                own.set(
                    &if place == Place::Path { variable(key) } else { key.clone() },
                    style.clone(),
                );
            }
            if !own.entries().is_empty() {
                styles.set(place.key(), own);
            }
        }
        if let Some(media_type) = &self.media_type {
            http.set("media_type", media_type.as_str());
        }
        if self.is_body_optional {
            http.set("body_optional", true);
        }
        if !styles.entries().is_empty() {
            http.set("styles", styles);
        }
        (self.input(&named), http)
    }

    /// What a binding says of one place. Where unplaced arguments go there, it may say nothing.
    fn part(
        &self,
        place: Place,
        named: &[(&str, &Argument)],
        takes_the_rest: bool,
    ) -> Option<Node> {
        let here: Vec<_> = named.iter().filter(|(_, argument)| argument.place == place).collect();
        if let Some((name, _)) = here.iter().find(|(_, argument)| argument.is_whole) {
            return Some(template(&read(name)));
        }
        let mut part = Node::map([]);
        for (_, key, value) in self.fixed.iter().filter(|(at, ..)| *at == place) {
            part.set(key, value.clone());
        }
        let is_plain = part.entries().is_empty() && here.iter().all(|(name, a)| *name == a.key);
        here.iter().for_each(|(name, argument)| part.set(&argument.key, template(&read(name))));
        match part.entries() {
            [] => (self.body == Some(place)).then_some(part),
            _ if place == Place::Path || takes_the_rest && is_plain => None,
            _ => Some(part),
        }
    }

    fn input(&self, named: &[(&str, &Argument)]) -> Option<Node> {
        let with =
            |need| named.iter().filter(move |(_, each)| each.need == need).map(|(name, _)| *name);
        let properties = named.iter().map(|(name, argument)| {
            let mut schema = argument.schema.clone();
            if schema.str_at("title").is_some_and(|title| split(title) == split(&argument.key)) {
                schema.remove("title");
            }
            sort(&mut schema);
            (*name, schema)
        });
        let together: Vec<_> = with(Need::WithBody).collect();
        let of_body = named.iter().filter(|(_, argument)| Some(argument.place) == self.body);
        let dependent = Node::map(of_body.filter_map(|(name, _)| {
            // Of many, a field names only the first, which names the rest.
            let is_direct = together.len() <= FEW_REQUIRED || together[0] == *name;
            let needed = if is_direct { &together[..] } else { &together[..1] };
            Some((*name, list(needed.iter().copied().filter(|other| other != name))?))
        }));
        (!named.is_empty()).then(|| {
            map_of([
                ("type", Some("object".into())),
                ("required", list(with(Need::Required))),
                ("properties", Some(Node::map(properties))),
                ("dependentRequired", Some(dependent).filter(|all| !all.entries().is_empty())),
            ])
        })
    }
}

/// `None` for no names.
fn list<'a>(names: impl Iterator<Item = &'a str>) -> Option<Node> {
    Some(Node::list(names.map(Node::from))).filter(|all| !all.items().is_empty())
}
