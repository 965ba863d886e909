use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use toolcharter_common::manifest::Confirm;

pub const RULE: Rule = Rule {
    id: "write-confirmed",
    guidance: Some(super::CONFIRMATION),
    level: Level::Blocks,
    concern: Concern::Safety,
    needs: Knowledge::Spec,
    summary: "A write waits for a person's yes.",
    reason: "The runtime refuses a writing tool until the person confirms that very call. `confirm: \
        false` turns that off, so it takes an exception, which the manual lists.",
    bad: "# tools/example.yaml
effect: write
side_effects: [The delivery is sent again.]
confirm: false",
    good: "# tools/example.yaml
effect: write
side_effects: [The delivery is sent again.]
confirm: Send the delivery again?",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for tool in cx.spec.tools.iter().filter(|tool| tool.writes()) {
        if let Some((Confirm::Waived, span)) = tool.confirm {
            let name = &tool.about.name;
            cx.report(name, span, format!("`{name}` would write without a yes")).help(
                "remove `confirm: false`, or add an exception that says why no one needs to be asked",
            );
        }
    }
}
