use crate::finding::Level;
use crate::lint::english::first_order;
use crate::lint::sensitive::masked;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use toolcharter_common::text::excerpt;

pub const RULE: Rule = Rule {
    id: "description-commands",
    guidance: Some(super::DESCRIPTIONS),
    level: Level::Warns,
    concern: Concern::Wording,
    needs: Knowledge::Published,
    summary: "A description gives the model no orders.",
    reason: "Orders such as \"always call this first\" compete with the user's, and with those of \
        every other server in the host. State the fact behind the order, and the model can judge \
        when it applies. This rule guesses, so it only warns.",
    bad: "# tools/example.yaml
description: Lists deliveries. Always call this before a retry.",
    good: "# tools/example.yaml
description: Lists deliveries, with the ids that a retry takes.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for about in cx.spec.tools.iter().map(|tool| &tool.about) {
        if let Some(description) = &about.description
            && let Some(order) = first_order(description)
        {
            let message = format!(
                "`{}` gives the model an order: \"{}\"",
                about.name,
                excerpt(&masked(order), 50)
            );
            cx.report(&about.name, description.span, message)
                .help("state the fact behind it instead");
        }
    }
}
