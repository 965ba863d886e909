//! A scratch project, and a client that says yes to every write.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(project.root()).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("project")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, content).unwrap();
    }

    /// A command in the project that sees none of the user's configuration or state.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env("GIT_CONFIG_NOSYSTEM", "1").env("BROWSER", "none");
        command.envs(
            ["HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]
                .map(|name| (name, self.0.path().join("home"))),
        );
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("REPO_CONTEXT_PATH");
        command
    }

    pub fn git(&self, arguments: &[&str]) {
        assert!(
            self.command("git").args(arguments).output().unwrap().status.success(),
            "git {arguments:?}"
        );
    }

    pub fn commit(&self, author: &str, day: &str, subject: &str) {
        self.git(&["init"]);
        self.git(&["add", "--all"]);
        let mut git = self.command("git");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), author)
                .env(format!("GIT_{role}_EMAIL"), "author@example.org");
            git.env(format!("GIT_{role}_DATE"), format!("{day}T12:00:00Z"));
        }
        assert!(
            git.args(["commit", "--allow-empty", "-m", subject]).output().unwrap().status.success()
        );
    }

    pub fn server(&self) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_repo-context"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    }

    pub fn serve(&self) -> Client {
        Client::start(&mut self.server())
    }
}

pub struct Client {
    process: Child,
    output: BufReader<ChildStdout>,
    last_id: u64,
}

impl Client {
    pub fn start(server: &mut Command) -> Self {
        let mut process = server.spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut client = Self { process, output, last_id: 0 };
        let hello = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": { "elicitation": {} },
            "clientInfo": { "name": "test", "version": "1" },
        });
        client.request("initialize", hello);
        client.send(json!({ "method": "notifications/initialized" }));
        client
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    /// The next message, with a request for confirmation already answered.
    pub fn receive(&mut self) -> Value {
        self.receive_and_meanwhile(|| {})
    }

    /// The same, with something that happens before any yes.
    pub fn receive_and_meanwhile(&mut self, meanwhile: impl FnOnce()) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        let message: Value = serde_json::from_str(&line).expect("the server answers");
        if message["method"] == "elicitation/create" {
            meanwhile();
            self.send(json!({ "id": message["id"], "result": { "action": "accept", "content": { "confirm": true } } }));
        }
        message
    }

    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        loop {
            let message = self.receive();
            match message.get("method") {
                Some(_) => {}
                None if message["id"] == id => return message,
                None => panic!("an answer that nobody waits for: {message}"),
            }
        }
    }

    /// The structured result, or the text of a refusal.
    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let mut answer =
            self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        match answer["result"]["structuredContent"].take() {
            Value::Null => {
                Err(answer["result"]["content"][0]["text"].as_str().expect("a refusal").into())
            }
            output => Ok(output),
        }
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.try_call(tool, arguments).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&mut self, tool: &str, arguments: Value, expected: &str) {
        let refusal = self.try_call(tool, arguments).unwrap_err();
        assert!(refusal.contains(expected), "{refusal}");
    }

    #[track_caller]
    pub fn ranked(&mut self, prompt: &str) -> Vec<String> {
        paths(&self.call("rank_files", json!({ "prompt": prompt })))
    }

    pub fn read(&mut self, uri: &str) -> Value {
        let answer = self.request("resources/read", json!({ "uri": uri }));
        serde_json::from_str(
            answer["result"]["contents"][0]["text"].as_str().expect("the resource is read"),
        )
        .unwrap()
    }
}

/// Ends the server as `kill -9` does.
impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// One text field of each object in a list.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().into()).collect()
}

pub fn paths(output: &Value) -> Vec<String> {
    column(&output["files"], "path")
}
