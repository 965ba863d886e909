//! What a bound definition makes of a successful answer.

use super::response::{Response, unexpected};
use crate::call::{Content, Denial, ResourceContent};
use crate::exact_json::ExactJson;
use crate::sources::Fetched;
use serde_json::{Value, json};
use toolcharter_common::manifest::essence;
use toolcharter_common::schema::{Id, Schemas, Types};
use toolcharter_common::text::{excerpt, series};

const MOST_FIELDS_NAMED: usize = 12;

impl Response {
    /// The answer as data, and whatever else it is if it is none. It never fails to fit.
    pub(super) fn loosely(self, schemas: &Schemas, output: Id) -> Result<Fetched, Denial> {
        if self.is_empty() {
            let is_list = schemas.types(output) - Types::NULL == Types::ARRAY;
            let nothing = if is_list { json!([]) } else { json!({}) };
            let beside = vec![Content::text(self.summary())];
            return Ok(Fetched { beside, ..Fetched::from(nothing) });
        }
        if self.is_text() {
            // Many APIs label their JSON as text. Text that merely reads as a number stays text.
            let is_json = |json: &ExactJson| {
                self.claims_json() || json.value.is_object() || json.value.is_array()
            };
            let json = self.exact_json()?.filter(is_json);
            return Ok(json.map_or_else(|| Value::from(self.text()).into(), Fetched::from));
        }
        let about = json!({ "media_type": self.media_type(), "bytes": self.body.len() });
        Ok(Fetched { beside: vec![self.into_content()], ..Fetched::from(about) })
    }

    /// The answer as data of the kind that the schema takes.
    pub(super) fn strictly(&self, schemas: &Schemas, output: Id) -> Result<Fetched, Denial> {
        let parsed = self.exact_json()?;
        if parsed.is_none() || !self.claims_json() {
            let lossy = || String::from_utf8_lossy(&self.body).into();
            let text = self.text().map_or_else(lossy, Value::from);
            if schemas.accepts(output, &text) {
                return Ok(text.into());
            }
        }
        // Some APIs say "nothing" with no body at all, or with `null` for an empty list.
        if self.is_empty() || parsed.as_ref().is_some_and(|json| json.value.is_null()) {
            let mut empty_values = [Value::Null, json!([]), json!({})].into_iter();
            let fitting = empty_values.find(|empty| schemas.accepts(output, empty));
            return fitting.map(Fetched::from).ok_or_else(|| unexpected("is empty"));
        }
        parsed.map(Fetched::from).ok_or_else(|| unexpected("is not the JSON that was expected"))
    }

    /// The answer as the kind of content that its media type asks for.
    pub(super) fn into_content(self) -> Content {
        let media_type = self.media_type();
        match self.text().filter(|_| self.is_text()) {
            _ if self.body.is_empty() => Content::text(self.summary()),
            Some(text) => Content::text(text),
            None if media_type.starts_with("image/") => Content::image(&self.body, media_type),
            None if media_type.starts_with("audio/") => Content::audio(&self.body, media_type),
            None => {
                let known = Some(media_type).filter(|media_type| !media_type.is_empty());
                let media_type = known.unwrap_or("application/octet-stream".into());
                let file = ResourceContent::bytes(&self.body).mime_type(media_type);
                Content::embedded("attachment:answer", file)
            }
        }
    }

    /// `declared_type` is the spec's, which comes before the API's.
    pub(super) fn into_resource(self, declared_type: Option<&str>) -> ResourceContent {
        let text = self.text().filter(|text| self.is_text() || text.as_bytes() == self.body);
        // Once it is decoded, its charset is no longer true.
        let is_decoded = text.is_some_and(|text| text.len() != self.body.len());
        let own_type = self.header("content-type");
        let own_type = own_type.map(|own| if is_decoded { essence(own) } else { own.into() });
        let content =
            text.map_or_else(|| ResourceContent::bytes(&self.body), ResourceContent::text);
        ResourceContent { mime_type: declared_type.map(str::to_owned).or(own_type), ..content }
    }
}

/// Takes out what the schema does not declare, and repairs what can be without loss.
pub fn cut_strictly(fetched: &mut Fetched, schemas: &Schemas, output: Id) {
    let value = &mut fetched.json.value;
    // Before pruning too, or JSON in a string would bring its undeclared fields along.
    schemas.convert(output, value);
    schemas.prune(output, value);
    schemas.convert(output, value);
}

/// Takes out what the schema does not declare. An answer that is all of that is not passed off as empty.
pub fn cut_loosely(fetched: &mut Fetched, schemas: &Schemas, output: Id) {
    if !fetched.beside.is_empty() {
        return;
    }
    let value = &mut fetched.json.value;
    let names = value.as_object().into_iter().flat_map(|fields| fields.keys());
    let names: Vec<String> =
        names.take(MOST_FIELDS_NAMED).map(|name| format!("`{}`", excerpt(name, 40))).collect();
    schemas.prune_loosely(output, value);
    if !names.is_empty() && value.as_object().is_some_and(|fields| fields.is_empty()) {
        let names = series(&names, "and");
        fetched
            .left_out
            .push(format!("The answer's fields {names}: the output declares none of them."));
    }
}
