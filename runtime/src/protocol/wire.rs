//! Writes JSON-RPC.

use super::Edition;
use super::message::salvage_id;
use super::revision::Revision;
use crate::call::{Ability, Denial};
use serde::Serialize;
use serde_json::{Value, json};
use std::sync::Arc;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;
pub const RESOURCE_NOT_FOUND: i32 = -32002;
#[cfg(feature = "http")]
pub const HEADER_MISMATCH: i32 = -32020;
const MISSING_CAPABILITY: i32 = -32021;
pub const UNSUPPORTED_VERSION: i32 = -32022;

/// The answer to one request, or to one batch.
pub struct Outgoing {
    /// Its start, with the id.
    pub own: Vec<u8>,
    /// The rest, where that is the same for every request.
    pub shared: Option<Arc<[u8]>>,
    #[cfg_attr(not(feature = "http"), expect(dead_code, reason = "stdio has no status"))]
    pub verdict: Verdict,
}

impl Outgoing {
    pub fn served(own: Vec<u8>) -> Self {
        Self { own, shared: None, verdict: Verdict::Served }
    }

    /// `rest` comes from [`Fields::shared`].
    pub fn ending_with(id: &str, rest: Arc<[u8]>) -> Self {
        Self { shared: Some(rest), ..Self::served(Fields::new(id, 0).0) }
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if let Some(shared) = self.shared {
            // With room for a line's end.
            self.own.reserve(shared.len() + 1);
            self.own.extend_from_slice(&shared);
        }
        self.own
    }
}

/// How an answer judges its request, for a transport that has a status of its own.
pub enum Verdict {
    Served,
    BadRequest,
    NotFound,
    /// With all the scopes that the request needs.
    #[cfg(feature = "oauth")]
    InsufficientScope(Box<[String]>),
}

/// A JSON-RPC error. Its message starts with the prefix of whose move it is.
pub struct RpcError {
    pub code: i32,
    pub message: String,
    pub data: Option<Value>,
    pub verdict: Verdict,
}

impl RpcError {
    /// The caller has to send `what`.
    pub fn needs(edition: &Edition, code: i32, what: &str) -> Self {
        let verdict = if code == INVALID_PARAMS { Verdict::Served } else { Verdict::BadRequest };
        Self {
            code,
            message: format!("{} {what}", edition.manifest.prefixes.input),
            data: None,
            verdict,
        }
    }

    /// The server declines.
    pub fn denied(edition: &Edition, denial: &Denial) -> Self {
        Self {
            code: INTERNAL_ERROR,
            message: denial.text(&edition.manifest),
            data: None,
            verdict: Verdict::Served,
        }
    }

    /// The client must declare a capability, in a stateless revision.
    pub fn missing(edition: &Edition, ability: Ability) -> Self {
        let mut required = json!({ ability.name(): {} });
        if ability == Ability::Tasks {
            required = json!({ "extensions": required });
        }
        Self {
            code: MISSING_CAPABILITY,
            data: Some(json!({ "requiredCapabilities": required })),
            verdict: Verdict::BadRequest,
            ..Self::denied(edition, &Denial::MissingAbility(ability))
        }
    }

    /// `id` is JSON.
    pub fn answering(self, id: &str) -> Outgoing {
        self.into_outgoing(&format!(r#""id":{id},"#))
    }

    /// For what was no request, or was refused before its id was read.
    #[cfg(feature = "http")]
    pub fn without_id(self) -> Outgoing {
        self.into_outgoing("")
    }

    fn into_outgoing(self, id_field: &str) -> Outgoing {
        let mut error = json!({ "code": self.code, "message": self.message });
        if let Some(data) = self.data {
            error["data"] = data;
        }
        let bytes = format!(r#"{{"jsonrpc":"2.0",{id_field}"error":{error}}}"#).into_bytes();
        Outgoing { verdict: self.verdict, ..Outgoing::served(bytes) }
    }
}

/// The body of a transport's own refusal.
#[cfg(feature = "http")]
pub fn refusal(message: String) -> Outgoing {
    RpcError { code: INVALID_REQUEST, message, data: None, verdict: Verdict::BadRequest }
        .without_id()
}

/// The answer to a message past the size limit, of which only the ends were kept.
pub fn oversized(edition: &Edition, head: &[u8], tail: &[u8]) -> Outgoing {
    let what = format!(
        "a smaller message: the limit `message_bytes` is {}.",
        edition.manifest.limits.message_bytes
    );
    RpcError::needs(edition, INVALID_REQUEST, &what)
        .answering(salvage_id(head, tail).unwrap_or("null"))
}

/// A result that is being written, field by field.
pub struct Fields(Vec<u8>);

impl Fields {
    /// `size` is a guess at what will follow.
    pub fn new(id: &str, size: usize) -> Self {
        let mut bytes = Vec::with_capacity(size + id.len() + 256);
        for part in [r#"{"jsonrpc":"2.0","id":"#, id, r#","result":{"#] {
            bytes.extend_from_slice(part.as_bytes());
        }
        Self(bytes)
    }

    /// Adds JSON text that starts a new field.
    pub fn raw(&mut self, json: &str) -> &mut Self {
        if self.0.last() != Some(&b'{') {
            self.0.push(b',');
        }
        self.more(json)
    }

    /// Goes on with the last field.
    pub fn more(&mut self, json: &str) -> &mut Self {
        self.0.extend_from_slice(json.as_bytes());
        self
    }

    /// Goes on with the last field.
    pub fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        // Strings and JSON values always serialise.
        let _ = serde_json::to_writer(&mut self.0, value);
        self
    }

    pub fn field(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> &mut Self {
        self.raw("\"").more(key).more("\":").value(value)
    }

    /// Adds the caching hints, where the revision has them.
    pub fn cacheable(&mut self, revision: Revision, milliseconds: u32) -> &mut Self {
        // Private, since what a server shows depends on its flags and its credentials.
        if revision.is_stateless() {
            self.field("ttlMs", &milliseconds).raw(r#""cacheScope":"private""#)
        } else {
            self
        }
    }

    pub fn complete(&mut self, edition: &Edition, revision: Revision) -> Outgoing {
        if revision.is_stateless() {
            self.raw(r#""resultType":"complete""#).raw(edition.signature());
        }
        self.end()
    }

    pub fn end(&mut self) -> Outgoing {
        self.more("}}");
        Outgoing::served(std::mem::take(&mut self.0))
    }

    /// What `write` adds to a result, to follow the id of any request.
    pub fn shared(write: impl FnOnce(&mut Self) -> Outgoing) -> Arc<[u8]> {
        let mut fields = Self::new("", 0);
        let start = fields.0.len();
        write(&mut fields).own[start..].into()
    }
}

pub fn notification(method: &str, params: &Value) -> Vec<u8> {
    format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#).into_bytes()
}

/// An id or a token, which was checked when it was read.
pub fn id_value(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}
