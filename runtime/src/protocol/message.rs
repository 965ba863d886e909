//! Reads JSON-RPC in one pass, borrowing from the bytes.

use super::Edition;
use super::wire::{INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR};
use crate::util::{present, without_bom};
use serde::de::value::MapAccessDeserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::marker::PhantomData;
use toolcharter_common::json_cost::JsonCost;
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
        /// What the client has to send instead.
        reason: Cow<'static, str>,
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
    #[cfg(any(feature = "http", feature = "tasks"))]
    pub task_id: Raw<'a>,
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
    #[cfg(feature = "otel")]
    pub traceparent: Raw<'a>,
    #[cfg(feature = "otel")]
    pub tracestate: Raw<'a>,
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
    pub fn parse(bytes: &'a [u8], edition: &Edition) -> Self {
        let Ok(json) = str::from_utf8(without_bom(bytes).trim_ascii()) else {
            return Self::not_json();
        };
        let most_memory = edition.manifest.limits.parsed_message_bytes();
        let is_too_costly = JsonCost::exceeds(bytes, most_memory);
        let too_costly = |id| {
            let reason = format!(
                "a message with fewer values: the limit on its size once parsed is {most_memory} bytes."
            );
            Self::Invalid { id, code: INVALID_REQUEST, reason: reason.into() }
        };
        if json.starts_with('[') {
            if is_too_costly {
                return too_costly("null");
            }
            return serde_json::from_str(json).map_or_else(|_| Self::not_json(), Self::Batch);
        }
        let Ok(envelope) = serde_json::from_str::<Envelope>(json) else {
            return Self::diagnose(json);
        };
        let usable_id = id(envelope.id);
        let refused = |reason| Self::invalid(usable_id.unwrap_or("null"), INVALID_REQUEST, reason);
        let params = envelope.params;
        match (text(envelope.method), usable_id) {
            // A bad reply gets no error, since errors could then go back and forth for ever.
            (None, _) if envelope.result.or(envelope.error).is_some() => {
                let result = envelope.result.filter(|_| !is_too_costly);
                usable_id.map_or(Self::Noise, |id| Self::Reply { id, result })
            }
            _ if text(envelope.jsonrpc).as_deref() != Some("2.0") => {
                refused("`\"jsonrpc\": \"2.0\"`.")
            }
            (None, _) => refused("a `method` that is a string."),
            (Some(method), None) if envelope.id.is_none() => Self::Notification { method, params },
            (Some(_), None) => refused("an `id` that is a string or an integer."),
            _ if is_too_deep(json.as_bytes()) => refused("a message nested at most 128 deep."),
            (Some(_), Some(id)) if is_too_costly => too_costly(id),
            (Some(method), Some(id)) => Self::Request { id, method, params },
        }
    }

    pub(super) fn invalid(id: &'a str, code: i32, reason: &'static str) -> Self {
        Self::Invalid { id, code, reason: reason.into() }
    }

    fn not_json() -> Self {
        Self::invalid("null", PARSE_ERROR, "valid JSON in UTF-8.")
    }

    /// Finds out why `json` could not be read as a message.
    fn diagnose(json: &'a str) -> Self {
        #[derive(Deserialize)]
        struct Outline<'a> {
            #[serde(borrow)]
            id: Raw<'a>,
            method: Option<IgnoredAny>,
        }
        match serde_json::from_str::<Outline>(json) {
            Ok(Outline { id: None, method: Some(_) }) => Self::Noise,
            Ok(outline) => Self::invalid(
                id(outline.id).unwrap_or("null"),
                INVALID_PARAMS,
                "`params` and `_meta` as objects, without repeated keys.",
            ),
            Err(_) if serde_json::from_str::<IgnoredAny>(json).is_ok() => {
                Self::invalid("null", INVALID_REQUEST, "a JSON-RPC object.")
            }
            Err(_) => Self::not_json(),
        }
    }
}

fn is_too_deep(json: &[u8]) -> bool {
    // Most messages have too few brackets to be too deep. Counting them in a `u8`, a chunk at a
    // time, lets the compiler vectorise it.
    let count_openings = |chunk: &[u8]| {
        chunk.iter().map(|byte| u8::from(*byte == b'{' || *byte == b'[')).sum::<u8>()
    };
    let openings: usize = json.chunks(128).map(count_openings).map(usize::from).sum();
    openings > MESSAGE_DEPTH && JsonCost::of(json).depth > MESSAGE_DEPTH
}

/// The id of a message of which only the ends were kept. Clients put it first or last.
pub fn salvage_id<'a>(head: &'a [u8], tail: &'a [u8]) -> Option<&'a str> {
    // An `id` after the second brace may belong to an inner object.
    let mut braces = head.iter().enumerate().filter(|(_, byte)| **byte == b'{');
    let top_level = braces.nth(1).map_or(head, |(at, _)| &head[..at]);
    if let Some(at) = top_level.windows(ID_KEY.len()).position(|window| window == ID_KEY)
        && let Some((id, _)) = id_at(&head[at..])
    {
        return Some(id);
    }
    let at = tail.windows(ID_KEY.len()).rposition(|window| window == ID_KEY)?;
    let (id, rest) = id_at(&tail[at..])?;
    (rest.trim_ascii() == b"}").then_some(id)
}

const ID_KEY: &[u8] = b"\"id\"";

/// The id in text that starts with its key, and what follows it.
fn id_at(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let after_colon = bytes.strip_prefix(ID_KEY)?.trim_ascii_start().strip_prefix(b":")?;
    let mut values = serde_json::Deserializer::from_slice(after_colon).into_iter::<&RawValue>();
    let id = id(values.next()?.ok())?;
    Some((id, &after_colon[values.byte_offset()..]))
}
