//! A spec that a test writes, served against a mock API.

use super::mock::Api;
use super::stdio::Client;
use super::{API_KEY, Home, NEW, call, forms, output};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const SERVER: &str = r#"
spec_version: 1
name: shop
description: Keeps a shop.
audience: People who keep a shop.
transports: [stdio, http]
distribution: { install: toolcharter serve -- install HOST, update: git pull }
use_cases: { all: Run the shop. }
permissions: { all: Read and change the shop. }
refusals: { codes: { closed: The shop is closed. } }
settings:
  api_url: { description: Address of the API. }
  other_url: { description: Address of another API., optional: true }
  key: { description: Key of the API., secret: true }
  folder: { description: Files to send., type: path, optional: true }
api:
  base_url: "{{ settings.api_url }}"
"#;

pub struct Shop {
    pub home: Home,
    pub api: Api,
    /// Further ones for the server.
    pub variables: Vec<(&'static str, String)>,
}

impl Shop {
    /// `server` goes on where the keys of `api` end. Each tool is a name and its own keys; one that
    /// states no effect is a read.
    pub fn new(server: &str, tools: &[(&str, &str)], api: Api) -> Self {
        let home = Home::new();
        home.write("spec/server.yaml", &format!("{SERVER}{server}"));
        for (name, keys) in tools {
            let effect = match keys.contains("effect:") {
                true => "side_effects: [The shop changes.]",
                false => "effect: read",
            };
            let tool = format!(
                "name: {name}\ntitle: Check the shop\ndescription: Checks the shop.\n\
                 use_cases: [all]\npermissions: [all]\n{effect}\n{keys}\n"
            );
            home.write(&format!("spec/tools/{name}.yaml"), &tool);
        }
        Self { home, api, variables: Vec::new() }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.home.toolcharter(&[&["serve", "--"], args].concat());
        command.env("SHOP_API_URL", &self.api.url).env("SHOP_KEY", API_KEY);
        command.envs(self.variables.clone());
        command
    }

    pub fn client(&self, args: &[&str]) -> Client {
        Client::of(self.command(args), NEW, forms())
    }

    /// What `lint` prints of a spec that has errors.
    pub fn errors(&self) -> String {
        let (status, printed) = output(self.home.toolcharter(&["lint"]));
        assert_eq!(status, 1, "{printed}");
        printed
    }

    /// Says yes to the oldest waiting write that holds `part`, as the page does, and returns it.
    pub fn approve_oldest_that_shows(&self, part: &str) -> String {
        let files = walkdir::WalkDir::new(self.home.0.path()).into_iter().map(Result::unwrap);
        let mut waiting: Vec<_> = files
            .filter(|file| file.path().extension().is_some_and(|status| status == "waiting"))
            .map(|file| (file.metadata().unwrap().modified().unwrap(), file.into_path()))
            .collect();
        waiting.sort();
        let part = Value::from(part).to_string();
        let read = |(_, path): (_, PathBuf)| (fs::read_to_string(&path).unwrap(), path);
        let (notice, path) = waiting
            .into_iter()
            .map(read)
            .find(|(notice, _)| notice.contains(&part[1..part.len() - 1]))
            .unwrap();
        fs::rename(&path, path.with_extension("approved")).unwrap();
        notice
    }

    /// The requests so far that are no GET.
    pub fn writes(&self) -> Vec<String> {
        self.requests().into_iter().filter(|request| !request.starts_with("GET")).collect()
    }

    /// The method and target of each request so far.
    pub fn requests(&self) -> Vec<String> {
        let received = self.api.received();
        received.iter().map(|each| each.head[0].trim_end_matches(" HTTP/1.1").into()).collect()
    }
}

impl Client {
    /// A call's whole result. Its structure must fit the schema that the tool publishes.
    pub fn result(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.request("tools/call", call(tool, arguments))["result"].take();
        let tools = self.list("tools/list", "tools");
        let listed = tools.iter().find(|listed| listed["name"] == tool).unwrap();
        if let Some(schema) = listed.get("outputSchema").filter(|_| result["isError"] != true) {
            jsonschema::validate(schema, &result["structuredContent"]).unwrap();
        }
        result
    }

    pub fn structure(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.result(tool, arguments);
        assert_ne!(result["isError"], true, "{result}");
        result["structuredContent"].take()
    }
}
