use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "instructions-complete",
    guidance: Some(super::INSTRUCTIONS),
    level: Level::Blocks,
    concern: Concern::Upkeep,
    needs: Knowledge::Spec,
    summary: "The server says what it is, and whom it is for.",
    reason: "A model reads the instructions before it sees any tool. They are generated, and state \
        the transport, the writing tools and the refusal prefixes of the running process. What \
        the server does, and its audience, only the author can say.",
    bad: r#"# server.yaml
audience: """#,
    good: "# server.yaml
audience: Account owners who operate webhook receivers.",
    check: Some(check),
};

fn check(cx: &mut Check) {
    let server = &cx.spec.server;
    let facts = [
        ("description", &server.description, "what the server does"),
        ("audience", &server.audience, "whom it is for"),
    ];
    for (key, _, meaning) in facts.into_iter().filter(|(_, text, _)| text.is_none()) {
        cx.report(
            &server.name,
            server.name.span,
            format!("the instructions cannot state the server's {key}"),
        )
        .help(format!("add `{key}:` with {meaning}"));
    }
}
