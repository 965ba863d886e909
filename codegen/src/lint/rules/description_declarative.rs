use crate::finding::Level;
use crate::lint::english::{declarative_fix, is_declarative};
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "description-declarative",
    guidance: Some(super::DESCRIPTIONS),
    level: Level::Blocks,
    concern: Concern::Wording,
    needs: Knowledge::Published,
    summary: "A tool's description says what happens, in the third person.",
    reason: "The model decides from the description whether to call the tool. \"Deletes the file\" is \
        a fact that it can weigh; \"Delete the file\" reads as an order to it, and a bare noun \
        says nothing of what happens. Only the first sentence is judged.",
    bad: "# tools/example.yaml
description: List the deliveries, newest first.",
    good: "# tools/example.yaml
description: Lists the deliveries, newest first.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for about in cx.spec.tools.iter().map(|tool| &tool.about) {
        let Some(description) = &about.description else {
            cx.report(&about.name, about.name.span, format!("`{}` has no description", about.name))
                .help("say what happens, as in \"Lists the ...\"");
            continue;
        };
        if !is_declarative(description) {
            let fix = declarative_fix(description);
            let verb = fix.iter().flatten().next().map_or("Lists", |(_, verb)| verb);
            let message = format!("the description of `{}` does not say what happens", about.name);
            let finding = cx.report(&about.name, description.span, message);
            finding.help(format!("start with a verb in the third person, as in \"{verb} ...\""));
            finding.fix = fix.map(|fix| (description.value.clone(), fix));
        }
    }
}
