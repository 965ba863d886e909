//! JSON that is within `message_bytes`, but a hundred times as large once it is parsed.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};

const CALL: &str = "tools/call";
const MIB: usize = 1024;

fn rows(row: &str, count: usize) -> String {
    format!("[{}{row}]", format!("{row},").repeat(count - 1))
}

/// Sends `params` with `json` in place of the string `ROWS`, which spares the test its parsing.
fn send_with_rows(client: &mut Client, params: Value, json: &str) -> Value {
    let line = client.prepare(CALL, params).to_string().replace(r#""ROWS""#, json);
    client.write(line);
    client.next()
}

#[track_caller]
fn assert_bounded_and_returned(client: &Client) {
    let peak = client.process.memory("VmHWM");
    assert!(peak < 256 * MIB, "a peak of {} MiB", peak / MIB);
    eventually(|| (client.process.memory("RssAnon") < 24 * MIB).then_some(()));
}

#[test]
fn a_message_of_two_million_objects_is_refused_by_its_limit() {
    let home = Home::new();
    let mut client = Client::of(home.relay(&[]), NEW, forms());
    let count = call("count_rows", json!({ "rows": "ROWS" }));
    let refusal = send_with_rows(&mut client, count.clone(), &rows(r#"{"a":0}"#, 2_000_000));
    assert_has(text(&refusal), "the limit on its size once parsed is 50331648 bytes");
    assert!(refusal["id"].is_number());

    // Hosts send arrays as strings, which the server parses later.
    let in_a_string = json!(rows(r#"{"a":0}"#, 1_000_000)).to_string();
    assert_starts(text(&send_with_rows(&mut client, count, &in_a_string)), "Needs: `rows` must be");
    assert_bounded_and_returned(&client);
}

#[test]
fn a_write_just_within_the_limit_passes_in_bounded_memory() {
    let (home, api) = (Home::new(), Api::start(&[("201 Created", "")]));
    let mut client = Client::of(home.relay(&["--api-url", &api.url]), NEW, forms());
    let (write, rows) = (call("post_rows", json!({ "rows": "ROWS" })), rows(r#"{"a":0}"#, 60_000));
    let asked = send_with_rows(&mut client, write.clone(), &rows);
    let done = send_with_rows(&mut client, retry(write, &asked, yes()), &rows);
    assert_eq!(text(&done), "The API answered 201 Created.");
    assert_bounded_and_returned(&client);
}

#[test]
fn an_answer_of_two_million_objects_is_refused_by_its_limit() {
    let report = |count| format!(r#"{{"rows":{}}}"#, rows(r#"{"a":0}"#, count));
    let (huge, large) = (report(2_000_000), report(160_000));
    let api = Api::start(&[("200 OK", &huge), ("400 Bad", &huge), ("200 OK", &large)]);
    let home = Home::new();
    let mut client = Client::of(home.relay(&["--api-url", &api.url]), NEW, forms());
    assert_has(
        &client.call("get_report", json!({})),
        "The limit `parsed size of an answer` is 134217728",
    );
    assert_has(&client.call("get_report", json!({})), "The API answered 400");
    assert_eq!(client.call("get_report", json!({})), large);
    assert_bounded_and_returned(&client);
}

#[test]
fn a_plain_answer_is_held_to_that_limit_only_where_it_must_be_parsed() {
    let answer = format!(r#"{{"rows":{}}}"#, rows(r#"{"a":0}"#, 200_000));
    let whole = "http: { method: GET, path: / }
output: { properties: { rows: { type: array, items: { type: object, properties: { a: { type: integer } } } } }, type: object }";
    let shortened = format!("{whole}\nlimits: {{ result_tokens: 500 }}");
    let api = Api::start(&[("200 OK", &answer), ("200 OK", &answer)]);
    let shop = Shop::new("", &[("whole", whole), ("shortened", &shortened)], api);
    let mut client = shop.client(&[]);
    assert!(client.call("whole", json!({})) == answer);
    assert_has(&client.call("shortened", json!({})), "The limit `parsed size of an answer`");
}
