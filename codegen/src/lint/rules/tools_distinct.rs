use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;
use crate::released::words::split;
use std::collections::HashMap;

pub const RULE: Rule = Rule {
    id: "tools-distinct",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Wording,
    needs: Knowledge::Published,
    summary: "Tools can be told apart.",
    reason: "With two tools of one description, one title, or names that differ only in case and \
        separators, the model and the person pick by chance.",
    bad: "# tools/example.yaml
name: list_deliveries
---
name: list_attempts",
    good: "# tools/example.yaml
name: list_deliveries
---
name: list_attempts
title: List attempts
description: Lists the attempts at one delivery.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let mut seen = HashMap::new();
    for about in cx.spec.tools.iter().map(|tool| &tool.about) {
        let texts = [
            ("name", Some(&about.name)),
            ("description", about.description.as_ref()),
            ("title", about.title.as_ref()),
        ];
        let twins = texts.into_iter().filter_map(|(what, text)| {
            let plain = if what == "name" {
                split(text?).concat()
            } else {
                text?.trim().trim_end_matches('.').to_lowercase()
            };
            let first = *seen.entry((what, plain)).or_insert(&about.name);
            (first.value != about.name.value).then_some((what, text?.span, first))
        });
        if let Some((what, span, first)) = twins.collect::<Vec<_>>().first() {
            cx.report(
                &about.name,
                *span,
                format!("`{}` and `{first}` cannot be told apart by their {what}s", about.name),
            )
            .help("say what sets each apart, or merge them");
        }
    }
}
