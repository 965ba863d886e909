//! A request's body: its fields as arguments where that is unambiguous, and else one argument.

use super::arguments::{Argument, Need};
use super::media::{FORM, FORM_DATA, JSON, MERGE_PATCH, MediaType, Offer};
use super::operations::Operation;
use super::parameters::Parameter;
use super::place::Place;
use super::tool::{Builder, add_sentence};
use super::upload;
use crate::cli::import::Reason;
use crate::cli::import::direction::{Use, make_clearable};
use crate::cli::import::document::Document;
use crate::cli::import::shape::{Shape, optional_branch};
use crate::tree::Node;
use std::collections::HashSet;

/// With one of these, an object is more than a list of fields.
const BEYOND_FIELDS: [&str; 5] =
    ["not", "if", "patternProperties", "dependentSchemas", "discriminator"];

/// The fields that a caller can send.
pub struct Fields {
    pub schemas: Node,
    pub required: HashSet<String>,
}

impl Fields {
    /// `None` unless `schema` is a plain object with declared fields.
    pub fn of(document: &Document, schema: &Node) -> Option<Self> {
        let shape = Shape::of(document, schema);
        let is_plain = |part: &Node| {
            part.get("additionalProperties").is_none_or(|rest| rest.as_bool() == Some(false))
                && !part.has_any(&BEYOND_FIELDS)
                && (optional_branch(part).is_some() || !part.has_any(&["anyOf", "oneOf"]))
        };
        let fields = Self::among(&shape, shape.fields());
        let is_declared =
            shape.get("additionalProperties").is_some() || !shape.fields().entries().is_empty();
        // A required field that nothing declares could not be given.
        let is_complete = fields.required.iter().all(|name| fields.schemas.has(name));
        (shape.is_known
            && shape.is_only("object")
            && shape.parts.iter().all(is_plain)
            && is_declared
            && is_complete)
            .then_some(fields)
    }

    /// Those of `schemas` that are not `readOnly` in `shape`.
    pub fn among(shape: &Shape, mut schemas: Node) -> Self {
        let read_only = shape.read_only_fields();
        schemas.retain(|name, _| !read_only.contains(&**name));
        Self { schemas, required: &shape.required() - &read_only }
    }

    pub fn need(&self, name: &str, is_body_required: bool) -> Need {
        match (self.required.contains(name), is_body_required) {
            (false, _) => Need::Optional,
            (true, true) => Need::Required,
            (true, false) => Need::WithBody,
        }
    }
}

/// What describes the body, and the forms that it may have.
pub fn declared(
    operation: &Operation,
    parameters: &[Parameter],
) -> Result<(Node, Vec<Offer>), Reason> {
    if let Some(Parameter { node, .. }) = parameters.iter().find(|each| each.location == "body") {
        return Ok((
            node.clone(),
            Offer::for_each(&operation.inherited("consumes")?, node.get("schema")),
        ));
    }
    let body = operation.document.get(&operation.node, "requestBody")?;
    let offers = Offer::all_in(operation.document, &body)?;
    Ok((body, offers))
}

/// Where an offer goes, and its rank among the others: the lower, the better.
fn place_of(document: &Document, offer: &Offer) -> (u8, Place) {
    let (media_type, shape) = (&offer.media_type, Shape::of(document, &offer.schema()));
    let is_structured = !shape.types().is_empty() && !shape.types().contains("string");
    let has_bytes = || {
        shape.fields().entries().iter().any(|(_, field)| {
            let value = Shape::with_branches(document, field);
            value.is_binary() || value.items().is_binary()
        })
    };
    match &*media_type.essence {
        _ if shape.is_binary() => (7, Place::File),
        // JSON cannot hold a field of bytes, so a multipart form beside it comes first.
        _ if media_type.is_json() && has_bytes() => (4, Place::Json),
        JSON => (0, Place::Json),
        MERGE_PATCH => (1, Place::Json),
        _ if media_type.is_json() || media_type.essence == "application/*+json" => (2, Place::Json),
        _ if media_type.is_any() && is_structured => (2, Place::Json),
        FORM if shape.may_be("object") => (4, Place::Form),
        _ if media_type.is_multipart() && upload::has_files(document, offer) => {
            (3, Place::Multipart)
        }
        _ if media_type.is_multipart() => (5, Place::Multipart),
        _ if media_type.is_text() => (6, Place::Text),
        _ if shape.is_only("string") && shape.get("contentMediaType").is_none() => (6, Place::Text),
        _ => (7, Place::File),
    }
}

impl Builder<'_, '_> {
    pub fn add_body(&mut self, parameters: &[Parameter]) -> Result<(), Reason> {
        let (operation, document) = (self.operation, self.operation.document);
        let (about, offers) = declared(operation, parameters)?;
        let form_data: Vec<_> =
            parameters.iter().filter(|each| each.location == "formData").collect();
        let is_required = about.bool_at("required") == Some(true);
        if operation.takes_no_body() && !(offers.is_empty() && form_data.is_empty()) {
            let why = format!("a binding sends no body with {}", operation.method);
            if is_required || form_data.iter().any(|each| each.is_required()) {
                return Err(why);
            }
            self.note(format!("left out: its body: {why}"));
            return Ok(());
        }
        let placed = offers.iter().map(|offer| (place_of(document, offer), offer));
        let Some(((_, place), offer)) = placed.min_by_key(|((rank, _), _)| *rank) else {
            return self.add_form_data(&form_data);
        };
        if !form_data.is_empty() {
            self.note("left out: its form parameters, since it has a body too".into());
        }
        let uploads =
            |offer: &Offer| offer.media_type.is_multipart() && upload::has_files(document, offer);
        if place == Place::Json && offers.iter().any(uploads) {
            self.note("left out: the files that it takes as multipart; the tool sends JSON".into());
        }
        self.request.media_type = offer.media_type.unless(match place {
            Place::Json => JSON,
            Place::Form => FORM,
            Place::Multipart => FORM_DATA,
            Place::Text => "text/plain",
            _ => "",
        });
        let schema = match place {
            Place::Form | Place::Multipart => {
                // An empty JSON object stays, since many APIs that call a body optional need one.
                self.request.is_body_optional = !is_required;
                return self.add_form(place, offer, "body", &about);
            }
            Place::Json => {
                let usage =
                    if offer.media_type.essence == MERGE_PATCH { Use::Patch } else { Use::Request };
                if self.add_json_fields(&offer.schema(), usage, is_required) {
                    return Ok(());
                }
                self.note_credentials_within(place, &Shape::of(document, &offer.schema()).fields());
                self.described(&offer.schema(), &about, usage)
            }
            Place::Text => self.text(&offer.media_type, &offer.schema(), &about),
            _ => self.file(&about),
        };
        let need = Need::required_if(is_required);
        self.request.arguments.push(Argument {
            place,
            key: "body".into(),
            is_whole: true,
            schema,
            need,
        });
        Ok(())
    }

    /// For a body that is one argument, of which no setting can give a part.
    pub fn note_credentials_within(&mut self, place: Place, fields: &Node) {
        for (name, field) in fields.entries() {
            if self.credential_in(place, name, field).is_some() {
                self.note(format!(
                    "`{name}` is a credential, but part of the one argument for its {}; spell out \
                     `http.{}` to take it from a secret setting",
                    place.noun(),
                    place.key()
                ));
            }
        }
    }

    /// Returns whether the body's fields could be arguments.
    fn add_json_fields(&mut self, schema: &Node, usage: Use, is_required: bool) -> bool {
        let is_free = |name: &str| !self.request.arguments.iter().any(|known| known.key == name);
        let fields = Fields::of(self.operation.document, schema);
        let Some(fields) =
            fields.filter(|all| all.schemas.entries().iter().all(|(name, _)| is_free(name)))
        else {
            return false;
        };
        self.request.body = Some(Place::Json);
        for (name, given) in fields.schemas.entries() {
            let need = fields.need(name, is_required);
            if self.takes_as_credential(Place::Json, name, given, need == Need::Required) {
                continue;
            }
            let mut schema = self.described(given, &Node::default(), usage);
            if usage == Use::Patch && need == Need::Optional {
                make_clearable(&mut schema);
            }
            self.add_field(Place::Json, name, given, schema, need);
        }
        true
    }

    /// `schema` is the translation of `given`.
    pub fn add_field(
        &mut self,
        place: Place,
        key: &str,
        given: &Node,
        mut schema: Node,
        need: Need,
    ) {
        if need == Need::WithBody {
            self.request.is_body_optional = true;
            let given = Shape::of(self.operation.document, given);
            add_sentence(&mut schema, &given, "Required if any field of the body is given.");
        }
        self.request.arguments.push(Argument {
            place,
            key: key.into(),
            is_whole: false,
            schema,
            need,
        });
    }

    /// A schema of XML or of lines describes what the text means, and not the text.
    fn text(&mut self, media_type: &MediaType, given: &Node, about: &Node) -> Node {
        let shape = Shape::of(self.operation.document, given);
        let any = Node::map([("type", "string".into())]);
        let mut schema =
            self.described(if shape.is_only("string") { given } else { &any }, about, Use::Request);
        if let Some(name) = media_type.unless("text/plain") {
            add_sentence(&mut schema, &shape, &format!("The text of the body, as `{name}`."));
        }
        schema
    }
}
