//! The audit log.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;

const AUDITED: &[&str] = &["--audit-log", "audit.jsonl"];
const NOTE: &str =
    "input: { type: object, properties: { note: { type: string, description: A note. } } }";
const WAIVER: &str = "exceptions: [{ rule: write-confirmed, subject: sweep, reason: It is harmless., review_by: 2099-01-01 }]";

pub fn lines(home: &Home) -> Vec<Value> {
    let text = fs::read_to_string(home.path("audit.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The tool, effect, outcome and approver of each line.
fn summaries(home: &Home) -> Vec<String> {
    let summary = |line: &Value| {
        ["tool", "effect", "outcome", "approved_by"]
            .map(|key| line[key].as_str().unwrap_or("-"))
            .join(" ")
    };
    lines(home).iter().map(summary).collect()
}

fn shop() -> Shop {
    let close = format!("effect: destructive\n{NOTE}\nhttp: {{ method: DELETE, path: /shop }}");
    let tools = [
        ("look", "http: { method: GET, path: /shop }"),
        ("close", &*close),
        ("sweep", "effect: write\nconfirm: false\nhttp: { method: POST, path: /floor }"),
    ];
    Shop::new(WAIVER, &tools, Api::answering(|_| ("200 OK".into(), Vec::new())))
}

#[test]
fn each_call_has_a_line_and_a_write_one_more() {
    let shop = shop();
    let mut client = Client::of(shop.command(AUDITED), OLD, forms());
    client.call("look", json!({}));
    client.call("look", json!({ "typed by": "the caller" }));
    client.call("typed by the caller", json!({}));
    for (note, answer) in
        [("private words", yes()), ("other words", json!({ "action": "decline" }))]
    {
        client.call_answering("close", json!({ "note": note }), answer);
    }
    client.call("sweep", json!({}));
    terminal::answering(
        shop.command(&[AUDITED, &["call", "close", r#"{"note": "private words"}"#]].concat()),
        "y",
    );
    assert_eq!(
        summaries(&shop.home),
        [
            "look read ok -",
            "look read needs -",
            "(unknown) - needs -",
            "close destructive started host",
            "close destructive ok host",
            "close destructive needs_confirmation -",
            "sweep write started waived",
            "sweep write ok waived",
            "close destructive started terminal",
            "close destructive ok terminal",
        ]
    );
    let all = lines(&shop.home);
    let [started, done, declined, again] = [3, 4, 5, 9].map(|index| &all[index]);
    assert!(started["call"] == done["call"] && done["call"] != again["call"]);
    assert!(done["arguments"] == again["arguments"] && done["arguments"] != declined["arguments"]);
    assert!(done["ms"].is_u64() && done["caller"] == "local" && done["version"] == 1);
    let time = json!({ "type": "string", "format": "date-time" });
    assert!(
        jsonschema::options()
            .should_validate_formats(true)
            .build(&time)
            .unwrap()
            .is_valid(&done["time"])
    );
    assert!(!["words", "typed"].iter().any(|text| json!(all).to_string().contains(text)));
    assert_eq!(
        fs::metadata(shop.home.path("audit.jsonl")).unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn a_write_is_in_the_log_before_the_api_answers() {
    let shop = shop();
    let mut client = shop.client(AUDITED);
    let _paused = shop.api.pause.lock().unwrap();
    client.send("tools/call", call("sweep", json!({})));
    eventually(|| shop.writes().pop());
    assert_eq!(summaries(&shop.home), ["sweep write started waived"]);
}

#[test]
fn a_write_that_cannot_be_logged_does_not_run() {
    let shop = shop();
    let (status, printed) = output(shop.command(&["--audit-log", "nowhere/audit.jsonl"]));
    assert_eq!(status, 2);
    assert_has(&printed, "cannot write the audit log nowhere/audit.jsonl");

    let mut client = shop.client(&["--audit-log", "/dev/full"]);
    assert_has(
        &client.call("sweep", json!({})),
        "It cannot write its audit log (no storage space), so it changed nothing.",
    );
    assert_has(&client.call("look", json!({})), "200");
    assert!(shop.writes().is_empty());
    assert_has(&client.finish(), "level=error event=audit_log_failed");
}

#[test]
fn the_log_can_be_rotated_and_has_what_never_reached_the_gate() {
    let shop = shop();
    let mut client = shop.client(AUDITED);
    client.call("look", json!({}));
    fs::rename(shop.home.path("audit.jsonl"), shop.home.path("audit.1")).unwrap();
    client.request(
        "tools/call",
        retry(call("close", json!({})), &json!({ "result": { "requestState": "a.b" } }), yes()),
    );
    assert_eq!(summaries(&shop.home), ["close destructive needs_confirmation -"]);
}

#[test]
fn a_pseudonym_depends_on_the_shared_key_or_else_on_the_state_folder() {
    let pseudonym = |home: &Home, key: &str, subject: &str| {
        let mut command = home.command(&["pseudonym", subject]);
        command.env("TOOLCHARTER_SIGNING_KEY", key).env_remove("PROBE_SERVER_API_KEY");
        output(command)
    };
    let (one, other, key) = (Home::new(), Home::new(), "k".repeat(32));
    assert_eq!(pseudonym(&one, "", "ada"), pseudonym(&one, "", "ada"));
    assert_ne!(pseudonym(&one, "", "ada"), pseudonym(&one, "", "-ada"));
    assert_ne!(pseudonym(&one, "", "ada"), pseudonym(&other, "", "ada"));
    assert_eq!(pseudonym(&one, &key, "ada"), pseudonym(&other, &key, "ada"));
    assert_eq!([pseudonym(&one, &key, "ada").0, pseudonym(&one, "short", "ada").0], [0, 2]);
}
