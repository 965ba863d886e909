//! What a bound definition makes of a successful answer.

use super::response::{Response, unexpected};
use crate::call::{Content, Contract, Denial, ResourceContent};
use crate::exact_json::ExactJson;
use crate::sources::fitting::nothing;
use crate::sources::{Fetched, Output};
use serde_json::{Value, json};
use toolcharter_common::manifest::{Fit, essence};
use toolcharter_common::schema::{Id, Schemas, Types};

impl Response {
    /// For a definition with an output.
    pub(super) fn into_output(self, contract: &Contract, output: Id) -> Result<Output, Denial> {
        let json = self.text().filter(|_| self.claims_json());
        match json.and_then(|json| Output::in_one_pass(json, contract)) {
            Some(output) => Ok(output),
            None => Ok(self.into_data(contract, output)?.into_output(contract)),
        }
    }

    /// The same, for what is still to be edited.
    pub(super) fn into_data(self, contract: &Contract, output: Id) -> Result<Fetched, Denial> {
        match contract.fit {
            Fit::Strict => self.strictly(&contract.schemas, output),
            Fit::Loose => self.loosely(&contract.schemas, output),
        }
    }

    /// For a tool without one.
    pub(super) fn into_tool_content(self, gives_content: bool) -> Output {
        let content =
            if gives_content { self.into_content() } else { Content::text(self.summary()) };
        Output::Content(vec![content])
    }

    /// The answer as data, and whatever else it is if it is none. It never fails to fit.
    fn loosely(self, schemas: &Schemas, output: Id) -> Result<Fetched, Denial> {
        if self.is_empty() {
            let is_list = schemas.types(output) - Types::NULL == Types::ARRAY;
            let empty = match self.location() {
                // All that many APIs tell of what they have made.
                Some(location) => json!({ "location": location }),
                None if is_list => json!([]),
                None => json!({}),
            };
            let beside = vec![Content::text(self.summary())];
            return Ok(Fetched { beside, ..Fetched::from(empty) });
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
    fn strictly(&self, schemas: &Schemas, output: Id) -> Result<Fetched, Denial> {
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
            return nothing(schemas, output)
                .map(Fetched::from)
                .ok_or_else(|| unexpected("is empty"));
        }
        parsed.map(Fetched::from).ok_or_else(|| unexpected("is not the JSON that was expected"))
    }

    /// The answer as the kind of content that its media type asks for.
    fn into_content(self) -> Content {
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
