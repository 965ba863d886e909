use crate::finding::Level;
use crate::lint::english::{announces_a_write, base_form, is_verb};
use crate::lint::{Check, Concern, Rule};
use crate::model::{Knowledge, Tool};
use crate::released::words::split;
use toolcharter_common::manifest::Effect;

pub const RULE: Rule = Rule {
    id: "effect-matches",
    guidance: Some(super::DESCRIPTIONS),
    level: Level::Warns,
    concern: Concern::Safety,
    needs: Knowledge::Published,
    summary: "A tool that sounds like a write is not declared a read.",
    reason: "A read runs without anyone's yes, also under `--read-only`. The rule looks at the \
        leading verb of the name, the title and the description, and at stated side effects. It \
        guesses, so it only warns.",
    bad: "# tools/example.yaml
name: delete_delivery
effect: read",
    good: "# tools/example.yaml
name: delete_delivery
effect: destructive
side_effects: [The delivery is lost for good.]",
    check: Some(check),
};

fn check(cx: &mut Check) {
    for tool in &cx.spec.tools {
        let (name, Some((Effect::Read, span))) = (&tool.about.name, tool.effect) else { continue };
        let sign = writing_verb(tool).map(|verb| format!("\"{verb}\" sounds like a write"));
        if let Some(sign) = sign.or(tool.side_effects.first().map(|_| "it has side effects".into()))
        {
            cx.report(name, span, format!("`{name}` is declared a read, but {sign}"))
                .help("declare it a write if it changes anything; otherwise reword it");
        }
    }
}

fn writing_verb(tool: &Tool) -> Option<String> {
    let leading = |text: &str| {
        let first = text
            .split_whitespace()
            .next()?
            .trim_matches(|c: char| !c.is_alphabetic())
            .to_lowercase();
        base_form(&first).or(Some(first)).filter(|verb| is_verb(verb))
    };
    // A name may start with its area, as in `pods_delete`, and "commit" in `commit_list` is a noun.
    let words = split(&tool.about.name);
    let ends_in_a_read = words.last().is_some_and(|last| {
        matches!(&**last, "get" | "list" | "read" | "search" | "show" | "status" | "info")
    });
    let of_name = words.into_iter().find(|word| is_verb(word)).filter(|_| !ends_in_a_read);
    let verbs =
        [of_name, tool.about.title.as_deref().and_then(leading), leading(tool.about.description())];
    verbs.into_iter().flatten().find(|verb| announces_a_write(verb))
}
