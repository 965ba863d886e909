//! Which mistakes in a template stop a build, and which only fail `lint`.

use crate::finding::Level;
use crate::tests::analyse;

/// The gravest finding on a request with this `query`, which may read `limit` and `extra_args`.
fn level(query: serde_json::Value) -> Option<Level> {
    let analysis = analyse(&format!(
        "# server.yaml
api: {{ base_url: \"https://api.example.com\" }}
# tools/example.yaml
http: {{ method: GET, path: /, query: {query} }}
input:
  properties:
    limit: {{ type: integer, description: Most to list. }}
    extra_args: {{ type: object, description: Further options. }}"
    ));
    let levels = analysis.findings.iter().map(|finding| finding.level);
    levels.filter(|level| *level != Level::Warns).min()
}

fn assert_all(expected: Option<Level>, templates: &[&str]) {
    for template in templates {
        assert_eq!(level(serde_json::json!({ "q": template })), expected, "{template}");
    }
}

#[test]
fn valid_jinja_is_accepted() {
    assert_all(
        None,
        &[
            "{{ limit -}}",
            "{{+ limit }}",
            "{{ extra_args['mode'] }}",
            "{{ limit }} }}",
            "{{ \"it's a | b\" }}",
            "{# {{ a | b }} _args['c'] #}",
            "{% raw %}{{ a | b }}{% endraw %}",
            "{{ range (limit) | list }}",
        ],
    );
}

#[test]
fn mistakes_that_stopped_a_released_build_still_do() {
    assert_all(
        Some(Level::Blocks),
        &[
            "{{ limit",
            "{{ limt }}",
            "{{ limt.a['b'] }}",
            "{{ _args.limt }}",
            "{{ _args['limt'].a }}",
            "{{ settings.nothing }}",
            "{{ limit | default('x') | uper }}",
        ],
    );
    assert_eq!(level("a=b".into()), Some(Level::Blocks));
}

#[test]
fn mistakes_that_a_release_built_with_only_fail_lint() {
    assert_all(
        Some(Level::Fails),
        &[
            "{% if limit | uper %}x{% endif %}",
            "{% filter uper %}x{% endfilter %}",
            "{{ \"it's\" | uper }}",
            "{{ '}}' | uper }}!",
            "{{ {'a': {'b': 1}} | uper }}",
            "{{ limit is evn }}",
            "{{ limt[:2] }}",
            "{{ _args[ 'limt' ] }}",
            "{{ _args['limit.x'] }}",
            "{{ settings['nothing'] }}",
            "{% set a = a %}",
            "range( {{ range }}",
        ],
    );
    assert_eq!(level("{{ limit }}&a=b".into()), Some(Level::Fails));
}
