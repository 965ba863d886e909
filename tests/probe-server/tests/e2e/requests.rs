//! What a binding sends.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::web::find_header;
use crate::support::*;
use serde_json::json;

const OK: (&str, &str) = ("200 OK", "");

fn shop(server: &str, tools: &[(&str, &str)]) -> Shop {
    Shop::new(server, tools, Api::start(&[OK; 12]))
}

fn header(shop: &Shop, request: usize, name: &str) -> Option<String> {
    find_header(&shop.api.received()[request].head, name).map(str::to_owned)
}

#[test]
fn each_place_takes_its_declared_style() {
    let tool = r#"
input: { required: [id], properties: { id: {}, tags: {}, more: {}, trace: {}, theme: {}, raw: {} } }
http:
  method: GET
  path: /items/{id}
  headers: { X-Trace: "{{ trace }}" }
  cookies: { theme: "{{ theme }}", raw: "{{ raw }}" }
  styles:
    path: { id: { style: matrix, explode: true } }
    query: { tags: { explode: false }, more: form }
    headers: { X-Trace: { explode: true } }
    cookies: { raw: cookie }"#;
    let shop = shop("  query: { key: \"{{ settings.key }}\" }", &[("get", tool)]);
    let mut client = shop.client(&[]);
    let all = json!({ "id": [1, 2], "tags": ["a,b", true], "more": { "x": "1&2" },
        "trace": { "a": "b é" }, "theme": "a; b=c", "raw": "a%20b=" });
    assert_eq!(client.call("get", all), "The API answered 200 OK.");
    assert_eq!(
        shop.requests(),
        [format!("GET /items/;id=1;id=2?key={API_KEY}&x=1%262&tags=a%2Cb,true")]
    );
    assert_eq!(header(&shop, 0, "x-trace").unwrap(), "a=b é");
    assert_eq!(header(&shop, 0, "cookie").unwrap(), "raw=a%20b=; theme=a%3B%20b%3Dc");

    for (arguments, refusal) in [
        (
            json!({ "id": 1, "more": { "key": "mine" } }),
            "Needs: `more` must not have the field `key`",
        ),
        (json!({ "id": 1, "raw": "a; admin=1" }), "Needs: `raw` must not have a `;`"),
        (json!({ "id": 1, "raw": "a\r\nb" }), "Needs: `raw` must be one line"),
        (json!({ "id": [] }), "Needs: `id` must not be empty"),
        (json!({ "id": "a/../b" }), "Needs: `id` must not be empty"),
    ] {
        assert_starts(&client.call("get", arguments), refusal);
    }
    assert_eq!(shop.requests().len(), 1);
}

#[test]
fn reserved_characters_cannot_move_a_path() {
    let tool = "input: { required: [id], properties: { id: {} } }\n\
        http: { method: GET, path: '/a/{id}', styles: { path: { id: { allow_reserved: true } } } }";
    let shop = shop("", &[("get", tool)]);
    let mut client = shop.client(&[]);
    assert_starts(&client.call("get", json!({ "id": "%2e%2E" })), "Needs: `id`");
    client.call("get", json!({ "id": "a:b@c/d?e" }));
    assert_eq!(shop.requests(), ["GET /a/a:b@c%2Fd%3Fe"]);
}

/// This is how the first release's import wrote its parameters.
#[test]
fn a_list_that_a_template_joins_is_sent_as_json_spells_it() {
    let tool = r#"
input:
  properties: { tags: { type: [array, "null"] }, odd-one: { type: array }, filter: { type: object } }
http:
  method: GET
  path: /
  query:
    tags: "{{ tags | join(',') }}"
    odd: "{{ _args['odd-one'] | join('|') }}"
    filter: "{{ filter | tojson }}"
    text: "<{{ tags | join('-') }}>""#;
    let shop = shop("", &[("get", tool)]);
    let mut client = shop.client(&[]);
    client.call("get", json!({ "tags": [true, null, "a,b"], "odd-one": [false, 1], "filter": {} }));
    client.call("get", json!({ "odd-one": [] }));
    assert_eq!(
        shop.requests(),
        ["GET /?filter=%7B%7D&odd=false%7C1&tags=true,a%2Cb&text=%3Ctrue-a%2Cb%3E", "GET /"]
    );
}

#[test]
fn a_body_has_its_format_and_may_be_left_out() {
    let tool = |body: &str| {
        format!(
            "input: {{ properties: {{ a: {{}} }} }}\nhttp: {{ method: QUERY, path: /, {body} }}"
        )
    };
    let bodies = [
        ("media_type: application/merge-patch+json, body_optional: true", json!(null)),
        ("text: '{{ a }}', media_type: text/csv", json!("a,\"b\"\r\n")),
        ("file: '{{ a }}'", json!({ "base64": "aGk", "name": "a.png" })),
        ("form: { a: '{{ a }}' }, styles: { form: { a: { explode: false } } }", json!([])),
    ];
    let tools: Vec<_> =
        bodies.iter().enumerate().map(|(at, (body, _))| (format!("t{at}"), tool(body))).collect();
    let shop = shop("", &tools.iter().map(|(name, tool)| (&**name, &**tool)).collect::<Vec<_>>());
    let mut client = shop.client(&[]);
    for ((name, _), (_, value)) in tools.iter().zip(bodies) {
        client.call(name, json!({ "a": value }));
        client.call(name, json!({}));
    }
    let sent = |at: usize| {
        format!(
            "{} {}",
            header(&shop, at, "content-type").unwrap_or_default(),
            shop.api.received()[at].body
        )
    };
    let form = "application/x-www-form-urlencoded";
    assert_eq!(
        [0, 1, 2, 3, 4, 5, 6, 7].map(sent),
        [
            r#"application/merge-patch+json {"a":null}"#,
            " ",
            "text/csv a,\"b\"\r\n",
            " ",
            "image/png hi",
            " ",
            &format!("{form} a="),
            &format!("{form} "),
        ]
    );
}

const UPLOAD: &str = r#"
effect: write
input: { properties: { files: {}, about: {} } }
http:
  method: POST
  path: /
  multipart: { file: "{{ files }}", about: "{{ about }}" }
  styles: { multipart: { file: file } }"#;

#[test]
fn no_name_can_add_a_header_to_a_part() {
    let shop = shop("", &[("upload", UPLOAD)]);
    let files = json!([{ "text": "one", "name": "a\"\r\nX: y.txt" }, "two"]);
    shop.client(&[]).call_answering(
        "upload",
        json!({ "files": files, "about": { "a": 1 } }),
        yes(),
    );
    let media_type = header(&shop, 0, "content-type").unwrap();
    let boundary = media_type.strip_prefix("multipart/form-data; boundary=").unwrap();
    assert_eq!(
        shop.api.received()[0].body.replace(boundary, "B").replace("\r\n", "|"),
        "--B|Content-Disposition: form-data; name=\"about\"|Content-Type: application/json||{\"a\":1}|\
         --B|Content-Disposition: form-data; name=\"file\"; filename=\"a%22%0D%0AX: y.txt\"|\
         Content-Type: text/plain||one|\
         --B|Content-Disposition: form-data; name=\"file\"; filename=\"file\"|\
         Content-Type: application/octet-stream||two|--B--|"
    );
}

#[test]
fn a_local_file_is_read_only_within_its_setting() {
    let shop = shop("  files_from: folder\nlimits: { message_bytes: 5000 }", &[("upload", UPLOAD)]);
    for (path, text) in [("open/a.txt", "open"), ("open/big", &"x".repeat(3000)), ("b.txt", "shut")]
    {
        shop.home.write(path, text);
    }
    std::os::unix::fs::symlink("../b.txt", shop.home.path("open/link")).unwrap();
    let file = |path: &str| json!({ "files": { "path": path } });
    let absolute = |path| shop.home.path(path).to_str().unwrap().to_owned();

    assert_has(&shop.client(&[]).call("upload", file("b.txt")), "was given no folder");
    let mut client = shop.client(&["--folder", "open"]);
    for path in ["../b.txt", "link", &absolute("b.txt"), &absolute("open/../b.txt"), ".", "none"] {
        assert_starts(
            &client.call("upload", file(path)),
            "Needs: `files` must have the `path` of a file in",
        );
    }
    let twice = json!({ "files": [{ "path": "big" }, { "path": "big" }] });
    assert_has(&client.call("upload", twice), "`message_bytes`, 5000");
    assert!(shop.requests().is_empty());
    for path in ["a.txt", &absolute("open/a.txt")] {
        client.call_answering("upload", file(path), yes());
    }
    assert_eq!(shop.requests().len(), 2);
    for request in shop.api.received() {
        assert_has(&request.body, "filename=\"a.txt\"\r\nContent-Type: text/plain\r\n\r\nopen\r\n");
    }
}

#[test]
fn a_request_carries_only_its_own_credentials_to_its_own_server() {
    let server = r#"
  base_path: /v1
  credentials:
    token: { default: true, headers: { Authorization: "Bearer {{ settings.key }}" } }
    key: { query: { key: "{{ settings.key }}" }, cookies: { sid: "a/{{ settings.key }}" } }"#;
    let other = Api::start(&[OK]);
    let tools = [
        ("usual", "http: { method: GET, path: /a }"),
        ("keyed", "http: { method: GET, path: /a, credentials: [key], base_url: /v2/ }"),
        (
            "public",
            "http: { method: GET, path: /a, credentials: [], base_url: '{{ settings.other_url }}' }",
        ),
    ];
    let shop = shop(server, &tools);
    assert_has(&shop.client(&[]).call("public", json!({})), "this tool's address has no value");
    let mut client = shop.client(&["--other-url", &other.url]);
    for (name, _) in tools {
        client.call(name, json!({}));
    }
    assert_eq!(shop.requests(), ["GET /v1/a".into(), format!("GET /v2/a?key={API_KEY}")]);
    let credentials = |at| [header(&shop, at, "authorization"), header(&shop, at, "cookie")];
    assert_eq!(credentials(0), [Some(format!("Bearer {API_KEY}")), None]);
    assert_eq!(credentials(1), [None, Some(format!("sid=a/{API_KEY}"))]);
    let head = other.received()[0].head.join("\n");
    assert!(head.starts_with("GET /a ") && !head.contains(API_KEY), "{head}");
}

#[test]
fn a_post_that_only_reads_runs_unasked_and_is_retried() {
    let tool = "http: { method: POST, path: /search, only_reads: It only searches. }";
    let shop = Shop::new("", &[("search", tool)], Api::start(&[("503 Busy", ""), OK]));
    assert_eq!(shop.client(&["--read-only"]).call("search", json!({})), "The API answered 200 OK.");
    assert_eq!(shop.requests(), ["POST /search"; 2]);
}

#[test]
fn mistakes_in_a_binding_are_found_at_their_line() {
    for (keys, error) in [
        ("method: GET, styles: { path: { id: label } }", "`path` has no `id` to give a style"),
        (
            "method: GET, styles: { query: { a: matrix } }",
            "the style `matrix` does not apply in `query`",
        ),
        ("method: GET, credentials: [tokn]", "there is no credential `tokn`"),
        ("method: GET, base_url: 'https://{{ a }}'", "an address may depend on settings only"),
        ("method: GET, media_type: text/csv", "this request has no body"),
        ("method: GET, cookies: { 'a b': c }", "`a b` cannot name a cookie"),
        (
            "method: QUERY, body: {}, media_type: text/csv",
            "this body is JSON, and `text/csv` is not",
        ),
        ("method: QUERY, text: a, media_type: 'image/*'", "`image/*` is not a media type"),
        ("method: QUERY, text: a, file: b", "a request has one body"),
        ("method: DELETE, only_reads: It is safe.", "DELETE is defined to change something"),
        ("method: POST, only_reads: true", "`only_reads` takes a reason"),
        ("method: GET, pages: { next: link }", "`pages` needs an `output`"),
        (
            "method: GET, refuse_when: [{ if: answer.no, code: closed }]",
            "this must be one expression",
        ),
        (
            "method: GET, refuse_when: [{ if: '{{ answr }}', code: closed }]",
            "there is no argument `answr`",
        ),
        (
            "method: GET, refuse_when: [{ if: '{{ settings.key }}', code: closed }]",
            "is a secret setting",
        ),
        (
            "method: GET, refuse_when: [{ if: '{{ status }}', code: shut }]",
            "`shut` is not declared",
        ),
    ] {
        let tool = format!("input: {{ properties: {{ a: {{}} }} }}\nhttp: {{ path: /, {keys} }}");
        let printed = shop("", &[("get", &tool)]).errors();
        assert_has(&printed, error);
        assert_has(&printed, "get.yaml:8:");
    }
}

#[test]
fn json_in_a_header_is_ascii_and_files_follow_the_fields() {
    let tool = r#"
input: { properties: { a: {} } }
http:
  method: QUERY
  path: /
  headers: { X-Object: "{{ a }}", X-Text: "{{ a.n }}" }
  multipart: { file: one, key: two }
  styles: { headers: { X-Text: { media_type: application/json } }, multipart: { file: file } }"#;
    let shop = shop("", &[("send", tool)]);
    shop.client(&[]).call("send", json!({ "a": { "n": "é😀" } }));
    assert_eq!(header(&shop, 0, "x-object").unwrap(), r#"{"n":"\u00e9\ud83d\ude00"}"#);
    assert_eq!(header(&shop, 0, "x-text").unwrap(), r#""\u00e9\ud83d\ude00""#);
    let body = &shop.api.received()[0].body;
    assert!(body.find("name=\"key\"").unwrap() < body.find("name=\"file\"").unwrap(), "{body}");
}
