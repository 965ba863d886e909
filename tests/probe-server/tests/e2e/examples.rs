//! Examples with canned answers, under `test`.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::*;

const RETIRE: &str = "
effect: destructive
confirm: Retire {{ found.name }}?
input: { required: [id], properties: { id: { type: string, description: Its id. } } }
preview: [{ name: found, http: { method: GET, path: '/items/{id}', refusals: { 404: closed } } }]
steps:
  - { name: note, http: { method: POST, path: /notes, body: { about: '{{ found.name }}' } } }
  - { name: gone, http: { method: DELETE, path: '/items/{id}', query: { hard: true } } }
examples:
  - arguments: { id: a b }";
const LOOK: &str = "{ method: GET, path: /items/a%20b, answer: { body: { name: Lamp } } }";
const NOTE: &str = "{ method: POST, path: /notes, body: { about: Lamp }, answer: { status: 201 } }";
const DELETE: &str = "{ method: DELETE, path: /items/a%20b, query: { hard: true } }";

fn shop(example: &str) -> Shop {
    Shop::new("", &[("retire", &format!("{RETIRE}\n    {example}"))], Api::start(&[]))
}

/// The exit status and output of `test`, which has reached no API.
fn test(example: &str, args: &[&str]) -> (i32, String) {
    let shop = shop(example);
    let tested = output(shop.command(&[&["test"], args].concat()));
    assert!(shop.requests().is_empty());
    tested
}

#[test]
fn a_write_runs_without_a_person_a_network_or_settings() {
    let requests = format!("requests: [{LOOK}, {NOTE}, {DELETE}]");
    let passed = (0, "retire example 1 ... ok\n\n1 passed, 0 failed, 0 skipped\n");
    let (status, printed) = test(&requests, &["--deny-skipped"]);
    assert_eq!((status, &printed[..passed.1.len()]), passed, "{printed}");
    let (status, printed) = output(shop(&requests).home.toolcharter(&["serve", "--", "test"]));
    assert_eq!((status, &printed[..passed.1.len()]), passed, "{printed}");

    let missing = "{ method: GET, path: /items/a%20b, answer: { status: 404 } }";
    assert_eq!(
        test(&format!("requests: [{missing}]\n    expect: {{ refusal: closed }}"), &[]).0,
        0
    );
}

#[test]
fn any_other_request_than_the_expected_ones_fails_it() {
    let (other_body, other_query) = (NOTE.replace("Lamp", "Desk"), DELETE.replace("true", "[]"));
    for (requests, reason) in [
        (vec![], "expected no request 1, but got GET /items/a%20b"),
        (vec![LOOK, DELETE], "request 2: expected DELETE /items/a%20b, but got POST /notes"),
        (vec![LOOK, &other_body], r#"includes {"about":"Desk"}, but got {"about":"Lamp"}"#),
        (vec![LOOK, NOTE, &other_query], r#"the parameter `hard` as [], but got ["true"]"#),
        (vec![LOOK, NOTE, DELETE, NOTE], "request 4: expected POST /notes, but it was not sent"),
    ] {
        let (status, printed) = test(&format!("requests: [{}]", requests.join(", ")), &[]);
        assert_eq!(status, 1, "{printed}");
        assert_has(&printed, reason);
    }
}

#[test]
fn a_skipped_example_is_counted_and_can_be_a_failure() {
    let write = "effect: write\nhttp: { method: POST, path: /open }\nexamples: [{ arguments: {} }]";
    let shop = Shop::new("", &[("open", write)], Api::start(&[]));
    let (status, printed) = output(shop.command(&["test"]));
    assert_has(&printed, "0 passed, 0 failed, 1 skipped");
    assert_eq!((status, output(shop.command(&["test", "--deny-skipped"])).0), (0, 1));
    assert!(shop.requests().is_empty());
}

#[test]
fn what_cannot_be_canned_is_an_error_at_its_line() {
    let command = "command: { run: [date] }\nexamples: [{ requests: [] }]";
    let errors = Shop::new("", &[("date", command)], Api::start(&[])).errors();
    assert_has(&errors, "no example can stand in for");
    assert_has(&errors, "date.yaml:8");
    assert_has(&shop("requests: [{ method: GET, path: 'a?b' }]").errors(), "this is no path");
}
