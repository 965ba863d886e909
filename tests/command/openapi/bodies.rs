use super::imported::Imported;
use crate::support::assert_holds;
use serde_json::json;

/// An API whose one operation, `send`, has this `content`.
fn taking(content: &str, more: &str) -> Imported {
    let body = format!("{{ required: true, content: {content} }}");
    Imported::of(&format!(
        "\npaths: {{ /a: {{ post: {{ operationId: send, requestBody: {body} }} }} }}\n{more}"
    ))
}

#[test]
fn null_clears_a_field_of_a_merge_patch_at_any_depth() {
    let api = taking(
        r##"{ application/merge-patch+json: { schema: { $ref: "#/Item" } } }"##,
        r##"Item: { properties: { note: { type: [string, "null"] }, size: { $ref: "#/Size" } } }
Size: { type: object, properties: { width: { type: integer } } }"##,
    );
    let patch = json!({ "note": null, "size": { "width": null } });
    let call = api.call("send", patch.clone());
    assert_eq!(call.json(), patch);
    assert_holds(&call.sent, &["content-type: application/merge-patch+json"]);
    let note = &api.input("send")["properties"]["note"];
    assert_eq!(note["anyOf"], json!([{ "type": "string" }, { "type": "null" }]));
}

#[test]
fn an_object_in_a_form_is_json_unless_it_has_a_style() {
    let api = taking(
        "{ application/x-www-form-urlencoded: { encoding: { deep: { style: deepObject } }, schema: { properties: {
          a: { type: object }, deep: { type: object }, each: { type: array, items: { type: object } }, free: {} } } } }",
        "",
    );
    let call =
        api.call("send", json!({ "a": {}, "deep": { "k": 1 }, "each": [{}, {}], "free": "x" }));
    assert_eq!(call.body(), "a=%7B%7D&deep%5Bk%5D=1&each=%7B%7D&each=%7B%7D&free=x");
}

#[test]
fn a_multipart_body_has_files_and_json_parts() {
    let api = taking(
        "{ multipart/form-data: { encoding: { photo: { contentType: image/png } }, schema: { properties: {
          photo: {}, 'pages[]': { type: array, items: { type: string, format: binary } }, about: { type: object } } } } }",
        "",
    );
    let photo = json!({ "name": "a.png", "base64": "UE5H" });
    let call =
        api.call("send", json!({ "photo": photo, "pages": ["one", "two"], "about": { "k": 1 } }));
    let parts = [
        "filename=\"a.png\"",
        "image/png\r\n\r\nPNG",
        "name=\"pages[]\"; filename=",
        "\r\ntwo\r\n",
        "{\"k\":1}",
    ];
    assert_holds(call.body(), &parts);
    assert_holds(&api.file("server"), &["type: path", "files_from: files_folder"]);
}

#[test]
fn swagger_uploads_a_file_parameter() {
    let api = Imported::of(
        "swagger: '2.0'\npaths: { /a: { post: { operationId: send, parameters: [
          { name: scan, in: formData, type: file }, { name: note, in: formData, type: string }] } } }",
    );
    let call = api.call("send", json!({ "scan": { "name": "s.txt", "text": "hi" }, "note": "n" }));
    assert_holds(
        &call.sent,
        &["multipart/form-data; boundary=", "name=\"scan\"; filename=\"s.txt\"", "name=\"note\""],
    );
}

#[test]
fn text_and_bytes_are_one_argument() {
    for (content, body, media_type) in [
        ("{ application/xml: { schema: { type: object } } }", json!("<a/>"), "application/xml"),
        ("{ application/x-ndjson: {} }", json!("<a/>"), "application/x-ndjson"),
        ("{ application/zip: {} }", json!({ "base64": "PGEvPg==" }), "application/zip"),
        (
            "{ image/*: {} }",
            json!({ "text": "<a/>", "media_type": "image/svg+xml" }),
            "image/svg+xml",
        ),
    ] {
        let call = taking(content, "").call("send", json!({ "body": body }));
        assert_eq!(call.body(), "<a/>");
        assert_holds(&call.sent, &[&format!("content-type: {media_type}")]);
    }
}

#[test]
fn an_optional_body_is_whole_or_absent() {
    let api = Imported::of(
        "
paths:
  /a:
    delete:
      operationId: remove
      parameters: [{ name: dry, in: query, schema: { type: boolean } }]
      requestBody: { content: { application/json: { schema: { required: [why], properties: { why: {}, when: {} } } } } }
    post:
      operationId: touch
      requestBody: { content: { application/json: { schema: { properties: { when: {} } } } } }
",
    );
    let call = api.call("remove", json!({ "dry": true }));
    assert_eq!((call.target(), call.body()), ("/a?dry=true", ""));
    assert_eq!(api.call("remove", json!({ "why": 1 })).json(), json!({ "why": 1 }));
    assert_eq!(api.call("remove", json!({ "when": 1 })).sent, "");
    assert_eq!(api.call("touch", json!({})).body(), "{}");
}

#[test]
fn what_only_answers_hold_is_not_asked_for_at_any_depth() {
    let api = Imported::of(
        r##"
paths:
  /a:
    post:
      operationId: send
      requestBody: { content: { application/json: { schema: { properties: { box: { $ref: "#/Box" } } } } } }
      responses: { 200: { content: { application/json: { schema: { $ref: "#/Box" } } } } }
Box: { type: object, properties: { parts: { type: array, items: { $ref: "#/Part" } } } }
Part: { allOf: [{ $ref: "#/Dated" }, { required: [id], properties: { made: { readOnly: true } } }] }
Dated: { type: object, required: [made, name], properties: { id: { $ref: "#/Id" }, made: {}, name: {} } }
Id: { allOf: [{ type: string, readOnly: true }] }
"##,
    );
    let part = &api.input("send")["properties"]["box"]["properties"]["parts"]["items"];
    assert_eq!(
        (&part["required"], &part["properties"]),
        (&json!(["name"]), &json!({ "name": {} }))
    );
    let answer = json!({ "parts": [{ "id": "1", "made": 2 }] });
    let arguments = json!({ "box": { "parts": [{ "name": "n" }] } });
    let call = api.answered("send", arguments, "application/json", &answer.to_string());
    assert_eq!(call.result["structuredContent"], answer);
}

#[test]
fn a_parent_with_a_discriminator_stands_for_its_descendants() {
    let pet = r##"{ application/json: { schema: { $ref: "#/components/schemas/Pet" } } }"##;
    let branches = r##", oneOf: [{ $ref: "#/components/schemas/Cat" }]"##;
    for branches in ["", branches] {
        let api = Imported::of(&format!(
            r##"
paths: {{ /a: {{ post: {{ operationId: send, requestBody: {{ content: {pet} }}, responses: {{ 200: {{ content: {pet} }} }} }} }} }}
components:
  schemas:
    Pet: {{ type: object, properties: {{ kind: {{ type: string }} }}, discriminator: {{ propertyName: kind }}{branches} }}
    Cat: {{ allOf: [{{ $ref: "#/components/schemas/Pet" }}, {{ properties: {{ lives: {{ type: integer }} }} }}] }}
"##
        ));
        let cat = json!({ "kind": "Cat", "lives": 9 });
        let call =
            api.answered("send", json!({ "body": cat }), "application/json", &cat.to_string());
        assert_eq!((&call.json(), &call.result["structuredContent"]), (&cat, &cat));
        assert_holds(&api.input("send").to_string(), &["lives"]);
    }
}

#[test]
fn a_narrowed_set_of_values_is_published_without_the_rest() {
    let api = taking(
        r##"{ application/json: { schema: { properties: {
          kind: { enum: [2], allOf: [{ $ref: "#/Kind" }] }, odd: { enum: [2, 3], $ref: "#/Kind" } } } } }"##,
        "Kind: { type: integer, oneOf: [{ const: 1, title: BOX }, { const: 2, title: BAG }] }",
    );
    let kind = json!({ "type": "integer", "description": "2: BAG", "enum": [2] });
    assert_eq!(api.input("send")["properties"]["kind"], kind);
    assert_eq!(api.call("send", json!({ "odd": 3 })).sent, "");
}

#[test]
fn many_required_fields_of_an_optional_body_still_come_together() {
    let names: Vec<_> = (0..12).map(|n| format!("f{n}")).collect();
    let (required, fields) = (names.join(", "), names.join(": {}, "));
    let schema = format!("{{ required: [{required}], properties: {{ {fields}: {{}} }} }}");
    let body = format!("{{ content: {{ application/json: {{ schema: {schema} }} }} }}");
    let api = Imported::of(&format!(
        "\npaths: {{ /a: {{ post: {{ operationId: send, requestBody: {body} }} }} }}"
    ));
    let given = |skipped| names.iter().skip(skipped).map(|name| (name, 1)).collect();
    assert_eq!(api.call("send", given(0)).json(), given(0));
    assert_eq!(api.call("send", given(1)).sent, "");
    assert_eq!(api.call("send", json!({ "f0": 1, "f5": 1 })).sent, "");
}

#[test]
fn a_field_of_bytes_is_sent_as_multipart_though_json_is_offered() {
    let form = "{ schema: { properties: { scan: { type: string, format: binary } } } }";
    let api = taking(&format!("{{ application/json: {form}, multipart/form-data: {form} }}"), "");
    assert_holds(&api.call("send", json!({ "scan": "hi" })).sent, &["name=\"scan\"; filename="]);
}
