//! The formats of `formats: check`.

use serde_json::{Value, json};
use toolcharter_common::schema::{Format, Formats, Schemas};

fn fits(format: &str, text: &str) -> bool {
    let mut schemas = Schemas::default();
    schemas.set_formats(Formats::Checked);
    let id = schemas.add(&json!({ "format": format }), &|_| None).root;
    schemas.accepts(id, &text.into())
}

#[test]
fn each_takes_its_own_form_and_not_what_merely_resembles_it() {
    let cases: [(&str, &[&str], &[&str]); 10] = [
        ("date", &["2024-02-29"], &["2023-02-29", "20240229", "2024-2-9", "last year"]),
        (
            "date-time",
            &["2024-02-29t08:00:00.5+05:30"],
            &["2024-02-29 08:00:00Z", "2024-02-29T08:00:00"],
        ),
        ("time", &["08:00:00Z", "23:59:60Z"], &["08:00", "08:00:60Z", "24:00:00Z"]),
        ("duration", &["P3D", "PT1H0M30S"], &["P", "3 days", "P1D2H", "-P1D"]),
        ("email", &["a.b+c@example.com", "a@[192.0.2.1]"], &["a", "a@b c", "A <a@example.com>"]),
        ("uri", &["https://example.com/a%20b", "urn:a:b"], &["example.com", "https://a/b c"]),
        ("uuid", &["0B7E3A1C-5d2f-4e8a-9c6b-1f0e2d3c4b5a"], &["0b7e3a1c5d2f4e8a9c6b1f0e2d3c4b5a"]),
        ("ipv4", &["192.0.2.1"], &["192.0.2", "192.0.2.01", "192.0.2.1/24"]),
        ("ipv6", &["2001:db8::1"], &["[::1]", "fe80::1%eth0"]),
        ("hostname", &["a-b.example", "xn--bcher-kva.example"], &["a_b", "-a", "a..b", "xn--a"]),
    ];
    for (format, good, bad) in cases {
        good.iter().for_each(|text| assert!(fits(format, text), "{format}: {text}"));
        bad.iter().chain(&[""]).for_each(|text| assert!(!fits(format, text), "{format}: {text}"));
    }
}

#[test]
#[ignore = "needs a clone of JSON-Schema-Test-Suite at JSON_SCHEMA_TEST_SUITE"]
fn they_agree_with_the_official_suite() {
    let suite = std::env::var("JSON_SCHEMA_TEST_SUITE").unwrap();
    let (mut all, mut differing) = (0, 0);
    for format in Format::ALL.map(Format::name) {
        let file = format!("{suite}/tests/draft2020-12/optional/format/{format}.json");
        let groups: Vec<Value> = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        for case in groups.iter().flat_map(|group| group["tests"].as_array().unwrap()) {
            let Some(text) = case["data"].as_str() else { continue };
            all += 1;
            if fits(format, text) != case["valid"] {
                differing += 1;
                println!("{format}: {text:?} is valid: {}", case["valid"]);
            }
        }
    }
    println!("{} of {all} agree", all - differing);
    assert!(all > 0 && differing * 50 <= all);
}
