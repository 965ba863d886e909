//! Bound tools and the client for handlers, against a mock API.

use crate::support::mock::Api;
use crate::support::stdio::Client;
use crate::support::web::find_header;
use crate::support::*;
use serde_json::json;

const HOOK: (&str, &str) = ("200 OK", r#"{"id":"7","target":null,"secret":"never shown"}"#);

fn start(answers: &[(&str, &str)]) -> (Api, Client) {
    let api = Api::start(answers);
    let client = Client::start(
        NEW,
        forms(),
        &["--api-url", &format!("{}/v1/", api.url), "--log-level", "trace"],
    );
    (api, client)
}

fn get(client: &mut Client) -> String {
    client.call("get_hook", json!({ "id": "7" }))
}

#[test]
fn values_stay_values_and_the_answer_is_cut_down() {
    let (api, mut client) = start(&[HOOK]);
    for id in [".", "..", "a/../b", ""] {
        assert_starts(&client.call("get_hook", json!({ "id": id })), "Needs: `id`");
    }
    assert_starts(
        &client.call("get_hook", json!({ "id": "7", "trace": "a\r\nX-Admin: 1" })),
        "Needs: `trace`",
    );
    assert_eq!(
        client
            .call("get_hook", json!({ "id": "a/b?c#%2e", "fields": ["x&y=1", "é"], "trace": "t" })),
        r#"{"id":"7"}"#
    );
    let [sent] = &api.received()[..] else { panic!("{:?}", api.received()) };
    assert_eq!(
        sent.head[0],
        "GET /v1/hooks/a%2Fb%3Fc%23%252e?fields=x%26y%3D1&fields=%C3%A9 HTTP/1.1"
    );
    assert_eq!(
        [find_header(&sent.head, "authorization"), find_header(&sent.head, "x-trace")],
        [Some(&*format!("Bearer {API_KEY}")), Some("t")]
    );
    let log = client.finish();
    assert!(!log.contains(API_KEY) && !log.contains("hooks"), "{log}");
}

#[test]
fn a_write_sends_only_what_was_given_and_only_after_a_yes() {
    let (api, mut client) =
        start(&[("204 No Content", ""), ("200 OK", ""), HOOK, ("201 Created", "")]);
    assert_starts(
        &client.call_answering("edit_hook", json!({ "id": "7" }), json!({ "action": "decline" })),
        "Needs confirmation:",
    );
    assert_eq!(
        client.call_answering("edit_hook", json!({ "id": "7", "paused": true }), yes()),
        "The API answered 204 No Content."
    );
    client.call_answering("edit_hook", json!({ "id": "7", "target": "\"" }), yes());
    assert_eq!(client.call_answering("copy_hook", json!({ "id": "7" }), yes()), "201");
    let sent: Vec<_> = api
        .received()
        .iter()
        .map(|sent| format!("{} {}", sent.head[0].replace(" HTTP/1.1", ""), sent.body))
        .collect();
    let expected = [
        r#"PATCH /v1/staging/hooks/7 {"active":false,"type":"probe"}"#,
        r#"PATCH /v1/staging/hooks/7 {"config":{"url":"\""},"type":"probe"}"#,
        "GET /v1/hooks/7 ",
        "POST /v1/hooks id=7&secret=never%20shown",
    ];
    assert_eq!(sent, expected);
}

#[test]
fn each_failure_has_its_code() {
    let echoing = format!(r#"{{"message":"Bad key {API_KEY}"}}"#);
    let huge = format!(r#"{{"id":"{}"}}"#, "x".repeat(300_000));
    let cases = [
        (("410 Gone", ""), "Refused: no_such_note: There is no such note."),
        (
            (
                "402 Pay\r\nContent-Type: application/problem+json",
                r#"{"type":"https://x.test/p/out-of-credit","title":"No credit."}"#,
            ),
            "Refused: out-of-credit: No credit.",
        ),
        (
            ("401 No", &echoing),
            "Refused: not_permitted: This is not permitted. The API answered 401 Unauthorized. Bad key [redacted]",
        ),
        (
            ("429 Slow\r\nRetry-After: 3600", ""),
            "Refused: rate_limited: There are too many requests. \
             The API answered 429 Too Many Requests. Try again in 3600 s.",
        ),
        (("200 OK", "<html>"), "Refused: upstream_error"),
        (("200 OK", "{}"), "Refused: upstream_error"),
        (("200 OK", &huge), "Refused: result_too_large"),
    ];
    let (_api, mut client) = start(&cases.map(|(answer, _)| answer));
    cases.iter().for_each(|(_, refusal)| assert_starts(&get(&mut client), refusal));
}

#[test]
fn a_read_is_retried_and_a_write_is_not() {
    let (api, mut client) = start(&[
        ("503 Busy\r\nRetry-After: 0", ""),
        ("", ""),
        HOOK,
        ("", ""),
        ("503 Busy\r\nRetry-After: 0", ""),
    ]);
    assert_eq!((get(&mut client).as_str(), api.received().len()), (r#"{"id":"7"}"#, 3));
    for sent in [4, 5] {
        assert_has(
            &client.call_answering("edit_hook", json!({ "id": "7" }), yes()),
            "The outcome is unknown",
        );
        assert_eq!(api.received().len(), sent);
    }
}

#[test]
fn a_read_that_an_exception_lets_post_asks_nobody_and_is_retried() {
    let api = Api::start(&[("503 Busy\r\nRetry-After: 0", ""), ("200 OK", ""), ("200 OK", "")]);
    let home = Home::new();
    let mut client =
        Client::of(home.relay(&["--api-url", &api.url, "--read-only"]), NEW, json!({}));
    assert_eq!(client.call("search_rows", json!({})), "The API answered 200 OK.");
    assert_eq!(client.call("search_rows_by_hand", json!({})), "200");
}

#[test]
fn redirects_stay_within_the_origin() {
    let elsewhere = Api::start(&[HOOK]);
    let (api, mut client) = start(&[
        ("302 Found\r\nLocation: /moved", ""),
        HOOK,
        (&format!("302 Found\r\nLocation: {}/x", elsewhere.url), ""),
    ]);
    assert_eq!(
        (get(&mut client).as_str(), api.received()[1].head[0].as_str()),
        (r#"{"id":"7"}"#, "GET /moved HTTP/1.1")
    );
    assert_has(&get(&mut client), "another origin");
    assert!(elsewhere.received().is_empty());
}

#[test]
fn the_proxy_variable_is_honoured() {
    let (home, api, proxy) = (Home::new(), Api::start(&[]), Api::start(&[HOOK]));
    let mut command = home.command(&["call", "get_hook", r#"{"id":"7"}"#, "--api-url", &api.url]);
    command.env("HTTP_PROXY", &proxy.url);
    assert_eq!(output(command), (0, "{\"id\":\"7\"}\n".into()));
    assert_eq!(proxy.received()[0].head[0], format!("GET {}/hooks/7 HTTP/1.1", api.url));
}

#[test]
fn a_missing_or_broken_setting_stops_the_start() {
    let home = Home::new();
    let mut command = home.command(&[]);
    command.env_remove("PROBE_SERVER_API_KEY");
    assert_eq!(
        output(command),
        (2, "error: the setting `api_key` is missing: set PROBE_SERVER_API_KEY\n".into())
    );
    assert_has(&home.run(&["--api-url", "nowhere"]).1, "check PROBE_SERVER_API_URL");
    assert_has(&home.run(&["--api-key", "x"]).1, "unexpected argument");
}
