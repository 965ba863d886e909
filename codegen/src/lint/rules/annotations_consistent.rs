use crate::finding::{Level, Span};
use crate::lint::{Check, Concern, Rule};
use crate::model::{Knowledge, Tool};
use crate::released::words::split;
use toolcharter_common::manifest::Effect;

pub const RULE: Rule = Rule {
    id: "annotations-consistent",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Safety,
    needs: Knowledge::Published,
    summary: "What a tool declares does not contradict itself.",
    reason: "Hosts decide from the hints whether to ask, and how sternly. A tool cannot be both \
        read-only and destructive, a hint is a boolean, and a tool that deletes is destructive.",
    bad: "# tools/example.yaml
name: delete_delivery
effect: write
side_effects: [The delivery is lost for good.]",
    good: "# tools/example.yaml
name: delete_delivery
effect: destructive
side_effects: [The delivery is lost for good.]",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for tool in &cx.spec.tools {
        if let Some((span, fault, help)) = contradiction(tool) {
            cx.report(&tool.about.name, span, format!("`{}` {fault}", tool.about.name)).help(help);
        }
    }
}

fn contradiction(tool: &Tool) -> Option<(Span, &'static str, &'static str)> {
    let hints = tool.annotations.as_ref().map_or(&[][..], |all| all.entries());
    if let Some((_, hint)) = hints
        .iter()
        .find(|(name, hint)| name.ends_with("Hint") && hint.as_bool().is_none() && !hint.is_null())
    {
        return Some((
            hint.span,
            "has a hint that is no boolean",
            "write `true` or `false`, without quotes",
        ));
    }
    let destructive = tool.annotations.as_ref().and_then(|all| all.bool_at("destructiveHint"));
    let denies_destruction = tool.annotations.is_none() || destructive == Some(false);
    let destroys = || {
        split(&tool.about.name).first().is_some_and(|verb| {
            matches!(&**verb, "delete" | "destroy" | "drop" | "erase" | "purge" | "wipe")
        })
    };
    match tool.effect? {
        (Effect::Read, span) if destructive == Some(true) => {
            Some((span, "is both read-only and destructive", "correct one of the two hints"))
        }
        (Effect::Write, span) if denies_destruction && destroys() => Some((
            span,
            "is named for a deletion, but is declared not to be destructive",
            "declare it destructive",
        )),
        _ => None,
    }
}
