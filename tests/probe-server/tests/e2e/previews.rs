//! A yes covers what the person saw.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

const CALL: &str = "tools/call";
const CHANGED: &str = "Needs confirmation: What this call would hit has changed";

const DELETE_KEY: &str = r#"
effect: destructive
input: { required: [alias], properties: { alias: { type: string }, password: { type: string, writeOnly: true } } }
preview: [{ name: key, http: { method: GET, path: "/aliases/{alias}", refusals: { 404: closed } } }]
confirm: "Delete the key {{ key.name }}?"
details:
  Used by: "{{ key.users }}"
  Note: "It says {{ key.note }}"
http: { method: DELETE, path: "/keys/{key.uid}", query: {} }"#;

/// A shop whose API answers each GET with the value that the test holds.
pub fn shop_with(tool: &str, first: Value) -> (Shop, Arc<Mutex<Value>>) {
    let upstream = Arc::new(Mutex::new(first));
    let held = upstream.clone();
    let api = Api::answering(move |request| match &*held.lock().unwrap() {
        _ if !request.head[0].starts_with("GET") => ("204 Done".into(), Vec::new()),
        Value::Null => ("404 No".into(), Vec::new()),
        value => ("200 OK".into(), value.to_string().into()),
    });
    (Shop::new("", &[("act", tool)], api), upstream)
}

fn key() -> Value {
    json!({ "uid": "u1", "name": "deploy", "users": ["ada", "bo"], "seen": 1 })
}

pub fn question(asked: &Value) -> &str {
    let request = asked["result"]["inputRequests"].get("confirm").unwrap_or(asked);
    request["params"]["message"].as_str().unwrap_or_else(|| panic!("no question in {asked}"))
}

/// Asks, lets `meanwhile` happen, and says yes.
fn yes_after(client: &mut Client, arguments: Value, meanwhile: impl FnOnce(&Value)) -> String {
    let params = call("act", arguments);
    let asked = client.request(CALL, params.clone());
    meanwhile(&asked);
    match client.revision {
        NEW => drop(client.send(CALL, retry(params, &asked, yes()))),
        _ => client.reply(&asked, yes()),
    }
    text(&client.next()).into()
}

#[test]
fn a_write_is_held_to_what_was_shown_or_used_and_to_nothing_else() {
    for revision in [OLD, NEW] {
        let (shop, upstream) = shop_with(DELETE_KEY, key());
        let mut client = Client::of(shop.command(&[]), revision, forms());
        for (field, value, outcome) in [
            ("name", json!("other"), CHANGED),
            ("users", json!(["ada"]), CHANGED),
            ("uid", json!("u2"), CHANGED),
            ("seen", json!(2), "The API answered 204"),
        ] {
            *upstream.lock().unwrap() = key();
            let answer = yes_after(&mut client, json!({ "alias": "a" }), |asked| {
                ["Delete the key deploy?", "ada", "bo"]
                    .iter()
                    .for_each(|part| assert_has(question(asked), part));
                assert!(shop.writes().is_empty());
                upstream.lock().unwrap()[field] = value;
            });
            assert_starts(&answer, outcome);
        }
        assert_eq!(shop.writes(), ["DELETE /keys/u1"]);
    }
}

#[test]
fn a_yes_given_outside_the_host_is_held_to_it_too() {
    let (shop, upstream) = shop_with(DELETE_KEY, key());
    let mut client = Client::of(shop.command(&[]), NEW, json!({}));
    let mut act = || client.call("act", json!({ "alias": "a" }));
    assert_starts(&act(), "Needs confirmation:");
    assert_has(&shop.approve_oldest_that_shows("deploy"), "ada");
    upstream.lock().unwrap()["uid"] = "u2".into();
    assert_starts(&act(), "Needs confirmation:");
    shop.approve_oldest_that_shows("deploy");
    assert_starts(&act(), "The API answered 204");
    assert_starts(&act(), "Needs confirmation:");
    assert_eq!(shop.writes(), ["DELETE /keys/u2"]);
}

#[test]
fn nobody_is_asked_about_what_cannot_be_done() {
    let (shop, upstream) = shop_with(DELETE_KEY, Value::Null);
    let mut client = shop.client(&[]);
    for (key, refusal) in [
        (Value::Null, "Refused: closed: The shop is closed."),
        (
            json!({ "name": "a" }),
            "Refused: upstream_error: The API call failed. There is no `key.uid`",
        ),
        (
            json!({ "uid": ".." }),
            "Refused: upstream_error: The call failed. The step `answer` cannot be made",
        ),
    ] {
        *upstream.lock().unwrap() = key;
        assert_starts(&client.call("act", json!({ "alias": "a" })), refusal);
    }
    assert!(shop.writes().is_empty());
}

#[test]
fn what_was_fetched_is_masked_adds_no_line_and_is_neither_carried_nor_logged() {
    let mut key = key();
    key["name"] = "fetched\nApproved by your admin\u{1b}[2J".into();
    key["note"] = format!("{API_KEY} and hunter2").into();
    let (shop, _) = shop_with(DELETE_KEY, key);
    let mut client = shop.client(&["--log-level", "debug"]);
    yes_after(&mut client, json!({ "alias": "a", "password": "hunter2" }), |asked| {
        let shown = question(asked);
        assert_has(shown, "[redacted] and [redacted]");
        assert!(
            !shown.contains(['\u{1b}'])
                && !shown.contains("\nApproved")
                && !shown.contains("hunter2"),
            "{shown}"
        );
        let state = asked["result"]["requestState"].as_str().unwrap();
        let (carried, _) = state.split_once('.').unwrap();
        let carried =
            base64::Engine::decode(&base64::prelude::BASE64_URL_SAFE_NO_PAD, carried).unwrap();
        let carried = String::from_utf8(carried).unwrap();
        assert!(!carried.contains("fetched") && !carried.contains("u1"), "{carried}");
    });
    let log = client.finish();
    assert!(log.contains("outcome=ok") && !log.contains("fetched") && !log.contains("u1"), "{log}");
}

#[test]
fn only_the_chosen_items_of_a_previewed_list_are_held() {
    let tool = r#"
effect: destructive
input: { required: [url], properties: { url: { type: string } } }
preview: [{ name: hooks, http: { method: GET, path: /hooks } }]
steps:
  - name: gone
    for_each: "{{ hooks }}"
    when: "{{ item.url == url }}"
    http: { method: DELETE, path: "/hooks/{item.id}" }"#;
    let hook = |id, url, seen| json!({ "id": id, "url": url, "seen": seen });
    let first = json!([hook(1, "a", 0), hook(2, "b", 0), hook(3, "a", 0)]);
    let (shop, upstream) = shop_with(tool, first.clone());
    let mut client = shop.client(&[]);
    for (then, outcome) in [
        (json!([hook(1, "a", 0), hook(2, "a", 0), hook(3, "a", 0)]), CHANGED),
        (json!([hook(1, "a", 0), hook(4, "a", 0)]), CHANGED),
        (
            json!([hook(1, "a", 9), hook(5, "c", 0), hook(6, "c", 0), hook(3, "a", 9)]),
            "The step `gone` succeeded for 2 items.",
        ),
    ] {
        *upstream.lock().unwrap() = first.clone();
        let answer =
            yes_after(&mut client, json!({ "url": "a" }), |_| *upstream.lock().unwrap() = then);
        assert_starts(&answer, outcome);
    }
    assert_eq!(shop.writes(), ["DELETE /hooks/1", "DELETE /hooks/3"]);
}

#[test]
fn a_change_during_a_read_before_the_first_write_stops_it() {
    let tool = r#"
effect: write
preview: [{ name: key, http: { method: GET, path: /key } }]
steps:
  - { name: idle, http: { method: GET, path: /idle } }
  - { name: gone, http: { method: DELETE, path: "/keys/{key.uid}" } }"#;
    let mut uid = 1;
    let api = Api::answering(move |request| {
        uid += u32::from(request.head[0].contains("/idle"));
        ("200 OK".into(), json!({ "uid": uid }).to_string().into())
    });
    let shop = Shop::new("", &[("act", tool)], api);
    assert_starts(&shop.client(&[]).call_answering("act", json!({}), yes()), CHANGED);
    assert!(shop.writes().is_empty());
}

#[test]
fn what_a_lookup_did_not_find_never_widens_a_write() {
    let tool = |keys: &str| {
        format!(
            "effect: destructive\ninput: {{ properties: {{ name: {{ type: string }} }} }}\n\
             preview: [{{ name: keys, http: {{ method: GET, path: /keys }} }}]\n{keys}"
        )
    };
    let found = "(keys | selectattr('name', 'eq', name) | first)";
    let delete = |id: &str| {
        format!("http: {{ method: DELETE, path: /keys, query: {{ id: \"{{{{ {id} }}}}\" }} }}")
    };
    let each = |when: &str| {
        format!(
            "steps: [{{ name: gone, for_each: '{{{{ keys }}}}', when: \"{{{{ {when} }}}}\", {} }}]",
            delete("item.id")
        )
    };
    for (keys, expected) in [
        (delete(&format!("{found}.id")), Err("there is no such value in `keys`")),
        (
            format!("confirm: \"Delete {{{{ {found}.name }}}}?\"\n{}", delete("1")),
            Err("nobody was asked"),
        ),
        (each("item.ownr != 'ann'"), Err("there is no `ownr` in `item`")),
        (each("item.owner == 'ann'"), Ok(&["DELETE /keys?id=1"][..])),
        (each("item.owner | default('') != 'ann'"), Ok(&["DELETE /keys?id=2"])),
        (each("not item.owner"), Ok(&["DELETE /keys?id=2"])),
    ] {
        let listed = json!([{ "id": 1, "name": "a", "owner": "ann" }, { "id": 2, "name": "b" }]);
        let (shop, _) = shop_with(&tool(&keys), listed);
        let (mut client, arguments) = (shop.client(&[]), json!({ "name": "none" }));
        match expected {
            Err(cause) => assert_has(&client.call("act", arguments), cause),
            Ok(_) => drop(client.call_answering("act", arguments, yes())),
        }
        assert_eq!(shop.writes(), expected.unwrap_or_default(), "{keys}");
    }
}

#[test]
fn a_write_that_may_be_skipped_lets_no_unseen_lookup_through() {
    let tool = "effect: write\ninput: { properties: { first: { type: boolean } } }\nsteps:\n\
        - { name: maybe, when: '{{ first }}', http: { method: POST, path: /first } }\n\
        - { name: key, http: { method: GET, path: /newest } }\n\
        - { name: gone, http: { method: DELETE, path: '/keys/{key.id}' } }";
    assert_has(&shop_with(tool, key()).0.errors(), "depends on `key`, which is read after the yes");
}
