//! What real authors type and real editors save.

use super::{CLEAN, analyse, analyse_files, files, lines, reported};
use crate::analysis::Analysis;
use crate::emit;
use serde_json::{Value, json};

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

type Save = fn(&str) -> Vec<u8>;

const WAYS_TO_SAVE: [Save; 7] = [
    |text| format!("\u{feff}{text}").into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| text.trim_end().into(),
    |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
    |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    |text| utf16(text, u16::to_le_bytes),
];

fn output(analysis: &Analysis) -> emit::GeneratedFiles {
    assert_eq!(lines(analysis), [""; 0]);
    emit::all(&analysis.spec, &analysis.shapes).unwrap()
}

#[test]
fn however_a_spec_is_saved_the_output_is_the_same() {
    let spec = files(&format!(
        "{CLEAN}output:\n  type: string\n  description: |\n    Größe,\n    in cm.\n"
    ));
    let saved =
        |save: Save| output(&analyse_files(spec.iter().map(|(p, text)| (p.clone(), save(text)))));
    let stray: Save = |text| format!("---\n# A comment.\n---\n{text}---\n...\n").into();
    for (index, save) in WAYS_TO_SAVE.into_iter().chain([stray]).enumerate() {
        // Without a last line end, a block of text lacks it too.
        let same: Save = if index == 3 { save } else { |text| text.into() };
        assert!(saved(save) == saved(same), "way {index}");
    }
}

#[test]
fn however_a_spec_is_saved_a_finding_has_the_same_place() {
    let spec = files(&format!("{CLEAN}output: {{ description: Größe 𝄞, typ: string }}"));
    for save in WAYS_TO_SAVE {
        let found = reported(&analyse_files(spec.iter().map(|(p, text)| (p.clone(), save(text)))));
        let places: Vec<_> = found.iter().map(|at| (&*at.file, at.line, at.column)).collect();
        assert_eq!(places, [("tools/example.yaml", 7, 33)]);
    }
}

#[test]
fn each_slip_is_reported_at_its_place_with_what_to_type() {
    let field =
        |schema: &str| format!("input:\n  properties:\n    a: {{ description: A., {schema} }}");
    let cases = [
        ("title: List it\ntitle: List them".into(), "2:1", "`title` appears twice", "remove one"),
        ("input:\n\ttype: object".into(), "2:1", "indented with a tab", "spaces"),
        ("input:\n  properties:\n  \ta: {}".into(), "3:3", "indented with a tab", "spaces"),
        ("description: Closes ticket #4".into(), "1:14", "ends before the `#`", "quotes"),
        ("description: Lists: all".into(), "1:19", "not valid YAML", "quotes"),
        ("confirm: {{ id }}?".into(), "1:", "", "quotes"),
        ("title:\u{a0}List it".into(), "1:7", "no-break space", "plain space"),
        ("```yaml".into(), "1:1", "Markdown fence", "remove"),
        ("descripton: Lists it all.".into(), "1:1", "unknown key", "`description`"),
        ("effect: readonly".into(), "1:9", "cannot be `readonly`", "`read`"),
        ("use_cases: review".into(), "1:12", "must be a list", "brackets"),
        ("idempotent: yes".into(), "1:13", "but is text", "`true` or `false`"),
        ("output: { $ref: Missing }".into(), "1:17", "Missing", ""),
        ("output: *nowhere".into(), "1:9", "not valid YAML", ""),
        (field("type: [string, null]"), "3:42", "a bare `null`", "\"null\""),
        (field("type: int"), "3:33", "not a type", "`integer`"),
        (field("type: integer, default: many"), "3:51", "default fails", "correct"),
        (field("type: integer, default: 010"), "3:51", "default fails", "correct"),
        (field("enum: [x], examples: [y]"), "3:49", "example fails", "correct"),
        (field("type: string, pattern: '('"), "3:50", "pattern is broken", "regular"),
        (
            field("type: string") + "\nexamples: [{ arguments: { b: 1 } }]",
            "4:30",
            "example fails",
            "",
        ),
    ];
    let mut wrong = Vec::new();
    for (text, place, message, help) in cases {
        let analysis = analyse(&format!("# tools/example.yaml\n{text}"));
        let is_it = |at: &crate::report::Entry| {
            at.to_string().starts_with(&format!("tools/example.yaml:{place}"))
                && at.message.contains(message)
                && at.help.contains(help)
        };
        if !reported(&analysis).iter().any(is_it) {
            wrong.push((text, lines(&analysis)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn published_properties(properties: &str) -> Value {
    let analysis = analyse(&format!("# tools/example.yaml\ninput:\n  properties:\n{properties}"));
    output(&analysis);
    analysis.spec.tools[0].published.input.to_value()["properties"].take()
}

#[test]
fn what_looks_like_a_boolean_or_a_number_stays_as_typed() {
    let properties = published_properties(
        "    no: { description: 2024, type: string, enum: [NO, SE, on, 010, 1_000, true] }
    1.10: { description: A version., type: string, default: 1.10, examples: [2.0] }",
    );
    assert_eq!(properties["no"]["enum"], json!(["NO", "SE", "on", "010", "1_000", "true"]));
    assert_eq!(properties["no"]["description"], "2024");
    assert_eq!(properties["1.10"]["default"], "1.10");
    assert_eq!(properties["1.10"]["examples"], json!(["2.0"]));
}

#[test]
fn anchors_and_merges_work() {
    let properties = published_properties(
        "    a: &id { type: string, description: An id. }
    b: *id
    c: { description: Another id., <<: *id }",
    );
    assert_eq!(properties["b"], json!({ "type": "string", "description": "An id." }));
    assert_eq!(properties["c"], json!({ "type": "string", "description": "Another id." }));
}

#[test]
fn past_a_limit_the_error_names_it() {
    let first = |text: String| lines(&analyse(&format!("# tools/example.yaml\n{text}"))).remove(0);
    let deep = first(format!("output: {}{}", "[".repeat(120), "]".repeat(120)));
    assert!(deep.starts_with("tools/example.yaml:1:107: this nests more than 100"), "{deep}");
    let levels = (1..9).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10)));
    let bomb = first(format!("a0: &a0 x\n{}", levels.collect::<String>()));
    assert!(bomb.starts_with("tools/example.yaml:7:") && bomb.contains("1,000,000"), "{bomb}");

    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("server.yaml")).unwrap().set_len(17 << 20).unwrap();
    let large = lines(&Analysis::of_folder(folder.path(), &Default::default()).unwrap());
    assert!(large[0].contains("server.yaml:1:1") && large[0].contains("16 MiB"), "{large:?}");
}

#[test]
fn a_file_in_another_encoding_is_reported_at_its_first_bad_byte() {
    let found =
        lines(&analyse_files([("server.yaml".into(), &b"name: a\ntitle: Gr\xf6\xdfe"[..])]));
    assert!(found.len() == 1 && found[0].starts_with("server.yaml:2:10: "), "{found:?}");
    assert!(found[0].contains("save it as UTF-8"));
}

#[test]
fn a_long_chain_of_types_does_not_exhaust_the_stack() {
    for link in ["{ $ref: NEXT }", "{ type: object, properties: { next: { $ref: NEXT } } }"] {
        let types = (0..1500).map(|n| {
            format!("name: T{n}\nschema: {}\n---\n", link.replace("NEXT", &format!("T{}", n + 1)))
        });
        let analysis = analyse(&format!(
            "# types/all.yaml\n{}name: T1500\nschema: {{ type: string }}
# tools/example.yaml\noutput: {{ $ref: T0 }}",
            types.collect::<String>()
        ));
        assert!(analysis.blocks_a_build() || emit::all(&analysis.spec, &analysis.shapes).is_ok());
    }
}
