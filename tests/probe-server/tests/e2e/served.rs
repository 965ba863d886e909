//! `toolcharter serve`: a spec behaves as its compiled server does.

use crate::support::mock::Api;
use crate::support::stdio::Client;
use crate::support::web::{Connection, listen};
use crate::support::*;
use serde_json::{Value, json};
use std::process::Command;

const CALL: &str = "tools/call";
const WEBHOOKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/webhooks/spec");
const SUBSCRIPTION: &str = r#"{"id":"7","target":"https://example.com/","paused":true,"extra":1}"#;

fn webhooks(mut command: Command, api: &Api) -> Command {
    command.env("WEBHOOKS_API_URL", &api.url).env("WEBHOOKS_API_KEY", API_KEY);
    command
}

fn compiled(home: &Home, args: &[&str]) -> Command {
    home.program(env!("CARGO_BIN_EXE_webhooks-under-test"), args)
}

fn served(home: &Home, args: &[&str]) -> Command {
    home.toolcharter(&[&["serve", WEBHOOKS, "--"], args].concat())
}

/// Every message of a conversation with the webhooks example, and every request to its API.
fn transcript(start: fn(&Home, &[&str]) -> Command, revision: &'static str) -> Vec<Value> {
    let list: &str = format!(r#"{{"subscriptions":[{SUBSCRIPTION}]}}"#).leak();
    let found = ("200 OK", SUBSCRIPTION);
    let missing = ("404 No", "");
    let mut list_and_reads = vec![missing, found, ("200 OK", list)];
    let api = Api::answering(move |request| {
        let (status, body) = match list_and_reads.pop() {
            Some(answer) => answer,
            None if request.head[0].starts_with("DELETE") => missing,
            None => found,
        };
        (status.into(), body.into())
    });
    let home = Home::new();
    let mut client = Client::of(webhooks(start(&home, &[]), &api), revision, forms());
    let mut messages = vec![client.greeting.clone()];
    let resource = json!({ "uri": "webhooks://subscriptions/7" });
    let prompt = json!({ "type": "ref/prompt", "name": "plan_maintenance" });
    for (method, params) in [
        ("tools/list", json!({})),
        ("prompts/list", json!({})),
        ("resources/list", json!({})),
        ("resources/templates/list", json!({})),
        (CALL, call("list_subscriptions", json!({ "limit": "5" }))),
        (CALL, call("list_subscriptions", json!({ "limit": 0, "stat": "all" }))),
        (CALL, call("list_subscription", json!({}))),
        ("resources/read", resource.clone()),
        ("resources/read", resource),
        (
            "prompts/get",
            call("plan_maintenance", json!({ "subscription_id": "7", "window": "now" })),
        ),
        (
            "completion/complete",
            json!({ "ref": prompt, "argument": { "name": "window", "value": "t" } }),
        ),
    ] {
        messages.push(client.request(method, params));
    }
    for (tool, arguments, answer) in [
        ("pause_webhook_deliveries", json!({ "subscription_id": "7", "paused": true }), yes()),
        ("delete_subscription", json!({ "subscription_id": "7" }), json!({ "action": "decline" })),
        ("delete_subscription", json!({ "subscription_id": "7" }), yes()),
    ] {
        let params = call(tool, arguments);
        let mut asked = client.request(CALL, params.clone());
        if revision == NEW {
            client.send(CALL, retry(params, &asked, answer));
            // It is random.
            asked["result"]["requestState"].take();
        } else {
            client.reply(&asked, answer);
        }
        messages.extend([asked, client.next()]);
    }
    messages.extend(api.received().into_iter().map(|sent| json!([sent.head, sent.body])));
    // Each API has a port of its own.
    let address = api.url.trim_start_matches("http://");
    serde_json::from_str(&json!(messages).to_string().replace(address, "API")).unwrap()
}

#[test]
fn the_webhooks_example_gives_equal_lists_and_answers_both_ways() {
    for revision in [REVISIONS[2], NEW] {
        let (of_compiled, of_served) =
            (transcript(compiled, revision), transcript(served, revision));
        assert_eq!(of_compiled.len(), of_served.len());
        for (expected, got) in of_compiled.iter().zip(&of_served) {
            assert_eq!(expected, got, "under {revision}");
        }
        let all = json!(of_served).to_string();
        for part in
            ["PATCH /subscriptions/7", "Refused: subscription_not_found", "Pause deliveries to 7?"]
        {
            assert_has(&all, part);
        }
    }
}

#[test]
fn the_servers_own_flags_and_commands_work() {
    let previewed = ("200 OK", SUBSCRIPTION);
    let api = Api::start(&[previewed, previewed, previewed, ("204 Done", "")]);
    let home = Home::new();
    let run = |args: &[&str]| output(webhooks(served(&home, args), &api));
    assert_has(&run(&["test"]).1, "4 passed, 0 failed, 0 skipped");
    assert_eq!(run(&["--version"]), output(compiled(&home, &["--version"])));
    assert_has(&run(&["--help"]).1, "Usage: toolcharter serve ");
    assert_has(&run(&["completions", "bash"]).1, "--read-only");

    let delete = ["call", "delete_subscription", r#"{"subscription_id":"7"}"#];
    assert_starts(&run(&[&["--read-only"], &delete[..]].concat()).1, "Refused: not_permitted");
    let (status, refusal) = run(&delete);
    assert_eq!(status, 1);
    // The command in the refusal works as it is printed, from any folder.
    let printed = refusal.split('`').find(|part| part.contains(" approve ")).unwrap();
    let approve = home.program("/bin/sh", &["-c", printed]);
    assert_has(&terminal::answering(approve, "y").1, "Approved.");
    assert_starts(&run(&delete).1, "The API answered 204");

    let (_server, address) = listen(webhooks(served(&home, &["--http", "--read-only"]), &api));
    let list =
        Connection::open(&address).post("tools/list", json!({}), &[]).answer(NEW, "tools/list").1;
    assert_eq!(list["result"]["tools"].as_array().unwrap().len(), 1);
}

const DESCRIPTION: &str = r#"
openapi: 3.0.0
info: { title: Pets, version: "1" }
components:
  securitySchemes: { key: { type: apiKey, in: header, name: X-Key } }
security: [{ key: [] }]
paths:
  /pets:
    get:
      operationId: listPets
      summary: List pets
      responses: { "200": { description: The pets. } }
"#;

#[test]
fn an_import_into_an_empty_folder_is_served_and_installed() {
    let (home, api) = (Home::new(), Api::start(&[("200 OK", "[1]")]));
    home.write("my pets/api.yaml", DESCRIPTION);
    let in_the_folder = |args: &[&str]| {
        let mut command = home.toolcharter(args);
        command.current_dir(home.path("my pets"));
        command
    };
    let (status, printed) = output(in_the_folder(&["import", "api.yaml"]));
    assert_eq!(status, 0);
    for step in ["export SERVER_API_URL=", "export SERVER_API_KEY=", "\n  toolcharter serve\n"] {
        assert_has(&printed, step);
    }
    assert!(home.path("my pets/generated/editor/tool.schema.json").exists());
    assert_has(&output(in_the_folder(&["serve"])).1, "set SERVER_API_KEY");

    let install = ["serve", "--watch", "--", "install", "cursor", "--api-url", &api.url];
    assert_eq!(output(in_the_folder(&install)).0, 0);
    let configuration = std::fs::read(home.path(".cursor/mcp.json")).unwrap();
    let entry =
        serde_json::from_slice::<Value>(&configuration).unwrap()["mcpServers"]["server"].take();
    let args: Vec<_> = entry["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert_eq!(args[..2], ["serve", "--watch"]);
    let mut as_the_host_starts_it = home.program(entry["command"].as_str().unwrap(), &args);
    as_the_host_starts_it.env("SERVER_API_KEY", API_KEY);
    let mut client = Client::of(as_the_host_starts_it, OLD, json!({}));
    assert_eq!(client.greeting["serverInfo"]["version"], "0.1.0");
    assert_eq!(client.call("listPets", json!({})), r#"{"items":[1]}"#);
}

/// The status and stderr of a `serve` that prints nothing to stdout.
fn failed_start(home: &Home, args: &[&str]) -> (Option<i32>, String) {
    let output = home.toolcharter(args).output().unwrap();
    assert_eq!(output.stdout, b"");
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn it_lints_as_a_build_does_and_keeps_stdout_for_the_protocol() {
    let home = Home::new();
    home.write("api.yaml", DESCRIPTION);
    output(home.toolcharter(&["import", "api.yaml"]));
    let tool = std::fs::read_to_string(home.path("spec/tools/listPets.yaml")).unwrap();

    home.write("spec/tools/listPets.yaml", &tool.replace("title: List pets", "title: Pets"));
    let (status, errors) = failed_start(&home, &["serve"]);
    let of_a_build = toolcharter::Build::new().spec(home.path("spec")).generate(home.path("out"));
    let of_a_build =
        of_a_build.unwrap_err().to_string().replace(home.path("").to_str().unwrap(), "");
    assert_eq!((status, errors.trim()), (Some(2), of_a_build.trim()));
    assert_has(&errors, "title-imperative");

    home.write("spec/tools/listPets.yaml", &tool);
    home.write("spec/tools/later.yaml", "");
    let mut command = home.toolcharter(&["serve", "--", "--api-url", "http://127.0.0.1:9"]);
    command.env("SERVER_API_KEY", API_KEY);
    assert_has(
        &Client::of(command, NEW, json!({})).finish(),
        "warning: spec/tools/later.yaml:1:1: ",
    );
}

#[test]
fn a_definition_that_needs_a_handler_stops_the_start_at_its_place() {
    let home = Home::new();
    let spec = concat!(env!("CARGO_MANIFEST_DIR"), "/spec");
    let (status, errors) = failed_start(&home, &["serve", spec]);
    assert_eq!(status, Some(2));
    for part in [
        "the resource `note` needs a handler",
        "spec/resources/note.yaml:1:7",
        "listing the instances of `note`",
        "completing `text`",
        "the tool `copy_hook`",
        "`cargo build`",
    ] {
        assert_has(&errors, part);
    }
    assert!(!errors.contains("get_hook") && !errors.contains("explain"), "{errors}");

    home.write("tools.json", r#"{"tools":[{"name":"list_pets","inputSchema":{"type":"object"}}]}"#);
    assert_has(&output(home.toolcharter(&["import", "tools.json"])).1, "\n  toolcharter new .\n");
    assert_has(&failed_start(&home, &["serve"]).1, "`toolcharter new .`");
}

#[test]
fn a_misplaced_command_or_folder_gets_a_hint() {
    for args in [&["serve", "test"][..], &["serve", "call", "a"], &["serve", WEBHOOKS, "approve"]] {
        let (status, error) = failed_start(&Home::new(), args);
        assert_eq!(status, Some(2));
        assert_has(&error, "go after `--`");
    }
    let project = WEBHOOKS.strip_suffix("/spec").unwrap();
    assert_has(&failed_start(&Home::new(), &["serve", project]).1, "the spec's own folder");
}
