use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use toolcharter_common::manifest::Effect;

pub const RULE: Rule = Rule {
    id: "method-matches-effect",
    guidance: Some(super::CONFIRMATION),
    level: Level::Blocks,
    concern: Concern::Safety,
    needs: Knowledge::Spec,
    summary: "A read uses GET, HEAD or QUERY.",
    reason: "Any other method may change something, and a read is never confirmed. Some APIs search \
        with POST; `only_reads` records that you checked. An exception that names a hand-written \
        read gives its handler the `Confirmed` that the API client demands for such methods.",
    bad: r#"# server.yaml
api: { base_url: "https://api.example.com" }
# tools/example.yaml
http: { method: POST, path: /deliveries }"#,
    good: r#"# server.yaml
api: { base_url: "https://api.example.com" }
# tools/example.yaml
http: { method: GET, path: /deliveries }"#,
    check: Some(check),
};

fn check(cx: &mut Check) {
    for tool in cx.spec.tools.iter().filter(|tool| tool.effect() == Some(Effect::Read)) {
        if let Some(http) = tool.http.as_ref().filter(|http| !http.is_read()) {
            let name = &tool.about.name;
            cx.report(
                name,
                http.method.span,
                format!("`{name}` is declared a read, but sends {}", http.method),
            )
            .help("write `effect: write`, or say under `only_reads` why this POST changes nothing");
        }
    }
}
