use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "side-effects-stated",
    guidance: Some(super::DESCRIPTIONS),
    level: Level::Blocks,
    concern: Concern::Safety,
    needs: Knowledge::Spec,
    summary: "A writing tool states its side effects.",
    reason: "They are appended to the description, and the person reads them when asked to confirm. \
        Say what is changed, lost or sent, and whether it can be undone.",
    bad: "# tools/example.yaml
effect: write",
    good: "# tools/example.yaml
effect: write
side_effects: [Events published while paused are dropped.]",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for tool in cx.spec.tools.iter().filter(|tool| tool.writes() && tool.side_effects.is_empty()) {
        let (name, at) = (&tool.about.name, tool.effect.map(|(_, span)| span).unwrap_or_default());
        cx.report(name, at, format!("`{name}` writes, but states no side effects"))
            .help("add `side_effects:` with a sentence for each thing that changes");
    }
}
