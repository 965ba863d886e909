//! A server that is told to stop while a confirmed write is under way.

use crate::support::mock::Api;
use crate::support::stdio::Client;
use crate::support::web::{Connection, listen};
use crate::support::*;
use rustix::process::Signal;
use serde_json::json;
use std::time::Duration;

const CALL: &str = "tools/call";

/// Returns once the API has the request.
fn start_a_write(home: &Home, api: &Api, revision: &'static str) -> Client {
    let mut client = Client::of(home.relay(&["--api-url", &api.url]), revision, forms());
    let write = call("post_rows", json!({ "rows": [] }));
    let asked = client.request(CALL, write.clone());
    if revision == NEW {
        client.send(CALL, retry(write, &asked, yes()));
    } else {
        client.reply(&asked, yes());
    }
    eventually(|| api.received().pop());
    client
}

#[test]
fn a_write_under_way_ends_and_is_answered() {
    for (revision, signal) in [(NEW, Signal::TERM), (OLD, Signal::INT)] {
        let (home, api) = (Home::new(), Api::start(&[("201 Created", "")]));
        let pause = api.pause.lock().unwrap();
        let mut client = start_a_write(&home, &api, revision);
        client.process.signal(signal);
        client.process.wait_for_log("event=stopping writes_under_way=1");
        std::thread::sleep(Duration::from_secs(1));
        if revision == NEW {
            let refusal = client.call_answering("post_rows", json!({ "rows": [1] }), yes());
            assert_has(&refusal, "The server is stopping, so nothing was changed");
        }
        drop(pause);
        assert_eq!(text(&client.next()), "The API answered 201 Created.");
        assert_has(&client.until_exit(), "tool=post_rows write=true outcome=ok");
    }
}

#[test]
#[ignore = "waits 10 s"]
fn past_the_grace_the_answer_and_the_log_say_that_the_outcome_is_unknown() {
    let (home, api) = (Home::new(), Api::start(&[]));
    let _pause = api.pause.lock().unwrap();
    let mut client = start_a_write(&home, &api, NEW);
    client.process.terminate();
    assert_has(text(&client.next()), "The outcome is unknown");
    assert_has(&client.until_exit(), "tool=post_rows write=true outcome=unknown");
}

#[test]
fn a_second_signal_ends_the_wait_with_the_same_answer_on_http() {
    let (home, api) = (Home::new(), Api::start(&[]));
    let _pause = api.pause.lock().unwrap();
    let (mut server, address) = listen(home.relay(&["--http", "--api-url", &api.url]));
    let mut connection = Connection::open(&address);
    let write = call("post_rows", json!({ "rows": [] }));
    let asked = connection.post(CALL, write.clone(), &[]).answer(NEW, CALL).1;
    connection.post(CALL, retry(write, &asked, yes()), &[]);
    eventually(|| api.received().pop());
    server.terminate();
    server.wait_for_log("event=stopping");
    server.terminate();
    assert_has(text(&connection.answer(NEW, CALL).1), "The outcome is unknown");
    server.wait_for_log("tool=post_rows write=true outcome=unknown");
    assert_eq!(server.exit_code(), Some(0));
}
