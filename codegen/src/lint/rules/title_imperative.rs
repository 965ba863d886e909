use crate::finding::Level;
use crate::lint::english::{imperative_fix, is_imperative};
use crate::lint::{Check, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "title-imperative",
    guidance: Some(super::DESCRIPTIONS),
    level: Level::Blocks,
    needs: Knowledge::Published,
    summary: "A tool's title is an order.",
    reason: "A person picks a tool, and approves a write, by its title. \"Pause deliveries\" says \
        what will happen; \"Deliveries\" does not. The rule knows English: a word that is both \
        noun and verb, such as \"file\", counts as a verb before \"a\" or \"the\". Another \
        server's tool may have no title.",
    bad: "# tools/example.yaml
title: Webhook deliveries",
    good: "# tools/example.yaml
title: List webhook deliveries",
    check: Some(check),
};

fn check(cx: &mut Check) {
    const HELP: &str = "start with a plain verb, as in \"Pause deliveries\"; one that is mostly \
        a noun needs an article, as in \"File a bug\"";
    for about in cx.spec.tools.iter().map(|tool| &tool.about) {
        match &about.title {
            Some(title) if !is_imperative(title) => {
                let finding = cx.report(
                    &about.name,
                    title.span,
                    format!("the title of `{}` is not an order", about.name),
                );
                finding.help(HELP).fix =
                    imperative_fix(title).map(|fix| (title.value.clone(), fix));
            }
            None if cx.spec.knowledge >= Knowledge::Spec => {
                cx.report(&about.name, about.name.span, format!("`{}` has no title", about.name))
                    .help(format!("add `title:` and {HELP}"));
            }
            _ => {}
        }
    }
}
