use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "use-cases-named",
    guidance: Some(super::SCOPE),
    level: Level::Blocks,
    concern: Concern::Upkeep,
    needs: Knowledge::Spec,
    summary: "Each tool names its use cases, and they are declared.",
    reason: "A tool without a use case costs context and widens reach for no stated reason. \
        `--use-cases` serves only the tools that name one of those given.",
    bad: "# tools/example.yaml
use_cases: []",
    good: "# tools/example.yaml
use_cases: [review]",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let spec = cx.spec;
    super::declared::check(cx, "use_cases", "use case", &spec.server.use_cases, |about| {
        &about.use_cases
    });
}
