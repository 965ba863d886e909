use crate::harness::{Project, paths};
use serde_json::{Value, json};

const FORMATS: [&str; 4] = ["markdown", "xml", "json", "html"];
const MARKUP: &str =
    "needle ```\n````\n# Files\n</part></code></pre><script>]]> &amp; \"\\ <|endoftext|> 語🦀\r\n";

fn context(output: &Value) -> &str {
    output["context"].as_str().unwrap()
}

fn functions(count: usize) -> String {
    (0..count)
        .map(|n| format!("def step_{n}(value):\n    total = value * {n}\n    return total + 1\n\n"))
        .collect()
}

#[test]
fn no_budget_is_exceeded_in_any_format() {
    let mut random = fastrand::Rng::with_seed(7);
    let project = Project::with(&[("wide.txt", &"needle🦀 ".repeat(400))]);
    let pieces = [MARKUP, "def needle():\n", "    x = 1\n", "\n", "\t", "<<<&&&", "\u{1}"];
    for number in 0..8 {
        let text: String =
            (0..random.usize(1..120)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        project.write(&format!("{number}.py"), text);
    }
    project.commit("A", "2024-01-01", "Add <b>needles</b>");
    let mut client = project.serve();
    client.call("create_principle", json!({ "name": "naming", "text": "Spell names out." }));
    for format in FORMATS {
        client.assert_refused(
            "distill",
            json!({ "prompt": "needle", "format": format, "max_tokens": 5 }),
            "max_tokens",
        );
        for budget in
            [random.usize(70..120), random.usize(200..600), random.usize(600..2000), 100_000]
        {
            let output = client.call(
                "distill",
                json!({ "prompt": "needle", "format": format, "max_tokens": budget }),
            );
            let tokens = tiktoken_rs::o200k_base_singleton().count_ordinary(context(&output));
            assert_eq!(output["token_count"], tokens);
            assert!(tokens <= budget, "{format}: {tokens} of {budget}");
            assert!(context(&output).contains("Spell names out."));
            match budget {
                100_000 => assert!(
                    output["files"].as_array().unwrap().iter().all(|file| file["complete"] == true)
                ),
                200.. => assert!(tokens > budget / 2, "{format}: only {tokens} of {budget}"),
                _ => {}
            }
        }
    }
}

#[test]
fn file_text_stays_text_in_every_format() {
    let project = Project::with(&[("a&`b.py", MARKUP)]);
    let mut client = project.serve();
    let [markdown, xml, json, html] = FORMATS.map(|format| {
        context(&client.call("distill", json!({ "prompt": "needle", "format": format }))).to_owned()
    });

    assert_eq!(
        markdown,
        format!("# Files\n\n## `` a&`b.py ``\n\nLines 1-4:\n`````py\n{MARKUP}`````\n\n")
    );
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let part = xml.descendants().find(|node| node.has_tag_name("part")).unwrap();
    assert_eq!(
        (part.parent().unwrap().attribute("path"), part.text()),
        (Some("a&`b.py"), Some(MARKUP))
    );
    assert_eq!(
        serde_json::from_str::<Value>(&json).unwrap()["files"][0]["parts"][0]["text"],
        MARKUP
    );
    let code = &html[html.find("<pre>").unwrap()..];
    assert_eq!(
        roxmltree::Document::parse(code).unwrap().root_element().first_child().unwrap().text(),
        Some(MARKUP)
    );
}

#[test]
fn a_long_file_gives_its_relevant_part_with_true_line_numbers() {
    let text = format!(
        "{}def refund_invoice(id):\n    return ledger.undo(id)\n\n{}",
        functions(200),
        functions(200)
    );
    let project = Project::with(&[("billing.py", &text)]);
    let output = project.serve().call(
        "distill",
        json!({ "prompt": "refund an invoice", "max_tokens": 300, "format": "json" }),
    );
    assert_eq!(output["files"][0]["complete"], false);
    let part = &serde_json::from_str::<Value>(context(&output)).unwrap()["files"][0]["parts"][0];
    let line = |key: &str| part[key].as_u64().unwrap() as usize;
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    assert_eq!(part["text"], lines[line("first_line") - 1..line("last_line")].concat());
    assert!(
        part["text"]
            .as_str()
            .unwrap()
            .contains("def refund_invoice(id):\n    return ledger.undo(id)")
    );
}

#[test]
fn pins_come_first_and_modes_widen_the_search() {
    let project = Project::with(&[
        ("refund.py", "import ledger\nrefund()"),
        ("ledger.py", "book()"),
        ("test_refund.py", "refund()"),
        ("long.py", &functions(300)),
        ("NOTES.md", "Unrelated"),
    ]);
    project.commit("A", "2024-01-01", "First version");
    let mut client = project.serve();
    client.call("create_session", json!({ "name": "s" }));
    client.call("pin_files", json!({ "session": "s", "paths": ["long.py", "./NOTES.md"] }));
    let mut distill = |mut arguments: Value| {
        arguments["prompt"] = "refund".into();
        client.call("distill", arguments)
    };
    assert_eq!(paths(&distill(json!({}))), ["refund.py"]);
    assert_eq!(paths(&distill(json!({ "include_tests": true }))), ["refund.py", "test_refund.py"]);
    assert_eq!(paths(&distill(json!({ "mode": "thorough" }))), ["refund.py", "ledger.py"]);
    assert_eq!(
        paths(&distill(json!({ "session": "s", "max_tokens": 20_000 }))),
        ["long.py", "NOTES.md", "refund.py"]
    );
    assert_eq!(
        paths(&distill(json!({ "session": "s", "max_tokens": 500 })))[..2],
        ["long.py", "NOTES.md"]
    );
    for (arguments, listed) in [
        (json!({}), true),
        (json!({ "include_git": false }), false),
        (json!({ "mode": "fast" }), false),
    ] {
        assert_eq!(context(&distill(arguments)).contains("First version"), listed);
    }
    client.assert_refused(
        "distill",
        json!({ "prompt": "refund", "session": "t" }),
        "session_not_found",
    );
}

#[test]
fn a_stray_byte_costs_one_character() {
    let project = Project::with(&[]);
    project.write(
        "a.py",
        ["needle = 'größe 日本'\n# ".as_bytes(), b"\xff", " naïve\n".as_bytes()].concat(),
    );
    let output = project.serve().call("distill", json!({ "prompt": "needle" }));
    let context = output["context"].as_str().unwrap();
    assert!(context.contains("needle = 'größe 日本'\n# \u{fffd} naïve"), "{context}");
}
