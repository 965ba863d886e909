use serde_json::{Value, json};
use toolcharter_common::schema::{Id, Numbers, Schemas};

fn input(schema: Value) -> (Schemas, Id) {
    let mut schemas = Schemas::default();
    let tree = json!({"type": "object", "properties": {"kids": {"items": {"$ref": "Tree"}}}});
    let root = schemas.add(&schema, &|name| (name == "Tree").then(|| tree.clone())).root;
    let closed = schemas.closed(root);
    (schemas, closed)
}

fn admit(properties: Value, mut value: Value) -> Result<Value, String> {
    let (schemas, id) = input(json!({"type": "object", "properties": properties}));
    match schemas.admit(id, &mut value, Numbers::Rust) {
        Ok(()) => Ok(value),
        Err(all) => Err(all.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")),
    }
}

#[test]
fn strings_convert_only_where_no_string_is_allowed_and_nothing_is_lost() {
    let properties = json!({
        "count": {"type": "integer"}, "on": {"type": "boolean"}, "ratio": {"type": "number"},
        "tags": {"type": "array", "items": {"type": "integer"}}, "id": {"type": ["string", "integer"]},
    });
    let sent =
        json!({"count": "4", "on": "true", "tags": "[\"1\", 2.0]", "id": "7", "ratio": "0.5"});
    let used = json!({"count": 4, "on": true, "tags": [1, 2], "id": "7", "ratio": 0.5});
    assert_eq!(admit(properties.clone(), sent), Ok(used));
    for lossy in
        [json!({"count": "007"}), json!({"count": 9.5}), json!({"ratio": "0.10000000000000000001"})]
    {
        assert!(admit(properties.clone(), lossy.clone()).is_err(), "{lossy}");
    }
}

#[test]
fn null_is_absent_unless_it_is_allowed() {
    let properties =
        json!({"a": {"type": "string", "default": "x"}, "b": {"type": ["string", "null"]}});
    assert_eq!(admit(properties, json!({"a": null, "b": null})), Ok(json!({"a": "x", "b": null})));
}

#[test]
fn a_blank_is_absent_only_where_it_is_refused() {
    let fields = json!({
        "count": {"type": "integer", "default": 3}, "mode": {"enum": ["a", "b"]},
        "id": {"pattern": "^[0-9]+$"}, "name": {"minLength": 5}, "note": {"type": "string"},
        "since": {"anyOf": [{"type": "null"}, {"type": "integer"}]},
    });
    let object = json!({"type": "object", "properties": fields});
    let properties = json!({"all": {"items": {"oneOf": [{"type": "null"}, {"allOf": [object]}]}}});
    for blank in ["", "null"] {
        let sent: Value =
            fields.as_object().unwrap().keys().map(|name| (name.clone(), blank)).collect();
        let used = json!({"count": 3, "note": blank});
        assert_eq!(admit(fields.clone(), sent.clone()), Ok(used.clone()));
        assert_eq!(admit(properties.clone(), json!({"all": [sent]})), Ok(json!({"all": [used]})));
    }
    assert!(admit(fields, json!({"count": " "})).is_err());
    assert!(admit(json!({}), json!({"unknown": ""})).is_err());
    assert!(admit(json!({"ids": {"items": {"type": "integer"}}}), json!({"ids": [""]})).is_err());
}

#[test]
fn a_blank_stays_in_a_required_field_in_a_branch_that_takes_it_and_in_an_answer() {
    let required = json!({"properties": {"n": {"type": "integer"}}, "required": ["n"]});
    let refused = admit(json!({"a": required}), json!({"a": {"n": ""}}));
    assert_eq!(refused, Err("`a.n` must be an integer".into()));

    let form = |kind| json!({"properties": {"n": {"type": "integer"}, "s": {"type": kind}}});
    let either = json!({"a": {"anyOf": [form("integer"), form("string")]}});
    assert_eq!(
        admit(either, json!({"a": {"n": "1", "s": ""}})),
        Ok(json!({"a": {"n": 1, "s": ""}}))
    );

    let (schemas, id) = input(form("integer"));
    let mut answer = json!({"n": ""});
    schemas.convert(id, &mut answer);
    assert_eq!(answer, json!({"n": ""}));
}

#[test]
fn every_wrong_field_is_named_with_what_it_must_be() {
    let properties = json!({
        "limit": {"type": "integer", "maximum": 5}, "mode": {"enum": ["a", "b"]}, "tree": {"$ref": "Tree"},
    });
    let sent = json!({"limit": 6, "mode": "c", "limt": 1, "tree": {"kids": [{}, 3]}});
    let expected = "`limit` must be at most 5; `mode` must be \"a\" or \"b\"; \
        `tree.kids[1]` must be an object; `limt` is not a known field (did you mean `limit`?)";
    assert_eq!(admit(properties, sent), Err(expected.into()));
}

#[test]
fn a_tagged_union_reports_the_form_that_was_meant() {
    let form = |tag, field: &str| {
        let properties = json!({"kind": {"const": tag}, field: {"type": "integer"}});
        json!({"properties": properties, "required": [field]})
    };
    let properties =
        json!({"shape": {"oneOf": [form("circle", "radius"), form("square", "side")]}});
    let refused = admit(properties, json!({"shape": {"kind": "square"}}));
    assert_eq!(refused, Err("`shape.side` is required and must be an integer".into()));
}

#[test]
fn numbers_that_rust_would_round_are_refused() {
    let properties = json!({"f": {"type": "number"}, "i": {"type": "integer"}, "u": {"type": "integer", "minimum": 0}});
    assert!(admit(properties.clone(), json!({"u": u64::MAX, "i": i64::MIN})).is_ok());
    for lossy in [json!({"f": (1_u64 << 53) + 1}), json!({"i": u64::MAX}), json!({"u": 1e30})] {
        assert!(admit(properties.clone(), lossy.clone()).is_err(), "{lossy}");
    }
}

#[test]
fn a_recursive_union_takes_no_exponential_time() {
    let form = |tag| json!({"properties": {"a": {"$ref": "#/$defs/e"}, "z": {"const": tag}}});
    let (schemas, id) =
        input(json!({"$ref": "#/$defs/e", "$defs": {"e": {"oneOf": [form(1), form(2)]}}}));
    let deep = (0..100).fold(json!({"z": 2}), |inner, _| json!({"a": inner, "z": 2}));
    assert!(schemas.accepts(id, &deep));
}

#[test]
fn secrets_are_masked_at_any_depth() {
    let secret = json!({"anyOf": [{"type": "null"}, {"type": "string", "writeOnly": true}]});
    let (schemas, id) =
        input(json!({"properties": {"all": {"items": {"properties": {"key": secret}}}}}));
    let mut value = json!({"all": [{"key": "hunter2", "name": "n"}]});
    assert_eq!(schemas.mask(id, &mut value), [json!("hunter2")]);
    assert_eq!(value, json!({"all": [{"key": "********", "name": "n"}]}));
}

#[test]
fn pruning_keeps_only_what_is_declared() {
    let mut schemas = Schemas::default();
    let schema = json!({
        "allOf": [{"properties": {"id": {}}}],
        "properties": {
            "owner": {"anyOf": [{"type": "null"}, {"properties": {"name": {}}}]},
            "labels": {"additionalProperties": {"properties": {"color": {}}}},
            "free": {"type": "object"},
        },
    });
    let id = schemas.add(&schema, &|_| None).root;
    let mut value = json!({
        "id": 1, "token": "t", "owner": {"name": "n", "email": "e"},
        "labels": {"a": {"color": "red", "x": 1}}, "free": {"any": 1},
    });
    schemas.prune(id, &mut value);
    let kept = json!({"id": 1, "owner": {"name": "n"}, "labels": {"a": {"color": "red"}}, "free": {"any": 1}});
    assert_eq!(value, kept);
}

#[test]
fn without_the_regex_engine_a_pattern_matches_nothing() {
    for (mut schemas, matches) in [(Schemas::default(), true), (Schemas::without_patterns(), false)]
    {
        let id = schemas.add(&json!({"pattern": "^a"}), &|_| None).root;
        assert_eq!(schemas.accepts(id, &json!("abc")), matches);
    }
}

/// An input whose argument `a` reaches `end` by 2^40 paths. `level` joins two references to the next.
fn diamond(level: fn(Value) -> Value, end: Value) -> (Schemas, Id) {
    let to = |number: usize| json!({"$ref": format!("#/$defs/{number}")});
    let mut levels: Vec<_> = (1..=40).map(|next| level(to(next))).collect();
    levels.push(end);
    let definitions: Value =
        levels.into_iter().enumerate().map(|(n, each)| (n.to_string(), each)).collect();
    input(json!({"type": "object", "properties": {"a": to(0)}, "$defs": definitions}))
}

#[test]
fn many_paths_to_one_subschema_do_not_spend_the_budget() {
    let end = json!({"properties": {"n": {"type": "integer", "maximum": 5}, "d": {"default": 1}}});
    let levels: [fn(Value) -> Value; 3] = [
        |next| json!({"allOf": [next, next]}),
        |next| json!({"anyOf": [next, next]}),
        |next| json!({"if": next, "then": next, "else": next, "allOf": [next]}),
    ];
    for level in levels {
        let (schemas, id) = diamond(level, end.clone());
        for sent in [json!(4), json!("4")] {
            let mut value = json!({"a": {"n": sent}});
            assert_eq!(schemas.admit(id, &mut value, Numbers::Rust), Ok(()));
            assert_eq!(value, json!({"a": {"n": 4, "d": 1}}));
        }
        let problems = schemas.admit(id, &mut json!({"a": {"n": 6}}), Numbers::Rust).unwrap_err();
        assert!(problems[0].path.starts_with('a'), "{problems:?}");
    }
}

#[test]
fn a_remembered_verdict_keeps_what_it_evaluated_and_fits_only_its_own_value() {
    let closed =
        |next: Value| json!({"allOf": [next, {"allOf": [next], "unevaluatedProperties": false}]});
    let (schemas, id) = diamond(closed, json!({"properties": {"n": true}}));
    assert!(schemas.accepts(id, &json!({"a": {"n": 1}})));
    assert!(!schemas.accepts(id, &json!({"a": {"n": 1, "other": 1}})));

    let nested = |next| json!({"allOf": [{"items": next}, {"items": next}]});
    let (schemas, id) = diamond(nested, json!({"type": "integer"}));
    let holding = |items| json!({"a": (1..40).fold(items, |inner, _| json!([inner]))});
    assert_eq!(schemas.admit(id, &mut holding(json!([1, 2])), Numbers::Rust), Ok(()));
    let pair = (2..40).fold(json!([[1], ["x"]]), |inner, _| json!([inner]));
    assert!(!schemas.accepts(id, &json!({"a": pair})));
}

#[test]
fn every_side_of_a_diamond_gives_its_default() {
    let to = |number: usize| json!({"$ref": format!("#/$defs/{number}")});
    let side =
        |name: String, next| json!({"allOf": [to(next)], "properties": {name: {"default": 1}}});
    let level = |n: usize| json!({"allOf": [side(format!("left{n}"), n + 1), side(format!("right{n}"), n + 1)]});
    let levels = (0..30).map(level).chain([json!({"type": "object"})]);
    let definitions: Value = levels.enumerate().map(|(n, each)| (n.to_string(), each)).collect();
    let (schemas, id) = input(json!({"$ref": "#/$defs/0", "$defs": definitions}));
    let mut value = json!({"left3": 2});
    assert_eq!(schemas.admit(id, &mut value, Numbers::Rust), Ok(()));
    assert_eq!((value.as_object().unwrap().len(), &value["left3"]), (60, &json!(2)));
}
