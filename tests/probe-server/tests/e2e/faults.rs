//! Careless handlers and careless clients, on stdio.

use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

fn fault(how: &str, size: u64) -> Value {
    call("misbehave", json!({ "how": how, "size": size }))
}

#[test]
fn a_fault_refuses_one_call_and_the_log_holds_no_value() {
    let mut client = Client::start(NEW, forms(), &["--log-level", "trace"]);
    for how in ["panic", "error", "break_schema"] {
        let refusal = client.call("misbehave", json!({ "how": how, "text": "VALUE" }));
        assert!(
            refusal.starts_with("Refused: internal_error") && !refusal.contains("VALUE"),
            "{refusal}"
        );
    }
    assert_starts(
        &client.call("misbehave", json!({ "how": "flood", "size": 300_000 })),
        "Refused: result_too_large",
    );
    assert_has(&client.call("misbehave", json!({ "how": "print", "text": "stray print" })), "done");
    client.call("VALUE", json!({}));
    client.call("echo", json!({ "VALUE": "VALUE" }));
    client.call_answering("add_note", json!({ "text": "VALUE", "passcode": "VALUE" }), yes());
    let log = client.finish();
    assert!(!log.contains("VALUE") && !log.contains(API_KEY), "{log}");
    for part in [
        "stray print",
        "event=panic at=",
        "tool=add_note write=true outcome=ok",
        "code=result_too_large",
    ] {
        assert_has(&log, part);
    }
}

#[test]
fn by_default_a_successful_read_is_not_logged() {
    let mut client = Client::start(OLD, json!({}), &[]);
    client.notes();
    assert_eq!(client.finish(), "");
}

#[test]
fn a_slow_or_blocking_handler_times_out_alone() {
    let mut client = Client::start(OLD, json!({}), &[]);
    client.send("tools/call", fault("sleep", 600_000));
    client.send("tools/call", fault("block", 600_000));
    assert_eq!(client.notes(), json!([]));
    for _ in 0..2 {
        assert_starts(text(&client.next()), "Refused: timed_out");
    }
    client.finish();
}

#[test]
fn calls_past_the_limit_are_refused_and_cancelled_ones_make_room() {
    let mut client = Client::start(NEW, json!({}), &[]);
    let ids: Vec<_> = (0..64).map(|_| client.send("tools/call", fault("sleep", 600_000))).collect();
    assert_has(
        &client.call("echo", json!({})),
        "Refused: rate_limited: There are too many requests. The limit `calls_in_flight` is 64",
    );
    ids.iter().for_each(|id| client.cancel(id));
    eventually(|| client.call("echo", json!({})).starts_with('{').then_some(()));
    client.finish();
}

#[test]
fn a_call_right_behind_its_cancellations_runs() {
    let mut client = Client::start(NEW, json!({}), &[]);
    for _ in 0..10 {
        // In one write, so that the server has had no time to clear the cancelled calls away.
        let calls: Vec<_> =
            (0..64).map(|_| client.prepare("tools/call", fault("sleep", 600_000))).collect();
        let cancel = |call: &Value| json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": call["id"] } });
        let mut lines: Vec<_> = calls.iter().cloned().chain(calls.iter().map(cancel)).collect();
        lines.push(client.prepare("tools/call", call("echo", json!({}))));
        client.write(lines.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"));
        assert_eq!(text(&client.next()), r#"{"count":10}"#);
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

#[test]
fn every_kind_of_refusal_is_logged() {
    let mut client = Client::start(NEW, json!({}), &[]);
    let complete = |uri: &str| json!({ "ref": { "type": "ref/resource", "uri": uri }, "argument": { "name": "text", "value": "?" } });
    client.request("completion/complete", complete("notes://by-text/{text}"));
    client.request("completion/complete", complete("VALUE://"));
    client.request("prompts/get", call("VALUE", json!({})));
    client.request("tools/call", fault("block", 600_000));
    let log = client.finish();
    assert!(!log.contains("VALUE"), "{log}");
    for line in [
        "completion=note write=false outcome=refused code=no_such_note",
        "completion=(unknown) write=false outcome=needs",
        "prompt=(unknown) write=false outcome=needs",
        "tool=misbehave write=false outcome=refused code=timed_out",
    ] {
        assert_has(&log, line);
    }
}

#[test]
fn arguments_that_fit_the_schema_but_not_the_rust_type_are_refused_with_the_cause() {
    let home = Home::new();
    let mut client = Client::of(home.relay(&[]), NEW, json!({}));
    let refusal = client.call("count_rows", json!({ "rows": [], "from": u64::MAX }));
    assert_starts(&refusal, "Needs:");
    assert_has(&refusal, "did not match any variant of untagged enum BooleanOrInteger");
    let log = client.finish();
    assert_has(&log, "event=input_type_mismatch type=relay_server::spec::CountRowsInput");
    assert!(!log.contains(&u64::MAX.to_string()), "{log}");
}

#[test]
fn an_unknown_log_level_is_refused() {
    let mut client = Client::start(NEW, json!({}), &[]);
    let mut params = call("echo", json!({}));
    params["_meta"] = json!({ "io.modelcontextprotocol/logLevel": "loud" });
    let answer = client.request("tools/call", params);
    assert_eq!(answer["error"]["code"], -32602, "{answer}");
    assert_has(text(&answer), "logLevel");
}

#[test]
fn an_encoded_slash_in_a_uri_leads_nowhere_outside_the_folder() {
    let home = Home::new();
    std::fs::create_dir(home.0.path().join("files")).unwrap();
    std::fs::write(home.0.path().join("files/a b"), "inside").unwrap();
    std::fs::write(home.0.path().join("x"), "outside").unwrap();
    let mut client = Client::of(home.relay(&[]), NEW, json!({}));
    let mut read =
        |name| client.request("resources/read", json!({ "uri": format!("relay://files/{name}") }));
    assert_eq!(read("a%20b")["result"]["contents"][0]["text"], "inside");
    assert_starts(text(&read("..%2Fx")), "Needs: the arguments must name a path inside the folder");
}

#[test]
fn broken_lines_are_answered_or_skipped() {
    let mut client = Client::start(OLD, json!({}), &[]);
    client.write("\n\r\n\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"method\":\"ping\"}\r");
    assert_eq!(client.next()["id"], "a");
    let nested = format!(
        r#"{{"jsonrpc":"2.0","id":8,"method":"ping","params":{{"x":{}{}}}}}"#,
        "[".repeat(200),
        "]".repeat(200)
    );
    let huge = format!(
        r#"{{"method":"ping","params":{{"x":"{}"}},"jsonrpc":"2.0","id":9}}"#,
        "x".repeat(2 << 20)
    );
    let cases: [(&[u8], _, _); 7] = [
        (b"{\"id\":1,", -32700, None),
        (b"\xff", -32700, None),
        (b"42", -32600, None),
        (br#"{"id":5,"method":"ping"}"#, -32600, Some(5)),
        (br#"{"jsonrpc":"2.0","id":6,"method":"tools/call","params":["echo"]}"#, -32602, Some(6)),
        (nested.as_bytes(), -32600, Some(8)),
        (huge.as_bytes(), -32600, Some(9)),
    ];
    for (line, code, id) in cases {
        client.write(line);
        let answer = client.next();
        assert_eq!(
            (answer["error"]["code"].as_i64(), answer["id"].as_i64()),
            (Some(code), id),
            "{answer}"
        );
        assert_starts(text(&answer), "Needs: ");
    }
    client.finish();
}

#[test]
fn any_line_leaves_the_server_serving() {
    const PIECES: [&str; 14] = [
        "{",
        "}",
        "[",
        "]",
        "\"",
        ":",
        ",",
        "null",
        "-1e999",
        "\\ud800",
        "\u{0}",
        "é",
        "18446744073709551616",
        "\"id\":",
    ];
    const METHODS: [&str; 7] = [
        "tools/call",
        "tools/list",
        "prompts/get",
        "resources/read",
        "resources/list",
        "completion/complete",
        "logging/setLevel",
    ];
    for revision in [REVISIONS[1], NEW] {
        let (mut client, mut random) =
            (Client::start(revision, json!({}), &[]), fastrand::Rng::with_seed(7));
        for round in 0..1500 {
            let mut params = call(
                ["echo", "summarize", "add_note"][round % 3],
                json!({ "count": 3, "tags": ["a"], "tone": "x" }),
            );
            (params["uri"], params["cursor"]) =
                ("notes://by-text/%ff".into(), "page-18446744073709551615".into());
            let mut line =
                request(revision, &json!({}), 1_000_000, METHODS[random.usize(..7)], params)
                    .to_string()
                    .into_bytes();
            for _ in 0..random.usize(..3) {
                let at = random.usize(..line.len());
                line.splice(
                    at..(at + random.usize(..6)).min(line.len()),
                    PIECES[random.usize(..14)].bytes(),
                );
            }
            client.write(line);
        }
        let id = client.send("tools/call", call("echo", json!({ "count": 77 })));
        let answer = std::iter::repeat_with(|| client.next())
            .find(|answer| answer["id"] == id && answer.to_string().contains("77"));
        assert_eq!(text(&answer.unwrap()), r#"{"count":77}"#);
        assert!(!client.finish().contains("panic"));
    }
}

#[test]
fn closing_stdin_answers_what_is_in_flight() {
    let mut client = Client::start(OLD, forms(), &[]);
    client.send("tools/call", fault("sleep", 300));
    client.request("tools/call", call("add_note", json!({ "text": "a" })));
    client.input = None;
    let mut texts = [(); 2].map(|()| text(&client.next())[..9].to_owned());
    texts.sort();
    assert_eq!(texts, ["Needs con", r#"{"text":""#]);
    client.finish();
}

#[test]
fn a_client_that_stops_reading_holds_little_memory_and_sigterm_still_works() {
    let home = Home::new();
    let mut process = Process(
        home.command(&[])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let (mut input, sent) = (process.0.stdin.take().unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = sent.clone();
    std::thread::spawn(move || {
        (0..200_000).try_for_each(|id| {
            counter.fetch_add(1, SeqCst);
            input.write_all(
                format!(
                    "{}\n",
                    request(NEW, &json!({}), id, "tools/call", fault("flood", 250_000))
                )
                .as_bytes(),
            )
        })
    });
    eventually(|| {
        let before = sent.load(SeqCst);
        std::thread::sleep(std::time::Duration::from_millis(500));
        (before > 0 && sent.load(SeqCst) == before).then_some(())
    });
    assert!(sent.load(SeqCst) < 200_000, "reading never paused");
    // Without the pages of the debug binary itself.
    assert!(process.memory("RssAnon") < 10 * 1024, "{} kB", process.memory("RssAnon"));
    process.terminate();
    assert_eq!(process.exit_code(), Some(0));
}
