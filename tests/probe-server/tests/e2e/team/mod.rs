//! A server that is hosted for a team, with an issuer and an API of the test's own.

mod approvals;
mod browser;
mod credentials;
mod fairness;
mod issuer;
mod tokens;

use crate::support::mock::Api;
use crate::support::web::{Connection, Head, listen};
use crate::support::*;
use browser::Browser;
use issuer::{Issuer, signed};
use serde_json::{Value, json};
use std::process::Command;

/// Nothing is ever sent there: the tests take the paths of its links to the server's own address.
const ORIGIN: &str = "https://shop.example.com";
const PUBLIC_URL: &str = "https://shop.example.com/team/mcp";
const SHARED_TOKEN: &str = "shared-5d1e77";

const SERVER: &str = r#"
spec_version: 1
name: shop
description: Keeps a shop.
audience: People who keep a shop.
transports: [stdio, http]
distribution: { install: toolcharter serve -- install HOST, update: git pull }
use_cases: { all: Run the shop. }
permissions: { "shop:read": Read the shop., "shop:write": Change the shop. }
api:
  base_url: "{{ settings.api_url }}"
"#;
const SETTINGS: &str = "settings:
  api_url: { description: Address of the API. }
";
const TOOLS: &str = r#"
name: look
title: Check the shop
description: Checks the shop.
use_cases: [all]
permissions: ["shop:read"]
effect: read
http: { method: GET, path: /shop, answer: content }
---
name: close
title: Close the shop
description: Closes the shop.
use_cases: [all]
permissions: ["shop:write"]
effect: write
side_effects: [Nobody can buy.]
input: { type: object, properties: { note: { type: string, description: What the sign says. } } }
http: { method: POST, path: /closed, answer: content }
task: true
"#;
const RESOURCE: &str = r#"
name: safe
title: The safe
description: What is in the safe.
use_cases: [all]
permissions: ["shop:write"]
uri: shop://safe
text: Gold.
"#;

pub struct Team {
    home: Home,
    issuer: Issuer,
    api: Api,
    address: String,
    process: Option<Process>,
}

fn agreeing_api() -> Api {
    Api::answering(|_| ("200 OK".into(), b"Done.".into()))
}

impl Team {
    /// `api_keys` go on where those of `api` end, and `settings` where those end. Nothing runs yet.
    fn new(api_keys: &str, settings: &str, api: Api) -> Self {
        let home = Home::new();
        home.write("spec/server.yaml", &format!("{SERVER}{api_keys}{SETTINGS}{settings}"));
        home.write("spec/tools/all.yaml", TOOLS);
        home.write("spec/resources/safe.yaml", RESOURCE);
        Self { home, issuer: Issuer::start(), api, address: String::new(), process: None }
    }

    fn plain(args: &[&str]) -> Self {
        Self::new("", "", agreeing_api()).started(args)
    }

    fn local_command(&self, args: &[&str]) -> Command {
        let mut command = self.home.toolcharter(&[&["serve", "--"], args].concat());
        command.env("SHOP_API_URL", &self.api.url).env("SHOP_KEY", API_KEY);
        command
    }

    fn hosted(&self, mut command: Command) -> Command {
        command.args(["--http", "--oauth-issuer", &self.issuer.url(), "--public-url", PUBLIC_URL]);
        command
            .env("TOOLCHARTER_OAUTH_CLIENT_ID", "pages")
            .env("TOOLCHARTER_HTTP_TOKEN", SHARED_TOKEN);
        command
    }

    fn started(self, args: &[&str]) -> Self {
        let command = self.hosted(self.local_command(args));
        self.running(command)
    }

    fn running(mut self, command: Command) -> Self {
        self.process = None;
        let (process, address) = listen(command);
        Self { address, process: Some(process), ..self }
    }

    fn claims(&self, person: &str, scope: &str) -> Value {
        let mut claims = self.issuer.claims(person, PUBLIC_URL);
        claims["scope"] = scope.into();
        claims
    }

    /// A new token each time, with every scope. Its host can ask nothing.
    fn caller(&self, person: &str) -> Caller<'_> {
        self.with_token(&signed(&self.claims(person, "shop:read shop:write read"), 1, 1))
    }

    fn with_token(&self, token: &str) -> Caller<'_> {
        Caller { team: self, authorization: format!("Bearer {token}"), capabilities: json!({}) }
    }

    fn browser<'a>(&'a self, person: &'a str) -> Browser<'a> {
        Browser::of(self, person)
    }

    fn writes(&self) -> usize {
        self.api.received().iter().filter(|each| each.head[0].starts_with("POST /closed")).count()
    }
}

struct Caller<'a> {
    team: &'a Team,
    authorization: String,
    capabilities: Value,
}

impl Caller<'_> {
    fn with(self, capabilities: Value) -> Self {
        Self { capabilities, ..self }
    }

    fn send(&self, message: &Value, headers: &[(&str, &str)]) -> Connection {
        let own = [("Authorization", &*self.authorization), ("Host", "shop.example.com")];
        let mut connection = Connection::open(&self.team.address);
        connection.send("POST /mcp", &[&own, headers].concat(), &message.to_string());
        connection
    }

    /// Under 2026-07-28.
    fn begin(&self, method: &str, params: Value) -> Connection {
        let name = ["name", "uri", "taskId"]
            .iter()
            .find_map(|key| params[key].as_str())
            .unwrap_or("")
            .to_owned();
        let mirrors = [("MCP-Protocol-Version", NEW), ("Mcp-Method", method), ("Mcp-Name", &name)];
        self.send(&request(NEW, &self.capabilities, 1, method, params), &mirrors)
    }

    fn request(&self, method: &str, params: Value) -> (Head, Value) {
        let (head, body) = self.begin(method, params).response();
        let answer = serde_json::from_str(&body).unwrap();
        schema::check(NEW, method, &answer);
        (head, answer)
    }

    fn answer(&self, params: Value) -> Value {
        self.request("tools/call", params).1
    }

    fn call(&self, tool: &str) -> String {
        text(&self.answer(call(tool, json!({})))).into()
    }

    /// Under 2025-11-25. The error is the status.
    fn open_session(&self) -> Result<String, u16> {
        let message =
            request(OLD, &Value::Null, 1, "initialize", initialize(OLD, &self.capabilities));
        let (head, _) = self.send(&message, &[]).response();
        head.header("mcp-session-id").map(Into::into).ok_or(head.status)
    }

    fn in_session(&self, session: &str, method: &str, params: Value) -> Connection {
        self.send(&request(OLD, &Value::Null, 2, method, params), &[("Mcp-Session-Id", session)])
    }
}

#[track_caller]
fn link_in(text: &str) -> &str {
    text.split_whitespace().find(|word| word.starts_with(PUBLIC_URL)).expect(text)
}

fn links() -> Value {
    json!({ "elicitation": { "url": {} } })
}

/// `params`, sent again with what the person did about the one link in `asked`.
fn after_link(mut params: Value, asked: &Value, action: &str) -> Value {
    let key = asked["result"]["inputRequests"].as_object().unwrap().keys().next().unwrap();
    params["requestState"] = asked["result"]["requestState"].clone();
    params["inputResponses"] = json!({ key: { "action": action } });
    params
}

/// The files below `home` that hold `text`.
fn files_holding(home: &Home, text: &str) -> Vec<std::path::PathBuf> {
    let files = walkdir::WalkDir::new(home.path(".local"))
        .into_iter()
        .map(|file| file.unwrap().into_path());
    files
        .filter(|file| {
            std::fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
        })
        .collect()
}
