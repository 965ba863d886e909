use super::wording::gist;
use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "description-informative",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Wording,
    needs: Knowledge::Published,
    summary: "A description says more than the name.",
    reason: "The model has the name already. The description is the place for what comes back, in \
        what order, and within what bounds.",
    bad: "# tools/example.yaml
description: Lists the deliveries.",
    good: "# tools/example.yaml
description: Lists the deliveries of the last day, newest first.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for about in cx.spec.tools.iter().map(|tool| &tool.about) {
        let Some(description) =
            about.description.as_ref().filter(|text| text.len() < about.name.len() + 40)
        else {
            continue;
        };
        let name = gist(&about.name);
        if gist(description).iter().all(|word| name.contains(word)) {
            cx.report(
                &about.name,
                description.span,
                format!("the description of `{}` only repeats its name", about.name),
            )
            .help("say what comes back, or what changes");
        }
    }
}
