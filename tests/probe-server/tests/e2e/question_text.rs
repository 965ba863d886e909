//! What the person reads, in a host's form and on a terminal.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};

const REMOVE: &str = "
effect: destructive
input:
  required: [shelf, code, item]
  properties:
    shelf: { type: string }
    item: { type: integer }
    code: { type: string, writeOnly: true }
    all_tags: { type: array, items: { type: string } }
http: { method: POST, path: / }";

fn form(client: &mut Client, tool: &str, arguments: Value) -> String {
    let asked = client.request("tools/call", call(tool, arguments));
    let message = asked["result"]["inputRequests"]["confirm"]["params"]["message"].as_str();
    message.unwrap_or_else(|| panic!("{asked}")).into()
}

#[test]
fn the_first_two_lines_say_what_happens_to_what() {
    let shop = Shop::new("", &[("remove", REMOVE)], Api::start(&[]));
    let tags: Vec<_> = (0..1000).map(|number| format!("tag {number}")).collect();
    let arguments = json!({ "shelf": "top", "item": 7, "code": "1234", "all_tags": tags });
    let shown = form(&mut shop.client(&[]), "remove", arguments.clone());
    assert_starts(
        &shown,
        "Destructive: Check the shop? shelf: \"top\", item: 7, and 1 more\n\
         Side effects: The shop changes.\n\
         Arguments:\n\
         - all_tags (1000 items): [\"tag 0\",",
    );
    assert!(shown.len() < 700 && shown.ends_with("a command that shows all."), "{shown}");

    let command = shop.command(&["call", "remove", &arguments.to_string()]);
    let screen = terminal::answering(command, "n").1;
    assert!(tags.iter().all(|tag| screen.contains(&format!("\n    \"{tag}\"\n"))), "{screen}");
}

#[test]
fn a_long_value_is_short_in_the_form_and_whole_in_approve() {
    let home = Home::new();
    let mut client = Client::of(home.command(&[]), NEW, forms());
    let text = "é".repeat(100_000);
    let shown = form(&mut client, "add_note", json!({ "text": text }));
    assert!(shown.chars().count() < 800, "{shown}");
    assert_has(&shown, "éé?\nSide effects: The note is kept");
    assert_has(&shown, "\n- text (100000 characters): \"éé");

    let cancel = json!({ "action": "cancel" });
    assert!(client.call_answering("add_note", json!({ "text": text }), cancel).len() < 2000);
    let screen = terminal::answering(home.command(&["approve"]), "n").1;
    assert_has(&screen, &format!("\"{text}\"\n"));
    let last_lines: Vec<_> = screen.split("\n\nApprove?").next().unwrap().rsplit('\n').collect();
    assert_starts(last_lines[1], "Add the note éé");
    assert_starts(last_lines[0], "Side effects:");
}

#[test]
fn no_value_adds_a_line_or_an_escape_sequence() {
    let mut client = Client::start(NEW, forms(), &[]);
    let pieces =
        ["\n", "\r", "\u{1b}[2J", "\u{9b}", "\u{85}", "\u{2028}", "\u{202e}", "\"", "Tool: "];
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..100 {
        let text: String =
            (0..random.usize(1..120)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let shown = form(&mut client, "add_note", json!({ "text": text }));
        let mut starts =
            ["Add the", "Side", "Arguments:", "- pause", "- text", "Settings:", "Tool:", "Some"]
                .iter();
        assert!(shown.lines().all(|line| starts.any(|start| line.starts_with(start))), "{shown}");
        assert!(shown.chars().all(|c| c.is_ascii_graphic() || " \n…".contains(c)), "{shown}");
    }
}

#[test]
fn a_password_in_a_settings_url_is_not_shown() {
    let tool = "effect: write\nconfirm: Copy to {{ settings.other_url }}?\n\
                details: { Target: '{{ settings.other_url }}' }\n\
                http: { method: POST, path: / }";
    let shop = Shop::new("", &[("copy", tool)], Api::start(&[]));
    let mut client = shop.client(&["--other-url", "postgres://ada:hunter2@db.example/shop"]);
    let shown = form(&mut client, "copy", json!({}));
    assert_starts(&shown, "Copy to postgres://ada:********@db.example/shop?");
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[test]
fn approve_shows_stored_details_and_no_later_format() {
    let approve = |version: u32| {
        let details = json!([
            { "label": "Used by", "values": ["ada\nTool: other"] },
            { "label": "Side effects", "values": ["none", "\u{1b}[2J"] },
        ]);
        let stored = json!({
            "version": version, "server": "probe-server", "tool": "purge", "destructive": true,
            "question": "Purge?", "side_effects": ["Keys are lost."], "settings": [], "arguments": [],
            "details": details, "writes": { "most": 3, "is_exact": false },
        });
        let home = Home::new();
        home.write(".local/state/probe-server/confirmations/0123abcd.waiting", &stored.to_string());
        terminal::answering(home.command(&["approve"]), "n").1
    };
    let expected = r#"[0123abcd] Destructive, up to 3 writes: Purge?
Side effects: Keys are lost.
Used by: "ada\nTool: other"
"Side effects": ["none", "\u001b[2J"]
Tool: purge (destructive), of probe-server; up to 3 writes
"#;
    assert_has(&approve(2), expected);
    assert_has(&approve(3), "No write is waiting.");
}
