//! Imports a description, and calls its tools against an API on a loopback port of the test's own.

use crate::support::Project;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Stdio;
use std::sync::mpsc::channel;

pub struct Imported {
    pub project: Project,
    pub printed: String,
}

pub struct Call {
    /// The request line, the headers with their names in lower case, and the body. Empty if none was sent.
    pub sent: String,
    pub result: Value,
}

impl Call {
    pub fn target(&self) -> &str {
        self.sent.split(' ').nth(1).unwrap_or_else(|| panic!("nothing was sent: {}", self.result))
    }

    pub fn body(&self) -> &str {
        self.sent
            .split_once("\r\n\r\n")
            .unwrap_or_else(|| panic!("nothing was sent: {}", self.result))
            .1
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(self.body()).unwrap()
    }
}

impl Imported {
    /// `description` is OpenAPI 3.1, unless it says otherwise.
    #[track_caller]
    pub fn of(description: &str) -> Self {
        Self::into(Project::empty(), description)
    }

    #[track_caller]
    pub fn into(project: Project, description: &str) -> Self {
        let has_version = description.contains("swagger:") || description.contains("openapi:");
        let version = if has_version { "" } else { "openapi: 3.1.0" };
        project.write("api.yaml", format!("{version}{description}"));
        let printed = project.expect(0, "import api.yaml --into shop/spec");
        project.expect(0, "lint shop/spec");
        Self { project, printed }
    }

    /// A file of the spec, by its path without `.yaml`.
    pub fn file(&self, stem: &str) -> String {
        self.project.read(&format!("shop/spec/{stem}.yaml"))
    }

    /// The schema of a tool's arguments, as it is published.
    pub fn input(&self, tool: &str) -> Value {
        self.project.expect(0, "generate shop/spec");
        self.project.json(&format!("shop/generated/schemas/{tool}.input.json"))
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Call {
        self.answered(tool, arguments, "application/json", "{}")
    }

    /// Each secret is `secret-` and its setting's name, and every question gets a yes.
    pub fn answered(&self, tool: &str, arguments: Value, media_type: &str, body: &str) -> Call {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let answer = format!(
            "HTTP/1.1 200 OK\r\ncontent-type: {media_type}\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        let (seen, requests) = channel();
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let (mut reader, mut sent) = (BufReader::new(&stream), String::new());
            while reader.read_line(&mut sent).unwrap() > 2 {}
            let length = sent.lines().find_map(|line| line.strip_prefix("content-length: "));
            let length = length.map_or(0, |length| length.parse().unwrap());
            reader.take(length).read_to_string(&mut sent).unwrap();
            seen.send(sent).unwrap();
            stream.write_all(answer.as_bytes()).unwrap();
        });
        let mut command = self.project.command(&["serve", "shop/spec"]);
        for name in self
            .file("server")
            .split("settings.")
            .skip(1)
            .chain(self.file(&format!("tools/{tool}")).split("settings.").skip(1))
        {
            let name = name.split(' ').next().unwrap();
            let value = if name.ends_with("_url") { url.clone() } else { format!("secret-{name}") };
            command.env(format!("SHOP_{}", name.to_uppercase()), value);
        }
        command.env("XDG_STATE_HOME", self.project.path("state")).env("NO_PROXY", "127.0.0.1");
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (mut input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        let mut send = |mut message: Value| {
            message["jsonrpc"] = "2.0".into();
            writeln!(input, "{message}").unwrap();
        };
        let (client, capabilities) =
            (json!({ "name": "test", "version": "1" }), json!({ "elicitation": {} }));
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client });
        send(json!({ "id": "hello", "method": "initialize", "params": hello }));
        send(json!({ "method": "notifications/initialized" }));
        send(
            json!({ "id": "call", "method": "tools/call", "params": { "name": tool, "arguments": arguments } }),
        );
        let result = BufReader::new(output).lines().find_map(|line| {
            let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
            if message["method"] == "elicitation/create" {
                send(json!({ "id": message["id"], "result": { "action": "accept", "content": { "confirm": true } } }));
            }
            (message["id"] == "call").then(|| message["result"].clone())
        });
        drop(input);
        server.wait().unwrap();
        Call { sent: requests.try_recv().unwrap_or_default(), result: result.unwrap() }
    }
}
