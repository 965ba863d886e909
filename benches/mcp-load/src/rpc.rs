//! JSON-RPC requests, and the check that every answer goes through.

use crate::Result;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// What every list of tools holds.
pub const IN_A_LIST: &str = "\"inputSchema\"";

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    /// Opens with `initialize`.
    Handshake,
    /// Carries `_meta` in every request.
    Stateless,
}

impl Protocol {
    pub fn parse(name: &str) -> Result<Self> {
        [Self::Handshake, Self::Stateless]
            .into_iter()
            .find(|protocol| protocol.name() == name)
            .ok_or_else(|| "expected 2025-11-25 or 2026-07-28".into())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Handshake => "2025-11-25",
            Self::Stateless => "2026-07-28",
        }
    }
}

fn client_info() -> Value {
    json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") })
}

/// A request, serialized once except for its id.
pub struct Request {
    /// The HTTP header lines that mirror the body.
    pub headers: String,
    after_id: String,
}

impl Request {
    const BEFORE_ID: &str = r#"{"jsonrpc":"2.0","id":"#;

    fn new(protocol: Protocol, method: &str, mut params: Value) -> Self {
        let mut headers = String::new();
        if protocol == Protocol::Stateless {
            let capabilities = params.as_object_mut().and_then(|all| all.remove("capabilities"));
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": protocol.name(),
                "io.modelcontextprotocol/clientInfo": client_info(),
                "io.modelcontextprotocol/clientCapabilities": capabilities.unwrap_or(json!({})),
            });
            headers = format!("Mcp-Method: {method}\r\n");
            if let Some(name) = params["name"].as_str() {
                headers += &format!("Mcp-Name: {name}\r\n");
            }
        }
        let after_id = format!(r#","method":"{method}","params":{params}}}"#);
        Self { headers, after_id }
    }

    pub fn initialize(protocol: Protocol) -> Self {
        let params = json!({
            "protocolVersion": protocol.name(),
            "capabilities": {},
            "clientInfo": client_info(),
        });
        Self::new(protocol, "initialize", params)
    }

    pub fn list(protocol: Protocol) -> Self {
        Self::new(protocol, "tools/list", json!({}))
    }

    pub fn call(protocol: Protocol, tool: &str, args: &Value) -> Self {
        let params = json!({ "name": tool, "arguments": args });
        Self::new(protocol, "tools/call", params)
    }

    /// A call from a client that can ask a person. With the `question` that it got, it says yes.
    pub fn with_forms(tool: &str, args: &Value, question: Option<&Value>) -> Self {
        let mut params =
            json!({ "name": tool, "arguments": args, "capabilities": { "elicitation": {} } });
        if let Some(question) = question {
            params["requestState"] = question["requestState"].clone();
            params["inputResponses"]["confirm"] =
                json!({ "action": "accept", "content": { "confirm": true } });
        }
        Self::new(Protocol::Stateless, "tools/call", params)
    }

    /// Length with the longest id.
    pub fn wire_len(&self) -> usize {
        self.len(u64::MAX)
    }

    pub fn len(&self, id: u64) -> usize {
        let digits = id.checked_ilog10().unwrap_or(0) as usize + 1;
        Self::BEFORE_ID.len() + digits + self.after_id.len()
    }

    pub fn write(&self, id: u64, out: &mut Vec<u8>) -> io::Result<()> {
        write!(out, "{}{id}{}", Self::BEFORE_ID, self.after_id)
    }
}

type Object<'a> = BTreeMap<&'a str, &'a RawValue>;

/// Checks answers. One that differs from the last good answer only in the digits
/// of its id is good too, so the usual cost is a comparison and not a parse.
pub struct Checker {
    expect: String,
    /// The last good answer, split around its id.
    known: Option<(Vec<u8>, Vec<u8>)>,
}

impl Checker {
    pub fn new(expect: &str) -> Self {
        Self { expect: expect.to_owned(), known: None }
    }

    /// Size of the last good answer, without its id.
    pub fn answer_len(&self) -> Option<usize> {
        let (before, after) = self.known.as_ref()?;
        Some(before.len() + after.len())
    }

    pub fn last_result(&self) -> Result<Value> {
        let (before, after) = self.known.as_ref().ok_or("no answer yet")?;
        Ok(serde_json::from_slice::<Value>(&[before, &b"0"[..], after].concat())?["result"].take())
    }

    /// Returns the id of a good answer, or `None` for a notification.
    pub fn check(&mut self, message: &[u8]) -> Result<Option<u64>> {
        if let Some(id) = self.recognize(message) {
            return Ok(Some(id));
        }
        self.parse(message).map_err(|error| {
            let start = String::from_utf8_lossy(&message[..message.len().min(400)]);
            format!("bad answer ({error}): {}", start.trim_end()).into()
        })
    }

    fn recognize(&self, message: &[u8]) -> Option<u64> {
        let (before, after) = self.known.as_ref()?;
        let id = message.strip_prefix(&before[..])?.strip_suffix(&after[..])?;
        serde_json::from_slice(id).ok()
    }

    fn parse(&mut self, message: &[u8]) -> Result<Option<u64>> {
        let answer: Object = serde_json::from_slice(message)?;
        if answer.contains_key("method") && !answer.contains_key("id") {
            return Ok(None);
        }
        if answer.contains_key("error") {
            return Err("it is an error".into());
        }
        let result = answer.get("result").ok_or("no result")?.get();
        let fields: Object = serde_json::from_str(result)?;
        if fields.get("isError").is_some_and(|v| v.get() == "true") {
            return Err("isError is true".into());
        }
        if !result.contains(&self.expect) {
            return Err(format!("the result lacks {:?}", self.expect).into());
        }
        let digits = answer.get("id").ok_or("no id")?.get();
        let id = digits.parse().map_err(|_| "not an id that was sent")?;
        // `digits` borrows from `message`, so their addresses give its position.
        let at = digits.as_ptr().addr() - message.as_ptr().addr();
        self.known = Some((message[..at].into(), message[at + digits.len()..].into()));
        Ok(Some(id))
    }
}
