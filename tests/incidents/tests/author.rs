//! What an author sees of their own server.

use incidents::{Row, SignedIn, Tracker, spec};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use toolcharter_runtime::testing::Client;
use toolcharter_runtime::{Builder, Refusal, Server, http};

const ID: &str = "00000000-0000-0000-0000-000000000007";

async fn serve(builder: Builder<spec::Settings, Tracker>, title: &str) -> Server {
    let (id, opened) = (uuid::Uuid::from_u128(7), jiff::civil::date(2024, 2, 29));
    let rows = vec![Row { id, title: title.into(), opened }];
    builder.build(async |_| Ok(Tracker(rows.into()))).await.unwrap()
}

/// The exit status, and stdout followed by stderr.
fn run(args: &[&str], variables: &[(&str, &str)], input: &str) -> (i32, String) {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_incidents"));
    command.args(args).env_clear().env("HOME", home.path()).envs(variables.iter().copied());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

fn request(tool: &str, arguments: Value) -> String {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({ "name": tool, "arguments": arguments, "_meta": meta });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{text:?} lacks {part:?}");
    }
}

#[tokio::test]
async fn what_its_format_or_its_type_refuses_reaches_neither_person_nor_handler() {
    let client = Client::new(&serve(spec::builder(), "Outage").await).saying_yes();
    for (arguments, named) in [
        (json!({ "before": "last year" }), "`before` must be a calendar date"),
        (json!({ "before": "2025-02-29" }), "`before` must be a calendar date"),
        (json!({ "before": "2025-01-01", "except": ["7"] }), "`except[0]` must be a UUID"),
        (json!({ "before": "2025-01-01", "ticket": "7" }), "`ticket` must be a value that"),
    ] {
        let refused = client.call("purge_incidents", arguments).await.unwrap_err();
        assert_has(refused.text(), &["Needs: ", named]);
    }
    assert!(client.confirmations().is_empty());
    let keeping = json!({ "before": "2025-01-01", "except": [ID], "ticket": "OPS-1" });
    assert_eq!(client.call("purge_incidents", keeping).await.unwrap().text(), "1 left.");
}

#[tokio::test]
async fn an_own_type_is_held_to_its_schema_and_may_have_an_image_beside_it() {
    let client = Client::new(&serve(spec::builder(), "Outage").await);
    let listed = client.call("list_incidents", json!({ "since": "" })).await.unwrap();
    let row = json!({ "id": ID, "title": "Outage", "opened": "2024-02-29" });
    assert_eq!(listed.output(), &json!({ "incidents": [row] }));
    assert_eq!(listed.content().len(), 2);

    let client = Client::new(&serve(spec::builder(), "").await);
    let refused = client.call("list_incidents", json!({})).await.unwrap_err();
    assert_eq!(refused.code(), Some("internal_error"));
    assert_has(&refused.fault().unwrap().to_string(), &["incidents[0].title"]);
}

#[test]
fn a_further_derive_sees_the_types_as_they_are_sent() {
    let schema = schemars::schema_for!(spec::ListIncidentsInput).to_value().to_string();
    assert_has(&schema, &[r#""format":"date""#, "newest-first"]);
}

#[tokio::test]
async fn hooks_see_every_call_and_can_refuse_but_not_approve() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let (ends, errors) = (seen.clone(), seen.clone());
    let builder = spec::builder()
        .before_call(async |_, arguments| match arguments["team"].as_str() {
            Some("secret") => Err(Refusal::not_permitted().with("Not that team.")),
            Some("odd") => panic!("an odd team"),
            _ => Ok(()),
        })
        .after_call(|_, _| panic!("a careless hook"))
        .after_call(move |call, outcome| {
            assert_eq!(call.kind(), toolcharter_runtime::CallKind::Tool);
            ends.lock().unwrap().push(format!("{} {}", call.name(), outcome.as_str()));
        })
        .on_error(move |_, fault| {
            let file = fault.location().map(|location| location.file().ends_with("lib.rs"));
            errors.lock().unwrap().push(format!("{} {file:?} {fault:#}", fault.is_panic()));
        });
    let client = Client::new(&serve(builder, "Outage").await);
    let export = async |team| client.call("export_report", json!({ "team": team })).await;

    assert_has(export("secret").await.unwrap_err().text(), &["not_permitted", "Not that team."]);
    assert_eq!(export("odd").await.unwrap_err().code(), Some("internal_error"));
    let failed = export("night").await.unwrap_err();
    assert!(!failed.text().contains("reports/night"));
    assert_has(&format!("{failed:?}"), &["cannot read reports/night", "caused by: ", "src/lib.rs"]);
    client.call("purge_incidents", json!({ "before": "2025-01-01" })).await.unwrap_err();
    client.call("list_incidents", json!({})).await.unwrap();

    let seen = seen.lock().unwrap();
    assert_eq!(
        seen[..3],
        ["export_report refused", "true None an odd team", "export_report refused"]
    );
    assert!(seen[3].starts_with("false Some(true) cannot read reports/night: "), "{seen:?}");
    assert_eq!(seen[5..], ["purge_incidents needs_confirmation", "list_incidents ok"]);
}

#[test]
fn the_terminal_shows_a_cause_and_the_served_log_does_not() {
    let chain = ["internal_error", "error: cannot read reports/night", "caused by: "];
    assert_has(&run(&["call", "export_report", r#"{"team":"night"}"#], &[], "").1, &chain);
    assert_has(&run(&["test"], &[], "").1, &chain);
    let panicked = run(&["call", "export_report", r#"{"team":""}"#], &[], "").1;
    assert_has(&panicked, &["panic: a team without a name"]);

    let calls = ["night", ""].map(|team| request("export_report", json!({ "team": team })) + "\n");
    let (status, served) = run(&["--log-level", "trace"], &[], &calls.concat());
    assert_eq!((status, served.matches("Refused: internal_error").count()), (0, 2), "{served}");
    assert!(!served.contains("night") && !served.contains("without a name"), "{served}");
}

#[test]
fn a_failed_start_says_why_without_its_secret() {
    let (status, printed) = run(&[], &[("INCIDENTS_TOKEN", "broken")], "");
    assert_ne!(status, 0);
    assert_has(&printed, &["cannot sign in", "caused by: the token ", " has expired"]);
    assert!(!printed.contains("broken"), "{printed}");

    let (status, printed) = run(&[], &[("NEST_RUNTIMES", "1")], "");
    assert_ne!(status, 0);
    assert_has(&printed, &["run_async"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_handler_reads_what_the_embedding_app_found_out() {
    async fn sign_in(mut request: axum::extract::Request) -> axum::extract::Request {
        request.extensions_mut().insert(SignedIn("the night shift".into()));
        request
    }
    let service = serve(spec::builder(), "Outage").await.http_service(http::Options::new());
    let app = axum::Router::new().route_service("/mcp", service);
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut stream = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let app = app.layer(axum::middleware::map_request(sign_in));
    tokio::spawn(axum::serve(listener, app).into_future());

    let body = request("export_report", json!({ "team": "night" }));
    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
        Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\
        MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: export_report";
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert_has(&answer, &["For the night shift."]);
}
