//! The conversation with a server, in either protocol era.

use super::{Connection, Failure, LARGEST_MESSAGE};
use serde_json::{Map, Value, json};
use std::collections::HashSet;

const WITH_HANDSHAKE: &str = "2025-11-25";
const WITHOUT_HANDSHAKE: &str = "2026-07-28";
const MOST_PAGES: usize = 10_000;
const METHOD_NOT_FOUND: i64 = -32601;

/// Each list's capability, its method, and its key in the result.
const LISTS: [(&str, &str, &str); 4] = [
    ("tools", "tools/list", "tools"),
    ("prompts", "prompts/list", "prompts"),
    ("resources", "resources/list", "resources"),
    ("resources", "resources/templates/list", "resourceTemplates"),
];

pub fn listing(transport: &mut dyn Connection) -> Result<Value, String> {
    let mut session = Session { transport, last_id: 0, meta: None, bytes: 0 };
    let greeting = session.open()?;
    let mut listing = Map::new();
    let info = greeting.get("serverInfo");
    let info = info.or(greeting["_meta"].get("io.modelcontextprotocol/serverInfo"));
    for (key, value) in [("serverInfo", info), ("instructions", greeting.get("instructions"))] {
        listing.extend(value.map(|value| (key.into(), value.clone())));
    }
    for (capability, method, key) in LISTS {
        let is_declared = !greeting["capabilities"][capability].is_null();
        // Some servers have tools and forget to declare them.
        if !is_declared && capability != "tools" {
            continue;
        }
        let entries = match session.list(method, key) {
            Err(Failure::Refused { code: METHOD_NOT_FOUND, .. })
                if !is_declared || capability != "tools" =>
            {
                Vec::new()
            }
            outcome => outcome.map_err(|failure| failed(method, &failure))?,
        };
        listing.insert(key.into(), entries.into());
    }
    Ok(listing.into())
}

fn failed(method: &str, failure: &Failure) -> String {
    format!("`{method}` failed: {failure}")
}

/// Whether a page starts with an entry that the list already has. A server may list in any order.
fn starts_over(page: &[Value], list: &[Value]) -> bool {
    let Some(first) = page.first() else { return false };
    list.iter()
        .any(|known| ["name", "uri", "uriTemplate"].iter().all(|key| known[key] == first[key]))
}

struct Session<'a> {
    transport: &'a mut dyn Connection,
    last_id: u64,
    /// What each request carries where there is no handshake.
    meta: Option<Value>,
    /// The size of the lists so far.
    bytes: usize,
}

impl Session<'_> {
    /// `initialize` goes first because a newer server must answer it, if only with an error, while
    /// an older one may exit or stay silent on `server/discover`.
    fn open(&mut self) -> Result<Value, String> {
        let client = json!({ "name": "toolcharter", "version": env!("CARGO_PKG_VERSION") });
        let offer =
            json!({ "protocolVersion": WITH_HANDSHAKE, "capabilities": {}, "clientInfo": client });
        let refusal = match self.request("initialize", offer) {
            Ok(greeting) => {
                let revision = greeting["protocolVersion"].as_str().unwrap_or(WITH_HANDSHAKE);
                self.transport.set_revision(revision);
                let method = "notifications/initialized";
                let sent = self.transport.send(&json!({ "jsonrpc": "2.0", "method": method }));
                return sent.map(|()| greeting).map_err(|failure| failed(method, &failure));
            }
            Err(failure @ Failure::Refused { .. }) => failure,
            Err(Failure::Status(status)) if matches!(status.as_u16(), 400 | 404) => {
                Failure::Status(status)
            }
            Err(failure) => return Err(failed("initialize", &failure)),
        };
        self.transport.set_revision(WITHOUT_HANDSHAKE);
        self.meta = Some(json!({
            "io.modelcontextprotocol/protocolVersion": WITHOUT_HANDSHAKE,
            "io.modelcontextprotocol/clientInfo": client,
            "io.modelcontextprotocol/clientCapabilities": {},
        }));
        self.request("server/discover", json!({})).map_err(|failure| {
            format!("{}\n{}", failed("initialize", &refusal), failed("server/discover", &failure))
        })
    }

    fn list(&mut self, method: &str, key: &str) -> Result<Vec<Value>, Failure> {
        let (mut entries, mut cursors, mut params) = (Vec::new(), HashSet::new(), json!({}));
        for _ in 0..MOST_PAGES {
            // An empty cursor is a cursor like any other. But some servers write one on their last
            // page, and then refuse it, have nothing more, or start over: that ends the list.
            let may_be_past_the_end = params["cursor"] == "";
            let (mut more, cursor) = match self.page(method, key, params) {
                Err(Failure::Refused { .. }) if may_be_past_the_end => return Ok(entries),
                page => page?,
            };
            let has_nothing_more = more.is_empty() && cursor == "";
            if may_be_past_the_end && (has_nothing_more || starts_over(&more, &entries)) {
                return Ok(entries);
            }
            entries.append(&mut more);
            if cursor.is_null() {
                return Ok(entries);
            }
            if !cursors.insert(cursor.to_string()) {
                return Err(Failure::Broken("the pages form a loop: a cursor came twice".into()));
            }
            params = json!({ "cursor": cursor });
        }
        Err(Failure::Broken(format!("the list has more than {MOST_PAGES} pages")))
    }

    /// The entries of one page, and the next cursor or null.
    fn page(
        &mut self,
        method: &str,
        key: &str,
        params: Value,
    ) -> Result<(Vec<Value>, Value), Failure> {
        let mut page = self.request(method, params)?;
        self.bytes += page.to_string().len();
        if self.bytes > LARGEST_MESSAGE {
            return Err(Failure::Broken("the lists are larger than 16 MiB".into()));
        }
        let entries = match page.get_mut(key).map(Value::take) {
            Some(Value::Array(entries)) => entries,
            // Go writes an empty list as null.
            Some(Value::Null) => Vec::new(),
            _ => return Err(Failure::Broken(format!("the result has no list `{key}`"))),
        };
        Ok((entries, page["nextCursor"].take()))
    }

    fn request(&mut self, method: &str, mut params: Value) -> Result<Value, Failure> {
        self.last_id += 1;
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        let id = self.last_id;
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.transport.send(&request)?;
        loop {
            let mut message = self.transport.receive()?;
            let (is_ours, error) = (message["id"] == id, &message["error"]);
            if message.get("method").is_some() {
                self.answer(&message)?;
            } else if error.is_object() && (is_ours || message["id"].is_null()) {
                let Some(code) = error["code"].as_i64() else { continue };
                let message = error["message"].as_str().unwrap_or("").into();
                return Err(Failure::Refused { code, message });
            } else if is_ours {
                return Ok(message["result"].take());
            }
        }
    }

    /// A server may hold its answer back until its own request has one.
    fn answer(&mut self, message: &Value) -> Result<(), Failure> {
        let Some(id) = message.get("id") else { return Ok(()) };
        self.transport.send(&if message["method"] == "ping" {
            json!({ "jsonrpc": "2.0", "id": id, "result": {} })
        } else {
            let error = json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" });
            json!({ "jsonrpc": "2.0", "id": id, "error": error })
        })
    }
}
