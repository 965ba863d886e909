//! URL-encoded and multipart forms.

use super::arguments::{Argument, Need};
use super::body::Fields;
use super::media::{FORM, MediaType, Offer};
use super::parameters::Parameter;
use super::place::Place;
use super::tool::Builder;
use super::{style, upload};
use crate::cli::import::direction::Use;
use crate::cli::import::shape::Shape;
use crate::cli::import::{Reason, map_of};
use crate::tree::Node;

impl Builder<'_, '_> {
    /// `name` is for the one argument that a form becomes if it is no plain list of fields.
    pub fn add_form(
        &mut self,
        place: Place,
        offer: &Offer,
        name: &str,
        about: &Node,
    ) -> Result<(), Reason> {
        let (document, given) = (self.operation.document, offer.schema());
        let is_required = about.bool_at("required") == Some(true);
        let branches = Shape::with_branches(document, &given);
        if !branches.may_be("object") {
            return Err("its form has no named fields".into());
        }
        let every_field = branches.fields_joined_by("anyOf");
        // A file must be an argument of its own, so there the branches' fields are put side by side.
        let fields = Fields::of(document, &given).or_else(|| {
            (place == Place::Multipart && upload::has_files(document, offer))
                .then(|| Fields::among(&Shape::of(document, &given), every_field.clone()))
        });
        let encoding = |name: &str| offer.encoding.get(name).cloned().unwrap_or_default();
        let Some(fields) = fields else {
            if self.request.fixed.iter().any(|(at, ..)| *at == place) {
                return Err("its path has a query too".into());
            }
            for (name, field) in every_field.entries() {
                let value = Shape::with_branches(document, field);
                self.add_style(place, name, style::of_field(place, &encoding(name), &value));
            }
            self.note_credentials_within(place, &every_field);
            let mut schema = self.described(&given, about, Use::Request);
            if branches.types().is_empty() {
                schema.set("type", "object");
            }
            let (key, need) = (name.into(), Need::required_if(is_required));
            self.request.arguments.push(Argument { place, key, is_whole: true, schema, need });
            return Ok(());
        };
        if place != Place::Query {
            self.request.body = Some(place);
        }
        for (name, field) in fields.schemas.entries() {
            let need = match fields.need(name, is_required) {
                Need::WithBody if place == Place::Query => Need::Optional,
                need => need,
            };
            if !self.takes_as_credential(place, name, field, need == Need::Required) {
                self.add_form_field(place, name, field, &encoding(name), need);
            }
        }
        Ok(())
    }

    fn add_form_field(
        &mut self,
        place: Place,
        name: &str,
        given: &Node,
        encoding: &Node,
        need: Need,
    ) {
        let document = self.operation.document;
        let value = Shape::with_branches(document, given);
        if !encoding.entries_at("headers").is_empty() && place == Place::Multipart {
            self.note(format!("left out: the headers of the part `{name}`"));
        }
        if place != Place::Multipart || !upload::is_file(document, given, encoding) {
            self.add_style(place, name, style::of_field(place, encoding, &value));
            let schema = self.described(given, &Node::default(), Use::Request);
            return self.add_field(place, name, given, schema, need);
        }
        let about = map_of([("description", value.get("description").cloned())]);
        let schema = match value.types().contains("array") {
            true => {
                let mut list =
                    self.described(&Node::map([("type", "array".into())]), &about, Use::Request);
                list.set("items", self.file(&Node::default()));
                list
            }
            false => self.file(&about),
        };
        let own = || MediaType::new(value.str_at("contentMediaType")?).concrete();
        let style = match style::content_type(encoding).or_else(own) {
            Some(media_type) if media_type != "application/octet-stream" => {
                Node::map([("style", "file".into()), ("media_type", media_type.into())])
            }
            _ => "file".into(),
        };
        self.add_style(place, name, Ok(Some(style)));
        self.add_field(place, name, given, schema, need);
    }

    /// Swagger's parameters `in: formData`.
    pub fn add_form_data(&mut self, parameters: &[&Parameter]) -> Result<(), Reason> {
        let document = self.operation.document;
        let offers = Offer::for_each(&self.operation.inherited("consumes")?, None);
        let is_file = |each: &Parameter| {
            let shape = Shape::of(document, &each.schema());
            shape.is_binary() || shape.items().is_binary()
        };
        let is_multipart = parameters.iter().any(|each| is_file(each))
            || offers.iter().any(|offer| offer.media_type.is_multipart())
                && !offers.iter().any(|offer| offer.media_type.essence == FORM);
        let place = if is_multipart { Place::Multipart } else { Place::Form };
        for parameter in parameters {
            self.request.body = Some(place);
            let (name, is_required) = (&parameter.name, parameter.is_required());
            if is_file(parameter) {
                let need = Need::required_if(is_required);
                self.add_form_field(place, name, &parameter.schema(), &Node::default(), need);
            } else if !self.takes_as_credential(place, name, &parameter.node, is_required) {
                self.add_parameter(place, parameter)?;
            }
        }
        Ok(())
    }
}
