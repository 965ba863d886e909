use super::imported::Imported;
use crate::support::assert_holds;
use serde_json::json;

#[test]
fn an_answer_comes_back_as_what_it_is() {
    let api = Imported::of(
        "
paths:
  /a: { get: { operationId: vendor, responses: { 200: { content: { application/vnd.a+json: { schema: { properties: { n: { type: integer } } } } } } } } }
  /b: { get: { operationId: table, responses: { 200: { content: { text/csv: {} } } } } }
  /c: { get: { operationId: unknown, responses: { 200: { description: Something. } } } }
  /d: { get: { operationId: nothing, responses: { 204: { description: Nothing. } } } }
",
    );
    let call = api.answered("vendor", json!({}), "application/json", r#"{"n":"many","more":1}"#);
    assert_holds(&call.sent, &["accept: application/vnd.a+json\r"]);
    assert_eq!(call.result["structuredContent"], json!({ "n": "many" }));
    let call = api.answered("table", json!({}), "text/csv", "a,b");
    assert_holds(&call.sent, &["accept: text/csv\r"]);
    assert_eq!(call.result["content"][0]["text"], "a,b");
    assert_holds(&api.file("tools/unknown"), &["output_fit: loose\noutput: {}"]);
    assert!(!api.file("tools/nothing").contains("output"));
}

#[test]
fn a_link_header_gives_pages() {
    let read = |name: &str, schema: &str| {
        let answer = format!(
            "{{ headers: {{ link: {{}} }}, content: {{ application/json: {{ schema: {schema} }} }} }}"
        );
        let parameters = "[{ name: cursor, in: query, schema: { type: string } }]";
        format!(
            "\n  /{name}: {{ get: {{ operationId: {name}, parameters: {parameters}, responses: {{ 200: {answer} }} }} }}"
        )
    };
    let api = Imported::of(&format!(
        "\npaths:{}{}{}",
        read("bare", "{ type: array }"),
        read("held", "{ properties: { total: { type: integer }, rows: { type: array } } }"),
        read("own", "{ properties: { rows: { type: array }, next_cursor: {} } }"),
    ));
    assert_holds(&api.file("tools/bare"), &["pages: { next: link }"]);
    assert_holds(&api.file("tools/held"), &["pages: { items: rows, next: link }"]);
    assert_eq!(api.call("held", json!({ "cursor_query": "x" })).target(), "/held?cursor=x");
    let notes = [
        "bare, held: `cursor` in the query is the argument `cursor_query`",
        "own: it has a Link header but",
    ];
    assert_holds(&api.printed, &notes);
}

#[test]
fn a_flag_that_can_only_be_true_shows_an_api_that_fails_with_200() {
    let flagged = "
  /a:
    post:
      operationId: send
      responses:
        200: { schema: { properties: { ok: { type: boolean, enum: [true] } } } }
        default: { schema: { properties: { ok: { enum: [false] }, error: { type: string } } } }";
    let other = "\n  /b: { get: { responses: { 200: { schema: { properties: { ok: { type: boolean } } } } } } }";
    for (more, place) in [("", "server"), (other, "tools/send")] {
        let api = Imported::of(&format!("swagger: '2.0'\npaths:{flagged}{more}"));
        assert_holds(&api.file(place), &["refuse_when"]);
        let call = api.answered(
            "send",
            json!({}),
            "application/json",
            r#"{"ok":false,"error":"no_room"}"#,
        );
        assert_holds(&call.result.to_string(), &["Refused", "no_room"]);
    }
}
