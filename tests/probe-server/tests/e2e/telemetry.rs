//! Traces and metrics, in OTLP's JSON. A step of CI reads the binary form.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};

const TRACE: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const PARENT: &str = "00f067aa0ba902b7";

fn shop(collector: &Api) -> Shop {
    let tool = "input: { type: object, required: [id], properties: { id: { type: string, description: An id. } } }\n\
        http: { method: GET, path: \"/items/{id}\", answer: content }";
    let mut shop = Shop::new(
        "",
        &[("look", tool)],
        Api::answering(|_| ("200 OK".into(), b"private result".into())),
    );
    shop.variables.push(("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url.clone()));
    shop.variables.push(("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json".into()));
    shop
}

fn collector() -> Api {
    Api::answering(|_| ("200 OK".into(), b"{}".into()))
}

/// What was sent to `path`, from each batch's list at `pointer`.
fn exported(collector: &Api, path: &str, pointer: &str) -> Vec<Value> {
    let batches = collector.received().into_iter().filter(|each| each.head[0].contains(path));
    let list = |body: Value| body.pointer(pointer).unwrap().as_array().unwrap().clone();
    batches.flat_map(|batch| list(serde_json::from_str(&batch.body).unwrap())).collect()
}

fn attribute<'a>(of: &'a Value, key: &str) -> Option<&'a str> {
    of["attributes"].as_array()?.iter().find(|each| each["key"] == key)?["value"]["stringValue"]
        .as_str()
}

#[test]
fn a_call_continues_its_clients_trace_and_passes_it_to_the_api() {
    let collector = collector();
    let shop = shop(&collector);
    let mut client = Client::of(shop.command(&[]), OLD, json!({}));
    let mut traced = call("look", json!({ "id": "private-argument" }));
    traced["_meta"] = json!({ "traceparent": format!("00-{TRACE}-{PARENT}-01"), "tracestate": "a=1", "baggage": "who=private" });
    client.request("tools/call", traced);
    let mut malformed = call("look", json!({ "private": 1 }));
    malformed["_meta"] = json!({ "traceparent": "private" });
    client.request("tools/call", malformed);
    client.call("private_tool", json!({}));
    client.request("private/method", json!({}));
    client.finish();

    let spans = exported(&collector, "/v1/traces", "/resourceSpans/0/scopeSpans/0/spans");
    let named = |name: &str| Vec::from_iter(spans.iter().filter(|span| span["name"] == name));
    let ([done, refused], [request]) = (&named("tools/call look")[..], &named("GET")[..]) else {
        panic!("{spans:?}")
    };
    assert_eq!(
        [&done["traceId"], &done["parentSpanId"], &done["kind"]],
        [&json!(TRACE), &json!(PARENT), &json!(2)]
    );
    for (key, value) in [
        ("mcp.method.name", Some("tools/call")),
        ("gen_ai.tool.name", Some("look")),
        ("gen_ai.operation.name", Some("execute_tool")),
        ("mcp.protocol.version", Some(OLD)),
        ("jsonrpc.request.id", Some("2")),
        ("network.transport", Some("pipe")),
        ("error.type", None),
    ] {
        assert_eq!(attribute(done, key), value, "{key}");
    }
    assert_eq!(request["parentSpanId"], done["spanId"]);
    let sent = &shop.api.received()[0].head;
    let own = format!("00-{TRACE}-{}-01", request["spanId"].as_str().unwrap());
    let headers = ["traceparent", "tracestate", "baggage"].map(|name| web::find_header(sent, name));
    assert_eq!(headers, [Some(&*own), Some("a=1"), None]);

    assert_eq!(
        (attribute(refused, "error.type"), &refused["status"]["code"]),
        (Some("tool_error"), &json!(2))
    );
    assert_ne!(refused["traceId"], TRACE);
    assert_eq!(attribute(named("tools/call")[0], "rpc.response.status_code"), Some("-32602"));
    assert_eq!(
        (named("initialize").len(), attribute(named("_OTHER")[0], "error.type")),
        (1, Some("-32601"))
    );

    let metrics = exported(&collector, "/v1/metrics", "/resourceMetrics/0/scopeMetrics/0/metrics");
    let points = |name: &str| {
        metrics.iter().find(|each| each["name"] == name).unwrap()["histogram"]["dataPoints"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        [points("mcp.server.operation.duration"), points("mcp.server.session.duration")],
        [5, 1]
    );
    let resources = exported(&collector, "/v1/traces", "/resourceSpans");
    assert_eq!(attribute(&resources[0]["resource"], "service.name"), Some("shop"));
    assert!(collector.received().iter().all(|batch| !batch.body.contains("private")));
}

#[test]
fn over_http_the_requests_own_header_is_a_parent_too() {
    let collector = collector();
    let shop = shop(&collector);
    let (_server, address) = web::listen(shop.command(&["--http"]));
    let parent = format!("00-{TRACE}-{PARENT}-00");
    web::Connection::open(&address)
        .post("tools/call", call("look", json!({ "id": "1" })), &[("traceparent", &parent)])
        .response();
    let sent = shop.api.received();
    let passed_on = web::find_header(&sent[0].head, "traceparent").unwrap();
    assert!(passed_on.contains(TRACE) && passed_on.ends_with("-00"), "{passed_on}");
}

#[test]
fn a_collector_that_hangs_holds_up_neither_calls_nor_the_exit() {
    let collector = collector();
    let mut shop = shop(&collector);
    // Any wait for the collector would outlast the test's patience.
    let eager = [
        ("OTEL_EXPORTER_OTLP_TIMEOUT", "600000"),
        ("OTEL_BSP_SCHEDULE_DELAY", "1"),
        ("OTEL_BSP_MAX_QUEUE_SIZE", "8"),
    ];
    shop.variables.extend(eager.map(|(name, value)| (name, value.into())));
    let _paused = collector.pause.lock().unwrap();
    let mut client = shop.client(&[]);
    eventually(|| collector.received().pop());
    for _ in 0..50 {
        assert_eq!(client.call("look", json!({ "id": "1" })), "private result");
    }
    client.input = None;
    assert_eq!(client.process.exit_code(), Some(0));
}

#[test]
fn the_variables_can_turn_it_off_and_cannot_stop_the_server() {
    for (name, value, logged) in [
        ("OTEL_SDK_DISABLED", "true", ""),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "event=no_telemetry"),
    ] {
        let collector = collector();
        let mut shop = shop(&collector);
        shop.variables.push((name, value.into()));
        let mut client = shop.client(&[]);
        assert_eq!(client.call("look", json!({ "id": "1" })), "private result");
        assert_has(&client.finish(), logged);
        assert!(collector.received().is_empty());
    }
}
