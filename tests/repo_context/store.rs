use crate::harness::{Client, Project, column};
use serde_json::json;
use std::path::PathBuf;

fn store_file(client: &mut Client) -> PathBuf {
    client.read("context://config/current")["store"].as_str().unwrap().into()
}

fn sessions(client: &mut Client) -> Vec<String> {
    column(&client.read("context://sessions/list")["sessions"], "name")
}

#[test]
fn a_session_lives_across_restarts_until_it_is_deleted() {
    let project = Project::with(&[("a.rs", ""), ("sub/b.rs", "")]);
    let name = "a/b ü'; --";
    project.serve().call("create_session", json!({ "name": name, "description": "Why" }));
    assert!(sessions(&mut Client::start(project.server().args(["--path", "sub"]))).is_empty());

    let mut client = project.serve();
    client.assert_refused("create_session", json!({ "name": name }), "session_exists");
    client.call(
        "pin_files",
        json!({ "session": name, "paths": ["sub/b.rs", "a.rs", "sub/../a.rs"] }),
    );
    client.assert_refused("pin_files", json!({ "session": name, "paths": ["sub"] }), "is a folder");
    client.assert_refused(
        "unpin_files",
        json!({ "session": name, "paths": ["a.rs", "c.rs"] }),
        "not_pinned",
    );
    let uris = column(&client.request("resources/list", json!({}))["result"]["resources"], "uri");
    let uri = uris.iter().find(|uri| uri.ends_with("/state")).unwrap();
    let state = client.read(uri);
    assert_eq!(
        (&state["description"], &state["pinned_files"]),
        (&json!("Why"), &json!(["sub/b.rs", "a.rs"]))
    );
    assert_eq!(
        client.call("unpin_files", json!({ "session": name, "paths": ["./a.rs"] }))["pinned_files"],
        json!(["sub/b.rs"])
    );

    client.call("delete_session", json!({ "name": name }));
    assert_eq!(client.request("resources/read", json!({ "uri": uri }))["error"]["code"], -32002);
    assert_eq!(client.call("create_session", json!({ "name": name }))["pinned_files"], json!([]));
}

#[test]
fn principles_are_created_changed_and_deleted() {
    let project = Project::with(&[]);
    let mut client = project.serve();
    for name in ["b", "a", "c"] {
        client.call("create_principle", json!({ "name": name, "text": "old" }));
    }
    client.assert_refused(
        "create_principle",
        json!({ "name": "a", "text": "x" }),
        "principle_exists",
    );
    client.call("update_principle", json!({ "name": "b", "text": "new" }));
    assert_eq!(client.call("delete_principle", json!({ "name": "c" }))["text"], "old");
    client.assert_refused(
        "update_principle",
        json!({ "name": "c", "text": "x" }),
        "principle_not_found",
    );
    let expected =
        json!({ "principles": [{ "name": "b", "text": "new" }, { "name": "a", "text": "old" }] });
    assert_eq!(client.read("context://principles/list"), expected);
    assert_eq!(client.call("list_principles", json!({})), expected);
}

#[test]
fn a_deletion_shows_what_is_held_and_is_held_to_that() {
    let project = Project::with(&[("a.rs", ""), ("b.rs", "")]);
    let (mut client, mut other) = (project.serve(), project.serve());
    client.call("create_principle", json!({ "name": "x", "text": "Keep it plain." }));
    client.call("create_session", json!({ "name": "x" }));
    client.call("pin_files", json!({ "session": "x", "paths": ["a.rs"] }));
    for (tool, shown, change, arguments) in [
        (
            "delete_principle",
            "Keep it plain.",
            "update_principle",
            json!({ "name": "x", "text": "New." }),
        ),
        ("delete_session", "a.rs", "pin_files", json!({ "session": "x", "paths": ["b.rs"] })),
    ] {
        client.begin("tools/call", json!({ "name": tool, "arguments": { "name": "x" } }));
        let question = client.receive_and_meanwhile(|| drop(other.call(change, arguments)));
        assert!(question["params"]["message"].as_str().unwrap().contains(shown), "{question}");
        let refusal = client.receive()["result"]["content"][0]["text"].take();
        assert!(refusal.as_str().unwrap().starts_with("Needs confirmation:"), "{refusal}");
        assert_eq!(client.call(tool, json!({ "name": "x" }))["name"], "x");
    }
}

#[test]
fn two_processes_create_and_share_one_store() {
    let project = Project::with(&[]);
    let create = |prefix: &str| {
        let mut client = project.serve();
        (0..15).for_each(|number| {
            drop(client.call("create_session", json!({ "name": format!("{prefix}{number}") })))
        });
        client.try_call("create_session", json!({ "name": "both" })).is_ok()
    };
    let winners = std::thread::scope(|scope| {
        ["a", "b"]
            .map(|prefix| scope.spawn(move || create(prefix)))
            .map(|thread| thread.join().unwrap())
    });
    assert_ne!(winners[0], winners[1]);
    assert_eq!(sessions(&mut project.serve()).len(), 31);
}

#[test]
fn a_write_killed_halfway_leaves_no_trace() {
    let project = Project::with(&[("a.rs", ""), ("b.rs", "")]);
    let mut client = project.serve();
    client.call("create_session", json!({ "name": "kept" }));
    let file = store_file(&mut client);

    // A reader's lock holds the server between writing its journal and committing.
    let reader = rusqlite::Connection::open(&file).unwrap();
    reader.execute_batch("BEGIN; CREATE TEMP TABLE held AS SELECT * FROM sessions").unwrap();
    let pin = json!({ "session": "kept", "paths": ["a.rs", "b.rs"] });
    client.begin("tools/call", json!({ "name": "pin_files", "arguments": pin }));
    assert_eq!(client.receive()["method"], "elicitation/create");
    let began = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        file.with_extension("sqlite-journal").exists()
    });
    assert!(began);
    drop(client);
    drop(reader);

    let mut client = project.serve();
    assert_eq!(client.read("context://sessions/kept/state")["pinned_files"], json!([]));
    assert_eq!(client.call("pin_files", pin)["pinned_files"], json!(["a.rs", "b.rs"]));
}

#[test]
fn a_store_of_format_version_1_opens_whole() {
    let project = Project::with(&[("a.rs", "")]);
    let mut client = project.serve();
    let file = store_file(&mut client);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    rusqlite::Connection::open(&file).unwrap().execute_batch(include_str!("store_v1.sql")).unwrap();

    let session = json!({
        "name": "größe",
        "description": "Why it's slow",
        "created": "2026-12-01T09:30:00Z",
        "pinned_files": ["sub/b.rs", "a.rs"],
    });
    assert_eq!(client.read("context://sessions/list")["sessions"], json!([session]));
    let principles = json!([{ "name": "errors", "text": "Name the cause." }]);
    assert_eq!(client.read("context://principles/list")["principles"], principles);
    client.call("create_session", json!({ "name": "new" }));
    assert_eq!(sessions(&mut client), ["größe", "new"]);
}

#[test]
fn a_newer_or_damaged_store_is_refused_and_left_as_it_is() {
    let project = Project::with(&[("a.rs", "needle")]);
    let mut client = project.serve();
    client.call("create_session", json!({ "name": "s" }));
    let file = store_file(&mut client);
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 2).unwrap();
    for (content, cause) in
        [(std::fs::read(&file).unwrap(), "format version 2"), (vec![b'x'; 4096], "not a database")]
    {
        std::fs::write(&file, &content).unwrap();
        client.assert_refused("create_session", json!({ "name": "t" }), cause);
        client.assert_refused("list_sessions", json!({}), "store_unavailable");
        assert_eq!(client.ranked("needle"), ["a.rs"]);
        assert_eq!(std::fs::read(&file).unwrap(), content);
    }
}

#[cfg(unix)]
#[test]
fn the_first_write_creates_a_private_store() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::with(&[]);
    let mut client = project.serve();
    let file = store_file(&mut client);
    assert!(sessions(&mut client).is_empty() && !file.exists());
    client.call("create_session", json!({ "name": "s" }));
    let modes = [&*file, file.parent().unwrap()]
        .map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o600, 0o700]);
}
