//! `toolcharter serve --watch`: a running server follows its spec.

use crate::support::mock::Api;
use crate::support::stdio::Client;
use crate::support::web::{Connection, listen};
use crate::support::*;
use serde_json::{Value, json};
use std::fs;

const CALL: &str = "tools/call";
const TOOLS_CHANGED: &str = "notifications/tools/list_changed";
const OK: (&str, &str) = ("200 OK", "");
const STILL_SERVED: &str = "The last good spec is still being served.";

const SERVER: &str = r#"
spec_version: 1
name: pets
description: Keeps pets.
audience: People who keep pets.
transports: [stdio, http]
distribution: { install: toolcharter serve -- install HOST, update: git pull }
use_cases: { care: Look after pets. }
permissions: { pets: Read and change pets. }
api: { base_url: "{{ settings.api_url }}" }
settings:
  api_url: { description: Address of the API. }
"#;

fn reading_tool(name: &str, path: &str) -> String {
    format!(
        "name: {name}\ntitle: List the animals\ndescription: Lists those that are in the shelter.\n\
         use_cases: [care]\npermissions: [pets]\neffect: read\nhttp: {{ method: GET, path: {path} }}\n"
    )
}

fn writing_tool(path: &str) -> String {
    format!(
        "name: release\ntitle: Release a pet\ndescription: Lets one animal go.\nuse_cases: [care]\n\
         permissions: [pets]\neffect: write\nside_effects: [It does not come back.]\n\
         http: {{ method: POST, path: {path} }}\n"
    )
}

fn home_with_a_spec() -> Home {
    let home = Home::new();
    home.write("spec/server.yaml", SERVER);
    home.write("spec/tools/cats.yaml", &reading_tool("cats", "/cats"));
    home.write("spec/tools/release.yaml", &writing_tool("/one"));
    home
}

fn watch(home: &Home, api: &Api, revision: &'static str, capabilities: Value) -> Client {
    let command = home.toolcharter(&["serve", "--watch", "--", "--api-url", &api.url]);
    let mut client = Client::of(command, revision, capabilities);
    if revision == NEW {
        let filter = json!({ "toolsListChanged": true });
        let agreed = client.request("subscriptions/listen", json!({ "notifications": filter }));
        assert_eq!(agreed["params"]["notifications"], filter);
    }
    client
}

fn tools(client: &mut Client) -> Vec<String> {
    let listed = client.list("tools/list", "tools");
    listed.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

/// Waits for the announcement of a change.
#[track_caller]
fn tools_after_a_change(client: &mut Client) -> Vec<String> {
    assert_eq!(client.next()["method"], TOOLS_CHANGED);
    tools(client)
}

fn paths_requested(api: &Api) -> Vec<String> {
    api.received().iter().map(|sent| sent.head[0].split(' ').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn each_way_of_saving_is_served_and_announced() {
    for revision in [OLD, NEW] {
        let home = home_with_a_spec();
        let mut client = watch(&home, &Api::start(&[]), revision, json!({}));
        assert_eq!(client.greeting["capabilities"]["tools"]["listChanged"], true);

        home.write("spec/tools/cats.yaml", &reading_tool("rats", "/cats"));
        assert_eq!(tools_after_a_change(&mut client), ["rats", "release"]);

        // By renaming, with the size and the date of the file that it replaces.
        let (saved, draft) =
            (home.path("spec/tools/cats.yaml"), home.path("spec/tools/cats.yaml.tmp"));
        fs::write(&draft, reading_tool("bats", "/cats")).unwrap();
        let date = saved.metadata().unwrap().modified().unwrap();
        fs::File::open(&draft).unwrap().set_modified(date).unwrap();
        fs::rename(draft, saved).unwrap();
        assert_eq!(tools_after_a_change(&mut client), ["bats", "release"]);

        home.write("spec/tools/wild/deep/owls.yaml", &reading_tool("owls", "/owls"));
        assert_eq!(tools_after_a_change(&mut client), ["bats", "release", "owls"]);
        fs::rename(home.path("spec/tools/wild"), home.path("wild")).unwrap();
        assert_eq!(tools_after_a_change(&mut client), ["bats", "release"]);

        // The whole folder goes, and another takes its place.
        fs::rename(home.path("spec"), home.path("away")).unwrap();
        client.process.wait_for_log(STILL_SERVED);
        fs::remove_file(home.path("away/tools/release.yaml")).unwrap();
        fs::rename(home.path("away"), home.path("spec")).unwrap();
        assert_eq!(tools_after_a_change(&mut client), ["bats"]);
    }
}

#[test]
fn a_broken_or_half_written_spec_is_reported_and_the_last_good_one_stays() {
    let (home, api) = (home_with_a_spec(), Api::start(&[OK; 5]));
    let mut client = watch(&home, &api, OLD, json!({}));
    let whole = reading_tool("dogs", "/dogs");
    let up_to = |mark| &whole[..whole.find(mark).unwrap()];
    for (text, report) in [
        ("", "cats.yaml is empty"),
        (up_to("path"), "error[yaml-syntax]"),
        (up_to("http"), "the tool `dogs` needs a handler"),
        (&whole.replace("List the animals", "Animals"), "error[title-imperative]"),
    ] {
        home.write("spec/tools/cats.yaml", text);
        client.process.wait_for_log(report);
        client.process.wait_for_log(STILL_SERVED);
        assert_eq!(client.call("cats", json!({})), "The API answered 200 OK.");
    }
    home.write("spec/server.yaml", &format!("{SERVER}  zone: {{ description: A new one. }}\n"));
    home.write("spec/tools/cats.yaml", &whole);
    client.process.wait_for_log("the setting `zone` is missing");
    home.write("spec/server.yaml", SERVER);
    assert_eq!(tools_after_a_change(&mut client), ["dogs", "release"]);
    client.process.wait_for_log("The spec is good again");
}

#[test]
fn a_change_is_not_served_if_it_would_drop_a_flag_or_a_variable() {
    let home = home_with_a_spec();
    let with_key =
        format!("{SERVER}  key: {{ description: The key., secret: true, optional: true }}\n");
    home.write("spec/server.yaml", &with_key);
    let mut command =
        home.toolcharter(&["serve", "--watch", "--", "--api-url", "http://127.0.0.1:9"]);
    command.env("PETS_KEY", API_KEY);
    let mut client = Client::of(command, OLD, json!({}));
    home.write("spec/server.yaml", &with_key.replace("api_url", "base"));
    client.process.wait_for_log("started with --api-url, which this spec no longer reads");
    home.write("spec/server.yaml", &with_key.replace("name: pets", "name: animals"));
    client.process.wait_for_log("started with PETS_KEY, which this spec no longer reads");
}

#[test]
fn removing_a_broken_link_is_a_change() {
    let home = home_with_a_spec();
    let mut client = watch(&home, &Api::start(&[]), OLD, json!({}));
    std::os::unix::fs::symlink("nowhere", home.path("spec/tools/link.yaml")).unwrap();
    home.write("spec/tools/cats.yaml", &reading_tool("dogs", "/dogs"));
    client.process.wait_for_log("cannot read this file");
    fs::remove_file(home.path("spec/tools/link.yaml")).unwrap();
    assert_eq!(tools_after_a_change(&mut client), ["dogs", "release"]);
}

#[test]
fn a_call_in_flight_ends_under_the_spec_that_it_began_with() {
    let (home, api) = (home_with_a_spec(), Api::start(&[("200 OK", r#"{"old":1,"new":2}"#); 2]));
    let giving = |field| {
        reading_tool("cats", "/cats")
            + &format!("output: {{ properties: {{ {field}: {{ type: integer }} }} }}")
    };
    home.write("spec/tools/cats.yaml", &giving("old"));
    let mut client = watch(&home, &api, OLD, json!({}));
    let pause = api.pause.lock().unwrap();
    client.send(CALL, call("cats", json!({})));
    eventually(|| api.received().pop());
    home.write("spec/tools/cats.yaml", &giving("new"));
    assert_eq!(client.next()["method"], TOOLS_CHANGED);
    drop(pause);
    assert_eq!(text(&client.next()), r#"{"old":1}"#);
    assert_eq!(client.call("cats", json!({})), r#"{"new":2}"#);
}

#[test]
fn a_yes_in_the_host_covers_the_tool_as_it_was_when_the_person_was_asked() {
    let (home, api) = (home_with_a_spec(), Api::start(&[OK; 2]));
    let mut client = watch(&home, &api, NEW, forms());
    let release = call("release", json!({}));
    let asked = [(); 3].map(|()| client.request(CALL, release.clone()));
    let mut confirm_after = |file, text: &str, asked| {
        home.write(file, text);
        tools_after_a_change(&mut client);
        crate::support::text(&client.request(CALL, retry(release.clone(), asked, yes()))).to_owned()
    };
    let unrelated =
        confirm_after("spec/tools/cats.yaml", &reading_tool("dogs", "/dogs"), &asked[0]);
    assert_eq!(unrelated, "The API answered 200 OK.");
    let moved_api = SERVER.replace("api_url }}", "api_url }}/v2");
    assert_starts(&confirm_after("spec/server.yaml", &moved_api, &asked[1]), "Needs confirmation:");
    home.write("spec/server.yaml", SERVER);
    tools_after_a_change(&mut client);
    home.write("spec/tools/release.yaml", &writing_tool("/all"));
    tools_after_a_change(&mut client);
    assert_starts(
        text(&client.request(CALL, retry(release, &asked[2], yes()))),
        "Needs confirmation:",
    );
    assert_eq!(paths_requested(&api), ["/one"]);
}

#[test]
fn a_yes_from_approve_does_not_cover_a_tool_that_changed_between_two_starts() {
    let (home, api) = (home_with_a_spec(), Api::start(&[OK]));
    let release =
        || output(home.toolcharter(&["serve", "--", "call", "release", "--api-url", &api.url])).1;
    release();
    assert_has(
        &terminal::answering(home.toolcharter(&["serve", "--", "approve"]), "y").1,
        "Approved.",
    );
    home.write("spec/tools/release.yaml", &writing_tool("/all"));
    assert_starts(&release(), "Needs confirmation:");
    home.write("spec/tools/release.yaml", &writing_tool("/one"));
    assert_starts(&release(), "The API answered 200 OK.");
    assert_eq!(paths_requested(&api), ["/one"]);
}

#[test]
fn prompts_resources_and_their_files_may_come_and_change() {
    let home = home_with_a_spec();
    let mut client = watch(&home, &Api::start(&[]), OLD, json!({}));
    assert_eq!(client.greeting["capabilities"]["prompts"]["listChanged"], true);
    home.write(
        "spec/prompts/name.yaml",
        "name: name\ntitle: Name a pet\ndescription: Asks for ideas.\nmessages: [{ text: Think. }]",
    );
    assert_eq!(client.next()["method"], "notifications/prompts/list_changed");

    home.write("spec/resources/rules.txt", "Feed them.");
    home.write(
        "spec/resources/rules.yaml",
        "name: rules\ntitle: Rules\ndescription: What keepers do.\nuse_cases: [care]\n\
         permissions: [pets]\nuri: pets://rules\nfile: rules.txt",
    );
    assert_eq!(client.next()["method"], "notifications/resources/list_changed");
    let rules = json!({ "uri": "pets://rules" });
    client.request("resources/subscribe", rules.clone());
    home.write("spec/resources/rules.txt", "Feed them twice.");
    assert_eq!(client.next()["method"], "notifications/resources/list_changed");
    assert_eq!(client.next()["params"], rules);
    let read = client.request("resources/read", rules);
    assert_eq!(read["result"]["contents"][0]["text"], "Feed them twice.");
}

#[test]
fn over_http_a_listener_hears_of_a_change_and_new_limits_hold() {
    let home = home_with_a_spec();
    let command =
        home.toolcharter(&["serve", "--watch", "--", "--http", "--api-url", "http://127.0.0.1:9"]);
    let (_server, address) = listen(command);
    let list = |padding: usize| {
        let params = json!({ "_meta": { "padding": "x".repeat(padding) } });
        Connection::open(&address).post("tools/list", params, &[]).response()
    };
    assert_has(&list(2000).1, r#""ttlMs":0"#);
    let mut listener = Connection::open(&address);
    let filter = json!({ "notifications": { "toolsListChanged": true } });
    listener.post("subscriptions/listen", filter, &[]).event(NEW, "");
    home.write("spec/server.yaml", &format!("{SERVER}limits: {{ message_bytes: 1000 }}"));
    assert_eq!(listener.event(NEW, "")["method"], TOOLS_CHANGED);
    assert_eq!([list(0).0.status, list(2000).0.status], [200, 413]);
}
