use super::{Home, NEW, PATIENCE, Process, call, initialize, request, schema, text};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

pub struct Client {
    pub process: Process,
    pub input: Option<ChildStdin>,
    pub revision: &'static str,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    lines: Receiver<String>,
    capabilities: Value,
    methods: HashMap<u64, String>,
    _home: Option<Home>,
}

impl Client {
    pub fn start(revision: &'static str, capabilities: Value, args: &[&str]) -> Self {
        let home = Home::new();
        let client = Self::of(home.command(args), revision, capabilities);
        Self { _home: Some(home), ..client }
    }

    pub fn of(mut command: Command, revision: &'static str, capabilities: Value) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (input, output, (sender, lines)) =
            (child.stdin.take(), child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        let (process, greeting, methods) = (Process(child), Value::Null, HashMap::new());
        let mut client =
            Self { process, input, revision, greeting, lines, capabilities, methods, _home: None };
        let (method, params) = if revision == NEW {
            ("server/discover", json!({}))
        } else {
            ("initialize", initialize(revision, &client.capabilities))
        };
        client.greeting = client.request(method, params)["result"].take();
        client
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(&[bytes.as_ref(), b"\n"].concat()).unwrap();
    }

    /// A request that has an id, but is not sent yet.
    pub fn prepare(&mut self, method: &str, params: Value) -> Value {
        let id = self.methods.len() as u64 + 1;
        self.methods.insert(id, method.into());
        request(self.revision, &self.capabilities, id, method, params)
    }

    /// Returns the request's id.
    pub fn send(&mut self, method: &str, params: Value) -> Value {
        let mut message = self.prepare(method, params);
        self.write(message.to_string());
        message["id"].take()
    }

    pub fn reply(&mut self, question: &Value, result: Value) {
        self.write(json!({ "jsonrpc": "2.0", "id": question["id"], "result": result }).to_string());
    }

    pub fn cancel(&mut self, id: &Value) {
        let (method, params) = ("notifications/cancelled", json!({ "requestId": id }));
        self.write(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn next(&mut self) -> Value {
        let message: Value =
            serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap();
        for each in message.as_array().map_or(std::slice::from_ref(&message), Vec::as_slice) {
            let method = each["id"].as_u64().and_then(|id| self.methods.get(&id));
            schema::check(self.revision, method.map_or("", String::as_str), each);
        }
        message
    }

    /// Sends a request, and returns the very next message.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        self.next()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        text(&self.request("tools/call", call(tool, arguments))).into()
    }

    pub fn notes(&mut self) -> Value {
        serde_json::from_str::<Value>(&self.call("list_notes", json!({}))).unwrap()["items"].take()
    }

    /// Calls a writing tool, and answers its question in the way of the revision.
    pub fn call_answering(&mut self, tool: &str, arguments: Value, answer: Value) -> String {
        let asked = self.request("tools/call", call(tool, arguments.clone()));
        match self.revision {
            NEW => {
                drop(self.send("tools/call", super::retry(call(tool, arguments), &asked, answer)))
            }
            _ => self.reply(&asked, answer),
        }
        text(&self.next()).into()
    }

    /// Every entry of a list, across its pages.
    pub fn list(&mut self, method: &str, key: &str) -> Vec<Value> {
        let (mut all, mut params) = (Vec::new(), json!({}));
        loop {
            let result = self.request(method, params)["result"].take();
            all.extend(result[key].as_array().unwrap().clone());
            let Some(cursor) = result.get("nextCursor") else { return all };
            params = json!({ "cursor": cursor });
        }
    }

    /// Closes stdin, and returns the log.
    pub fn finish(mut self) -> String {
        self.input = None;
        self.until_exit()
    }

    /// Returns the log of a server that is stopping.
    pub fn until_exit(mut self) -> String {
        let log = std::io::read_to_string(self.process.0.stderr.take().unwrap()).unwrap();
        assert_eq!(self.process.exit_code(), Some(0), "{log}");
        assert_eq!(self.lines.recv().ok(), None, "a message was left over");
        log
    }
}
