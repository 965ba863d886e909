use crate::support::{Project, assert_holds};
use serde_json::{Value, json};

fn tool(name: &str, properties: Value) -> Value {
    json!({ "name": name, "inputSchema": { "type": "object", "properties": properties } })
}

fn write_tools(project: &Project, tools: &[Value]) {
    project.write("tools.json", json!({ "result": { "tools": tools } }).to_string());
}

fn is_subsequence(short: &[u8], long: &[u8]) -> bool {
    let mut long = long.iter();
    short.iter().all(|byte| long.any(|other| other == byte))
}

#[test]
fn an_import_only_adds_and_a_second_one_changes_nothing() {
    let project = Project::with_demo();
    project.write("demo/spec/tools/Wipe.yaml", "# mine\n");
    write_tools(&project, &[tool("greet", json!({})), tool("wipe", json!({}))]);
    project.write("api.yaml", crate::openapi::SWAGGER);
    let before = project.snapshot();
    let printed = project.expect(0, "import tools.json --into demo/spec");
    assert_holds(
        &printed,
        &["Imported 1 tool; 1 already in the spec", "Added `wipe`", "Next, write the handlers"],
    );
    project.expect(0, "import api.yaml --into demo/spec");
    let after = project.snapshot();
    for (path, old) in before {
        assert!(is_subsequence(&old, &after[&path]), "{path:?} lost something");
    }
    assert_holds(&project.read("demo/spec/tools/wipe2.yaml"), &["effect: destructive"]);
    assert_holds(&project.read("demo/src/main.rs"), &["rt::Confirmed", "not_implemented()"]);
    assert_holds(&project.read("demo/Cargo.toml"), &["\", features = [\"api\"] }"]);
    let server = project.read("demo/spec/server.yaml");
    assert_holds(
        &server,
        &["rule: side-effects-stated", "subjects: [wipe]", "subjects: [add_note, upload]"],
    );
    assert!(!server.contains("write-confirmed") && !server.contains("[greet"));
    project.expect(0, "lint demo/spec");
    project.expect(0, "import tools.json --into demo/spec");
    project.expect(0, "import api.yaml --into demo/spec");
    assert!(project.snapshot() == after);
}

#[test]
fn what_cannot_load_is_listed_and_the_rest_is_imported() {
    let project = Project::empty();
    let remote = json!({ "a": { "$ref": "https://example.com/a.json" } });
    let tools = [
        tool(
            "fine",
            json!({ "n": { "type": "integer", "default": "ten" }, "p": { "pattern": "(" } }),
        ),
        tool("fine", json!({})),
        tool("../up\u{1b}[2J", json!({})),
        tool("remote", remote),
        json!({ "name": "list", "inputSchema": { "type": "array" } }),
        json!(7),
    ];
    write_tools(&project, &tools);
    let printed = project.expect(0, "import tools.json");
    assert_holds(
        &printed,
        &[
            "not imported: fine: an earlier tool has this name",
            "cannot name a tool",
            "not imported: remote: there is no type",
            "not imported: list: the root of `input` must be an object",
            "not imported: tool 6: it has no `name`",
            "note: fine: left out: the default of `n`",
            "note: fine: left out: this pattern is broken",
            "Imported 1 tool; 5 not imported.",
        ],
    );
    assert!(!printed.contains('\u{1b}'));
    project.expect(0, "lint");
    assert_holds(&project.expect(2, "import tools.json --only fone"), &["did you mean `fine`?"]);
    project.expect(1, "import tools.json --only rem*");
}

#[test]
fn only_a_hint_makes_a_tool_less_than_destructive() {
    let project = Project::empty();
    let hinted = |name, hints| json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": hints });
    let tools = [
        hinted("read", json!({ "readOnlyHint": true })),
        hinted("write", json!({ "destructiveHint": false })),
        hinted("destructive", json!({ "readOnlyHint": false })),
    ];
    write_tools(&project, &tools);
    project.expect(0, "import tools.json");
    for name in ["read", "write", "destructive"] {
        assert_holds(
            &project.read(&format!("spec/tools/{name}.yaml")),
            &[&format!("effect: {name}")],
        );
    }
}

#[test]
fn secrets_and_personal_data_are_not_copied() {
    let project = Project::empty();
    let token = ["ghp", "Zx81QmB4kT7vLc02NwYh5RjD9sFa3GuE6pKo"].join("_");
    let address = ["j.q.sample", "mailbox.org"].join("@");
    let properties = json!({
        "to": { "type": "string", "description": format!("Such as {address}."), "example": address },
        "key": { "type": "string", "default": token },
        "password": { "type": "string", "examples": ["kT7vLc02NwYh"] },
    });
    write_tools(&project, &[tool("send", properties)]);
    let printed = project.expect(0, "import tools.json");
    let written =
        printed + &project.read("spec/tools/send.yaml") + &project.read("spec/server.yaml");
    for unwanted in [&*token, &address, "kT7vLc02NwYh", "no-secrets", "no-personal-data"] {
        assert!(!written.contains(unwanted), "{written}");
    }
}

#[test]
fn equal_definitions_are_shared_and_namesakes_kept_apart() {
    let project = Project::empty();
    let with_leaf = |name, leaf| {
        let mut tool = tool(name, json!({ "box": { "$ref": "#/definitions/Box" } }));
        tool["inputSchema"]["definitions"] = json!({
            "Box": { "items": { "$ref": "#/definitions/Leaf" } },
            "Leaf": { "type": leaf },
        });
        tool
    };
    write_tools(
        &project,
        &[with_leaf("a", "string"), with_leaf("b", "integer"), with_leaf("c", "string")],
    );
    assert_holds(&project.expect(0, "import tools.json"), &["3 tools and 4 types"]);
    project.expect(0, "generate");
    for (name, leaf) in [("a", "string"), ("b", "integer"), ("c", "string")] {
        let schema = project.json(&format!("generated/schemas/{name}.input.json"));
        assert_eq!(schema["properties"]["box"]["items"]["type"], leaf);
    }
}

#[test]
fn a_schema_too_large_to_inline_is_published_verbatim() {
    let project = Project::empty();
    let level = |depth: usize| json!({ "$ref": format!("#/$defs/L{depth}") });
    let mut doubling = tool("doubling", json!({ "a": level(0) }));
    for depth in 0..24 {
        let fields = json!({ "x": level(depth + 1), "y": level(depth + 1) });
        doubling["inputSchema"]["$defs"][format!("L{depth}")] =
            json!({ "type": "object", "properties": fields });
    }
    doubling["inputSchema"]["$defs"]["L24"] = json!({ "type": "string" });
    write_tools(&project, &[doubling]);
    project.expect(0, "import tools.json");
    assert_holds(&project.read("spec/tools/doubling.yaml"), &["publish: verbatim"]);
    project.expect(0, "generate");
}
