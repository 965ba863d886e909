use crate::harness::{Project, column, paths};
use serde_json::json;

const RETRY: &str = "def retryUpload(job):\n    return backoff(job)\n";

#[test]
fn source_comes_before_tests_and_documents_and_the_unrelated_is_absent() {
    let project = Project::with(&[
        ("a/notes.md", RETRY),
        ("tests/b.py", RETRY),
        ("z/net.py", RETRY),
        ("ui.py", "draw()"),
    ]);
    let mut client = project.serve();
    let ranked = client.ranked("Retrying uploads");
    assert_eq!((&*ranked[0], ranked.len()), ("z/net.py", 3));
    assert!(client.ranked("?!").is_empty());
    assert_eq!(client.ranked("see notes.md on retrying uploads")[0], "a/notes.md");
}

#[test]
fn a_definition_a_name_and_importers_each_break_a_tie() {
    let project = Project::with(&[
        ("a.py", "run parse_header\nquota\nledger"),
        ("b.py", "def parse_header\nquota\nledger"),
        ("quota.py", "run parse_header\nquota\nledger"),
        ("y.py", "run parse_header\nquota\nledger"),
        ("main.py", "import y"),
    ]);
    let mut client = project.serve();
    for (prompt, best) in [("ParseHeader", "b.py"), ("quota", "quota.py"), ("ledger", "y.py")] {
        assert_eq!(client.ranked(prompt)[0], best);
    }
}

#[test]
fn a_scope_at_the_start_of_a_prompt_favours_its_folder() {
    let project = Project::with(&[("cache/a.py", "x"), ("parser/b.py", "x")]);
    let mut client = project.serve();
    assert_eq!(client.ranked("cache, parser")[0], "cache/a.py");
    for prompt in ["parser: cache", "fix(parser): cache", "[parser] cache"] {
        assert_eq!(client.ranked(prompt)[0], "parser/b.py", "{prompt}");
    }
}

#[test]
fn an_explanation_adds_up_to_its_score() {
    let project = Project::with(&[("docs/retry.py", RETRY)]);
    project.commit("A", "2024-01-01", "Retry twice");
    let output =
        project.serve().call("rank_files", json!({ "prompt": "retry, zebra", "explain": true }));
    let (score, parts) =
        (output["files"][0]["score"].as_f64().unwrap(), &output["files"][0]["explanation"]);
    let part = |name: &str| parts[name].as_f64().unwrap();
    let sum: f64 =
        ["text", "definitions", "path", "history", "activity", "imports"].map(part).iter().sum();
    assert!((sum * part("kind_weight") - score).abs() < 0.001, "{output}");
    assert_eq!(parts["matched"], json!(["retry"]));
}

#[test]
fn edits_additions_and_deletions_show_in_the_next_call() {
    let project = Project::with(&[("a.rs", "apple")]);
    let mut client = project.serve();
    // Same length, and as fast as calls go.
    for fruit in ["apple", "mango", "lemon", "peach"] {
        project.write("a.rs", fruit);
        assert_eq!(client.ranked(fruit), ["a.rs"]);
    }
    assert!(client.ranked("apple").is_empty());
    std::fs::rename(project.root().join("a.rs"), project.root().join("b.rs")).unwrap();
    assert_eq!(client.ranked("peach"), ["b.rs"]);
    project.write(".gitignore", "b.rs");
    assert!(client.ranked("peach").is_empty());
}

#[test]
fn paths_patterns_and_top_n_narrow_the_list() {
    let files = ["src/a.py", "src/a.rs", "src/gen/b.rs", "src2/c.rs", "tests/d.rs"];
    let project = Project::with(&files.map(|path| (path, RETRY)));
    let mut client = project.serve();
    for (mut arguments, expected) in [
        (json!({ "path": "./src/" }), &files[..3]),
        (json!({ "path": project.root().join("src2") }), &files[3..4]),
        (json!({ "include_patterns": ["*.py"] }), &files[..1]),
        (json!({ "include_patterns": ["src/*.rs"] }), &files[1..2]),
        (json!({ "exclude_patterns": ["gen/", "src2"], "include_tests": false }), &files[..2]),
        (json!({ "top_n": 1 }), &files[..1]),
    ] {
        arguments["prompt"] = "retry".into();
        assert_eq!(paths(&client.call("rank_files", arguments.clone())), expected, "{arguments}");
    }
    client.assert_refused(
        "rank_files",
        json!({ "prompt": "x", "include_patterns": ["[a"] }),
        "include_patterns",
    );
    client.assert_refused(
        "rank_files",
        json!({ "prompt": "x", "path": "nowhere" }),
        "path_not_found",
    );
}

#[test]
fn indexing_reports_progress_and_a_cancelled_call_spoils_nothing() {
    let project = Project::with(&[]);
    (0..300).for_each(|number| project.write(&format!("{number}.py"), RETRY));
    let call = json!({ "name": "rank_files", "arguments": { "prompt": "retry" }, "_meta": { "progressToken": 1 } });
    let mut client = project.serve();
    client.begin("tools/call", call);
    let progress = client.receive();
    assert_eq!(progress["params"]["total"].as_f64(), Some(300.0));

    client.send(json!({ "method": "notifications/cancelled", "params": { "requestId": 2 } }));
    let next = client
        .begin("tools/call", json!({ "name": "rank_files", "arguments": { "prompt": "retry" } }));
    // The first call may have finished before the cancellation arrived.
    let answer =
        std::iter::repeat_with(|| client.receive()).find(|message| message["id"] == next).unwrap();
    assert_eq!(answer["result"]["structuredContent"]["files_scanned"], 300);
}

#[test]
fn examine_measures_languages_folders_and_hot_spots() {
    let project = Project::with(&[
        ("src/lib.rs", "mod db;\n"),
        ("src/db.rs", "fn a() {}\n"),
        ("README.md", "Hi\n"),
    ]);
    let mut client = project.serve();
    assert_eq!(client.call("examine", json!({}))["hot_spots"], json!([]));
    project.commit("A", "2024-01-01", "Start");
    project.write("src/db.rs", "fn a() {}\nfn b() {}\n");
    project.commit("A", "2024-01-02", "Add b");

    let report = client.call("examine", json!({}));
    assert_eq!(report["total"], json!({ "name": ".", "files": 3, "lines": 4, "bytes": 31 }));
    assert_eq!(column(&report["languages"], "name"), ["Rust", "Markdown"]);
    assert_eq!(report["folders"], json!([{ "name": "src", "files": 2, "lines": 3, "bytes": 28 }]));
    assert_eq!(report["most_imported"], json!([{ "path": "src/db.rs", "importers": 1 }]));
    assert_eq!(
        report["hot_spots"][0],
        json!({ "path": "src/db.rs", "commits": 2, "lines": 2, "definitions": 2 })
    );
    assert_eq!(client.call("examine", json!({ "path": "src" }))["total"]["files"], 2);
}
