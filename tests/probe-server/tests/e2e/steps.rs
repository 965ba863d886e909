//! A tool whose work is several requests.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::*;
use serde_json::{Value, json};

const CALL: &str = "tools/call";
const DONE: (&str, &str) = ("204 Done", "");

const START_AND_WAIT: &str = r#"
effect: write
input: { properties: { name: { type: string }, notify: { type: boolean } }, additionalProperties: true }
steps:
  - { name: job, http: { method: POST, path: /jobs, body: { name: "{{ name }}" } } }
  - name: ended
    http: { method: GET, path: "/jobs/{job.ids.0}" }
    until: "{{ ended.state != 'running' }}"
    every_seconds: 0.01
  - { name: told, when: "{{ notify }}", http: { method: POST, path: /tell } }
output: { properties: { state: { type: string }, told: {} } }
result: { state: "{{ ended.state }}", told: "{{ told.id }}", undeclared: 1 }"#;

const DELETE_EACH: &str = r#"
effect: destructive
input: { properties: { ids: { type: array } } }
steps:
  - { name: gone, for_each: "{{ ids }}", http: { method: DELETE, path: "/items/{item}" } }
  - { name: swept, http: { method: POST, path: /sweep } }"#;

const JOB: (&str, &str) = ("201 Made", r#"{"ids":[123456789012345678901234]}"#);
const RUNNING: (&str, &str) = ("200 OK", r#"{"state":"running"}"#);

fn shop(server: &str, tool: &str, answers: &[(&str, &str)]) -> Shop {
    Shop::new(server, &[("act", tool)], Api::start(answers))
}

#[test]
fn steps_start_a_job_wait_for_it_and_report_progress() {
    let shop =
        shop("", START_AND_WAIT, &[JOB, RUNNING, RUNNING, ("200 OK", r#"{"state":"done"}"#)]);
    let mut client = shop.client(&[]);
    // An open input does not let a caller answer for a step that was skipped.
    let mut params = call("act", json!({ "name": "a", "told": { "id": "forged" } }));
    params["_meta"]["progressToken"] = 1.into();
    let asked = client.request(CALL, params.clone());
    client.send(CALL, retry(params, &asked, yes()));
    let mut progress = Vec::new();
    let answer = loop {
        let message = client.next();
        let Some(done) = message["params"]["progress"].as_f64() else { break message };
        progress.push(format!("{done:.1} {}", message["params"]["message"].as_str().unwrap()));
    };
    assert_eq!(progress, ["1.0 job", "1.5 ended", "1.7 ended", "2.0 ended", "3.0 told"]);
    assert_eq!(answer["result"]["structuredContent"], json!({ "state": "done" }));
    let poll = "GET /jobs/123456789012345678901234";
    assert_eq!(shop.requests(), ["POST /jobs", poll, poll, poll]);
    assert_eq!(shop.api.received()[0].body, r#"{"name":"a"}"#);
}

#[test]
fn a_read_may_have_steps_and_a_single_request_a_result() {
    let tools = [
        (
            "each",
            "output: { type: array, items: { properties: { a: {} } } }\nsteps:\n\
             - { name: ids, http: { method: GET, path: /ids } }\n\
             - { name: all, for_each: '{{ ids }}', http: { method: GET, path: '/of/{item}' } }",
        ),
        ("one", "http: { method: GET, path: / }\nresult: '{{ answer.a }} and {{ answer.b }}'"),
    ];
    let item = ("200 OK", r#"{"a":1,"b":2}"#);
    let many = json!(vec![1; 1001]).to_string();
    let api =
        Api::start(&[("200 OK", "[1,2]"), item, item, item, ("200 OK", "{}"), ("200 OK", &many)]);
    let shop = Shop::new("", &tools, api);
    let mut client = shop.client(&["--read-only"]);
    assert_eq!(client.structure("each", json!({})), json!({ "items": [{ "a": 1 }, { "a": 1 }] }));
    assert_eq!(client.call("one", json!({})), "1 and 2");
    assert_has(&client.call("each", json!({})), "The step `all` has no list for its `for_each`.");
    assert_has(&client.call("each", json!({})), "would run for 1001 items, and the limit is 1000");
}

#[test]
fn a_failure_says_which_writes_were_made() {
    let shop = shop("", DELETE_EACH, &[DONE, ("404 No", ""), DONE, ("", "")]);
    let mut client = shop.client(&[]);
    let mut delete = || client.call_answering("act", json!({ "ids": [1, 2, 3] }), yes());
    assert_has(
        &delete(),
        "404 Not Found. Made: `gone` (DELETE /items/1). \
         Not made: `gone` (DELETE /items/2), `gone` (DELETE /items/3), `swept` (POST /sweep).",
    );
    assert_has(
        &delete(),
        "Made: `gone` (DELETE /items/1). Outcome unknown: `gone` (DELETE /items/2). \
         Not made: `gone` (DELETE /items/3), `swept` (POST /sweep).",
    );
    assert_eq!(shop.writes().len(), 4);
}

#[test]
fn a_bad_item_or_list_is_refused_before_anybody_is_asked() {
    let shop = shop("", DELETE_EACH, &[]);
    let mut client = shop.client(&[]);
    assert_starts(
        &client.call("act", json!({ "ids": [1, ".."] })),
        "Needs: `item` must not be empty",
    );
    for arguments in [json!({}), json!({ "ids": vec![1; 1001] })] {
        assert_starts(
            &client.call("act", arguments),
            "Needs: `ids` must be a list of at most 1000",
        );
    }
}

#[test]
fn a_wait_that_runs_out_of_time_knows_that_its_write_was_made() {
    let api = Api::answering(|request| {
        let (status, body) = if request.head[0].starts_with("POST") { JOB } else { RUNNING };
        (status.into(), body.into())
    });
    let shop = Shop::new("limits: { call_seconds: 1 }", &[("act", START_AND_WAIT)], api);
    assert_eq!(
        shop.client(&[]).call_answering("act", json!({ "notify": true }), yes()),
        "Refused: timed_out: The call took too long. The limit `call_seconds` is 1. \
         Made: `job` (POST /jobs). Not made: `told` (POST /tell)."
    );
}

#[test]
fn cancellation_lets_one_write_end_and_starts_no_other() {
    let shop = shop("", DELETE_EACH, &[DONE; 4]);
    let mut client = shop.client(&[]);
    let params = call("act", json!({ "ids": [1, 2, 3] }));
    let asked = client.request(CALL, params.clone());
    let paused = shop.api.pause.lock().unwrap();
    let id = client.send(CALL, retry(params, &asked, yes()));
    eventually(|| shop.writes().pop());
    client.cancel(&id);
    // Messages are read in order, so by this answer the cancellation has been seen.
    assert_ne!(client.request("tools/list", json!({}))["result"], Value::Null);
    drop(paused);
    client.process.wait_for_log("outcome=cancelled");
    assert_eq!(shop.writes(), ["DELETE /items/1"]);
}

#[test]
fn mistakes_in_steps_are_found_at_their_line() {
    let get = |name: &str, path: &str| {
        format!("{{ name: {name}, http: {{ method: GET, path: '{path}' }} }}")
    };
    let post = |name: &str, more: &str| {
        format!("{{ name: {name}, http: {{ method: POST, path: / }}, {more} }}")
    };
    let (a, write) = (get("a", "/"), post("w", ""));
    for (keys, error) in [
        (format!("steps: [{}, {write}]", get("a", "/{w.id}")), "the step `w` has not run yet"),
        (format!("steps: [{}]", post("w", "when: '{{ w }}'")), "the step `w` has not run yet"),
        (
            format!("steps: [{}]", post("w", "when: '{{ nil }}'")),
            "there is no argument or step `nil`",
        ),
        (
            format!("steps: [{}]", post("w", "when: '{{ item }}'")),
            "there is no argument or step `item`",
        ),
        (format!("steps: [{}, {write}]", get("a", "/{b.id}")), "`{b.id}` in the path is not"),
        (format!("steps: [{}]", post("id", "")), "the step's name `id` is also an argument"),
        (format!("steps: [{}]", post("item", "")), "means something else in a template"),
        (format!("steps: [{}]", post("a-b", "")), "is no name that a template can read"),
        (format!("steps: [{write}, {write}]"), "names an earlier step"),
        (
            format!("preview: [{}]\nsteps: [{write}]", post("p", "")),
            "a preview runs without a yes, and POST may write",
        ),
        (format!("steps: [{}]", post("w", "until: '{{ w }}'")), "`until` would repeat this write"),
        (format!("steps: [{}]", post("w", "for_each: id")), "this must be one expression"),
        (format!("steps: [{a}, {}]", post("w", "when: '{{ a.ok }}'")), "this write depends on `a`"),
        (
            format!(
                "steps: [{a}, {write}, {}, {}]",
                get("b", "/{a.id}"),
                post("x", "when: '{{ b }}'")
            ),
            "this write depends on `a`",
        ),
        (
            format!("steps: [{write}, {}]", post("x", "for_each: '{{ w.all }}'")),
            "`w` would decide how many writes",
        ),
        (format!("confirm: '{{{{ w.id }}}}'\nsteps: [{write}]"), "asked before the step `w` runs"),
        (
            format!("details: {{ A: '{{{{ settings.key }}}}' }}\nsteps: [{write}]"),
            "is a secret setting",
        ),
        (format!("result: '{{{{ settings.key }}}}'\nsteps: [{write}]"), "is a secret setting"),
        (format!("preview: true\nsteps: [{write}]"), "a bound tool has no handler"),
        (format!("preview: [{a}]"), "previews in Rust"),
    ] {
        let tool = format!("effect: write\ninput: {{ properties: {{ id: {{}} }} }}\n{keys}");
        let printed = shop("", &tool, &[]).errors();
        assert_has(&printed, error);
        assert_has(&printed, "act.yaml:9:");
    }
    let printed = shop("", &format!("steps: [{write}]"), &[]).errors();
    assert_has(&printed, "a reading tool runs without a yes, and POST may write");
}
