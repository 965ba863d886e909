//! `pages` and `result_tokens`.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::*;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

const LINKED: &str = "
input: { properties: { color: { type: string } } }
output: { type: array }
http: { method: GET, path: /items, pages: { next: link } }";

const KEY_IN_QUERY: &str = "  query: { key: \"{{ settings.key }}\" }\n";

fn linking(target: &str) -> String {
    format!("200 OK\r\nLink: </first>; rel=prev\r\nLink: <{target}>; rel=\"next\"")
}

#[test]
fn a_cursor_hides_its_link_and_continues_only_its_own_call() {
    let link = linking(&format!("/v2/items?after=zq81x&key={API_KEY}"));
    let api = Api::start(&[(&link, "[1]"), (&linking("?after=2"), "[2]"), ("200 OK", "[3]")]);
    let shop = Shop::new(KEY_IN_QUERY, &[("list", LINKED), ("twin", LINKED)], api);
    let mut client = shop.client(&[]);
    let first = client.structure("list", json!({ "color": "red", "cursor": "" }));
    let cursor = first["next_cursor"].as_str().unwrap();
    let decoded = BASE64_URL_SAFE_NO_PAD.decode(cursor).unwrap();
    assert!(!String::from_utf8_lossy(&decoded).contains("zq81x"));

    let altered = format!("{}AAAA{}", &cursor[..24], &cursor[28..]);
    for (tool, color, cursor) in [
        ("twin", "red", cursor),
        ("list", "blue", cursor),
        ("list", "red", &altered),
        ("list", "red", "é"),
    ] {
        let refusal = client.call(tool, json!({ "color": color, "cursor": cursor }));
        assert_starts(&refusal, "Needs: `cursor` must be a `next_cursor` of this tool");
    }
    // Another process, as after a restart or under `call`.
    let mut client = shop.client(&[]);
    let second = client.structure("list", json!({ "color": "red", "cursor": cursor }));
    let third =
        client.structure("list", json!({ "color": "red", "cursor": second["next_cursor"] }));
    assert_eq!(third, json!({ "items": [3] }));
    let expected =
        ["/items?key=K&color=red", "/v2/items?after=zq81x&key=K", "/v2/items?after=2&key=K"];
    assert_eq!(
        shop.requests(),
        expected.map(|target| format!("GET {}", target.replace('K', API_KEY)))
    );
}

#[test]
fn a_link_to_another_origin_gives_no_cursor_and_says_so() {
    let other = Api::start(&[]);
    let api = Api::start(&[
        (&linking(&format!("{}/items?p=2", other.url)), "[1]"),
        (&linking("/items"), "[1]"),
    ]);
    let shop = Shop::new("", &[("list", LINKED)], api);
    let mut client = shop.client(&[]);
    let page = client.structure("list", json!({}));
    assert_eq!(page.get("next_cursor"), None);
    assert_has(page["_left_out"].as_str().unwrap(), "another address");
    // A page that links to itself is the last.
    assert_eq!(client.structure("list", json!({})), json!({ "items": [1] }));
}

#[test]
fn the_next_page_may_come_from_the_answer() {
    let tool = |next: &str| {
        format!(
            "output: {{ properties: {{ data: {{ type: array }} }}, additionalProperties: false }}\n\
             http: {{ method: GET, path: /, query: {{ at: 0 }}, \
             pages: {{ items: data, next: {{ query: {{ at: '{next}' }} }} }} }}"
        )
    };
    let bodies = [
        r#"{"data":[],"next":"a b"}"#,
        r#"{"data":[1],"next":123456789012345678901234}"#,
        r#"{"data":[2],"next":""}"#,
        r#"{"data":[1],"page":1}"#,
        r#"{"data":[],"page":2}"#,
    ];
    let (by_token, by_count) = (tool("{{ answer.next }}"), tool("{{ answer.page + 1 }}"));
    let api = Api::start(&bodies.map(|body| ("200 OK", body)));
    let shop = Shop::new("", &[("by_token", &by_token), ("by_count", &by_count)], api);
    let mut client = shop.client(&[]);
    for tool in ["by_token", "by_count"] {
        let mut page = client.structure(tool, json!({}));
        while let Some(cursor) = page.get("next_cursor") {
            page = client.structure(tool, json!({ "cursor": cursor }));
        }
    }
    let expected = ["0", "a%20b", "123456789012345678901234", "0", "2"];
    assert_eq!(shop.requests(), expected.map(|at| format!("GET /?at={at}")));
}

#[test]
fn a_cursor_resumes_at_the_first_item_that_was_left_out() {
    let mut random = fastrand::Rng::with_seed(14);
    let items: Vec<Value> =
        (0..60).map(|id| json!({ "id": id, "text": "é\"".repeat(random.usize(..40)) })).collect();
    let pages = [json!(items[..35]).to_string(), json!(items[35..]).to_string()];
    let api = Api::answering(move |request| match request.head[0].contains("page=2") {
        false => (linking("/items?page=2"), pages[0].clone().into()),
        true => ("200 OK".into(), pages[1].clone().into()),
    });
    let shop = Shop::new("limits: { result_tokens: 300 }", &[("list", LINKED)], api);
    let mut client = shop.client(&[]);
    let (mut seen, mut arguments) = (Vec::new(), json!({}));
    loop {
        let page = client.structure("list", arguments);
        assert!(page.to_string().len() <= 1200, "{page}");
        seen.extend(page["items"].as_array().unwrap().clone());
        let Some(cursor) = page.get("next_cursor") else { break };
        if seen.len() != 35 {
            assert_has(page["_left_out"].as_str().unwrap(), "Pass `next_cursor` as `cursor`");
        }
        arguments = json!({ "cursor": cursor });
    }
    assert_eq!(seen, items);
}

#[test]
fn a_long_read_says_what_it_left_out_and_a_write_is_whole() {
    let answer = json!({ "few": [1, 2], "a": { "rows": vec!["x".repeat(97); 100] } }).to_string();
    let (one_text, lines) =
        (json!({ "text": "é".repeat(5000) }).to_string(), "line\n".repeat(2000));
    let closed =
        "output: { properties: { few: {}, a: {}, text: {} }, additionalProperties: false }";
    let tools = [
        ("get", format!("{closed}\nhttp: {{ method: GET, path: / }}")),
        ("post", format!("{closed}\neffect: write\nhttp: {{ method: POST, path: / }}")),
        ("least", "output: { type: array, minItems: 5000 }\nhttp: { method: GET, path: / }".into()),
        ("text", "http: { method: GET, path: /, answer: content }".into()),
    ];
    let bodies = [&answer, &one_text, &answer, &json!(vec![1; 5000]).to_string(), &lines];
    let tools: Vec<_> = tools.iter().map(|(name, keys)| (*name, &**keys)).collect();
    let api = Api::start(&bodies.map(|body| ("200 OK", &**body)));
    let shop = Shop::new("limits: { result_tokens: 500 }", &tools, api);
    let mut client = shop.client(&[]);

    let cut = client.structure("get", json!({}));
    assert_eq!((&cut["few"], cut["a"]["rows"].as_array().unwrap().len()), (&json!([1, 2]), 13));
    assert_starts(
        cut["_left_out"].as_str().unwrap(),
        "The last 87 of 100 items of `a.rows`. A result may have about 500 tokens. Ask for less",
    );
    assert_has(
        client.structure("get", json!({}))["_left_out"].as_str().unwrap(),
        "of 10000 bytes of `text`",
    );
    assert_eq!(client.call_answering("post", json!({}), yes()), answer);
    assert_has(&client.call("least", json!({})), "The limit `result_tokens` is 500");
    let blocks = client.result("text", json!({}))["content"].take();
    assert_eq!(blocks[0]["text"], "line\n".repeat(280));
    assert_starts(blocks[1]["text"].as_str().unwrap(), "Left out: the last 8600 of 10000 bytes");
}

#[test]
fn pages_need_a_read_with_a_list_and_two_free_names() {
    for (keys, error) in [
        (
            "input: { properties: { cursor: {} } }\noutput: {}",
            "adds the argument `cursor`, which exists",
        ),
        (
            "output: { properties: { rows: {}, next_cursor: {} } }",
            "adds the field `next_cursor`, which exists",
        ),
        ("output: { properties: { row: {} } }", "`output` declares no list `rows`"),
        ("output: {}\neffect: write", "each further page would repeat this write"),
    ] {
        let tool = format!(
            "{keys}\nhttp: {{ method: GET, path: /, pages: {{ items: rows, next: link }} }}"
        );
        assert_has(&Shop::new("", &[("list", &tool)], Api::start(&[])).errors(), error);
    }
}

#[test]
fn a_cut_says_how_much_of_it_the_cursor_brings() {
    let page = json!(vec!["x".repeat(3000); 3]).to_string();
    let api = Api::answering(move |_| (linking("/items?page=2"), page.clone().into()));
    let shaped = format!("{LINKED}\nresult: '{{{{ answer }}}}'");
    let tools = [("list", LINKED), ("shaped", &shaped)];
    let shop = Shop::new("limits: { result_tokens: 300 }", &tools, api);
    let mut client = shop.client(&[]);
    for (tool, advice) in [
        ("list", "Pass `next_cursor` as `cursor` for the further items."),
        ("shaped", "`next_cursor` skips what was left out."),
    ] {
        assert_has(client.structure(tool, json!({}))["_left_out"].as_str().unwrap(), advice);
    }
}

#[test]
fn a_list_that_items_misses_is_not_passed_off_as_the_last_page() {
    let tool = "output: { type: object }
http: { method: GET, path: /, pages: { items: dta, next: { query: { page: '{{ answer.page + 1 }}' } } } }";
    let api = Api::start(&[("200 OK", r#"{"data":[1],"page":1}"#), ("200 OK", r#"{"page":1}"#)]);
    let shop = Shop::new("", &[("list", tool)], api);
    let mut client = shop.client(&[]);
    assert_has(&client.call("list", json!({})), "Further pages may be missing");
    assert_eq!(client.structure("list", json!({})), json!({ "page": 1 }));
}
