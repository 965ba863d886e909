use super::*;
use serde_json::{Value, json};
use toolcharter_common::template::{Failed, Scope, Variable};

fn node(value: &Value) -> Node {
    let parsed = crate::tree::yaml::parse(0, &value.to_string(), &mut Default::default());
    parsed.documents[0].clone()
}

/// Fills `template` as a server does: after a trip through the manifest's JSON.
fn fill(template: &Value, arguments: &Value) -> Result<Option<Value>, Failed> {
    let classified = classify(&node(template), &[]);
    let read_back: Template = serde_json::from_str(&json!(classified).to_string()).unwrap();
    assert_eq!(read_back, classified);
    Scope::new(arguments, &json!({"o": "me"})).fill(&read_back)
}

fn paths(source: &str) -> Vec<String> {
    let path = |lookup: Lookup| {
        let variable = match lookup.variable {
            Variable::Argument(name) => name,
            Variable::Setting(name) => format!("setting {name}"),
            whole => format!("{whole:?}"),
        };
        [vec![variable], lookup.fields].concat().join("/")
    };
    reads(source, &[]).into_iter().map(path).collect()
}

#[test]
fn a_lone_expression_keeps_its_type_and_absence_leaves_its_key_out() {
    let arguments = json!({"n": 3, "on": true, "x-y": [1], "nil": null});
    let template = json!({
        "n": "{{ n }}", "off": "{{ not on }}", "text": "{{ n }}/{{ on }}/{{ settings.o }}",
        "odd": "{{ _args['x-y'] }}", "nil": "{{ nil }}", "fallback": "{{ gone | default(7) }}",
        "a": "{{ gone }}", "b": "{{ not gone }}", "c": "x {{ gone }}", "d": {"e": "{{ gone }}"},
        "f": "{{ gone * 2 }}", "g": "{{ gone | join(',') }}", "h": "{{ gone | upper }}",
        "i": "{{ _args[ 'a.b' ] * 2 }}", "j": "{{ gone[:2] }}",
    });
    let expected = json!({
        "n": 3, "off": false, "text": "3/true/me", "odd": [1], "nil": null, "fallback": 7,
    });
    assert_eq!(fill(&template, &arguments), Ok(Some(expected)));
}

#[test]
fn tags_mean_what_jinja_says() {
    let arguments = json!({"limit": 3, "extra_args": {"mode": true}});
    for (template, expected) in [
        ("{{- limit }}", json!(3)),
        ("{{ limit -}}", json!(3)),
        ("{{+ limit +}}", json!(3)),
        ("{{--limit-}}", json!(-3)),
        (" {{ limit }}\n", json!(3)),
        ("{# é {{ other }} #}{{ limit }}{# | nothing #}", json!(3)),
        ("{{ extra_args['mode'] }}", json!(true)),
        ("{{ ['{{', '}}', \"it's | no filter\"] }}", json!(["{{", "}}", "it's | no filter"])),
        ("{{ {'a': {'b': limit}} }}", json!({"a": {"b": 3}})),
        ("{{ limit }} }}", json!("3 }}")),
        ("{{ limit -}} {{- limit }}", json!("33")),
        ("{% if limit %}{{ limit }}{% endif %}", json!("3")),
        ("{% raw %}{{ a | b }}{% endraw %}\n", json!("{{ a | b }}\n")),
        ("{ \"a\": 1 }", json!("{ \"a\": 1 }")),
    ] {
        assert!(
            uses(template, &[]).is_ok_and(|uses| uses.unknown_filters.is_empty()),
            "{template}"
        );
        assert_eq!(fill(&json!(template), &arguments), Ok(Some(expected)), "{template}");
    }
}

#[test]
fn no_key_of_an_object_is_taken_for_a_tag_of_the_manifest() {
    let literal = json!([
        {"literal": 1}, {"literal": {"literal": null}}, {"expression": "n", "reads": []},
        {"text": "n", "reads": []}, {}, [], u64::MAX, 0.1,
    ]);
    assert_eq!(fill(&literal, &json!({"n": 1})), Ok(Some(literal)));
}

#[test]
fn the_deepest_body_of_a_spec_fits_in_the_manifest() {
    let nest = |leaf| (0..97).fold(leaf, |inner, _| json!({ "a": inner }));
    assert_eq!(fill(&nest(json!("{{ n }}")), &json!({"n": 1})), Ok(Some(nest(json!(1)))));
}

#[test]
fn variables_are_found_and_mistakes_named() {
    let source = "{{ a.b }}{% for i in range(n) %}{{ _args['x-y'] }}{{ i }}{% endfor %}";
    assert_eq!(paths(source), ["a/b", "n", "x-y"]);
    assert!(uses("{{ a", &[]).is_err());
    assert_eq!(uses("{{ a | uper }}", &[]).unwrap().unknown_filters[0].name, "uper");
    assert_eq!(uses("{{ a is evn }}{{ a is even }}", &[]).unwrap().unknown_tests, ["evn"]);
}

#[test]
fn every_way_to_read_a_variable_is_seen() {
    for (source, expected) in [
        ("{{ name[:size] }}", &["name", "size"][..]),
        ("{{ _args [ \"a.b\" ].c }}{{ _args.d.e }}", &["a.b/c", "d/e"]),
        ("{{ _args[key].x }}{{ settings }}", &["key", "AllArguments", "AllSettings"]),
        ("{{ settings['token'] }}", &["setting token"]),
        ("{{ extra_args['mode'] }} _args['text'] {# _args['note'] #}", &["extra_args/mode"]),
        ("{% filter replace(old, new) %}x{% endfilter %}", &["old", "new"]),
        ("{% set a = a | upper %}{{ a }}", &["a"]),
        ("{% if c %}{% set a = 1 %}{% else %}{% set a = 2 %}{% endif %}{{ a }}", &["c"]),
        ("{% with a = b %}{{ a }}{% endwith %}{{ a }}", &["b", "a"]),
        ("{{ range (2) }} dict( {{ dict }}", &["dict"]),
    ] {
        assert_eq!(paths(source), expected, "{source}");
    }
}
