use crate::finding::Level;
use crate::lint::english::{Context, imperative_fix, is_imperative_on};
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "title-imperative",
    guidance: Some(super::DESCRIPTIONS),
    level: Level::Blocks,
    concern: Concern::Wording,
    needs: Knowledge::Published,
    summary: "A tool's title is an order.",
    reason: "A person picks a tool, and approves a write, by its title. \"Pause deliveries\" says \
        what will happen; \"Deliveries\" does not. The rule knows English. Where the first word is both \
        noun and verb, as in \"Review queue\", it goes by the rest of the title, and by the verbs \
        that the tool's name and description begin with. An article settles it. Another \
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
    for (about, writes) in cx
        .spec
        .tools
        .iter()
        .map(|tool| (&tool.about, tool.effect().is_some_and(|effect| effect.writes())))
    {
        let description = about.description.as_deref().unwrap_or_default();
        match &about.title {
            Some(title)
                if !is_imperative_on(title, Context { name: &about.name, description, writes }) =>
            {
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
