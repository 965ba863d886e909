//! A JSON value as a parameter. It travels as text, which PostgreSQL reads as the type that the
//! statement needs there.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::BytesMut;
use serde_json::Value;
use std::error::Error;
use tokio_postgres::types::{Format, IsNull, Kind, ToSql, Type, to_sql_checked};

/// `None` is NULL.
#[derive(Debug)]
pub struct Parameter(Option<String>);

impl Parameter {
    /// The error says what the value must be.
    pub fn new(value: &Value, wanted: &Type) -> Result<Self, &'static str> {
        let text = (!value.is_null()).then(|| text(value, wanted)).transpose()?;
        match text {
            Some(text) if text.contains('\0') => Err("must not have the character NUL"),
            text => Ok(Self(text)),
        }
    }
}

fn text(value: &Value, wanted: &Type) -> Result<String, &'static str> {
    Ok(match (value, wanted.kind()) {
        (_, Kind::Domain(inner)) => text(value, inner)?,
        (Value::Array(items), Kind::Array(inner)) => {
            let item = |item: &Value| match item {
                Value::Null => Ok("NULL".into()),
                Value::Array(_) if !is_json(inner) => text(item, wanted),
                _ => Ok(format!(
                    "\"{}\"",
                    text(item, inner)?.replace('\\', "\\\\").replace('"', "\\\"")
                )),
            };
            format!("{{{}}}", items.iter().map(item).collect::<Result<Vec<_>, _>>()?.join(","))
        }
        // A string would otherwise be read as the syntax of an array, or of JSON.
        (_, Kind::Array(_)) => return Err("must be a list"),
        _ if is_json(wanted) => value.to_string(),
        (Value::String(base64), _) if *wanted == Type::BYTEA => {
            let bytes = BASE64_STANDARD.decode(base64).map_err(|_| "must be in Base64")?;
            format!("\\x{}", toolcharter_common::text::hex(&bytes))
        }
        (Value::String(text), _) => text.clone(),
        (other, _) => other.to_string(),
    })
}

fn is_json(kind: &Type) -> bool {
    matches!(*kind, Type::JSON | Type::JSONB)
}

impl ToSql for Parameter {
    fn to_sql(&self, _: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        let Some(text) = &self.0 else { return Ok(IsNull::Yes) };
        out.extend_from_slice(text.as_bytes());
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    fn encode_format(&self, _: &Type) -> Format {
        Format::Text
    }

    to_sql_checked!();
}
