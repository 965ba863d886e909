use super::imported::Imported;
use crate::support::assert_holds;
use serde_json::json;

#[test]
fn each_place_has_its_styles() {
    let api = Imported::of(
        r##"
paths:
  /a/{label}/{matrix}/{plain}:
    get:
      operationId: get_a
      parameters:
        - { name: label, in: path, style: label, explode: true, schema: { $ref: "#/List" } }
        - { name: matrix, in: path, style: matrix, schema: { $ref: "#/List" } }
        - { name: plain, in: path, schema: { type: object } }
        - { name: commas, in: query, explode: false, schema: { allOf: [{ $ref: "#/List" }] } }
        - { name: pipes, in: query, style: pipeDelimited, schema: { $ref: "#/List" } }
        - { name: spread, in: query, schema: { anyOf: [{ type: object }, { type: "null" }] } }
        - { name: deep, in: query, style: deepObject, schema: { type: object } }
        - { name: raw, in: query, allowReserved: true, schema: { type: string } }
        - { name: doc, in: query, content: { application/json: { schema: { type: string } } } }
        - { name: odd, in: query, style: matrix, schema: { type: string } }
        - { name: X-Map, in: header, explode: true, schema: { type: object } }
        - { name: theme, in: cookie, schema: { type: string } }
List: { type: array, items: { type: integer } }
"##,
    );
    let (list, map) = (json!([1, 2]), json!({ "k": "v" }));
    let arguments = json!({
        "label": list, "matrix": list, "plain": map, "commas": list, "pipes": list, "spread": map,
        "deep": map, "raw": "a/b", "doc": "x", "X-Map": map, "theme": "dark",
    });
    let call = api.call("get_a", arguments);
    let query = ["commas=1,2", "pipes=1%7C2", "k=v", "deep%5Bk%5D=v", "raw=a/b", "doc=%22x%22"];
    assert_holds(call.target(), &query);
    assert_holds(
        &call.sent,
        &["GET /a/.1.2/;matrix=1,2/k,v?", "x-map: k=v\r", "cookie: theme=dark\r"],
    );
    assert_holds(&api.printed, &["`odd` is written in the default style"]);
}

#[test]
fn swagger_has_collection_formats() {
    let api = Imported::of(
        r#"
swagger: "2.0"
paths:
  /a/{ids}:
    post:
      operationId: add
      parameters:
        - { name: ids, in: path, type: array, items: { type: integer }, collectionFormat: pipes }
        - { name: csv, in: query, type: array, items: { type: integer } }
        - { name: multi, in: query, type: array, items: { type: integer }, collectionFormat: multi }
        - { name: tsv, in: formData, type: array, items: { type: integer }, collectionFormat: tsv }
"#,
    );
    let call =
        api.call("add", json!({ "ids": [1, 2], "csv": [1, 2], "multi": [1, 2], "tsv": [1, 2] }));
    assert_eq!((call.target(), call.body()), ("/a/1%7C2?csv=1,2&multi=1&multi=2", "tsv=1%092"));
}

#[test]
fn a_path_key_may_have_colons_a_query_and_a_fragment() {
    let api = Imported::of(
        r#"
paths:
  /tasks/:id:
    get: { operationId: get_task }
  /tasks/{id}:cancel?kind=a%20b&of={owner}#second:
    post:
      operationId: cancel
      parameters: [{ name: lost, in: path, schema: { type: string } }]
"#,
    );
    assert_eq!(api.call("get_task", json!({ "id": "7" })).target(), "/tasks/7");
    let call = api.call("cancel", json!({ "id": "7", "of": "me" }));
    assert_eq!(call.target(), "/tasks/7:cancel?kind=a%20b&of=me");
    assert_holds(&api.printed, &["the fragment of its path", "`lost`, which its path lacks"]);
}

#[test]
fn only_a_required_parameter_is_sent_with_its_default() {
    let api = Imported::of(
        r##"
paths:
  /a:
    get:
      operationId: get_a
      parameters:
        - { name: size, in: query, description: How many, schema: { $ref: "#/Size" } }
        - { name: v, in: query, required: true, schema: { $ref: "#/Size" } }
        - { name: only, in: query, required: true, schema: { enum: [x] } }
        - { name: wrong, in: query, required: true, schema: { type: integer, default: many } }
Size: { type: integer, default: 20 }
"##,
    );
    assert_holds(api.call("get_a", json!({ "wrong": 1 })).target(), &["v=20", "only=x"]);
    assert!(!api.call("get_a", json!({ "wrong": 1 })).target().contains("size"));
    let input = api.input("get_a");
    assert_eq!(input["required"], json!(["wrong"]));
    assert_eq!(input["properties"]["size"]["description"], "How many. The API's default is 20.");
}

#[test]
fn openapi_3_2_has_a_whole_query_and_more_methods() {
    let api = Imported::of(
        r#"
openapi: 3.2.0
webhooks: { sold: { post: {} } }
paths:
  /a:
    get:
      operationId: get_a
      callbacks: { done: {} }
      parameters:
        - name: all
          in: querystring
          content:
            application/x-www-form-urlencoded: { schema: { properties: { near: { type: object } } } }
    query:
      operationId: find
      requestBody: { content: { application/json: { schema: { properties: { a: {} } } } } }
    additionalOperations: { COPY: { operationId: copy } }
    link: { operationId: link }
"#,
    );
    assert_eq!(
        api.call("get_a", json!({ "near": { "x": 1 } })).target(),
        "/a?near=%7B%22x%22%3A1%7D"
    );
    assert_holds(&api.call("find", json!({ "a": 1 })).sent, &["QUERY /a ", r#"{"a":1}"#]);
    assert_holds(&api.file("tools/find"), &["effect: read"]);
    let lines =
        ["copy: a binding cannot send COPY", "cannot send LINK", "webhook sold", "its callbacks"];
    assert_holds(&api.printed, &lines);
}

#[test]
fn an_operation_may_have_a_server_of_its_own() {
    let api = Imported::of(
        r#"
servers: [{ url: "https://api.example.com/v1" }]
paths:
  /a: { get: { operationId: near, servers: [{ url: "https://api.example.com/v2" }] } }
  /b: { servers: [{ url: / }], get: { operationId: relative } }
  /c: { get: { operationId: far, servers: [{ url: "https://files.example.com/x" }] } }
"#,
    );
    assert_eq!(api.call("near", json!({})).target(), "/v2/a");
    assert_holds(&api.file("tools/relative"), &["base_url: /"]);
    assert_holds(&api.file("tools/far"), &["base_url: \"{{ settings.files_url }}\""]);
    assert_holds(&api.file("server"), &["default: https://files.example.com/x"]);
}

#[test]
fn a_list_of_lists_in_swagger_gets_a_note() {
    let api = Imported::of(
        "
swagger: '2.0'
paths:
  /a:
    get:
      operationId: plot
      parameters: [{ name: at, in: query, type: array, items: { type: array, items: { type: integer } } }]
",
    );
    assert!(
        api.printed.contains("plot: the lists within `at` are sent as JSON"),
        "{}",
        api.printed
    );
}
