//! Writes JSON-RPC.

use super::message::salvage_id;
use super::revision::Revision;
use crate::server::Core;
use serde::Serialize;
use serde_json::{Value, json};
use std::sync::Arc;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;
pub const RESOURCE_NOT_FOUND: i32 = -32002;
pub const HEADER_MISMATCH: i32 = -32020;
pub const MISSING_CAPABILITY: i32 = -32021;
pub const UNSUPPORTED_VERSION: i32 = -32022;

pub struct Answer {
    /// Its start, with the id.
    pub own: Vec<u8>,
    /// The rest, where that is the same for every request.
    pub shared: Option<Arc<[u8]>>,
    pub standing: Standing,
}

impl Answer {
    pub fn served(own: Vec<u8>) -> Self {
        Self { own, shared: None, standing: Standing::Served }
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

/// What HTTP's status has to say of an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Served,
    BadRequest,
    NotFound,
}

/// A JSON-RPC error. Its message starts with the prefix of whose move it is.
pub struct Failure {
    pub code: i32,
    pub message: String,
    pub data: Option<Value>,
    pub standing: Standing,
}

impl Failure {
    /// The caller has to send `what`.
    pub fn needs(core: &Core, code: i32, what: &str) -> Self {
        let standing = if code == INVALID_PARAMS { Standing::Served } else { Standing::BadRequest };
        Self {
            code,
            message: format!("{} {what}", core.manifest.prefixes.input),
            data: None,
            standing,
        }
    }

    /// The server declines.
    pub fn denied(core: &Core, denial: &crate::gate::Denial) -> Self {
        Self {
            code: INTERNAL_ERROR,
            message: denial.text(&core.manifest),
            data: None,
            standing: Standing::Served,
        }
    }

    pub fn answering(self, id: &str) -> Answer {
        let mut error = json!({ "code": self.code, "message": self.message });
        if let Some(data) = self.data {
            error["data"] = data;
        }
        let bytes = format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{error}}}"#).into_bytes();
        Answer { standing: self.standing, ..Answer::served(bytes) }
    }
}

/// The body of a transport's own refusal.
#[cfg(feature = "http")]
pub fn refusal(message: &str) -> Vec<u8> {
    json!({ "jsonrpc": "2.0", "error": { "code": INVALID_REQUEST, "message": message } })
        .to_string()
        .into_bytes()
}

/// The answer to a message past the size limit, of which only the ends were kept.
pub fn oversized(core: &Core, head: &[u8], tail: &[u8]) -> Answer {
    let what = format!(
        "a smaller message: the limit `message_bytes` is {}.",
        core.manifest.limits.message_bytes
    );
    Failure::needs(core, INVALID_REQUEST, &what).answering(salvage_id(head, tail).unwrap_or("null"))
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

    pub fn complete(&mut self, core: &Core, revision: Revision) -> Answer {
        if revision.is_stateless() {
            self.raw(r#""resultType":"complete""#).raw(core.prepared_answers.signature(core));
        }
        self.end()
    }

    pub fn end(&mut self) -> Answer {
        self.more("}}");
        Answer::served(std::mem::take(&mut self.0))
    }

    /// What `write` adds to a result, to follow the id of any request.
    pub fn shared(write: impl FnOnce(&mut Self) -> Answer) -> Arc<[u8]> {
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
