//! Hosts that declare forms, and close each one because they have no person to ask.

use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};

fn note() -> Value {
    json!({ "text": "a" })
}

fn cancel() -> Value {
    json!({ "action": "cancel" })
}

/// Runs the refusal's command as it is printed, in a shell with a state folder of its own.
fn approve(home: &Home, refusal: &str) -> String {
    let printed = refusal.split('`').find(|part| part.contains(" approve "));
    let mut shell =
        home.program("/bin/sh", &["-c", printed.unwrap_or_else(|| panic!("{refusal}"))]);
    shell.env("XDG_STATE_HOME", home.path("elsewhere"));
    terminal::answering(shell, "y").1
}

#[test]
fn after_approve_the_same_call_passes_once_without_a_form() {
    for revision in [REVISIONS[2], OLD, NEW] {
        for closed in [cancel(), json!({ "action": "accept", "content": {} })] {
            let home = Home::new();
            let start = || Client::of(home.command(&[]), revision, forms());
            let refusal = start().call_answering("add_note", note(), closed.clone());
            let mut client = start();
            // Repeating the call approves nothing.
            assert_eq!(client.call_answering("add_note", note(), closed.clone()), refusal);
            assert_has(&approve(&home, &refusal), "Approved.");
            let other = client.call_answering("add_note", json!({ "text": "b" }), closed.clone());
            assert_starts(&other, "Needs confirmation:");
            assert_eq!(client.call("add_note", note()), "Added.");
            assert_eq!(client.call_answering("add_note", note(), closed), refusal);
            assert_eq!(client.notes(), json!(["a"]));
        }
    }
}

#[test]
fn an_answer_in_the_form_leaves_nothing_to_approve() {
    let unticked = json!({ "action": "accept", "content": { "confirm": false } });
    for revision in [OLD, NEW] {
        for answer in [json!({ "action": "decline" }), unticked.clone(), yes()] {
            let home = Home::new();
            let mut client = Client::of(home.command(&[]), revision, forms());
            let refusal = client.call_answering("add_note", note(), cancel());
            assert!(!client.call_answering("add_note", note(), answer).contains(" approve "));
            assert_has(&approve(&home, &refusal), "No write with that id");
        }
    }
}

#[test]
fn a_no_in_the_form_overrules_a_yes_that_was_given_while_it_was_open() {
    let home = Home::new();
    let mut client = Client::of(home.command(&[]), NEW, forms());
    let refusal = client.call_answering("add_note", note(), cancel());
    let asked = client.request("tools/call", call("add_note", note()));
    assert_has(&approve(&home, &refusal), "Approved.");
    let declined = retry(call("add_note", note()), &asked, json!({ "action": "decline" }));
    assert_starts(text(&client.request("tools/call", declined)), "Needs confirmation:");
    assert_eq!(client.call_answering("add_note", note(), cancel()), refusal);
    assert_eq!(client.notes(), json!([]));
}

#[test]
fn forms_need_no_state_folder() {
    let home = Home::new();
    let mut client = Client::of(home.command(&[]), NEW, forms());
    assert_eq!(client.call_answering("add_note", note(), yes()), "Added.");
    assert!(!home.path(".local").exists());
    home.write(".local", "A file, so that no folder can be made.");
    assert_has(&client.call_answering("add_note", note(), cancel()), "No yes came back");
    assert_eq!(client.call_answering("add_note", note(), yes()), "Added.");
}
