//! A body of parts (RFC 7578).

use super::encoding::Escape;
use super::file::Files;
use super::style::{self, documents};
use crate::call::Denial;
use reqwest::multipart::{self, Form};
use serde_json::Value;
use toolcharter_common::manifest::Style;

/// Kept apart from reqwest's own, which can be sent only once.
pub struct Part {
    name: String,
    file_name: Option<String>,
    media_type: Option<String>,
    content: Vec<u8>,
}

impl Part {
    fn of_text(name: &str, text: String, media_type: Option<&str>) -> Self {
        let media_type = media_type.map(str::to_owned);
        Self { name: name.into(), file_name: None, media_type, content: text.into() }
    }

    /// Its name, and its content as text.
    pub fn as_field(&self) -> (&str, std::borrow::Cow<'_, str>) {
        (&self.name, String::from_utf8_lossy(&self.content))
    }

    /// `None` where its media type is none.
    fn to_send(&self) -> Option<multipart::Part> {
        let mut part = multipart::Part::bytes(self.content.clone());
        if let Some(file_name) = &self.file_name {
            part = part.file_name(quotable(file_name));
        }
        match &self.media_type {
            Some(media_type) => part.mime_str(media_type).ok(),
            None => Some(part),
        }
    }
}

/// Adds the parts of one field. `field` is the argument to blame.
pub fn add_parts(
    parts: &mut Vec<Part>,
    (name, value): (&str, &Value),
    style: Option<&Style>,
    files: &Files,
    field: &str,
) -> Result<(), Denial> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let items = items.iter().filter(|item| !item.is_null());
    match style {
        None => parts.extend(items.map(|item| {
            let is_nested = item.is_object() || item.is_array();
            Part::of_text(name, crate::util::as_text(item), is_nested.then_some("application/json"))
        })),
        Some(Style::Document { media_type, explode }) => {
            let documents = documents(value, media_type, *explode).into_iter();
            parts.extend(documents.map(|text| Part::of_text(name, text, Some(media_type))));
        }
        Some(Style::File { media_type }) => {
            let mut bytes: usize = parts.iter().map(|part| part.content.len()).sum();
            for item in items {
                let file = files.read(item, field)?;
                // A short list of paths could otherwise fill the memory.
                bytes += file.content.len();
                if bytes > files.most_bytes {
                    return Err(files.too_large(field));
                }
                let media_type = file.media_type_or(media_type.as_deref(), field)?;
                parts.push(Part {
                    name: name.into(),
                    // Without a file name, most servers take a part for a text field.
                    file_name: Some(file.name.unwrap_or(name.into())),
                    media_type: Some(media_type),
                    content: file.content,
                });
            }
        }
        Some(_) => {
            let pairs = style::pairs(name, value, style, Escape::Never)
                .map_err(|demand| Denial::needs(field, demand))?;
            parts.extend(pairs.into_iter().map(|(name, text)| Part::of_text(&name, text, None)));
        }
    }
    Ok(())
}

pub fn form_of(parts: &[Part]) -> Option<Form> {
    // reqwest would write `name*=`, which RFC 7578 forbids.
    let mut form = Form::new().percent_encode_noop();
    // A server that streams a file to its place reads no field after it.
    let (files, fields): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.file_name.is_some());
    for part in fields.into_iter().chain(files) {
        form = form.part(quotable(&part.name), part.to_send()?);
    }
    Some(form)
}

/// Escapes what would end a quoted name, as browsers do, and the backslash that some parsers honour.
fn quotable(name: &str) -> String {
    name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A").replace('\\', "%5C")
}
