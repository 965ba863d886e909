//! Whatever the pass over text decides, the general way decides too.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use toolcharter_common::schema::{Id, Schemas};

const NAMES: [&str; 4] = ["b", "a", "é\"", "c"];

fn compiled(schema: &Value) -> (Schemas, Id) {
    let mut schemas = Schemas::default();
    let shared = json!({ "type": "object", "properties": { "a": { "type": "integer" } } });
    let root = schemas.add(schema, &|_| Some(shared.clone())).root;
    (schemas, root)
}

fn pick(rng: &mut Rng, choices: Value) -> Value {
    rng.choice(choices.as_array().unwrap()).unwrap().clone()
}

/// A schema, and a value that mostly fits it.
fn case(rng: &mut Rng, depth: u32) -> (Value, Value) {
    let (mut schema, mut value) = match rng.u8(..if depth == 0 { 5 } else { 11 }) {
        0 => (json!({ "type": "string" }), pick(rng, json!(["", "x", "7", "a\n\"b", "[1]"]))),
        1 => (json!({ "type": "number" }), pick(rng, json!([0, -3, 2.5, 7]))),
        2 => (json!({ "$ref": "Shared" }), json!({ "a": 1, "z": [2] })),
        3 => (json!({ "type": "integer" }), pick(rng, json!([0, -3, 7, 7.0, u64::MAX]))),
        4 => {
            (pick(rng, json!([{ "type": "boolean" }, {}])), pick(rng, json!([true, false, "x\n"])))
        }
        5 | 6 => {
            let (items, item) = case(rng, depth - 1);
            (json!({ "type": "array", "items": items }), vec![item; rng.usize(..3)].into())
        }
        7 => {
            let (branch, value) = case(rng, depth - 1);
            let keyword = ["anyOf", "oneOf", "allOf"][rng.usize(..3)];
            (json!({ keyword: [branch, pick(rng, json!([{ "type": "null" }, {}]))] }), value)
        }
        _ => {
            let (mut properties, mut fields) = (Map::new(), Map::new());
            for name in NAMES {
                let (property, field) = case(rng, depth - 1);
                properties.extend((rng.u8(..4) > 0).then(|| (name.into(), property)));
                fields.extend((rng.u8(..4) > 0).then(|| (name.into(), field)));
            }
            (json!({ "type": "object", "properties": properties }), fields.into())
        }
    };
    if rng.u8(..5) == 0 {
        let keyword = json!([
            { "required": ["a"] }, { "minItems": 1 }, { "maxItems": 1 }, { "uniqueItems": true },
            { "additionalProperties": false }, { "additionalProperties": { "type": "string" } },
            { "unevaluatedProperties": false }, { "maxProperties": 1 }, { "enum": ["x", 7, []] },
            { "minLength": 1 }, { "pattern": "x" }, { "minimum": 1 }, { "not": { "type": "string" } },
            { "type": ["object", "array", "null"] }, { "patternProperties": { "^c": false } },
            { "dependentRequired": { "a": ["b"] } }, { "prefixItems": [false] },
            { "type": ["string", "integer", "object", "array"] },
        ]);
        schema.as_object_mut().unwrap().extend(pick(rng, keyword).as_object().unwrap().clone());
    }
    if rng.u8(..25) == 0 {
        value = pick(rng, json!([null, true, "1", 1, [], {}, [{}]]));
    }
    (schema, value)
}

/// With spaces, and each object's fields in any order.
fn written(rng: &mut Rng, value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!(
                "[ {} ]",
                items.iter().map(|item| written(rng, item)).collect::<Vec<_>>().join(" , ")
            )
        }
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields
                .iter()
                .map(|(name, own)| format!("{} : {}", json!(name), written(rng, own)))
                .collect();
            rng.shuffle(&mut fields);
            format!("{{{}}}", fields.join(",\n"))
        }
        scalar => scalar.to_string(),
    }
}

#[test]
fn it_agrees_with_parsing_pruning_and_validating() {
    let (mut rng, mut cut, mut accepted) = (Rng::with_seed(21), 0, 0);
    for _ in 0..4000 {
        let (schema, value) = case(&mut rng, 3);
        let ((schemas, id), text) = (compiled(&schema), written(&mut rng, &value));
        if schemas.surely_accepts_text(id, &text) {
            assert!(schemas.accepts(id, &value), "{schema} {value}");
            accepted += 1;
        }
        if let Some(fitting) = schemas.cut_text(id, &text) {
            let (mut strictly, mut loosely) = (value.clone(), value.clone());
            schemas.convert(id, &mut strictly);
            schemas.prune(id, &mut strictly);
            schemas.prune_loosely(id, &mut loosely);
            assert!(schemas.accepts(id, &strictly), "{schema} {value}");
            let general = [strictly.to_string(), loosely.to_string()];
            assert_eq!([fitting.as_str(); 2], general, "{schema} {value}");
            cut += 1;
        }
    }
    assert!(cut > 800 && accepted > 800, "{cut} {accepted}");
}

#[test]
fn numbers_keep_their_digits_and_escapes_are_resolved() {
    let (schemas, id) = compiled(&json!({ "type": "object", "properties": { "a": {}, "b": {} } }));
    let cut = |text| schemas.cut_text(id, text).map(|fitting| fitting.into_string());
    let long = r#"{"\u0062":"\u0041\/","a":100000000000000000000001.50}"#;
    assert_eq!(cut(long).unwrap(), r#"{"a":100000000000000000000001.50,"b":"A/"}"#);
    for left_to_the_general_way in [r#"{"a":1,"a":2}"#, r#"{"a":1}x"#, r#"{"a":"\ud800"}"#, "1"] {
        assert_eq!(cut(left_to_the_general_way), None);
    }
}

#[test]
fn typed_values_keep_their_spelling_too_or_are_left_to_the_general_way() {
    let properties = json!({ "a": { "type": "integer" }, "b": { "type": "string" } });
    let (schemas, id) = compiled(&json!({ "type": "object", "properties": properties }));
    let cut = |text| schemas.cut_text(id, text).map(|fitting| fitting.into_string());
    let plain = "{\"a\":-9223372036854775808,\"b\":\"é/\u{7f}\"}";
    assert_eq!(cut(plain).unwrap(), plain);
    assert_eq!(cut(r#"{"b":"\u0041\/\u000a"}"#).unwrap(), r#"{"b":"A/\n"}"#);
    for number in [r#"{"a":-0}"#, r#"{"a":1e2}"#, r#"{"a":100000000000000000000001}"#] {
        assert_eq!(cut(number), None);
    }
    assert_eq!([cut("{\"b\":\"\t\"}"), cut(r#"{"b":"\ud800"}"#)], [None, None]);
}
