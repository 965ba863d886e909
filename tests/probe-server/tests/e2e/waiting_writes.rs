//! The store of writes that wait for a yes: no caller can fill it, and damage to it mends.

use crate::support::stdio::Client;
use crate::support::web::{Connection, listen};
use crate::support::*;
use serde_json::{Value, json};
use std::path::PathBuf;

const CALL: &str = "tools/call";

fn stored_files(home: &Home, server: &str) -> Vec<PathBuf> {
    let folder = home.0.path().join(".local/state").join(server).join("confirmations");
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn note(text: impl ToString) -> Value {
    call("add_note", json!({ "text": text.to_string() }))
}

#[test]
fn repeats_of_an_unanswered_write_take_no_other_writes_place() {
    let mut client = Client::start(NEW, forms(), &[]);
    let earlier = client.request(CALL, note("earlier"));
    let mut asked = Value::Null;
    for _ in 0..1100 {
        asked = client.request(CALL, note("again"));
        assert_eq!(asked["result"]["resultType"], "input_required", "{asked}");
    }
    assert_eq!(text(&client.request(CALL, retry(note("earlier"), &earlier, yes()))), "Added.");
    let confirmed = retry(note("again"), &asked, yes());
    assert_eq!(text(&client.request(CALL, confirmed.clone())), "Added.");
    client.request(CALL, note("again"));
    assert_starts(text(&client.request(CALL, confirmed)), "Needs confirmation:");
}

#[test]
fn two_equal_writes_can_each_be_confirmed() {
    let mut client = Client::start(NEW, forms(), &[]);
    for asked in [client.request(CALL, note("a")), client.request(CALL, note("a"))] {
        assert_eq!(text(&client.request(CALL, retry(note("a"), &asked, yes()))), "Added.");
    }
}

#[test]
fn a_caller_that_fills_the_store_loses_its_own_oldest() {
    let home = Home::new();
    let (_server, address) = listen(home.command(&["--http"]));
    let mut connection = Connection::open(&address);
    let mut post =
        |params, who| connection.post(CALL, params, &[("Authorization", who)]).answer(NEW, CALL).1;
    let polite = post(note("polite"), "Bearer polite");
    let flood: Vec<_> = (0..1010).map(|number| post(note(number), "Bearer flood")).collect();
    let late = post(note("late"), "Bearer late");
    assert_eq!(text(&post(retry(note("polite"), &polite, yes()), "Bearer polite")), "Added.");
    assert_eq!(text(&post(retry(note("late"), &late, yes()), "Bearer late")), "Added.");
    assert_eq!(text(&post(retry(note(1009), &flood[1009], yes()), "Bearer flood")), "Added.");
    assert_starts(
        text(&post(retry(note(0), &flood[0], yes()), "Bearer flood")),
        "Needs confirmation:",
    );
}

#[test]
fn large_writes_are_kept_within_a_cap_on_bytes() {
    let home = Home::new();
    let mut client = Client::of(home.relay(&[]), NEW, json!({}));
    let small = client.call("post_rows", json!({ "rows": [] }));
    // Files as large as those of eight writes of 8 MB, which take too long to make unoptimised.
    let waiting =
        stored_files(&home, "relay-server").into_iter().find(|path| path.extension().is_some());
    let waiting = waiting.unwrap();
    for number in 0..8 {
        let large = std::fs::File::create(waiting.with_file_name(format!("{number}.waiting")));
        large.unwrap().set_len(8 << 20).unwrap();
    }
    let large = client.call("post_rows", json!({ "rows": ["x".repeat(1 << 20)] }));
    assert_starts(&large, "Needs confirmation:");
    let files = stored_files(&home, "relay-server");
    let bytes: u64 = files.iter().map(|path| path.metadata().unwrap().len()).sum();
    assert!(bytes <= 64 << 20, "{bytes} bytes are stored");
    assert!(files.contains(&waiting), "the small write was evicted: {small}");
}

#[test]
fn a_write_whose_file_is_damaged_is_asked_anew() {
    let call = ["call", "add_note", r#"{"text":"a"}"#];
    for (damage, has_lost_its_key) in [("", false), (r#"{"server":"#, false), ("", true)] {
        let home = Home::new();
        home.run(&call);
        for path in stored_files(&home, "probe-server") {
            if has_lost_its_key || !path.ends_with("key") {
                std::fs::write(path, damage).unwrap();
            }
        }
        let refusal = home.run(&call).1;
        let id = refusal.split_once("approve ").and_then(|(_, rest)| rest.get(..8)).unwrap();
        assert_has(&terminal::answering(home.command(&["approve", id]), "y").1, "Approved.");
        assert_starts(&home.run(&call).1, "Added.");
        let key =
            stored_files(&home, "probe-server").into_iter().find(|path| path.ends_with("key"));
        assert_eq!(key.unwrap().metadata().unwrap().len(), 64);
    }
}
