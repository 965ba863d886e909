//! Specs that are empty, or that ask for far more work than their size suggests.

use super::{CLEAN, analyse, analyse_files, files, lines};
use crate::cli::input;
use crate::emit;
use crate::finding::Level;
use serde_json::{Value, json};
use std::path::Path;

fn repeating(text_bytes: usize, aliases: usize) -> String {
    let (text, aliases) = ("x".repeat(text_bytes), ", *s".repeat(aliases));
    format!("schema: {{ type: string, examples: [&s {text}{aliases}] }}\n")
}

#[test]
fn the_limit_on_aliases_counts_bytes() {
    let found =
        lines(&analyse(&format!("# types/a.yaml\nname: A\n{}", repeating(100_000, 40_000))));
    assert!(found.len() == 1 && found[0].starts_with("types/a.yaml:2:"), "{found:?}");
    assert!(found[0].contains("aliases repeat more than 64 MiB"), "{found:?}");
    assert!(
        !analyse(&format!("# types/a.yaml\nname: A\n{}", repeating(1000, 100))).blocks_a_build()
    );
}

#[test]
fn the_limit_on_aliases_spans_files_and_counts_keys() {
    let file = |name: &str| {
        let (key, aliases) = ("k".repeat(1000), ", *m".repeat(40_000));
        format!("# tools/{name}.yaml\nname: {name}\nunknown: [&m {{ {key}: 1 }}{aliases}]\n")
    };
    let found = lines(&analyse(&(file("a") + &file("b"))));
    let refused: Vec<_> = found.iter().filter(|line| line.contains("64 MiB")).collect();
    assert!(refused.len() == 1 && refused[0].starts_with("tools/b.yaml:2:"), "{refused:?}");
}

#[test]
fn nesting_of_any_depth_and_style_is_refused_by_the_name_of_the_limit() {
    const LIMIT: &str = "nests more than 100 levels deep";
    for opening in ["[", "{ a: ", "{", "- ", "? ", "[{"] {
        let text = format!("# tools/deep.yaml\n{}", opening.repeat(100_000));
        let found = lines(&analyse(&text));
        assert!(found.len() == 1 && found[0].contains(LIMIT), "{opening}: {found:?}");
    }
    let json = input::analyse_listing(Path::new("a"), vec![b'['; 100_000], None, &<_>::default());
    assert!(json.is_err_and(|error| error.contains(LIMIT)));
}

#[test]
fn a_file_that_defines_nothing_gets_a_warning() {
    for folder in ["tools", "types", "resources", "prompts"] {
        for text in ["", "\u{feff}\n", "# name: old\n", "---\n---\n", "~"] {
            let path = format!("{folder}/empty.yaml");
            let analysis =
                analyse_files(files(CLEAN).into_iter().chain([(path.clone(), text.into())]));
            let found: Vec<_> =
                analysis.findings.iter().map(|each| (each.level, each.message.clone())).collect();
            assert_eq!(found, [(Level::Warns, format!("`{path}` defines nothing"))]);
        }
    }
}

/// The types `T0` to `T{length}`, of which each but the last is `link` of a reference to the next.
fn chain(length: usize, link: fn(Value) -> Value) -> String {
    let schemas = (1..=length).map(|next| link(json!({ "$ref": format!("T{next}") })));
    let types = schemas.chain([json!({ "type": "integer" })]).enumerate();
    let types: String =
        types.map(|(n, schema)| format!("name: T{n}\nschema: {schema}\n---\n")).collect();
    format!("# types/all.yaml\n{types}")
}

const USER: &str = "# tools/example.yaml
publish: verbatim
input: { properties: { a: { $ref: T0, description: A number. } } }
";

#[test]
fn a_chain_too_long_for_rust_types_is_refused_and_builds_without_handlers() {
    let links: [fn(Value) -> Value; 3] = [
        |next| next,
        |next| json!({ "allOf": [next] }),
        |next| json!({ "anyOf": [next, { "type": "null" }] }),
    ];
    for link in links {
        let found = lines(&analyse(&(chain(2000, link) + USER)));
        let refusal = "types/all.yaml:1:7: `T0` starts a chain of more than 500 types";
        assert!(found.iter().any(|line| line.starts_with(refusal)), "{found:?}");

        let bound =
            "http: { method: GET, path: / }\n# server.yaml\napi: { base_url: 'https://a.test' }";
        let analysis = analyse(&(chain(2000, link) + USER + bound));
        assert!(!analysis.blocks_a_build() && emit::all(&analysis.spec, &analysis.shapes).is_ok());
    }
}

#[test]
fn a_long_chain_of_anchors_gets_the_type_at_its_end() {
    let link = |n: usize| {
        (n.to_string(), json!({ "$anchor": format!("a{n}"), "$ref": format!("#a{}", n + 1) }))
    };
    let end = ("end".to_owned(), json!({ "$anchor": "a2000", "type": "integer" }));
    let definitions: Value = (0..2000).map(link).chain([end]).collect();
    let input = json!({ "properties": { "a": { "$ref": "#a0" } }, "$defs": definitions });
    let analysis = analyse(&format!("# tools/example.yaml\npublish: verbatim\ninput: {input}"));
    assert!(!analysis.blocks_a_build());
    let output = emit::all(&analysis.spec, &analysis.shapes).unwrap();
    assert!(output.iter().any(|(_, text)| text.contains("pub a: Option<i64>")));
}

#[test]
fn an_example_is_checked_against_a_deep_diamond() {
    let with_example = |value: &str| {
        let types = chain(30, |next| json!({ "allOf": [next, next] }));
        analyse(&format!("{types}{USER}examples: [{{ arguments: {{ a: {value} }} }}]"))
    };
    assert!(!with_example("4").blocks_a_build());
    assert!(lines(&with_example("four")).concat().contains("`a` must be an integer"));
}

#[test]
fn a_fault_in_a_shared_type_is_reported_once_and_each_tool_keeps_a_finding() {
    let types = chain(20, |next| json!({ "type": "object", "properties": { "next": next } }));
    let tool = |n| format!("name: list_{n}\n{}", USER.split_once('\n').unwrap().1);
    let tools = (0..20).map(tool).collect::<Vec<_>>().join("---\n");
    let mut findings = analyse(&format!("{types}# tools/example.yaml\n{tools}")).findings;
    findings.retain(|finding| finding.rule == "schema-portable");
    // Each type's reference, and each tool's own.
    assert_eq!(findings.len(), 20 + 20);
    assert!(findings.iter().any(|finding| finding.subject.as_deref() == Some("list_19")));
}
