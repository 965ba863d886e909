//! Makes the request that a binding describes, from the values of one call.

use super::encoding::{Escape, assignments, check_path_value};
use super::multipart;
use super::request::{ApiRequest, FORM, JSON, Payload};
use super::style::{self, Pair};
use crate::call::Denial;
use serde_json::{Map, Value};
use std::borrow::Cow;
use toolcharter_common::manifest::{Binding, Body, BodyFormat, Expansion, Place, Style};
use toolcharter_common::template::{Failed, Lookup, Scope, Template};
use toolcharter_common::uri_template::{Part, UriTemplate, encode};

/// A cookie without a style of its own.
const COOKIE_STYLE: Style =
    Style::Expanded { expansion: Expansion::Form, explode: true, allow_reserved: false };

pub struct Composer<'a> {
    pub binding: &'a Binding,
    pub arguments: &'a Value,
    /// It has the secret settings too.
    pub scope: &'a Scope,
}

/// A named value of a request.
struct Field {
    name: String,
    value: Value,
    /// The argument to blame if it cannot be sent.
    argument: String,
}

impl Field {
    fn needs(&self, demand: impl Into<String>) -> Denial {
        Denial::needs(&self.argument, demand)
    }
}

impl Composer<'_> {
    /// `value_of` gives the value of one of its variables.
    pub fn path<'v>(
        &self,
        path: &UriTemplate,
        value_of: impl Fn(&str) -> Result<Cow<'v, Value>, Denial>,
    ) -> Result<String, Denial> {
        let mut written = String::new();
        for part in &path.parts {
            match part {
                Part::Literal(text) => written.push_str(text),
                Part::Variable { name, reserved } => {
                    let escape = if *reserved { Escape::InSegments } else { Escape::InPath };
                    let text = style::inline(
                        name,
                        &*value_of(name)?,
                        self.style(Place::Path, name),
                        escape,
                    )
                    .map_err(|demand| Denial::needs(name, demand))?
                    .unwrap_or_default();
                    check_path_value(name, &text, *reserved)?;
                    written.push_str(&text);
                }
            }
        }
        Ok(written)
    }

    /// Adds all but the path.
    pub fn complete(&self, request: &mut ApiRequest) -> Result<(), Denial> {
        let binding = self.binding;
        for field in self.fill_each(&binding.headers)? {
            let style = self.style(Place::Headers, &field.name);
            let text = style::of_header(&field.name, &field.value, style);
            if let Some(text) = text.map_err(|demand| field.needs(demand))? {
                request.set_header(&field.name, &text, &field.argument)?;
            }
        }
        let cookies = self.fill_each(&binding.cookies)?;
        let taken = request.cookie_names();
        for (field, pairs) in cookies.iter().zip(self.pairs(Place::Cookies, &cookies, taken)?) {
            request.add_cookies(&pairs, &field.argument)?;
        }
        if binding.query.is_some() || binding.has_rest_in_query {
            let taken = request.standing_query.iter().map(|(name, _)| name.clone()).collect();
            let fields = self.fields(binding.query.as_ref())?;
            request.add_to_query(&self.pairs(Place::Query, &fields, taken)?.concat());
        }
        match &binding.body {
            Some(body) => self.add_body(body, request),
            None => Ok(()),
        }
    }

    fn add_body(&self, body: &Body, request: &mut ApiRequest) -> Result<(), Denial> {
        let value = match &body.template {
            Some(template) => self.fill(template)?,
            None => Some(self.unplaced()).filter(|all| !all.is_empty()).map(Value::from),
        };
        // An object whose fields are all absent is still an object.
        let is_of_fields = matches!(body.template, None | Some(Template::Object(_)))
            || body.format == BodyFormat::Form;
        let empty = (is_of_fields && !body.is_optional).then(|| Map::new().into());
        let Some(value) = value.or(empty) else { return Ok(()) };
        let argument = body.template.as_ref().and_then(first_argument).unwrap_or("");
        let files = &request.upstream.files;
        let declared = body.media_type.as_deref();
        let (payload, usual) = match body.format {
            BodyFormat::Json => (Payload::Bytes(value.to_string().into()), JSON.into()),
            BodyFormat::Text | BodyFormat::File if value.is_null() => return Ok(()),
            BodyFormat::Text => (
                Payload::Bytes(crate::util::as_text(&value).into()),
                "text/plain; charset=utf-8".into(),
            ),
            BodyFormat::File => {
                let file = files.read(&value, argument)?;
                let media_type = file.media_type_or(declared, argument)?;
                (Payload::Bytes(file.content), media_type)
            }
            BodyFormat::Form => {
                let fields = fields_of(value, body.template.as_ref());
                let pairs = self.pairs(Place::Form, &fields, Vec::new())?.concat();
                (Payload::Bytes(assignments(&pairs, "&").into()), FORM.into())
            }
            BodyFormat::Multipart => {
                let mut parts = Vec::new();
                for Field { name, value, argument } in fields_of(value, body.template.as_ref()) {
                    let style = self.style(Place::Multipart, &name);
                    multipart::add_parts(&mut parts, (&name, &value), style, files, &argument)?;
                }
                (Payload::Parts(parts), "multipart/form-data".into())
            }
        };
        request.set_body(payload, declared.unwrap_or(&usual));
        Ok(())
    }

    /// The encoded pairs of each field. `taken` are names that the request has already.
    fn pairs(
        &self,
        place: Place,
        fields: &[Field],
        mut taken: Vec<String>,
    ) -> Result<Vec<Vec<Pair>>, Denial> {
        taken.extend(fields.iter().map(|field| encode(&field.name)));
        let write = |field: &Field| {
            let default = (place == Place::Cookies).then_some(&COOKIE_STYLE);
            let style = self.style(place, &field.name).or(default);
            let mut pairs = style::pairs(&field.name, &field.value, style, Escape::Strictly)
                .map_err(|demand| field.needs(demand))?;
            let own = encode(&field.name);
            // An exploded object names parameters of its own, and must not pose as another.
            if matches!(style, Some(Style::Expanded { explode: true, .. }))
                && let Some((name, _)) =
                    pairs.iter().find(|(name, _)| *name != own && taken.contains(name))
            {
                return Err(field
                    .needs(format!("must not have the field `{name}`, which the request sets")));
            }
            // In a form, an empty list clears its field, which leaving it out would not.
            let is_joined =
                matches!(style, Some(Style::Joined(_) | Style::Expanded { explode: false, .. }));
            if place == Place::Form && is_joined && pairs.is_empty() && field.value.is_array() {
                pairs.push((own, String::new()));
            }
            Ok(pairs)
        };
        fields.iter().map(write).collect()
    }

    fn style(&self, place: Place, name: &str) -> Option<&Style> {
        self.binding.styles.get(&place)?.get(name)
    }

    fn fill(&self, template: &Template) -> Result<Option<Value>, Denial> {
        self.scope.fill(template).map_err(|Failed(kind)| {
            Denial::needs("", format!("must suit the request's templates ({kind})"))
        })
    }

    fn fill_each<'t>(
        &self,
        templates: impl IntoIterator<Item = (&'t String, &'t Template)>,
    ) -> Result<Vec<Field>, Denial> {
        let mut fields = Vec::new();
        for (name, template) in templates {
            let argument = first_argument(template).unwrap_or(name).into();
            fields.extend(self.fill(template)?.map(|value| Field {
                name: name.clone(),
                value,
                argument,
            }));
        }
        Ok(fields)
    }

    /// The fields that `template` gives; without one, the arguments that nothing names.
    fn fields(&self, template: Option<&Template>) -> Result<Vec<Field>, Denial> {
        let value = match template {
            Some(template) => self.fill(template)?.unwrap_or_default(),
            None => self.unplaced().into(),
        };
        Ok(fields_of(value, template))
    }

    fn unplaced(&self) -> Map<String, Value> {
        let all = self.arguments.as_object().into_iter().flatten();
        let unplaced = all.filter(|(name, _)| !self.binding.placed.contains(name));
        unplaced.map(|(name, value)| (name.clone(), value.clone())).collect()
    }
}

fn first_argument(template: &Template) -> Option<&str> {
    template.reads().into_iter().find_map(Lookup::argument)
}

/// The fields of `value`, which `template` gave.
fn fields_of(value: Value, template: Option<&Template>) -> Vec<Field> {
    let Value::Object(members) = value else { return Vec::new() };
    let field = |(name, value): (String, Value)| {
        let source = match template {
            Some(Template::Object(entries)) => entries.get(&name),
            whole => whole,
        };
        Field { argument: source.and_then(first_argument).unwrap_or(&name).into(), name, value }
    };
    members.into_iter().map(field).collect()
}
