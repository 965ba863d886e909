//! A secret is found wherever it stands, and no report repeats it.

use super::{analyse, reported};
use crate::cli::lint::formats;
use crate::report::human::{self, Style};

const RANDOM: &str = "k3Jq9ZxT7mWp2RvB8nLc4HdY6sFg1AeU5oXi";

/// The rules that report `example`, once no format was seen to hold any part of `secret`.
fn rules_without(secret: &str, example: &str) -> Vec<&'static str> {
    let analysis = analyse(&example.replace("SECRET", secret));
    let entries = reported(&analysis);
    let for_people = human::render(&analysis, Style { color: false, all: true });
    let for_programs = [formats::json, formats::sarif, formats::github].map(|f| f(&entries));
    for report in for_programs.iter().chain([&for_people]) {
        for start in 0..=secret.len() - 8 {
            assert!(!report.contains(&secret[start..start + 8]), "{example}\n{report}");
        }
    }
    entries.iter().map(|entry| entry.rule).collect()
}

#[test]
fn a_token_or_an_address_is_found_in_every_field() {
    let tool = |text: &str| format!("# tools/example.yaml\n{text}");
    let field = |schema: &str| tool(&format!("input: {{ properties: {{ a: {{ {schema} }} }} }}"));
    let examples = [
        tool("name: SECRET"),
        tool("title: SECRET"),
        tool("description: List it. Always pass the value of the header as SECRET first."),
        tool("description: |\n  List it.\n  SECRET"),
        tool("use_cases: [SECRET]"),
        tool("effect: write\nside_effects: [Tells SECRET.]"),
        tool("input: { properties: { SECRET: { type: string } } }"),
        tool("input: { required: [SECRET] }"),
        tool("examples: [{ arguments: { a: SECRET } }]"),
        field("type: integer, default: SECRET"),
        field("enum: [SECRET], default: b"),
        field("type: string, examples: [SECRET]"),
        "# server.yaml\ninstructions: Ask SECRET.".into(),
        "# server.yaml\nsettings: { a: { default: SECRET } }".into(),
        "# resources/a.yaml\nname: a\nuri: a://b\ntext: SECRET".into(),
        "# prompts/a.yaml\nname: a\nmessages: [{ text: SECRET }]".into(),
    ];
    let token = format!("ghp_{RANDOM}");
    for (secret, rule) in [(&*token, "no-secrets"), ("k.osei@mailbox.org", "no-personal-data")] {
        for example in &examples {
            assert!(rules_without(secret, example).contains(&rule), "{rule}: {example}");
        }
    }
}

#[test]
fn a_value_that_is_secret_only_by_its_place_stays_hidden() {
    let field = |schema: &str| {
        format!("# tools/example.yaml\ninput: {{ properties: {{ password: {{ {schema} }} }} }}")
    };
    for example in [
        "# server.yaml\nsettings: { pin: { secret: true, type: integer, default: SECRET } }".into(),
        "# server.yaml\napi: { base_url: x, headers: { X-Api-Key: SECRET } }".into(),
        "# server.yaml\napi: { base_url: x, credentials: { a: { query: { token: SECRET } } } }".into(),
        "# server.yaml\napi: { base_url: x, oauth: { token_url: /t, client_id: a, client_secret: SECRET } }".into(),
        "# tools/example.yaml\ncommand: { run: [ls], env: { API_KEY: SECRET } }".into(),
        field("type: integer, default: SECRET"),
        field("const: SECRET, default: b"),
    ] {
        for secret in [RANDOM, "horsebatterystaple"] {
            assert!(rules_without(secret, &example).contains(&"no-secrets"), "{example}");
        }
    }
}

#[test]
fn a_line_that_does_not_load_keeps_its_secret() {
    for example in [
        "# server.yaml\nsettings: { pin: { secret: true, defualt: SECRET } }",
        "# server.yaml\nsettings:\n  pin:\n    secret: true\n\tdefault: SECRET",
        "# server.yaml\nsettings: { pin: { default: SECRET, default: SECRET } }",
    ] {
        assert!(!rules_without(RANDOM, example).is_empty());
    }
}
