//! A file to send: its content from the caller, or from the one folder that the operator has opened.

use crate::call::Denial;
use crate::sources::handler::join_within;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde::Deserialize;
use serde_json::Value;
use std::io::Read;
use std::path::{Path, PathBuf};
use toolcharter_common::codes::BuiltIn;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub struct File {
    pub name: Option<String>,
    pub media_type: Option<String>,
    pub content: Vec<u8>,
}

/// A file as an argument spells it.
#[derive(Deserialize)]
struct Given<'a> {
    name: Option<&'a str>,
    media_type: Option<&'a str>,
    text: Option<&'a str>,
    base64: Option<&'a str>,
    path: Option<&'a str>,
}

/// Where local files may come from.
pub struct Files {
    /// The value of the setting that `api.files_from` names: a folder, or one file.
    pub root: Option<PathBuf>,
    /// The limit `message_bytes`.
    pub most_bytes: usize,
}

impl Files {
    /// `field` is the argument to blame.
    pub fn read(&self, value: &Value, field: &str) -> Result<File, Denial> {
        if let Value::String(text) = value {
            return Ok(File { name: None, media_type: None, content: text.clone().into() });
        }
        let no_file =
            || Denial::needs(field, "must have exactly one of `text`, `base64` and `path`");
        let given = Given::deserialize(value).map_err(|_| no_file())?;
        // Some hosts send an empty string for each field that is not set.
        let set = |text: Option<&'_ str>| text.filter(|text| !text.is_empty()).map(str::to_owned);
        let path = set(given.path);
        let content = match (set(given.text), set(given.base64), &path) {
            (Some(text), None, None) => text.into(),
            (None, Some(mut base64), None) => {
                base64.retain(|c| !c.is_ascii_whitespace());
                BASE64
                    .decode(base64)
                    .map_err(|_| Denial::needs(field, "must have valid `base64`"))?
            }
            (None, None, Some(path)) => self.read_local(path, field)?,
            (None, None, None) if given.text.or(given.base64).is_some() => Vec::new(),
            _ => return Err(no_file()),
        };
        let name_of_path = || Some(Path::new(path.as_ref()?).file_name()?.to_str()?.to_owned());
        Ok(File {
            name: set(given.name).or_else(name_of_path),
            media_type: set(given.media_type),
            content,
        })
    }

    fn read_local(&self, path: &str, field: &str) -> Result<Vec<u8>, Denial> {
        let Some(root) = &self.root else {
            let demand =
                "must have `text` or `base64`: this server was given no folder to read from";
            return Err(Denial::needs(field, demand));
        };
        // One answer for all, so that it tells nothing of what lies outside.
        let not_there = || {
            Denial::needs(field, format!("must have the `path` of a file in {}", root.display()))
        };
        let within = Path::new(path).strip_prefix(root).ok().and_then(Path::to_str).unwrap_or(path);
        let local = match within {
            "" => root.clone(),
            name if root.is_file() && root.ends_with(name) => root.clone(),
            relative => join_within(root, relative).map_err(|_| not_there())?,
        };
        // Opening a pipe would block.
        if !local.is_file() {
            return Err(not_there());
        }
        let mut content = Vec::new();
        let read =
            |file: std::fs::File| file.take(self.most_bytes as u64 + 1).read_to_end(&mut content);
        if let Err(error) = std::fs::File::open(local).and_then(read) {
            let reason = format!("The file cannot be read: {}.", error.kind());
            return Err(Denial::built_in(BuiltIn::NotPermitted).with(reason));
        }
        if content.len() > self.most_bytes {
            return Err(self.too_large(field));
        }
        Ok(content)
    }

    pub fn too_large(&self, field: &str) -> Denial {
        Denial::needs(
            field,
            format!("must be within the limit `message_bytes`, {}", self.most_bytes),
        )
    }
}

impl File {
    /// Its own media type, or else the declared one, or else the one that its name suggests.
    pub fn media_type_or(&self, declared: Option<&str>, field: &str) -> Result<String, Denial> {
        match self.media_type.as_deref().or(declared) {
            Some(given) if given.parse::<mime_guess::Mime>().is_ok() => Ok(given.into()),
            Some(_) => Err(Denial::needs(field, "must have a `media_type` such as `image/png`")),
            None => {
                let guess = mime_guess::from_path(self.name.as_deref().unwrap_or(""));
                Ok(guess.first_or_octet_stream().to_string())
            }
        }
    }
}
