//! No secret setting leaves the server, in any answer.

use crate::support::mock::Api;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};

const KEY: &str = "dXNlcjpw/YXNz+d29yZA==";
/// The key as an API may repeat it. The last is `Basic` for the user `ab`.
const SPELLINGS: [&str; 6] = [
    KEY,
    "dXNlcjpw%2FYXNz%2Bd29yZA%3D%3D",
    "dXNlcjpw/YXNz%2bd29yZA%3d%3d",
    r"dXNlcjpw\/YXNz\u002bd29yZA==",
    "dXNlcjpw&#x2F;YXNz&#43;d29yZA==",
    "YWI6ZFhObGNqcHcvWVhOeitkMjl5WkE9PQ==",
];

fn start(args: &[&str]) -> (Home, Client) {
    let home = Home::new();
    let mut command = home.relay(args);
    command.env("PROBE_SERVER_API_KEY", KEY);
    let client = Client::of(command, NEW, forms());
    (home, client)
}

#[track_caller]
fn assert_redacted(message: &Value) {
    let message = message.to_string();
    assert_has(&message, "[redacted]");
    assert!(!message.contains("YXNz") && !message.contains("ZFhObGNq"), "{message}");
}

#[test]
fn what_the_api_repeats_is_redacted_in_refusals_results_and_resources() {
    for spelling in SPELLINGS {
        let body = json!({ "message": format!("Bad key {spelling}."), "by_key": { spelling: 1 } })
            .to_string();
        let api = Api::start(&[("401 No", &body), ("200 OK", &body), ("200 OK", &body)]);
        let (_home, mut client) = start(&["--api-url", &api.url]);
        assert_redacted(&client.request("tools/call", call("get_report", json!({}))));
        let result = client.request("tools/call", call("get_report", json!({})));
        assert_redacted(&result);
        assert_starts(
            result["result"]["structuredContent"]["message"].as_str().unwrap(),
            "Bad key ",
        );
        assert_redacted(&client.request("resources/read", json!({ "uri": "relay://report" })));
    }
}

#[test]
fn what_a_handler_gives_away_is_redacted_or_withheld() {
    let (_home, mut client) = start(&[]);
    for through in ["content", "refusal", "question"] {
        let mut params = call("leak_key", json!({ "through": through }));
        params["_meta"] = json!({ "progressToken": 1, "io.modelcontextprotocol/logLevel": "info" });
        client.send("tools/call", params);
        for _progress_log_and_answer in 0..3 {
            assert_redacted(&client.next());
        }
    }
    assert_has(
        &client.call("leak_key", json!({ "through": "image" })),
        "holds one of the server's secret settings",
    );
}
