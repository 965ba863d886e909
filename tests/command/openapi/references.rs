use super::imported::Imported;
use crate::support::{Project, assert_holds};
use serde_json::json;

#[test]
fn any_part_of_a_description_may_be_in_another_file() {
    let project = Project::empty();
    project.write(
        "ops/add crate.yml",
        "operationId: add
description: { $ref: '../words.json#/add' }
tags: [crates]
parameters: [{ $ref: '../parts.yaml#/Dry' }]
requestBody: { content: { application/json: { schema: { $ref: ../models/crate.yaml } } } }
responses: { 200: { $ref: '../parts.yaml#/Crate' } }",
    );
    project.write("words.json", r#"{ "add": "Adds a crate.", "tag": "Keep crates." }"#);
    project.write(
        "parts.yaml",
        "Dry: { name: dry, in: query, schema: { $ref: '#/Flag' } }
Flag: { type: boolean }
Key: { type: apiKey, in: header, name: X-Key }
Crate: { content: { application/json: { schema: { $ref: models/crate.yaml } } } }
Path: { get: { operationId: see, responses: { 200: { content: { application/json: { schema: { $ref: 'api.yaml#/components/schemas/Lid' } } } } } } }",
    );
    project.write("models/crate.yaml", "type: object\nproperties: { lid: { $ref: lid.yaml } }");
    project.write("models/index.yaml", "Lid: { $ref: lid.yaml }");
    project.write(
        "models/lid.yaml",
        "type: object\nproperties: { kind: { type: string }, of: { $ref: crate.yaml } }
discriminator: { propertyName: kind, mapping: { tin: tin.yaml } }",
    );
    project.write(
        "models/tin.yaml",
        "allOf: [{ $ref: lid.yaml }, { properties: { gauge: { type: integer } } }]",
    );
    let api = Imported::into(
        project,
        "
security: [{ key: [] }]
tags: [{ name: crates, description: { $ref: 'words.json#/tag' } }]
paths:
  /a: { post: { $ref: ops/add%20crate.yml } }
  /b: { $ref: 'parts.yaml#/Path' }
components:
  securitySchemes: { key: { $ref: 'parts.yaml#/Key' } }
  schemas: { $ref: models/index.yaml }
",
    );
    let lid = json!({ "kind": "tin", "gauge": 3, "of": {} });
    let call = api.call("add", json!({ "dry": true, "lid": lid }));
    assert_holds(&call.sent, &["POST /a?dry=true", "x-key: secret-api_key"]);
    assert_eq!(call.json(), json!({ "lid": lid }));
    let call = api.answered("see", json!({}), "application/json", &lid.to_string());
    assert_eq!(call.result["structuredContent"], lid);
    assert_holds(&api.file("tools/add"), &["description: Adds a crate.", "$ref: Flag"]);
    assert_holds(&api.file("types/tin"), &["gauge"]);
    assert_holds(&api.file("server"), &["crates: Keep crates."]);
}

#[test]
fn a_reference_that_leads_nowhere_costs_only_what_needs_it() {
    let project = Project::empty();
    project.write("bad.yaml", "a: [");
    project.write("loop.yaml", "$ref: loop.yaml");
    let api = Imported::into(
        project,
        "
paths:
  /a: { $ref: gone.yaml }
  /b: { get: { $ref: loop.yaml }, put: { $ref: bad.yaml } }
  /c:
    put: { operationId: asks, requestBody: { content: { application/json: { schema: { $ref: '#/Far' } } } } }
    get: { operationId: tells, parameters: [{ $ref: '#/Slip' }], responses: { 200: { content: { application/json: { schema: { $ref: '#/Far' } } } } } }
Far: { type: array, items: { $ref: 'https://example.com/a.json' } }
",
    );
    assert_holds(
        &api.printed,
        &[
            "not imported: /a: there is no file `gone.yaml`",
            "not imported: GET /b: one of its references leads back to itself",
            "not imported: PUT /b: bad.yaml:",
            "not imported: asks: `https://example.com/a.json` is a URL",
            "note: tells: left out: a parameter: the description has nothing at `#/Slip`",
            "note: Far: a part of the answer is left open",
            "Imported 1 tool and 1 type; 4 not imported.",
        ],
    );
}

#[test]
fn a_description_reaches_only_the_files_that_may_be_its_own() {
    let project = Project::empty();
    let refused =
        ["../../outside.yaml", "notes.txt", "../.hidden/a.yaml", "folder.yaml", "link.yaml"];
    for file in
        ["outside.yaml", "work/api/notes.txt", "work/.hidden/a.yaml", "work/api/folder.yaml/a"]
    {
        project.write(file, "Tells a private thing.");
    }
    project.write("work/beside.yaml", "Tells a shared thing.");
    #[cfg(unix)]
    std::os::unix::fs::symlink(project.path("outside.yaml"), project.path("work/api/link.yaml"))
        .unwrap();
    let paths = refused.iter().chain(&["../beside.yaml"]).enumerate();
    let paths = paths
        .map(|(n, file)| format!("\n  /{n}: {{ get: {{ description: {{ $ref: {file} }} }} }}"));
    project
        .write("work/api/api.yaml", format!("openapi: 3.0.3\npaths:{}", String::from_iter(paths)));
    let output = project
        .command(&["import", "api/api.yaml"])
        .current_dir(project.path("work"))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.matches("left out: its description").count(), refused.len(), "{printed}");
    assert_holds(&printed, &["beside.yaml: read from outside the description's folder"]);
    let tools = (0..6).map(|n| project.read(&format!("work/spec/tools/get_{n}.yaml")));
    let tools = String::from_iter(tools);
    assert!(tools.contains("a shared thing") && !tools.contains("private"));
}
