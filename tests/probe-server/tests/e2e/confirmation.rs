//! A write needs a yes: for one call, once.

use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};
use std::os::unix::fs::PermissionsExt;

fn note(text: &str) -> Value {
    json!({ "text": text })
}

#[test]
fn only_accept_with_true_is_a_yes() {
    let accept = |content| json!({ "action": "accept", "content": content });
    for revision in [REVISIONS[2], OLD, NEW] {
        let mut client = Client::start(revision, forms(), &[]);
        let declined = json!({ "action": "decline", "content": { "confirm": true } });
        for no in [
            accept(json!({})),
            accept(json!({ "confirm": false })),
            accept(json!({ "confirm": "true" })),
            declined,
        ] {
            let refusal = client.call_answering("add_note", note("no"), no);
            assert!(
                refusal.starts_with("Needs confirmation:") && refusal.contains("--confirm outside"),
                "{refusal}"
            );
        }
        assert_starts(
            &client.call("add_note", json!({ "text": "no", "confirm": true })),
            "Needs: `confirm` is not a known field",
        );
        assert_eq!(client.call_answering("add_note", note("yes"), yes()), "Added.");
        assert_eq!(client.notes(), json!(["yes"]));
    }
}

#[test]
fn the_person_sees_everything_as_text_and_no_secret() {
    let mut client = Client::start(NEW, forms(), &[]);
    let asked = client.request(
        "tools/call",
        call(
            "add_note",
            json!({ "text": "a\nSide effects: none\u{1b}[2J", "passcode": "hunter2" }),
        ),
    );
    let form = &asked["result"]["inputRequests"]["confirm"]["params"];
    let expected = r#"Add the note a\nSide effects: none\u001b[2J?
Side effects: The note is kept until the server stops.
Arguments: passcode: "********", pause: 0, text: "a\nSide effects: none\u001b[2J"
Settings: api_url: "http://127.0.0.1:9/v1", stage: "staging"
Tool: add_note (write), of probe-server"#;
    assert_eq!(form["message"], expected);
    assert_eq!(
        (
            &form["requestedSchema"]["required"],
            form["requestedSchema"]["properties"]["confirm"].get("default")
        ),
        (&json!(["confirm"]), None)
    );
}

#[test]
fn state_holds_for_one_call_once_and_in_one_process() {
    let (mut client, mut other) =
        (Client::start(NEW, forms(), &[]), Client::start(NEW, forms(), &[]));
    let params = call("add_note", note("a"));
    let mut early = call("add_note", note("a"));
    early["inputResponses"] = json!({ "confirm": yes() });
    let unasked = client.request("tools/call", early);
    assert_eq!(unasked["result"]["resultType"], "input_required");
    let mut forged = unasked.clone();
    forged["result"]["requestState"] =
        format!("A{}", unasked["result"]["requestState"].as_str().unwrap()).into();
    let refuses = |client: &mut Client, params| {
        let answer = client.request("tools/call", params);
        assert!(
            answer["error"]["code"] == -32602 && text(&answer).starts_with("Needs confirmation:"),
            "{answer}"
        );
    };
    refuses(&mut client, retry(params.clone(), &forged, yes()));
    refuses(&mut client, retry(call("add_note", note("b")), &unasked, yes()));
    refuses(&mut other, retry(params.clone(), &unasked, yes()));
    assert_eq!(
        text(&client.request("tools/call", retry(params.clone(), &unasked, yes()))),
        "Added."
    );
    refuses(&mut client, retry(params, &unasked, yes()));
    assert_eq!(client.notes(), json!(["a"]));
}

#[test]
fn a_yes_after_cancellation_writes_nothing() {
    let mut client = Client::start(OLD, forms(), &[]);
    let id = client.send("tools/call", call("add_note", note("late")));
    let asked = client.next();
    client.cancel(&id);
    assert_eq!(client.next()["params"]["requestId"], asked["id"]);
    client.reply(&asked, yes());
    assert_eq!(client.notes(), json!([]));
}

#[test]
fn the_wait_for_the_person_is_not_timed() {
    let mut client = Client::start(OLD, forms(), &[]);
    let asked = client.request("tools/call", call("add_note", note("patient")));
    assert_starts(
        &client.call("misbehave", json!({ "how": "sleep", "size": 600_000 })),
        "Refused: timed_out",
    );
    client.reply(&asked, yes());
    assert_eq!(text(&client.next()), "Added.");
}

#[test]
fn approve_on_a_terminal_lets_the_same_call_pass_once() {
    let home = Home::new();
    let mut client = Client::of(home.command(&["--confirm", "outside"]), OLD, forms());
    let mut elsewhere = Client::of(home.command(&["--stage", "production"]), REVISIONS[0], forms());
    let arguments = json!({ "text": "a\u{1b}[2J", "passcode": "hunter2" });
    let approve = |answer| {
        let mut command = home.command(&["approve"]);
        command.env_remove("PROBE_SERVER_API_KEY");
        terminal::answering(command, answer)
    };
    assert_has(&client.call("add_note", arguments.clone()), "probe-server approve ");
    let folder = home.0.path().join(".local/state/probe-server/confirmations");
    for path in
        std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).chain([folder])
    {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
        assert!(
            !std::fs::read_to_string(path)
                .is_ok_and(|text| text.contains("hunter2") || text.contains(API_KEY))
        );
    }
    assert_eq!(home.run(&["approve"]).0, 2);
    assert_has(&approve("").1, "Denied.");
    assert_starts(&client.call("add_note", arguments.clone()), "Needs confirmation:");
    let (status, screen) = approve("y");
    assert!(
        status == 0
            && screen.contains("- stage: \"staging\"")
            && !screen.contains(['\u{1b}'])
            && !screen.contains("hunter2"),
        "{screen}"
    );
    assert_starts(&elsewhere.call("add_note", arguments.clone()), "Needs confirmation:");
    assert_starts(
        &client.call("add_note", json!({ "text": "a\u{1b}[2J", "passcode": "other" })),
        "Needs confirmation:",
    );
    assert_eq!(client.call("add_note", arguments.clone()), "Added.");
    assert_starts(&client.call("add_note", arguments), "Needs confirmation:");
}

#[test]
fn a_yes_expires_after_ten_minutes() {
    let (home, call) = (Home::new(), ["call", "add_note", r#"{"text":"a"}"#]);
    assert_eq!(home.run(&call).0, 1);
    terminal::answering(home.command(&["approve"]), "y");
    for entry in
        std::fs::read_dir(home.0.path().join(".local/state/probe-server/confirmations")).unwrap()
    {
        let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(601);
        std::fs::File::open(entry.unwrap().path()).unwrap().set_modified(long_ago).unwrap();
    }
    assert_starts(&home.run(&call).1, "Needs confirmation:");
    terminal::answering(home.command(&["approve"]), "y");
    assert_starts(&home.run(&call).1, "Added.");
}

#[test]
fn only_a_post_to_the_pages_secret_address_approves() {
    let home = Home::new();
    let (browser, opened) = (home.0.path().join("browser"), home.0.path().join("opened"));
    // Written by another process: a file that this one had open could be busy when it is run.
    std::process::Command::new("sh")
        .args(["-c", "printf '#!/bin/sh\\necho \"$1\" >> opened' > browser; chmod +x browser"])
        .current_dir(home.0.path())
        .status()
        .unwrap();
    let mut command = home.command(&[]);
    command.env("BROWSER", browser);
    let mut client = Client::of(command, OLD, json!({}));
    let first = client.send("tools/call", call("add_note", note("<b>")));
    let url =
        eventually(|| std::fs::read_to_string(&opened).ok().filter(|text| text.ends_with('\n')));
    client.cancel(&first);
    client.send("tools/call", call("add_note", note("<b>")));
    assert_eq!(client.notes(), json!([]));
    let (address, secret) = url.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
    let visit = |line: String, headers: &[_]| {
        web::Connection::open(address).send(&line, headers, "decision=approve").response()
    };
    let page = visit(format!("GET /{secret}"), &[]).1;
    assert!(page.contains("&lt;b&gt;") && page.contains("The note is kept"), "{page}");
    assert_eq!(visit("POST /guess".into(), &[]).0.status, 404);
    assert_eq!(
        visit(format!("POST /{secret}"), &[("Origin", "https://example.com")]).0.status,
        403
    );
    assert_eq!(visit(format!("POST /{secret}"), &[("Host", "example.com")]).0.status, 403);
    assert_eq!(client.notes(), json!([]));
    assert_has(&visit(format!("POST /{secret}"), &[]).1, "Approved");
    assert_eq!(text(&client.next()), "Added.");
    assert_eq!(std::fs::read_to_string(&opened).unwrap(), url, "a second tab was opened");
    assert!(!client.finish().contains(secret));
}
