//! What a binding makes of an API's answer.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;

const GET: &str = "http: { method: GET, path: / }";
const CONTENT: &str = "http: { method: GET, path: /, answer: content }";
const ITEM: &str = "
output:
  type: object
  required: [name, state]
  properties:
    name: { type: string, pattern: '^[a-z]+$' }
    state: { enum: [new] }
    size: { type: number }
    part:
      oneOf:
        - { type: object, required: [a], properties: { a: { type: integer } }, additionalProperties: false }
        - { type: object, required: [b], properties: { b: { type: integer } } }";

fn ok(media_type: &str, body: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (format!("200 OK\r\nContent-Type: {media_type}"), body.into())
}

fn json_answers(bodies: &[&str]) -> Api {
    Api::start_with_bytes(bodies.iter().map(|body| ok("application/json", *body)).collect())
}

#[test]
fn a_loose_output_gives_what_a_strict_one_refuses() {
    let odd = r#"{"name":null,"state":"odd","size":"4","part":{"a":1,"b":2,"c":3},"secret":1}"#;
    let answers = [odd, odd, r#"[{"name":"A","secret":1}]"#, "7", "", r#"{"data":{"name":"a"}}"#];
    let (strict, loose) = (format!("{GET}{ITEM}"), format!("{GET}{ITEM}\noutput_fit: loose"));
    let shop = Shop::new("", &[("strict", &strict), ("loose", &loose)], json_answers(&answers));
    let mut client = shop.client(&[]);
    assert_has(&client.call("strict", json!({})), "does not fit the declared output");
    for expected in [
        json!({ "name": null, "state": "odd", "size": "4", "part": { "a": 1, "b": 2 } }),
        json!({ "items": [{ "name": "A" }] }),
        json!({ "value": 7 }),
        json!({}),
        json!({ "_left_out": "The answer's fields `data`: the output declares none of them." }),
    ] {
        assert_eq!(client.structure("loose", json!({})), expected);
    }
}

#[test]
fn numbers_keep_their_digits() {
    let answer = r#"{"name":"a","part":{"a":123456789012345678901234},"size":0.10000000000000000550,"state":"new"}"#;
    let shop = Shop::new("", &[("get", &format!("{GET}{ITEM}"))], json_answers(&[answer]));
    assert_eq!(shop.client(&[]).call("get", json!({})), answer);
}

#[test]
fn an_answer_is_decoded_and_decompressed_within_the_limit() {
    let gzipped = |text: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(text.as_bytes()).unwrap();
        ok("text/plain\r\nContent-Encoding: gzip", encoder.finish().unwrap())
    };
    let utf_16: Vec<u8> = r#"{"a":"é"}"#.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let api = Api::start_with_bytes(vec![
        ok("text/plain; charset=\"ISO-8859-1\"", b"caf\xe9"),
        ok("application/json; charset=utf-16le", utf_16),
        gzipped("packed"),
        gzipped(&"0".repeat(100_001)),
    ]);
    let tools = [("text", CONTENT), ("data", &format!("{GET}\noutput: {{ type: object }}"))];
    let shop = Shop::new("limits: { message_bytes: 100000 }", &tools, api);
    let mut client = shop.client(&[]);
    assert_eq!(client.call("text", json!({})), "café");
    assert_eq!(client.structure("data", json!({})), json!({ "a": "é" }));
    assert_eq!(client.call("text", json!({})), "packed");
    assert_has(&client.call("text", json!({})), "The limit `message_bytes` is 100000");
}

#[test]
fn a_file_comes_back_as_content_of_its_kind() {
    let types = ["image/png; charset=utf-8", "audio/wav", "application/pdf", "image/png"];
    let mut answers: Vec<_> = types.iter().map(|media_type| ok(media_type, b"\xff\x00")).collect();
    answers.push(ok("application/zip", [b"\xff", API_KEY.as_bytes()].concat()));
    let open = format!("{GET}\noutput: {{}}\noutput_fit: loose");
    let shop = Shop::new("", &[("get", CONTENT), ("open", &open)], Api::start_with_bytes(answers));
    let mut client = shop.client(&[]);
    let image = json!({ "type": "image", "mimeType": "image/png", "data": "/wA=" });
    let file = json!({ "uri": "attachment:answer", "mimeType": "application/pdf", "blob": "/wA=" });
    for expected in [
        image.clone(),
        json!({ "type": "audio", "mimeType": "audio/wav", "data": "/wA=" }),
        json!({ "type": "resource", "resource": file }),
    ] {
        assert_eq!(client.result("get", json!({}))["content"], json!([expected]));
    }
    let beside = client.result("open", json!({}));
    assert_eq!(beside["content"][1], image);
    assert_eq!(beside["structuredContent"], json!({ "media_type": "image/png", "bytes": 2 }));
    assert_has(&client.call("get", json!({})), "holds one of the server's secret settings");
}

#[test]
fn an_explanation_reaches_the_caller_without_secrets() {
    let nested = format!(r#"{{"errors":[{{"message":"No shelf of {API_KEY}"}}]}}"#);
    let api = Api::start(&[
        ("400 Bad", &nested),
        ("409 No", "<E><M>Counting</M></E>"),
        ("501 No", "at main"),
    ]);
    let shop = Shop::new("", &[("get", GET)], api);
    let mut client = shop.client(&[]);
    for end in [
        "Request. errors: message: No shelf of [redacted]",
        "Conflict. Counting",
        "501 Not Implemented.",
    ] {
        let refusal = client.call("get", json!({}));
        assert!(refusal.ends_with(end), "{refusal}");
    }
}

#[test]
fn an_answer_that_fails_with_200_is_a_refusal() {
    let server = r#"
  refuse_when: [{ if: "{{ answer.ok == false }}", code: upstream_error, detail: "{{ answer.error }}" }]"#;
    let tool = r#"
effect: write
input: { properties: { status: {} } }
http:
  method: POST
  path: /
  refuse_when:
    - if: "{{ answer.shop.state == _args.status and status == 200 }}"
      code: closed
      detail: "It is {{ answer.shop.state }}.""#;
    let failed = format!(r#"{{"ok":false,"error":"not_{API_KEY}"}}"#);
    let answers =
        [&*failed, r#"{"ok":false,"shop":{"state":"shut"}}"#, r#"{"ok":true}"#, "", "text"];
    let shop = Shop::new(server, &[("post", tool)], json_answers(&answers));
    let mut client = shop.client(&[]);
    let mut post = || client.call_answering("post", json!({ "status": "shut" }), yes());
    assert_eq!(post(), "Refused: upstream_error: The API call failed. not_[redacted]");
    assert_eq!(post(), "Refused: closed: The shop is closed. It is shut.");
    assert_eq!([post(), post(), post()], ["The API answered 200 OK."; 3]);
}

#[test]
fn a_resource_is_cut_to_its_output() {
    let shop =
        Shop::new("", &[], json_answers(&[r#"{"name":"a","state":"new","secret":1}"#, "{}"]));
    shop.home
        .write("spec/resources/item.yaml", &format!("name: item\nuri: shop://item\n{GET}{ITEM}"));
    let mut client = shop.client(&[]);
    let mut read =
        || -> Value { client.request("resources/read", json!({ "uri": "shop://item" })) };
    let contents = json!({ "uri": "shop://item", "mimeType": "application/json", "text": r#"{"name":"a","state":"new"}"# });
    assert_eq!(read()["result"]["contents"], json!([contents]));
    assert_has(text(&read()), "`name` is required");
}

#[test]
fn half_an_emoji_costs_only_itself() {
    let cut = r#"{"name":"a\ud83d","secret":1}"#;
    let output = "output: { type: object, properties: { name: { type: string } } }";
    let plain = format!("{GET}\n{output}");
    let tools = [("plain", &*plain), ("shaped", &format!("{plain}\nresult: '{{{{ answer }}}}'"))];
    let shop = Shop::new("", &tools, json_answers(&[cut, cut]));
    let mut client = shop.client(&[]);
    for (tool, _) in tools {
        assert_eq!(client.structure(tool, json!({})), json!({ "name": "a\u{fffd}" }));
    }
}

#[test]
fn what_only_a_header_tells_reaches_the_caller() {
    let api = Api::start(&[
        (&format!("201 Created\r\nLocation: /items/7?key={API_KEY}"), ""),
        ("303 See Other\r\nLocation: /items/8?signature=abc", ""),
        ("401 No\r\nWWW-Authenticate: Bearer error=\"invalid_token\"", ""),
    ]);
    let tool = "effect: write\noutput: {}\noutput_fit: loose\nhttp: { method: POST, path: / }";
    let shop = Shop::new("", &[("post", tool)], api);
    let mut client = shop.client(&[]);
    for expected in [
        r#"{"location":"/items/7?key=[redacted]"}"#,
        "303 See Other. It points to `/items/8`. The outcome is unknown",
        "401 Unauthorized. Bearer error=\"invalid_token\"",
    ] {
        assert_has(&client.call_answering("post", json!({}), yes()), expected);
    }
}
