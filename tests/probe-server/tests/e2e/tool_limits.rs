//! A tool's own `limits`. Those on SQL are in `sql/faults.rs`.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::{Value, json};

const GET: &str = "http: { method: GET, path: /all }";
const OK: &str = "The API answered 200 OK.";

fn always(body: Value) -> Api {
    Api::answering(move |_| {
        ("200 OK\r\nContent-Type: application/json".into(), body.to_string().into())
    })
}

#[test]
fn a_tool_has_more_or_less_time_than_the_server() {
    let sleeps = "command: { run: [sh, -c, 'sleep 1.5; echo rested'] }";
    let own = |seconds| format!("{sleeps}\nlimits: {{ call_seconds: {seconds} }}");
    let answers = |server: &str, own: &str| {
        let shop = Shop::new(server, &[("own", own), ("plain", sleeps)], Api::start(&[]));
        let mut command = shop.command(&[]);
        command.env("PATH", std::env::var("PATH").unwrap());
        let mut client = Client::of(command, NEW, forms());
        ["own", "plain"].map(|tool| client.call(tool, json!({})))
    };
    let [patient, plain] = answers("limits: { call_seconds: 1 }", &own(30));
    assert_starts(&patient, "rested");
    assert_has(&plain, "`call_seconds` is 1.");
    let [hasty, plain] = answers("", &own(1));
    assert_has(&hasty, "`call_seconds` is 1.");
    assert_starts(&plain, "rested");
}

#[test]
fn a_retry_is_waited_for_if_the_tools_own_time_allows_it() {
    let busy = ("503 Busy\r\nRetry-After: 1", "");
    let api = Api::start(&[busy, busy, ("200 OK", "open")]);
    let patient = format!("{GET}\nlimits: {{ call_seconds: 30 }}");
    let tools = [("plain", GET), ("patient", &patient)];
    let shop = Shop::new("limits: { call_seconds: 1 }", &tools, api);
    let mut client = shop.client(&[]);
    assert_has(&client.call("plain", json!({})), "503");
    assert_eq!(client.call("patient", json!({})), OK);
}

#[test]
fn a_tools_rate_leaves_the_other_tools_alone() {
    let scarce = format!("{GET}\naliases: [rare]\nlimits: {{ calls_per_second: 2 }}");
    let tools = [("scarce", &*scarce), ("plain", GET)];
    let shop = Shop::new("limits: { calls_per_second: 20 }", &tools, always(json!(1)));
    let mut client = shop.client(&[]);
    let names = ["scarce", "rare"].repeat(20).into_iter().chain(["plain"; 10]);
    let burst = names.map(|name| client.prepare("tools/call", call(name, json!({}))).to_string());
    let burst = burst.collect::<Vec<_>>().join("\n");
    client.write(burst);
    let answers: Vec<Value> = (0..50).map(|_| client.next()).collect();
    let refused: Vec<_> = answers.iter().filter(|answer| text(answer) != OK).collect();
    assert!((30..=38).contains(&refused.len()), "{refused:?}");
    for answer in refused {
        assert_has(text(answer), "`calls_per_second` is 2;");
    }
}

#[test]
fn a_tool_has_its_own_size_of_result() {
    let typed = format!("{GET}\noutput: {{ type: array, items: {{ type: string }} }}");
    let own = |limits| format!("{typed}\nlimits: {{ {limits} }}");
    let tools = [
        ("plain", &*typed),
        ("roomy", &own("result_bytes: 100000")),
        ("tight", &own("result_bytes: 100")),
        ("brief", &own("result_tokens: 200")),
    ];
    let api = always(json!(vec!["ten letters"; 500]));
    let shop = Shop::new("limits: { result_bytes: 2000 }", &tools, api);
    let mut client = shop.client(&[]);
    assert_has(&client.call("plain", json!({})), "`result_bytes` is 2000.");
    assert_has(&client.call("tight", json!({})), "`result_bytes` is 100.");
    assert_eq!(client.structure("roomy", json!({}))["items"].as_array().unwrap().len(), 500);
    // `structure` also holds it to the published schema, which must allow the note.
    let brief = client.structure("brief", json!({}));
    assert!(brief["items"].as_array().unwrap().len() < 100, "{brief}");
    assert_has(brief["_left_out"].as_str().unwrap(), "200");
}

#[test]
fn a_tool_can_turn_the_servers_limit_on_tokens_off() {
    let plain = "http: { method: GET, path: /all, answer: content }";
    let whole = format!("{plain}\nlimits: {{ result_tokens: 0 }}");
    let words = json!(vec!["ten letters"; 500]);
    let tools = [("plain", plain), ("whole", &whole)];
    let shop = Shop::new("limits: { result_tokens: 200 }", &tools, always(words.clone()));
    let mut client = shop.client(&[]);
    assert!(client.call("plain", json!({})).len() < 1200);
    assert_eq!(client.call("whole", json!({})), words.to_string());
}
