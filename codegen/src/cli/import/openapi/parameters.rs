//! Parameters of the path, the query, the headers and the cookies.

use super::arguments::{Argument, Need, Segment};
use super::media::{FORM, Offer};
use super::operations::Operation;
use super::path::{self, QueryValue};
use super::place::Place;
use super::style;
use super::tool::Builder;
use crate::cli::import::Reason;
use crate::cli::import::dialect::is_sensitive;
use crate::cli::import::direction::Use;
use crate::cli::import::document::reference_in;
use crate::cli::import::shape::Shape;
use crate::lint::sensitive::names_a_credential;
use crate::load::is_header_name;
use crate::released::words::split;
use crate::tree::Node;

/// The client sets these, whatever a description says.
const CLIENT_HEADERS: [&str; 7] = [
    "accept",
    "accept-encoding",
    "content-type",
    "host",
    "content-length",
    "transfer-encoding",
    "connection",
];
const LOCATIONS: [&str; 7] =
    ["path", "query", "querystring", "header", "cookie", "body", "formData"];
/// A longer default says too little for its tokens.
const LONGEST_DEFAULT: usize = 60;

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    /// Its `in`.
    pub location: String,
    pub node: Node,
}

impl Parameter {
    /// One that a path's key uses, and nothing declares.
    fn implied(name: &str, location: &str) -> Self {
        let node = Node::map([("type", "string".into())]);
        Self { name: name.into(), location: location.into(), node }
    }

    pub fn is(&self, location: &str, name: &str) -> bool {
        self.location == location
            && (self.name == name || location == "header" && self.name.eq_ignore_ascii_case(name))
    }

    pub fn is_required(&self) -> bool {
        self.location == "path" || self.node.bool_at("required") == Some(true)
    }

    pub fn place(&self) -> Option<Place> {
        Some(match &*self.location {
            "path" => Place::Path,
            "query" => Place::Query,
            "header" => Place::Headers,
            "cookie" => Place::Cookies,
            _ => return None,
        })
    }

    /// In Swagger, the keywords of the schema stand in the parameter itself.
    pub fn schema(&self) -> Node {
        self.node.get("schema").cloned().unwrap_or_else(|| {
            let mut schema = self.node.clone();
            schema.retain(|key, _| !matches!(&**key, "required" | "examples"));
            schema
        })
    }
}

/// The path's parameters and the operation's own, which replace them. A reference to a parameter
/// that its own file lacks is a slip of the description, and only adds to `lost`.
pub fn declared(operation: &Operation, lost: &mut Vec<Reason>) -> Result<Vec<Parameter>, Reason> {
    let mut all: Vec<Parameter> = Vec::new();
    for holder in [&operation.item, &operation.node] {
        for node in operation.document.get(holder, "parameters")?.items() {
            let local =
                reference_in(node).filter(|to| to.as_str().is_some_and(|to| to.starts_with('#')));
            if let Some(Err(reason)) = local.map(|to| operation.document.follow(to)) {
                lost.push(reason);
                continue;
            }
            let node = operation.document.resolve(node)?;
            let (name, location) = (node.get("name").and_then(Node::as_text), node.str_at("in"));
            let (name, location) =
                name.zip(location).ok_or("a parameter lacks its `name` or its `in`")?;
            let location = LOCATIONS
                .into_iter()
                .find(|known| known.eq_ignore_ascii_case(location))
                .unwrap_or(location);
            all.retain(|known| !known.is(location, &name));
            all.push(Parameter { name: name.to_string(), location: location.into(), node });
        }
    }
    Ok(all)
}

impl Builder<'_, '_> {
    pub fn add_parameters(&mut self, declared: &[Parameter]) -> Result<(), Reason> {
        let mut left = declared.to_vec();
        self.add_path_key(&mut left)?;
        for parameter in &left {
            let (name, location) = (&*parameter.name, &*parameter.location);
            let outcome = match parameter.place() {
                None if matches!(location, "body" | "formData") => Ok(()),
                None if location == "querystring" => self.add_query_string(parameter),
                None => Err("a request has no such place".into()),
                Some(Place::Path) => {
                    self.note(format!("left out: the parameter `{name}`, which its path lacks"));
                    Ok(())
                }
                Some(Place::Headers) if CLIENT_HEADERS.contains(&&*name.to_ascii_lowercase()) => {
                    self.note(format!("the header `{name}` is no argument: the server sets it"));
                    Ok(())
                }
                Some(place @ (Place::Headers | Place::Cookies)) if !is_header_name(name) => {
                    Err(format!("no {} can have its name", place.noun()))
                }
                Some(place)
                    if self.takes_as_credential(
                        place,
                        name,
                        &parameter.node,
                        parameter.is_required(),
                    ) =>
                {
                    Ok(())
                }
                Some(place) => self.add_parameter(place, parameter),
            };
            match outcome {
                Err(why) if parameter.is_required() => {
                    return Err(format!("it needs the {location} parameter `{name}`, and {why}"));
                }
                Err(why) => {
                    self.note(format!("left out: the {location} parameter `{name}`: {why}"))
                }
                Ok(()) => {}
            }
        }
        Ok(())
    }

    /// Adds what the path's key names, and takes that out of `left`.
    fn add_path_key(&mut self, left: &mut Vec<Parameter>) -> Result<(), Reason> {
        let mut key = path::parse(&self.operation.path, left)?;
        if key.has_fragment {
            self.note("left out: the fragment of its path, which no request has".into());
        }
        // Some descriptions spell a variable one way in the path, and another way in its parameter.
        for segment in &key.segments {
            let Segment::Variable { key, .. } = segment else { continue };
            if !left.iter().any(|each| each.is("path", key)) {
                let is_alike = |each: &&mut Parameter| {
                    each.location == "path" && split(&each.name) == split(key)
                };
                left.iter_mut()
                    .find(is_alike)
                    .into_iter()
                    .for_each(|each| each.name.clone_from(key));
            }
        }
        let mut take = |location: &str, name: &str| {
            Some(left.remove(left.iter().position(|each| each.is(location, name))?))
        };
        for segment in &mut key.segments {
            let Segment::Variable { key, has_slashes } = segment else { continue };
            if !self.request.arguments.iter().any(|known| known.key == *key) {
                let parameter =
                    take("path", key).unwrap_or_else(|| Parameter::implied(key, "path"));
                *has_slashes |= parameter.node.bool_at("x-multi-segment") == Some(true);
                self.add_parameter(Place::Path, &parameter)?;
            }
        }
        self.request.path = key.segments;
        for (name, value) in key.query {
            let declared = take("query", &name);
            let parameter = match value {
                QueryValue::Fixed(text) => {
                    self.add_fixed_query(name, text);
                    continue;
                }
                QueryValue::Optional => {
                    declared.unwrap_or_else(|| Parameter::implied(&name, "query"))
                }
                QueryValue::Variable(variable) => {
                    let declared =
                        take("path", &variable).or(declared).or_else(|| take("query", &variable));
                    Parameter { name, ..declared.unwrap_or_else(|| Parameter::implied("", "path")) }
                }
            };
            if !self.takes_as_credential(
                Place::Query,
                &parameter.name,
                &parameter.node,
                parameter.is_required(),
            ) {
                self.add_parameter(Place::Query, &parameter)?;
            }
        }
        Ok(())
    }

    fn add_fixed_query(&mut self, name: String, text: String) {
        match self.request.fixed.iter_mut().find(|(at, key, _)| *at == Place::Query && *key == name)
        {
            Some((.., known)) => {
                *known = Node::list(known.one_or_many().iter().cloned().chain([text.into()]));
            }
            None => self.request.fixed.push((Place::Query, name, text.into())),
        }
    }

    /// OpenAPI 3.2's parameter that is the whole query.
    fn add_query_string(&mut self, parameter: &Parameter) -> Result<(), Reason> {
        let offers = Offer::all_in(self.operation.document, &parameter.node)?;
        let form = offers.iter().find(|offer| offer.media_type.essence == FORM);
        let form = form.ok_or("a binding writes a whole query only as a form")?;
        self.add_form(Place::Query, form, &parameter.name, &parameter.node)
    }

    pub fn add_parameter(&mut self, place: Place, parameter: &Parameter) -> Result<(), Reason> {
        let (document, about) = (self.operation.document, &parameter.node);
        let content = Offer::all_in(document, about)?.into_iter().next();
        let given = content.as_ref().map_or_else(|| parameter.schema(), Offer::schema);
        let value = Shape::with_branches(document, &given);
        let style = match content {
            Some(offer) => Ok(Some(style::of_content(&offer.media_type))),
            None if about.has_any(&["schema", "style", "explode"]) => {
                style::declared(place, about, &value)
            }
            None => style::declared(place, &style::of_collection(about), &value),
        };
        self.add_style(place, &parameter.name, style);
        if about.get("items").is_some_and(|items| items.str_at("type") == Some("array")) {
            let name = &parameter.name;
            self.note(format!("the lists within `{name}` are sent as JSON, and not joined"));
        }
        let mut schema = self.described(&given, about, Use::Request);
        if value.is_only("string") && place != Place::Path && names_a_credential(&parameter.name) {
            schema.set("writeOnly", true);
        }
        let need =
            apply_default(&mut schema, &Shape::of(document, &given), parameter.is_required());
        let key = parameter.name.clone();
        self.request.arguments.push(Argument { place, key, is_whole: false, schema, need });
        Ok(())
    }
}

/// A required parameter is sent with its default, or its only value. An optional one's default says
/// what the API assumes, so it is only mentioned.
fn apply_default(schema: &mut Node, given: &Shape, is_required: bool) -> Need {
    let default = given.get("default").or(given.constant().filter(|_| is_required));
    let Some(default) = default.filter(|value| !value.is_null() && !is_sensitive(value)) else {
        return Need::required_if(is_required);
    };
    let shown = default.to_json();
    let said = schema.str_at("description").or(given.str_at("description")).unwrap_or("");
    if is_required {
        schema.set("default", default.clone());
    } else if shown.len() <= LONGEST_DEFAULT && !said.to_lowercase().contains("default") {
        super::tool::add_sentence(schema, given, &format!("The API's default is {shown}."));
    }
    Need::Optional
}
