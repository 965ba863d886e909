//! Streamable HTTP and HTTP+SSE.

use crate::support::web::{Connection, listen};
use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;
use std::time::Duration;

const CALL: &str = "tools/call";

fn start(args: &[&str]) -> (Home, Process, String) {
    let home = Home::new();
    let (process, address) = listen(home.command(args));
    (home, process, address)
}

fn old(method: &str, params: Value) -> String {
    request(OLD, &json!({}), 1, method, params).to_string()
}

fn open_session(connection: &mut Connection) -> (u16, String) {
    let (head, body) =
        connection.send("POST /mcp", &[], &old("initialize", initialize(OLD, &forms()))).response();
    (head.status, head.header("mcp-session-id").map_or(body, str::to_owned))
}

fn notes(address: &str) -> String {
    text(
        &Connection::open(address)
            .post(CALL, call("list_notes", json!({})), &[])
            .answer(NEW, CALL)
            .1,
    )
    .into()
}

#[test]
fn headers_decide_who_is_served() {
    let (_home, _server, address) = start(&[
        "--http",
        "--allow-host",
        "tools.example.com",
        "--allow-origin",
        "https://app.example.com",
    ]);
    let cases: [(&[_], _); 11] = [
        (&[], 200),
        (&[("Accept", "*/*")], 200),
        (&[("Accept", "application/json"), ("Origin", "http://localhost:3000")], 200),
        (&[("Host", "tools.example.com:443"), ("Origin", "https://app.example.com")], 200),
        (&[("Host", "evil.example"), ("Origin", "http://evil.example")], 403),
        (&[("Origin", "http://localhost.evil.example")], 403),
        (&[("Origin", "null")], 403),
        (&[("Content-Type", "text/plain")], 415),
        (&[("Mcp-Name", "other")], 400),
        (&[("Mcp-Method", "")], 400),
        (&[("MCP-Protocol-Version", OLD)], 400),
    ];
    for (headers, status) in cases {
        assert_eq!(
            Connection::open(&address)
                .post(CALL, call("echo", json!({})), headers)
                .answer(NEW, CALL)
                .0,
            status,
            "{headers:?}"
        );
    }
    for (line, status) in
        [("GET /health", 200), ("GET /mcp", 405), ("GET /mcp/", 405), ("GET /sse", 404)]
    {
        assert_eq!(Connection::open(&address).send(line, &[], "").head().status, status);
    }
}

#[test]
fn a_token_is_needed_beyond_loopback_and_enforced_when_set() {
    let home = Home::new();
    assert_has(&home.run(&["--http", "--host", "0.0.0.0"]).1, "TOOLCHARTER_HTTP_TOKEN");
    let mut command = home.command(&["--http"]);
    command.env("TOOLCHARTER_HTTP_TOKEN", "right");
    let (_server, address) = listen(command);
    for (credential, status) in [("", 401), ("Bearer wrong", 401), ("Bearer right", 200)] {
        assert_eq!(
            Connection::open(&address)
                .post("tools/list", json!({}), &[("Authorization", credential)])
                .head()
                .status,
            status
        );
    }
}

#[test]
fn an_unsupported_version_is_a_bad_request_whatever_carries_it() {
    let (_home, _server, address) = start(&["--http"]);
    let id = open_session(&mut Connection::open(&address)).1;
    let notification =
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }).to_string();
    let reply = json!({ "jsonrpc": "2.0", "id": 1, "result": {} }).to_string();
    for (line, body) in [
        ("POST /mcp", &*notification),
        ("POST /mcp", &reply),
        ("GET /mcp", ""),
        ("DELETE /mcp", ""),
    ] {
        let headers = [("Mcp-Session-Id", &*id), ("MCP-Protocol-Version", "1999-01-01")];
        let (head, body) = Connection::open(&address).send(line, &headers, body).response();
        assert_eq!(head.status, 400, "{line}");
        let error: Value = serde_json::from_str(&body).unwrap();
        assert_eq!(error["error"]["data"]["supported"][0], NEW);
        assert_eq!(error.get("id"), None);
    }
}

#[test]
fn a_page_of_any_allowed_origin_can_send_a_request_and_read_its_response() {
    let home = Home::new();
    let mut command = home.command(&["--http", "--allow-origin", "https://App.example.com:443/"]);
    command.env("TOOLCHARTER_HTTP_TOKEN", "right");
    let (_server, address) = listen(command);
    let send = |line, headers: &[_]| Connection::open(&address).send(line, headers, "").head();
    for origin in ["https://app.example.com", "http://localhost:6274"] {
        let asking =
            [("Origin", origin), ("Access-Control-Request-Headers", "authorization,mcp-name")];
        let preflight = send("OPTIONS /mcp", &asking);
        assert_eq!(preflight.status, 204, "{origin}");
        assert_eq!(preflight.header("access-control-allow-origin"), Some(origin));
        assert_eq!(
            preflight.header("access-control-allow-headers"),
            Some("authorization,mcp-name")
        );
        for line in ["POST /mcp", "GET /elsewhere"] {
            let refusal = send(line, &[("Origin", origin)]);
            assert_eq!(refusal.header("access-control-allow-origin"), Some(origin), "{line}");
            assert_has(
                refusal.header("access-control-expose-headers").unwrap(),
                "www-authenticate",
            );
        }
    }
    let foreign = send("OPTIONS /mcp", &[("Origin", "https://example.com")]);
    assert_eq!((foreign.status, foreign.header("access-control-allow-origin")), (403, None));
    assert_eq!(send("GET /health", &[]).header("vary"), Some("origin"));
}

#[test]
fn calls_in_flight_holds_for_each_caller_without_a_session() {
    let (_home, _server, address) = start(&["--http"]);
    let mut sleep = call("misbehave", json!({ "how": "wait" }));
    sleep["_meta"] = json!({ "progressToken": 1 });
    let busy = [("Authorization", "Bearer busy")];
    let mut sleepers: Vec<_> = (0..64).map(|_| Connection::open(&address)).collect();
    for sleeper in &mut sleepers {
        sleeper.post(CALL, sleep.clone(), &busy).event(NEW, CALL);
    }
    let echo = |headers: &[_]| {
        text(
            &Connection::open(&address)
                .post(CALL, call("echo", json!({})), headers)
                .answer(NEW, CALL)
                .1,
        )
        .to_owned()
    };
    assert_has(&echo(&busy), "The limit `calls_in_flight` is 64");
    assert_eq!(echo(&[("Authorization", "Bearer other")]), r#"{"count":10}"#);
    sleepers.pop();
    eventually(|| echo(&busy).starts_with('{').then_some(()));
}

#[test]
fn an_answer_of_any_size_arrives_whole() {
    let (_home, _server, address) = start(&["--http"]);
    let mut connection = Connection::open(&address);
    for size in (800..1000).chain([1, 100_000]) {
        let flood = call("misbehave", json!({ "how": "flood", "size": size }));
        let answer = connection.post(CALL, flood, &[]).answer(NEW, CALL).1;
        assert_eq!(answer["result"]["structuredContent"]["text"], "x".repeat(size));
    }
}

#[test]
fn a_yes_belongs_to_one_credential() {
    let (_home, _server, address) = start(&["--http"]);
    let post = |params, who| {
        Connection::open(&address).post(CALL, params, &[("Authorization", who)]).answer(NEW, CALL).1
    };
    let params = call("add_note", json!({ "text": "a" }));
    let again = retry(params.clone(), &post(params, "Bearer one"), yes());
    assert_starts(text(&post(again.clone(), "Bearer two")), "Needs confirmation:");
    assert_eq!(text(&post(again, "Bearer one")), "Added.");
}

#[test]
fn a_session_confirms_on_the_calls_stream_and_ends_on_delete() {
    let (_home, _server, address) = start(&["--http"]);
    let (mut control, mut stream) = (Connection::open(&address), Connection::open(&address));
    let id = open_session(&mut control).1;
    let session = [("Mcp-Session-Id", &*id)];
    let asked = stream
        .send("POST /mcp", &session, &old(CALL, call("add_note", json!({ "text": "a" }))))
        .event(OLD, CALL);
    let reply = json!({ "jsonrpc": "2.0", "id": asked["id"], "result": yes() }).to_string();
    assert_eq!(control.send("POST /mcp", &session, &reply).response().0.status, 202);
    assert_eq!(text(&stream.event(OLD, CALL)), "Added.");
    let statuses = [("POST /mcp", &[][..]), ("DELETE /mcp", &session), ("POST /mcp", &session)]
        .map(|(line, headers)| {
            Connection::open(&address).send(line, headers, &old("ping", json!({}))).head().status
        });
    assert_eq!(statuses, [400, 200, 404]);
}

#[test]
fn sse_has_the_same_gate() {
    let (_home, mut server, address) = start(&["--sse", "--read-only"]);
    let (mut stream, revision) = (Connection::open(&address), REVISIONS[0]);
    let endpoint = format!("POST {}", stream.send("GET /sse", &[], "").data());
    let mut exchange = |method, params| {
        assert_eq!(
            Connection::open(&address).send(&endpoint, &[], &old(method, params)).head().status,
            202
        );
        stream.event(revision, method)
    };
    assert_has(
        &exchange("initialize", initialize(revision, &json!({}))).to_string(),
        "Transport: HTTP+SSE.",
    );
    assert_starts(
        text(&exchange(CALL, call("add_note", json!({ "text": "a" })))),
        "Refused: not_permitted",
    );
    server.terminate();
    assert_eq!(server.exit_code(), Some(0));
}

#[test]
fn oversized_and_endless_bodies_are_refused() {
    let (_home, _server, address) = start(&["--http"]);
    let mut stalled = Connection::open(&address);
    stalled.send("POST /mcp", &[("Content-Length", "100")], "{");
    assert_eq!(
        Connection::open(&address)
            .send("POST /mcp", &[("Content-Length", "2000000")], "")
            .head()
            .status,
        413
    );
    let whole = " ".repeat(2_000_000);
    assert_eq!(Connection::open(&address).send("POST /mcp", &[], &whole).head().status, 413);
    let mut endless = Connection::open(&address);
    let mut socket = endless
        .send("POST /mcp", &[("Content-Length", ""), ("Transfer-Encoding", "chunked")], "")
        .0
        .get_ref();
    let chunk = format!("8000\r\n{}\r\n", " ".repeat(0x8000));
    assert!((0..3000).any(|_| socket.write_all(chunk.as_bytes()).is_err()), "100 MB were taken");
    assert_eq!(notes(&address), r#"{"items":[]}"#);
    assert_eq!(stalled.head().status, 408);
}

#[test]
fn a_client_that_vanishes_cancels_a_read_but_not_a_write_under_way() {
    let (_home, mut server, address) = start(&["--http", "--log-level", "debug"]);
    let mut params = call("add_note", json!({ "text": "kept", "pause": 200 }));
    params["_meta"] = json!({ "progressToken": 1 });
    let asked = Connection::open(&address).post(CALL, params.clone(), &[]).answer(NEW, CALL).1;
    Connection::open(&address).post(CALL, retry(params, &asked, yes()), &[]).event(NEW, CALL);
    let mut reader = Connection::open(&address);
    reader.post(CALL, call("misbehave", json!({ "how": "sleep", "size": 600_000 })), &[]);
    eventually(|| notes(&address).contains("kept").then_some(()));
    drop(reader);
    server.terminate();
    assert_has(
        &std::io::read_to_string(server.0.stderr.take().unwrap()).unwrap(),
        "tool=misbehave write=false outcome=cancelled",
    );
}

#[test]
fn in_a_session_only_a_notification_cancels() {
    let (_home, _server, address) = start(&["--http"]);
    let mut control = Connection::open(&address);
    let id = open_session(&mut control).1;
    let session = [("Mcp-Session-Id", &*id)];
    for (note, is_cancelled) in [("cancelled", true), ("kept", false)] {
        let mut stream = Connection::open(&address);
        let params = call("add_note", json!({ "text": note }));
        let write = request(OLD, &json!({}), note.len() as u64, CALL, params);
        let asked = stream.send("POST /mcp/", &session, &write.to_string()).event(OLD, CALL);
        // The server closes its own side once it has seen that the client is gone.
        stream.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
        std::io::read_to_string(stream.0).unwrap();
        if is_cancelled {
            let (method, params) = ("notifications/cancelled", json!({ "requestId": write["id"] }));
            let cancel = json!({ "jsonrpc": "2.0", "method": method, "params": params });
            control.send("POST /mcp", &session, &cancel.to_string()).response();
        }
        let reply = json!({ "jsonrpc": "2.0", "id": asked["id"], "result": yes() }).to_string();
        control.send("POST /mcp", &session, &reply).response();
    }
    let kept = eventually(|| Some(notes(&address)).filter(|notes| notes.contains("kept")));
    assert_eq!(kept, r#"{"items":["kept"]}"#);
}

/// A connection that has been accepted, and left until every worker has gone to sleep.
fn settled(address: &str) -> Connection {
    let mut connection = Connection::open(address);
    assert_eq!(connection.send("GET /health", &[], "").response().0.status, 200);
    std::thread::sleep(Duration::from_millis(100));
    connection
}

fn blocking_call() -> Value {
    call("misbehave", json!({ "how": "block", "size": 600_000 }))
}

#[test]
fn a_handler_that_blocks_its_thread_holds_up_no_other_client() {
    let (_home, _server, address) = start(&["--http"]);
    let (mut blocked, mut other) = (settled(&address), settled(&address));
    blocked.post(CALL, blocking_call(), &[]);
    std::thread::sleep(Duration::from_millis(100));
    assert_eq!(other.post(CALL, call("echo", json!({})), &[]).answer(NEW, CALL).0, 200);
    assert!(!blocked.has_data(), "the other call waited for the time limit");
    assert_starts(text(&blocked.answer(NEW, CALL).1), "Refused: timed_out");
}

#[test]
fn a_handler_that_blocks_its_thread_holds_up_none_of_its_own_messages() {
    let (_home, _server, address) = start(&["--http"]);
    let (mut blocked, mut params) = (settled(&address), blocking_call());
    params["_meta"] = json!({ "progressToken": 1 });
    let report = blocked.post(CALL, params, &[]).event(NEW, CALL);
    assert_eq!(report["method"], "notifications/progress");
    assert_starts(text(&blocked.event(NEW, CALL)), "Refused: timed_out");
}

#[test]
fn shutdown_answers_calls_and_ends_subscriptions() {
    let (_home, mut server, address) = start(&["--http"]);
    let (mut listener, mut caller) = (Connection::open(&address), Connection::open(&address));
    listener.post("subscriptions/listen", json!({ "notifications": {} }), &[]).event(NEW, "");
    let mut params = call("add_note", json!({ "text": "a", "pause": 500 }));
    params["_meta"] = json!({ "progressToken": 1 });
    let asked = caller.post(CALL, params.clone(), &[]).answer(NEW, CALL).1;
    caller.post(CALL, retry(params, &asked, yes()), &[]).event(NEW, CALL);
    server.terminate();
    assert_eq!(text(&caller.event(NEW, CALL)), "Added.");
    assert_eq!(listener.event(NEW, "subscriptions/listen")["result"]["resultType"], "complete");
    assert_eq!(server.exit_code(), Some(0));
}

#[test]
fn abandoned_sessions_are_bounded() {
    let (_home, server, address) = start(&["--http"]);
    let mut connection = Connection::open(&address);
    assert!((0..10_000).all(|_| open_session(&mut connection).0 == 200));
    let (status, refusal) = open_session(&mut connection);
    // On a slow machine, the first of them have been idle long enough to be cleaned up.
    assert!(
        status == 200 || status == 503 && refusal.contains("`http_sessions` is 10000"),
        "{refusal}"
    );
    assert!(server.memory("RssAnon") < 20 * 1024, "{} kB", server.memory("RssAnon"));
    assert_eq!(notes(&address), r#"{"items":[]}"#);
}

/// `cargo test --release -p probe-server --test e2e soak -- --ignored --nocapture`
#[test]
#[ignore = "a million calls; run on demand"]
fn soak() {
    let (_home, server, address) = start(&["--http"]);
    let mixed_calls = |worker: u64| {
        let caller = format!("Bearer {worker}");
        let mut connection = Connection::open(&address);
        for turn in 0..500 {
            let mark = format!("{worker}-{turn}");
            let (method, params, expected) = match turn % 5 {
                0 => ("tools/list", json!({}), "inputSchema"),
                1 => (CALL, call("echo", json!({ "count": 0 })), "Needs:"),
                2 => (CALL, call("misbehave", json!({ "how": "flood", "size": 2000 })), "xxxx"),
                3 => ("prompts/get", call("summarize", json!({ "tone": mark })), &*mark),
                _ => (CALL, call("echo", json!({ "tags": [mark] })), &*mark),
            };
            assert_has(
                &connection.post(method, params, &[("Authorization", &caller)]).response().1,
                expected,
            );
        }
    };
    let memory = [(); 10].map(|()| {
        std::thread::scope(|scope| {
            (0..200).for_each(|worker| drop(scope.spawn(move || mixed_calls(worker))))
        });
        server.memory("RssAnon")
    });
    println!("heap in kB after each 100,000 calls: {memory:?}");
    assert!(memory[9] < memory[1] + 4096);
}
