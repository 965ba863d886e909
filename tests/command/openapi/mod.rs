mod answers;
mod bodies;
mod credentials;
mod imported;
mod names;
mod parameters;
mod references;

use crate::support::{Project, assert_holds};
use serde_json::{Value, json};

pub const SWAGGER: &str = r##"
swagger: "2.0"
basePath: /api/v1
security: [{ Basic: [] }, { Token: [] }]
securityDefinitions:
  Basic: { type: basic }
  Token: { type: apiKey, in: header, name: X-Token }
paths:
  /notes:
    get:
      summary: List the notes
      tags: [笔记, "*"]
      parameters:
        - { name: ids, in: query, type: array, items: { type: integer } }
        - { name: in, in: query, type: array, items: { type: string }, collectionFormat: multi }
      responses: { 200: { $ref: "#/responses/Notes" } }
    post:
      operationId: add note
      parameters: [{ name: text, in: formData, type: string, required: true }]
    put:
      operationId: upload
      parameters: [{ name: scan, in: formData, type: file }]
responses:
  Notes: { schema: { type: array, items: { $ref: "#/definitions/Note" } } }
definitions:
  Note: { type: object, properties: { text: { type: string, x-nullable: true } } }
"##;

const OPENAPI: &str = r##"
openapi: 3.0.3
info: { title: Shelf, description: Keeps books. }
servers: [{ url: "https://{region}.example.com/v2/", variables: { region: { default: eu } } }]
tags: [{ name: Book Keeping, description: Keep books in order. }]
paths:
  /books/{id}:
    parameters: [{ name: id, in: path, schema: { type: integer } }]
    patch:
      operationId: editBook
      summary: Updates a book.
      tags: [Book Keeping]
      security: [{ oauth: ["books:write"] }]
      parameters:
        - { name: dry-run, in: query, schema: { type: boolean, default: false } }
        - { name: If-Match, in: header, schema: { type: string } }
      requestBody:
        content:
          application/merge-patch+json: { schema: { $ref: "#/components/schemas/Book" } }
    put:
      operationId: replaceBook
      responses:
        201: { content: { application/json: { schema: { required: [id] } } } }
        204: { description: Replaced. }
      requestBody:
        required: true
        content: { application/json: { schema: { properties: { id: { type: string } } } } }
    delete:
      operationId: removeBook
      parameters: [{ $ref: "common.yaml#/Force" }]
components:
  securitySchemes:
    oauth: { type: oauth2, flows: { implicit: { scopes: { "books:write": Change books. } } } }
  schemas:
    Book:
      allOf:
        - required: [id, title]
          properties: { id: { readOnly: true }, title: { type: string, default: Untitled } }
        - properties: { shelf: { $ref: "#/components/schemas/Shelf" } }
    Shelf: { type: object, properties: { row: { type: integer, default: 1 } } }
    Unused: { type: string }
"##;

#[test]
fn an_operation_becomes_a_bound_tool_without_body_defaults() {
    let project = Project::empty();
    project.write("api.yaml", OPENAPI);
    let printed = project.expect(0, "import api.yaml");
    assert_holds(&printed, &["removeBook: there is no file `common.yaml`", "and 1 type;"]);
    let expected = r#"# yaml-language-server: $schema=../../generated/editor/tool.schema.json
name: editBook
title: Update a book
description: Updates a book.
use_cases: [book-keeping]
permissions: [books:write]
effect: destructive
input:
  type: object
  required: [id]
  properties:
    id: { type: integer }
    dry-run: { type: boolean, description: The API's default is false. }
    If-Match: { type: string }
    title: { type: string, description: Required if any field of the body is given. }
    shelf:
      anyOf:
        - { $ref: Shelf }
        - { type: "null" }
  dependentRequired: { shelf: [title] }
output_fit: loose
output: {}
http:
  method: PATCH
  path: /books/{id}
  query: { dry-run: "{{ _args['dry-run'] }}" }
  headers: { If-Match: "{{ _args['If-Match'] }}" }
  media_type: application/merge-patch+json
  body_optional: true
"#;
    assert_eq!(project.read("spec/tools/editBook.yaml"), expected);
    assert!(!project.read("spec/types/Shelf.yaml").contains("default"));
    let replace = project.read("spec/tools/replaceBook.yaml");
    assert_holds(
        &replace,
        &["required: [id, body]", "output:\n  required: [id]", "body: \"{{ body }}\""],
    );
    assert_holds(
        &project.read("spec/server.yaml"),
        &[
            "book-keeping: Keep books in order.",
            "books:write: Change books.",
            "default: https://eu.example.com/v2",
            "secret: true, optional: true",
            "result_tokens: 20000",
            "Authorization: \"Bearer {{ settings.api_token }}\"",
        ],
    );
    project.expect(0, "lint");
}

#[test]
fn only_chooses_by_tag_and_a_credential_that_all_demand_is_required() {
    let project = Project::empty();
    project.write("api.yaml", OPENAPI);
    assert_holds(&project.expect(0, "import api.yaml --only book*"), &["Imported 1 tool and"]);
    assert!(!project.read("spec/server.yaml").contains("optional"));
}

#[test]
fn swagger_gives_forms_joined_lists_and_a_base_path() {
    let project = Project::empty();
    project.write("api.yaml", SWAGGER);
    assert_holds(&project.expect(0, "import api.yaml"), &["Imported 3 tools"]);
    assert_holds(
        &project.read("spec/tools/get_notes.yaml"),
        &[
            "description: Lists the notes.",
            "use_cases: [笔记]\neffect: read",
            "items: { $ref: Note }",
            "ids: { style: form, explode: false }",
        ],
    );
    assert_holds(&project.read("spec/tools/add_note.yaml"), &[r#"form: { text: "{{ text }}" }"#]);
    assert_holds(&project.read("spec/types/Note.yaml"), &[r#"type: [string, "null"]"#]);
    let server = project.read("spec/server.yaml");
    assert_holds(&server, &["base_path: /api/v1", "X-Token: \"{{ settings.api_key }}\""]);
    assert!(!server.contains("default: h") && !server.contains("Basic"));
    project.expect(0, "lint");
}

#[test]
fn schemas_that_all_link_to_each_other_are_refused_unless_few_tools_are_chosen() {
    let to = |n: usize| json!({ "$ref": format!("#/definitions/S{}", n % 200) });
    let schema =
        |n: usize| json!({ "type": "object", "properties": { "a": to(n + 1), "b": to(n * 7) } });
    let body = |n| json!([{ "name": "all", "in": "body", "schema": to(n) }]);
    let read = |n| {
        json!({
            "get": { "operationId": format!("get_{n}"), "responses": { "200": { "schema": to(n) } } },
            "put": { "operationId": format!("put_{n}"), "parameters": body(n) },
        })
    };
    let description = json!({
        "swagger": "2.0",
        "paths": (0..200).map(|n| (format!("/{n}"), read(n))).collect::<Value>(),
        "definitions": (0..200).map(|n| (format!("S{n}"), schema(n))).collect::<Value>(),
    });
    let project = Project::empty();
    project.write("api.json", description.to_string());
    let printed = project.expect(2, "import api.json");
    assert_holds(&printed, &["400 tools would publish more than 30000 copies", "`--only`"]);
    assert!(!project.path("spec").exists());
    let printed = project.expect(0, "import api.json --only get_* put_1");
    assert_holds(&printed, &["Imported 201 tools and 200 types", "Some hosts take only 128 tools"]);
}
