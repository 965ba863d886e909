//! Which changes `diff` finds, and whom it says they hurt.

use super::{FULL, analyse_files, analyse_listing, files};
use crate::cli::diff::Impact::{self, Added, Breaking, Changed, WidensReach};
use crate::cli::diff::compatibility::{Flow, compare};
use crate::cli::diff::{between, report};
use crate::finding::Findings;
use crate::model::{Knowledge, Spec};
use crate::schema_tree::{SharedTypes, View};
use crate::tree::{Node, yaml};
use serde_json::{Value, json};

fn schema(text: &str) -> Node {
    yaml::parse(0, text, &mut Findings::default()).documents.remove(0)
}

fn breaks(flow: Flow, old: &Node, new: &Node) -> bool {
    let types = SharedTypes::default();
    let found = compare(flow, View::new(old, &types), View::new(new, &types));
    found.iter().any(|difference| difference.impact == Breaking)
}

/// Pairs of schemas, one a line, with `>` or `=` between them.
fn pairs(lines: &str, mark: &str) -> Vec<(Node, Node)> {
    let pair = |line: &str| line.trim().split_once(mark).map(|(a, b)| (schema(a), schema(b)));
    lines.lines().map(|line| pair(line).unwrap()).collect()
}

#[test]
fn a_narrower_schema_breaks_an_input_and_a_wider_one_an_output() {
    let cases = "{} > {type: string}
        {type: number} > {type: integer}
        {type: [string, 'null']} > {type: string}
        {type: boolean} > {const: true}
        {enum: [a, b]} > {enum: [a]}
        {type: string} > {enum: [a]}
        {type: string, maxLength: 3} > {enum: [abc]}
        {oneOf: [{const: a}, {const: b}]} > {const: a}
        {type: number, minimum: 0} > {type: number, exclusiveMinimum: 0}
        {type: integer, maximum: 9} > {type: integer, maximum: 8}
        {type: integer, format: uint16} > {type: integer, format: uint8}
        {type: number, multipleOf: 2} > {type: number, multipleOf: 4}
        {type: string} > {type: string, minLength: 1}
        {type: string} > {type: string, pattern: a}
        {type: string} > {type: string, format: date}
        {type: array} > {type: array, uniqueItems: true}
        {items: {type: number}} > {items: {type: integer}}
        {prefixItems: [{}, {type: number}]} > {prefixItems: [{}, {type: integer}]}
        {properties: {a: {}}} > {properties: {a: {}}, required: [a]}
        {properties: {a: {}}} > {properties: {a: {}}, allOf: [{required: [a]}]}
        {additionalProperties: {type: number}} > {additionalProperties: {type: integer}}
        {type: object} > {type: object, dependentRequired: {a: [b]}}
        {type: string} > {type: string, not: {const: a}}
        {anyOf: [{required: [a]}, {required: [b]}]} > {required: [a]}
        {items: {$ref: '#'}, maxItems: 3} > {items: {$ref: '#'}, maxItems: 2}
        {items: {$ref: '#'}} > {items: {items: {items: {type: array}}}}";
    for (wide, narrow) in pairs(cases, " > ") {
        let verdicts = [Flow::Input, Flow::Output]
            .map(|flow| (breaks(flow, &wide, &narrow), breaks(flow, &narrow, &wide)));
        assert_eq!(verdicts, [(true, false), (false, true)], "{}", narrow.to_json());
    }
}

#[test]
fn another_spelling_is_no_change() {
    let cases = "{type: [string, 'null']} = {anyOf: [{type: 'null'}, {type: string}]}
        {enum: [a, b]} = {oneOf: [{const: b}, {const: a}]}
        {enum: [1]} = {type: integer, const: 1.0}
        {type: integer, minimum: 1} = {type: integer, exclusiveMinimum: 0}
        {type: string, minLength: 0, description: A} = {$ref: '#/$defs/a', $defs: {a: {type: string}}}
        {type: array, uniqueItems: false} = {type: array, items: {}}
        {required: [a, b]} = {allOf: [{required: [b]}, {required: [a]}]}
        {items: {$ref: '#'}} = {items: {items: {$ref: '#'}}}
        {not: {const: a, title: A}} = {not: {const: a}}";
    let types = SharedTypes::default();
    for (one, other) in pairs(cases, " = ") {
        let found = compare(Flow::Input, View::new(&one, &types), View::new(&other, &types));
        assert!(found.is_empty(), "{}: {}", other.to_json(), found[0].message);
    }
}

fn random_schema(rng: &mut fastrand::Rng, depth: u8) -> Value {
    let inner = |rng: &mut fastrand::Rng| random_schema(rng, depth.saturating_sub(1));
    match rng.u8(..if depth == 0 { 6 } else { 10 }) {
        0 => json!({}),
        1 => json!({ "type": rng.choice(["string", "integer", "number", "null"]) }),
        2 => json!({ "type": "number", "minimum": rng.u8(..3) }),
        3 => json!({ "type": "integer", "exclusiveMaximum": rng.u8(..3) }),
        4 => json!({ "enum": [rng.u8(..3), rng.choice(["", "ab"])] }),
        5 => json!({ "maxLength": rng.u8(..3) }),
        6 => json!({ "type": "array", "items": inner(rng) }),
        7 => json!({ "properties": { "a": inner(rng) }, "required": vec!["a"; rng.usize(..2)] }),
        8 => json!({ "anyOf": [inner(rng), inner(rng)] }),
        _ => json!({ "allOf": [inner(rng), inner(rng)] }),
    }
}

#[test]
fn what_passes_as_compatible_accepts_every_old_value() {
    let scalars = json!([null, true, -1, 0, 0.5, 1, 1.5, 2, 3, "", "a", "ab", "abc", [], {}]);
    let nested = |value: &Value| [value.clone(), json!([value]), json!({ "a": value })];
    let values: Vec<_> = scalars.as_array().unwrap().iter().flat_map(nested).collect();
    let (mut rng, mut compatible) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let sides = [random_schema(&mut rng, 2), random_schema(&mut rng, 2)];
        let [old, new] = sides.each_ref().map(Value::to_string);
        // A field that is newly declared is an addition, though an open object took it before.
        if new.contains("properties") && !old.starts_with("{\"properties")
            || breaks(Flow::Input, &schema(&old), &schema(&new))
        {
            continue;
        }
        compatible += 1;
        let [before, after] = sides.map(|side| jsonschema::validator_for(&side).unwrap());
        for value in values.iter().filter(|value| before.is_valid(value)) {
            assert!(after.is_valid(value), "{old} to {new} loses {value}");
        }
    }
    assert!(compatible > 200, "{compatible}");
}

fn spec(text: &str) -> Spec {
    let analysis = analyse_files(files(text));
    assert!(analysis.spec.knowledge == Knowledge::Whole, "{:?}", crate::tests::lines(&analysis));
    analysis.spec
}

#[test]
fn each_edit_of_a_spec_has_its_impact() {
    let cases: [(&str, &str, Impact, &str); 60] = [
        ("version: 1.2.0", "version: 1.3.0", Changed, "has the version `1.3.0`"),
        ("license: MIT", "", Changed, "no longer states its licence"),
        ("minLength: 1 }", "minLength: 1 }\n    z: { $ref: Place }", Added, "output `z` is new"),
        (
            "&id { type: string",
            "&id { type: [string, \"null\"]",
            Breaking,
            "`id` is now a string or null",
        ),
        ("name: find_books", "name: search", Breaking, "`find_books` was removed"),
        ("name: find_books", "name: search\naliases: [find_books]", Changed, "reached as `search`"),
        ("aliases: [loan_book]", "", Breaking, "no longer answers to `loan_book`"),
        ("maximum: 50", "maximum: 40", Breaking, "`limit` now has `maximum: 40`, in place of"),
        ("default: 20", "default: 10", Changed, "`limit` now defaults to `10`"),
        ("    limit:", "    all: { type: boolean }\n    limit:", Added, "input `all` is new"),
        ("[here, lent]", "[here, lent, lost]", Breaking, "`items[].state` can now be `\"lost\"`"),
        ("    state: { enum: [here, lent] }", "", Breaking, "output `state` was removed"),
        ("    state:", "    year: { type: integer }\n    state:", Added, "output `year` is new"),
        ("const: box", "const: crate", Breaking, "`place.kind` can no longer be `\"box\"`"),
        ("output: { $ref: Book }", "", Breaking, "no longer has an output schema"),
        ("effect: read", "effect: write", WidensReach, "effect is now `write`, and was `read`"),
        ("effect: write", "effect: destructive", WidensReach, "now `destructive`"),
        ("confirm: \"Lend {{ id }}?\"", "confirm: false", WidensReach, "without a confirmation"),
        ("[\"books:write\"]", "[\"books:write\", \"books:read\"]", WidensReach, "`books:read`"),
        ("open_world: false", "", WidensReach, "beyond a closed domain"),
        ("use_cases: [lend]", "use_cases: [browse]", Breaking, "for the use case `lend`"),
        ("[stdio, http]", "[stdio]", Breaking, "no longer serves Streamable HTTP"),
        ("env: SHELF_KEY", "env: KEY", Breaking, "setting `key` is now read from `KEY`"),
        ("secret: true, env", "per_caller: true, env", Breaking, "`key` is now each caller's own"),
        ("per_caller: true", "secret: true", WidensReach, "`own` now serves all callers"),
        ("scopes: [books]", "scopes: [books, loans]", WidensReach, "for the scope `loans`"),
        ("token_url: /token", "token_url: /other", WidensReach, "or from another address"),
        ("type: integer, default: 3", "type: integer", Breaking, "`depth` is now required"),
        ("call_seconds: 30", "call_seconds: 9", Breaking, "limit `call_seconds` is now 9"),
        ("call_seconds: 60, ", "", Breaking, "`call_seconds` is now 30, and was 60"),
        (", calls_per_second: 5", "", Changed, "`calls_per_second` is now 0, and was 5"),
        ("per_second: 5", "per_second: 5, result_tokens: 9", Breaking, "is now 9, and was 20000"),
        ("shelf://rules", "shelf://terms", Breaking, "is no longer at `shelf://rules`"),
        (
            "_type: application/json",
            "_type: text/plain",
            Breaking,
            "is no longer `application/json`",
        ),
        ("The tone. }", "The tone., required: true }", Breaking, "`tone` is now required"),
        ("  base_url: /v2", "  base_url: /v3", WidensReach, "to another address"),
        ("  credentials: []\n", "", WidensReach, "sends other credentials"),
        ("explode: false", "explode: true", Changed, "other styles"),
        ("status == 202", "status == 203", Changed, "other answers for failures"),
        ("/books/{item}", "/all/{item}", WidensReach, "has other steps"),
        ("/shelves/{id}", "/racks/{id}", WidensReach, "has another preview"),
        ("/books/{id}/loans", "/all/{id}", WidensReach, "`POST /all/{id}`, and sent `POST /books/"),
        (
            "POST\n  path: /books",
            "DELETE\n  path: /books",
            WidensReach,
            "now sends `DELETE /books/",
        ),
        ("body: { days: \"", "body: { all: true, days: \"", WidensReach, "another body"),
        ("query: { sizes: \"", "query: { all: true, sizes: \"", WidensReach, "another query"),
        ("view: full", "view: admin", WidensReach, "other cookies"),
        (
            "{ Authorization:",
            "{ X-Role: admin, Authorization:",
            WidensReach,
            "its API other headers",
        ),
        ("{{ settings.url }}", "{{ settings.url }}/v9", WidensReach, "an API at another address"),
        (
            "//api.example",
            "//other.example",
            WidensReach,
            "`url` has another default, and so leads",
        ),
        ("default: 3", "default: 4", Changed, "`depth` has another default"),
        ("sqlite:shelf.db", "sqlite:other.db", WidensReach, "a database at another address"),
        ("INTO ratings", "INTO loans", WidensReach, "`rate_book` has other steps"),
        ("changes_at_most: 1\n", "only_reads: Trust me.\n", WidensReach, "`rated` for a read"),
        ("* FROM ratings", "* FROM members", WidensReach, "`ratings` runs something else"),
        ("[grep, ", "[sed, ", WidensReach, "`log` runs something else"),
        (
            "mime_type: application/json",
            "mime_type: application/json\nhttp: { method: GET, path: \"/b/{id}\" }",
            WidensReach,
            "`book` now sends `GET /b/{id}`",
        ),
        ("\"{{ count.books }}\"", "\"{{ gone }}\"", Changed, "its result in another way"),
        ("Books: ", "Titles: ", Changed, "other details"),
        ("left: ", "rest: ", Changed, "its result in another way"),
        ("answer.last", "answer.first", Changed, "its next page"),
    ];
    let unsure = spec(&FULL.replace("  only_reads: It only compares.\n", ""));
    assert_eq!(between(&unsure, &spec(FULL))[0].impact, WidensReach);
    let old = spec(FULL);
    assert_eq!(report::markdown(&between(&old, &old)), "No changes.\n");
    for (from, to, impact, phrase) in cases {
        let changes = between(&old, &spec(&FULL.replacen(from, to, 1)));
        let notes = report::markdown(&changes);
        assert!(notes.contains(phrase) && changes[0].impact == impact, "{to}: {notes}");
    }
}

#[test]
fn the_manual_shows_how_a_tool_runs() {
    let analysis = analyse_files(files(FULL));
    let output = crate::emit::all(&analysis.spec, &analysis.shapes).unwrap();
    let (_, manual) = output.iter().find(|(path, _)| path == "README.md").unwrap();
    assert!(manual.contains("- Its own `call_seconds`: 60\n- Its own `calls_per_second`: 5\n"));
}

#[test]
fn a_spec_and_what_it_publishes_do_not_differ() {
    let analysis = analyse_files(files(FULL));
    let output = crate::emit::all(&analysis.spec, &analysis.shapes).unwrap();
    let (_, tools) = output.iter().find(|(path, _)| path == "lists/tools.json").unwrap();
    let listing = analyse_listing(&serde_json::from_str(tools).unwrap());
    assert_eq!(between(&analysis.spec, &listing.spec), []);
    assert_eq!(between(&listing.spec, &analysis.spec), []);
}

#[test]
fn a_dropped_read_only_hint_widens_reach_and_names_stay_text() {
    let listing = |hints| {
        let tool =
            json!({ "name": "a`\n# b", "inputSchema": { "type": "object" }, "annotations": hints });
        analyse_listing(&json!([tool])).spec
    };
    let changes = between(&listing(json!({ "readOnlyHint": true })), &listing(json!({})));
    assert_eq!(
        report::markdown(&changes),
        "### Wider reach\n\n- Tool `` a`\\n# b ``: the effect is now not declared, and was `read`.\n"
    );
}

#[test]
fn a_templates_instances_are_data_and_other_resources_are_not() {
    let serving = |uris: &[&str]| {
        let resources: Vec<_> = uris.iter().map(|uri| json!({ "name": "a", "uri": uri })).collect();
        let templates = [json!({ "name": "note", "uriTemplate": "notes://note/{name}" })];
        let listing =
            json!({ "tools": [], "resources": resources, "resourceTemplates": templates });
        analyse_listing(&listing).spec
    };
    let old = serving(&["notes://note/first%20one", "notes://all"]);
    assert_eq!(between(&old, &serving(&["notes://note/second", "notes://all"])), []);
    let changes = between(&old, &serving(&[]));
    let messages: Vec<_> = changes.iter().map(|change| &change.message).collect();
    assert_eq!(messages, ["is no longer at `notes://all`"]);
}
