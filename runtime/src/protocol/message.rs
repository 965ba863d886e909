//! Reads JSON-RPC in one pass, borrowing from the bytes.

use super::wire::{INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR};
use crate::support::present;
use serde::de::value::MapAccessDeserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::marker::PhantomData;
use toolcharter_common::limits::MESSAGE_DEPTH;

pub type Raw<'a> = Option<&'a RawValue>;

pub enum Incoming<'a> {
    Request {
        id: &'a str,
        method: Cow<'a, str>,
        params: Params<'a>,
    },
    Notification {
        method: Cow<'a, str>,
        params: Params<'a>,
    },
    /// The client's answer to a question; `None` for an error.
    Reply {
        id: &'a str,
        result: Raw<'a>,
    },
    Batch(Vec<&'a RawValue>),
    Invalid {
        id: &'a str,
        code: i32,
        reason: &'static str,
    },
    /// A malformed notification, which gets no answer.
    Noise,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", bound = "'de: 'a")]
pub struct Params<'a> {
    pub name: Raw<'a>,
    pub arguments: Raw<'a>,
    pub uri: Raw<'a>,
    pub cursor: Raw<'a>,
    pub request_state: Raw<'a>,
    pub input_responses: Raw<'a>,
    pub protocol_version: Raw<'a>,
    pub capabilities: Raw<'a>,
    pub request_id: Raw<'a>,
    pub level: Raw<'a>,
    pub notifications: Raw<'a>,
    pub r#ref: Raw<'a>,
    pub argument: Raw<'a>,
    pub context: Raw<'a>,
    #[serde(default, rename = "_meta", deserialize_with = "object")]
    pub meta: Meta<'a>,
}

#[derive(Default, Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Meta<'a> {
    #[serde(rename = "io.modelcontextprotocol/protocolVersion")]
    pub version: Raw<'a>,
    #[serde(rename = "io.modelcontextprotocol/clientCapabilities")]
    pub capabilities: Raw<'a>,
    #[serde(rename = "io.modelcontextprotocol/logLevel")]
    pub log_level: Raw<'a>,
    #[serde(rename = "progressToken")]
    pub progress_token: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Envelope<'a> {
    jsonrpc: Raw<'a>,
    #[serde(default, deserialize_with = "present")]
    id: Raw<'a>,
    method: Raw<'a>,
    #[serde(default, deserialize_with = "object")]
    params: Params<'a>,
    #[serde(default, deserialize_with = "present")]
    result: Raw<'a>,
    error: Raw<'a>,
}

/// Reads an object or `null`. A derived struct would take an array too.
fn object<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    struct Object<T>(PhantomData<T>);
    impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for Object<T> {
        type Value = T;
        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }
        fn visit_unit<E>(self) -> Result<T, E> {
            Ok(T::default())
        }
        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
            T::deserialize(MapAccessDeserializer::new(map))
        }
    }
    from.deserialize_any(Object(PhantomData))
}

/// The string that `raw` is, if it is one.
pub fn text(raw: Raw<'_>) -> Option<Cow<'_, str>> {
    text_of(raw?.get())
}

fn text_of(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') {
        serde_json::from_str(json).ok().map(Cow::Owned)
    } else {
        Some(inside.into())
    }
}

pub fn parsed<'a, T: Deserialize<'a>>(raw: Raw<'a>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

/// A string or an integer, as JSON, and short enough to hold on to.
pub fn id(raw: Raw<'_>) -> Option<&str> {
    let is_integer = |json: &str| json.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    Some(raw?.get())
        .filter(|json| json.len() <= 4096 && (json.starts_with('"') || is_integer(json)))
}

pub fn same_id(a: &str, b: &str) -> bool {
    a == b || text_of(a).is_some_and(|a| Some(a) == text_of(b))
}

impl<'a> Incoming<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let invalid = |id, code, reason| Self::Invalid { id, code, reason };
        let not_json = || invalid("null", PARSE_ERROR, "valid JSON in UTF-8.");
        let Ok(json) =
            str::from_utf8(bytes).map(|json| json.trim_start_matches('\u{feff}').trim_ascii())
        else {
            return not_json();
        };
        if json.starts_with('[') {
            return serde_json::from_str(json).map_or_else(|_| not_json(), Self::Batch);
        }
        let Ok(envelope) = serde_json::from_str::<Envelope>(json) else {
            #[derive(Deserialize)]
            struct Outline<'a> {
                #[serde(borrow)]
                id: Raw<'a>,
                method: Option<IgnoredAny>,
            }
            return match serde_json::from_str::<Outline>(json) {
                Ok(Outline { id: None, method: Some(_) }) => Self::Noise,
                Ok(outline) => invalid(
                    id(outline.id).unwrap_or("null"),
                    INVALID_PARAMS,
                    "`params` and `_meta` as objects, without repeated keys.",
                ),
                Err(_) if serde_json::from_str::<IgnoredAny>(json).is_ok() => {
                    invalid("null", INVALID_REQUEST, "a JSON-RPC object.")
                }
                Err(_) => not_json(),
            };
        };
        let (own, params) = (id(envelope.id), envelope.params);
        let refused = |reason| invalid(own.unwrap_or("null"), INVALID_REQUEST, reason);
        match (text(envelope.method), own) {
            // An answer to an answer could go back and forth for ever.
            (None, _) if envelope.result.or(envelope.error).is_some() => {
                own.map_or(Self::Noise, |id| Self::Reply { id, result: envelope.result })
            }
            _ if text(envelope.jsonrpc).as_deref() != Some("2.0") => {
                refused("`\"jsonrpc\": \"2.0\"`.")
            }
            (None, _) => refused("a `method` that is a string."),
            (Some(method), None) if envelope.id.is_none() => Self::Notification { method, params },
            (Some(_), None) => refused("an `id` that is a string or an integer."),
            _ if is_too_deep(json) => refused("a message nested at most 128 deep."),
            (Some(method), Some(id)) => Self::Request { id, method, params },
        }
    }
}

fn is_too_deep(json: &str) -> bool {
    // Counted in bytes, a chunk at a time, so that it vectorises.
    let openings =
        |chunk: &[u8]| chunk.iter().map(|byte| u8::from(byte | 0x20 == b'{')).sum::<u8>();
    if json.as_bytes().chunks(128).map(openings).map(usize::from).sum::<usize>() <= MESSAGE_DEPTH {
        return false;
    }
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    json.bytes().any(|byte| {
        match byte {
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b'{' | b'[' if !quoted => depth += 1,
            b'}' | b']' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MESSAGE_DEPTH
    })
}

/// The id of a message of which only the ends were kept. Clients put it first or last.
pub fn salvage_id<'a>(head: &'a [u8], tail: &'a [u8]) -> Option<&'a str> {
    const KEY: &[u8] = b"\"id\"";
    let after = |bytes: &'a [u8], at: usize| {
        let rest = bytes[at + KEY.len()..].trim_ascii_start().strip_prefix(b":")?;
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<&RawValue>();
        Some((id(values.next()?.ok())?, rest[values.byte_offset()..].trim_ascii()))
    };
    let top_level = head
        .iter()
        .enumerate()
        .filter(|(_, byte)| **byte == b'{')
        .nth(1)
        .map_or(head, |(at, _)| &head[..at]);
    let first = top_level
        .windows(KEY.len())
        .position(|window| window == KEY)
        .and_then(|at| after(head, at));
    let last = || {
        after(tail, tail.windows(KEY.len()).rposition(|window| window == KEY)?)
            .filter(|(_, rest)| *rest == b"}")
    };
    first.or_else(last).map(|(id, _)| id)
}
